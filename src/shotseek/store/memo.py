"""Values that are kept until what they were made from changes."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

Value = TypeVar("Value")


class Memo:
    """The latest value of each kind."""

    def __init__(self) -> None:
        self._held: dict[Hashable, tuple[Hashable, Any]] = {}

    def get(self, kind: Hashable, version: Hashable, make: Callable[[], Value]) -> Value:
        held = self._held.get(kind)
        if held is None or held[0] != version:
            held = self._held[kind] = (version, make())
        return cast(Value, held[1])

    def clear(self) -> None:
        self._held.clear()
