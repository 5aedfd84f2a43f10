"""The Python entry point. Each part is thin, and imports its job when it is first used."""

from importlib import import_module
from importlib.util import find_spec

_PARTS = [
    getattr(import_module(f"{__name__}.{name}"), name.title())
    for name in ("indexing", "viewing", "searching", "tracing", "exporting", "tagging")
    if find_spec(f"{__name__}.{name}")
]


class Library(*_PARTS):
    """Indexed footage, to search, tag and trace. Safe to share among threads."""
