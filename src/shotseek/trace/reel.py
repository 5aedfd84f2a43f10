"""The frames of a query clip, of which only a stretch is held at a time."""

from collections.abc import Iterable

from shotseek.trace.pictures import Luma


class Reel:
    """Frames are numbered from 0, and decoded when first asked for."""

    def __init__(self, frames: Iterable[tuple[float, Luma]], period: float) -> None:
        self._frames = iter(frames)
        self._period = period
        self._pictures: dict[int, Luma] = {}
        self.times: list[float] = []
        self.first = 0
        """The earliest frame that is still held."""

    def has(self, number: int) -> bool:
        while len(self.times) <= number and (frame := next(self._frames, None)):
            self._pictures[len(self.times)] = frame[1]
            self.times.append(frame[0])
        return self.first <= number < len(self.times)

    def __getitem__(self, number: int) -> Luma:
        return self._pictures[number]

    def end(self, number: int) -> float:
        """When a frame leaves the screen."""
        self.has(number + 1)
        following = self.times[number + 1 : number + 2]
        return following[0] if following else self.times[number] + self._period

    def after(self, number: int, seconds: float) -> int:
        """The first frame that comes so long after this one, or the number past the last."""
        later = number
        while self.has(later) and self.times[later] < self.times[number] + seconds:
            later += 1
        return later

    def release(self, before: float) -> None:
        while self.times[self.first] < before:
            del self._pictures[self.first]
            self.first += 1
