"""Which clips must stay on one side of a held-out split."""

from collections.abc import Sequence

import numpy as np

from shotseek.arrays import Mask, unit
from shotseek.learn.bags import Floats, Indices

_DUPLICATE_COSINE = 0.95
_NEIGHBOURS = 8
_BLOCK = 512
_FEWEST_FOLDERS = 3


def near_duplicates(vectors: Floats) -> list[tuple[int, int]]:
    """Pairs of clips that look the same, closest first.

    Every clip of a fixed camera looks much like the rest, so a pair must also be far closer than
    the clip's other neighbours are.
    """
    units = unit(vectors)
    reach = min(_NEIGHBOURS, len(units) - 1)
    found: list[tuple[float, int, int]] = []
    for first in range(0, len(units), _BLOCK):
        gaps = 1 - units[first : first + _BLOCK] @ units.T
        usual = np.partition(gaps, reach, axis=1)[:, reach, None]
        ones, others = np.nonzero(gaps < np.minimum(usual / 2, 1 - _DUPLICATE_COSINE))
        found += zip(
            gaps[ones, others].tolist(), (ones + first).tolist(), others.tolist(), strict=True
        )
    return [(one, other) for _, one, other in sorted(found) if one != other]


def numbered(sites: Sequence[str]) -> Indices:
    """A number for each site. A clip that has none stands alone."""
    numbers: dict[str | int, int] = {}
    return np.array([numbers.setdefault(site or at, len(numbers)) for at, site in enumerate(sites)])


def joined(groups: Indices, pairs: Sequence[tuple[int, int]], positives: Mask) -> Indices:
    """The groups, merged along `pairs`.

    A merge is refused if one group would then hold over half of a tag's clips, or of all clips,
    since nothing could be learned in the fold that holds it out.
    """
    marks = np.column_stack([positives, np.ones(len(groups), bool)])
    most = np.maximum(marks.sum(axis=0) // 2, 1)
    counts = np.zeros((groups.max() + 1, marks.shape[1]), np.int32)
    np.add.at(counts, groups, marks)
    parents = list(range(len(counts)))

    def root(group: int) -> int:
        while parents[group] != group:
            parents[group] = group = parents[parents[group]]
        return group

    for one, other in pairs:
        kept, merged = root(int(groups[one])), root(int(groups[other]))
        total = counts[kept] + counts[merged]
        if kept != merged and (total <= np.maximum(most, counts[[kept, merged]].max(axis=0))).all():
            parents[merged], counts[kept] = kept, total
    return np.array([root(group) for group in groups.tolist()])


def confined(groups: Indices, positives: Mask) -> Mask:
    """The tags whose clips, or whose other clips, all lie in one group."""
    return np.array(
        [
            min(len(set(groups[has].tolist())), len(set(groups[~has].tolist()))) < 2
            for has in positives.T
        ]
    )


def are_sites(folders: Sequence[str], positives: Mask) -> bool:
    """Whether folders cut across the tags, as sites and shooting days do."""
    distinct = len(set(folders))
    if not _FEWEST_FOLDERS <= distinct <= len(folders) // 2:
        return False
    return not confined(numbered(folders), positives[:, positives.sum(axis=0) > 2]).any()
