"""A video's id, to which labels are tied. It is the hash of its content, or of how that began."""

import hashlib
from collections.abc import Callable

from shotseek.store.folder import Store


def inherit_id(store: Store, content: str, video_id: str) -> None:
    if content != video_id:
        with store.decisions() as db:
            db.execute("INSERT OR REPLACE INTO completed VALUES (?, ?)", (content, video_id))


def lasting_id(store: Store, content: str, is_taken: Callable[[str], bool]) -> str:
    with store.decisions(write=False) as db:
        found = db.execute("SELECT video FROM completed WHERE content = ?", (content,)).fetchone()
    video_id: str = found[0] if found else content
    # The fragment that gave a finished copy its id may turn up again as a file of its own.
    while is_taken(video_id):
        video_id = hashlib.sha256(video_id.encode()).hexdigest()[: len(content)]
    return video_id
