"""A fitted tagger: plain arrays, applied with NumPy alone."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Self, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from shotseek.learn.bags import Bags, BagsLike, Floats, Indices, as_bags
from shotseek.learn.tagger.moments import pooled, shares
from shotseek.learn.tagger.readouts import Names, Reader
from shotseek.learn.tagger.views import View

# Few enough that a chunk's distances to the landmarks stay in cache.
CHUNK_ROWS = 2048
# Instances are still ranked, by the first read-out, where the blend has no use for their scores.
LEAST_LOCATING = 1.0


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


def logit(probabilities: Floats) -> Floats:
    clipped = np.clip(probabilities.astype(np.float64), 1e-300, 1 - 1e-16)
    return np.log(clipped / (1 - clipped))


@dataclass(frozen=True)
class Blend:
    """`weights` is (tags, read-outs), and never negative."""

    weights: Floats
    biases: Floats

    def __call__(self, columns: Floats) -> Floats:
        """Log odds from (bags, tags, read-outs), of which the first few may be all it needs."""
        used = columns[..., : self.weights.shape[1]]
        logits: Floats = np.einsum("btr,tr->bt", used, self.weights) + self.biases
        return logits


@dataclass(frozen=True)
class Verdict:
    """Blends of all read-outs, and of the first ones, which score instances.

    A summary of a whole bag dilutes its tags when the bag holds more than those learned from.
    So past `usual_size` the second blend may raise the first, all the way at twice that size.
    """

    full: Blend
    moments: Blend
    usual_size: float

    def __call__(self, columns: Floats, sizes: Indices) -> Floats:
        outgrown = np.clip(sizes / self.usual_size - 1, 0, 1)[:, None]
        full = self.full(columns)
        logits: Floats = full + outgrown * np.maximum(self.moments(columns) - full, 0)
        return logits


@dataclass(frozen=True)
class Tagger:
    """Read-outs and their blend. A tag is present where its probability reaches its threshold."""

    features: int
    readers: tuple[Reader, ...]
    names: tuple[Names, ...]
    verdict: Verdict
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
        each = np.dstack(moments)
        places = self.verdict.moments(each) + LEAST_LOCATING * each[..., 0]
        return Scores(self.verdict(columns, bags.sizes), shares(places, bags).astype(np.float32))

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
