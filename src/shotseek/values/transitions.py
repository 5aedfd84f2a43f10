"""Where one shot gives way to the next."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Transition:
    first: int
    last: int
    """The frames that mix two shots. For a cut, both are the new shot's first frame."""
    gradual: bool = False

    @property
    def frame(self) -> int:
        """Where the new shot begins."""
        return (self.first + self.last + 1) // 2

    def joined(self, later: "Transition") -> "Transition":
        return Transition(self.first, max(self.last, later.last), gradual=True)
