"""The Python entry point. Each part is thin, and imports its job when it is first used."""

from shotseek.library.exporting import Exporting
from shotseek.library.indexing import Indexing
from shotseek.library.judging import Judging
from shotseek.library.searching import Searching
from shotseek.library.selecting import Selecting
from shotseek.library.tagging import Tagging
from shotseek.library.tracing import Tracing
from shotseek.library.viewing import Viewing


class Library(Indexing, Viewing, Searching, Tagging, Judging, Selecting, Tracing, Exporting):
    """Indexed footage, to search, tag and trace. Safe to share among threads."""
