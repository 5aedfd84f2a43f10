"""A fitted tagger: plain arrays, applied with NumPy alone."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Self, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from shotseek.learn.bags import Bags, BagsLike, Floats, as_bags
from shotseek.learn.tagger.moments import pooled, shares
from shotseek.learn.tagger.readouts import Names, Reader
from shotseek.learn.tagger.views import View

# Few enough that a chunk's distances to the landmarks stay in cache.
CHUNK_ROWS = 2048


@dataclass(frozen=True)
class Scores:
    """`logits` is (bags, tags). `relevance` is (instances, tags), and sums to 1 in each bag."""

    logits: Floats
    relevance: Floats

    @property
    def probabilities(self) -> Floats:
        return sigmoid(self.logits)


def sigmoid(logits: Floats) -> Floats:
    """In double precision, so that confident bags do not tie."""
    probabilities: Floats = 1 / (1 + np.exp(-np.clip(logits.astype(np.float64), -500, 500)))
    return probabilities


@dataclass(frozen=True)
class Tagger:
    """Read-outs and their blend. A tag is present where its probability reaches its threshold.

    `weights` is (tags, read-outs): first those that score instances, then those for whole bags.
    `locating` weighs the former alone, to say where in a bag a tag lies.
    """

    features: int
    readers: tuple[Reader, ...]
    names: tuple[Names, ...]
    weights: Floats
    biases: Floats
    locating: Floats
    thresholds: Floats

    def score(self, bags: BagsLike) -> Scores:
        """A bag's scores do not depend on the other bags."""
        packed = bags if isinstance(bags, Bags) and len(bags) else as_bags(bags)
        parts = [self._score(as_bags(chunk, self.features)) for chunk in packed.chunks(CHUNK_ROWS)]
        return Scores(
            np.concatenate([part.logits for part in parts]),
            np.concatenate([part.relevance for part in parts]),
        )

    def _score(self, bags: Bags) -> Scores:
        read = [reader(bags) for reader in self.readers]
        moments = [part for part, _ in read] + [names(bags) for names in self.names]
        wholes = [part for _, parts in read for part in parts]
        columns = np.dstack([pooled(part, bags) for part in moments] + wholes)
        logits = np.einsum("btr,tr->bt", columns, self.weights) + self.biases
        return Scores(
            logits, shares(np.einsum("itr,tr->it", np.dstack(moments), self.locating), bags)
        )

    @property
    def channels(self) -> list[tuple[int, int]]:
        """The column ranges that are read, in order."""
        views = [reader.view for reader in self.readers] + [names.view for names in self.names]
        return sorted({(view.start, view.stop) for view in views})

    def narrowed(self) -> Self:
        """The same tagger, for instances that hold only `channels`, side by side."""
        edges = np.cumsum([0] + [stop - start for start, stop in self.channels]).tolist()

        def moved(view: View) -> View:
            place = self.channels.index((view.start, view.stop))
            return replace(view, start=edges[place], stop=edges[place + 1])

        return replace(
            self,
            features=edges[-1],
            readers=tuple(replace(reader, view=moved(reader.view)) for reader in self.readers),
            names=tuple(replace(names, view=moved(names.view)) for names in self.names),
        )

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return dict(_flattened(self, "tagger"))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        tagger: Self = _rebuilt(cls, arrays, "tagger")
        return tagger


def _flattened(value: Any, key: str) -> Iterator[tuple[str, NDArray[Any]]]:
    if is_dataclass(value):
        for field in fields(value):
            yield from _flattened(getattr(value, field.name), f"{key}.{field.name}")
    elif isinstance(value, tuple):
        yield key, np.asarray(len(value))
        for number, item in enumerate(value):
            yield from _flattened(item, f"{key}.{number}")
    else:
        yield key, np.asarray(value)


def _rebuilt(kind: Any, arrays: Mapping[str, NDArray[Any]], key: str) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(*(_rebuilt(part.type, arrays, f"{key}.{part.name}") for part in fields(kind)))
    if get_origin(kind) is tuple:
        items = range(arrays[key].item())
        return tuple(_rebuilt(get_args(kind)[0], arrays, f"{key}.{number}") for number in items)
    return arrays[key].item() if kind in (int, float, str) else arrays[key]
