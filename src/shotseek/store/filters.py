"""Which videos pass a search's filters."""

from collections.abc import Collection

from shotseek.store.snapshot import Snapshot
from shotseek.values.hits import Filters


def keys_passing(snapshot: Snapshot, filters: Filters, tagged: Collection[int] | None) -> set[int]:
    """Video keys, for at least one filter. `tagged` holds those that have the filter's tag."""
    bounds = {
        "substr(recorded, 1, 10) >= ?": filters.since and filters.since.isoformat(),
        "substr(recorded, 1, 10) <= ?": filters.until and filters.until.isoformat(),
        "duration >= ?": filters.min_duration,
        "duration <= ?": filters.max_duration,
        "min(width, height) >= ?": filters.min_resolution,
        "min(width, height) <= ?": filters.max_resolution,
    }
    groups = [] if tagged is None else [set(tagged)]
    if tests := {test: bound for test, bound in bounds.items() if bound is not None}:
        query = f"SELECT key FROM videos WHERE {' AND '.join(tests)}"
        groups.append({key for (key,) in snapshot.db.execute(query, list(tests.values()))})
    if filters.folder is not None:
        groups.append(set(snapshot.keys_under(filters.folder)))
    return set.intersection(*groups)
