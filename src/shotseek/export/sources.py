"""What a library knows of the videos that results name, plugged in or not."""

from functools import partial

from shotseek.export.pieces import Result, Source
from shotseek.store.folder import Store
from shotseek.store.paths import absolute
from shotseek.store.snapshot import Snapshot
from shotseek.values.selects import Select
from shotseek.values.videos import Shot, Video


class LibrarySources:
    def __init__(self, store: Store, snapshot: Snapshot) -> None:
        self._store, self._snapshot = store, snapshot
        self._found: dict[tuple[object, ...], Source | None] = {}

    def __call__(self, result: Result) -> Source | None:
        video_id = None if isinstance(result, Shot) else result.video
        if (result.path, video_id) not in self._found:
            self._found[result.path, video_id] = self._source(result, video_id)
        return self._found[result.path, video_id]

    def _source(self, result: Result, video_id: str | None) -> Source | None:
        snapshot, path = self._snapshot, absolute(result.path)
        video = snapshot.video_with_id(video_id) if video_id else None
        if video is None and isinstance(result, Select):
            key = snapshot.key_at(path)
            video = None if key is None else snapshot.video(key)
        if video is None:
            return None
        online = snapshot.locate(video.key)
        if online and snapshot.key_at(path) == video.key and path.exists():
            online = path
        keyframe = partial(self._keyframe, video)
        return Source(online or path, video.info, online is not None, keyframe)

    def _keyframe(self, video: Video, time: float) -> bytes:
        # A snapshot serves one thread, and a contact sheet asks from several.
        with self._store.snapshot() as snapshot:
            return snapshot.picture(snapshot.resolve(f"{video.id}@{time}"))
