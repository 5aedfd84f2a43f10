"""What the page reads from a library."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from shotseek.library.searching import Searching
from shotseek.values.hits import Query
from shotseek.values.page import Curve, MomentOutline, Step, Totals, VideoPlace


class Viewing(Searching):
    def totals(self) -> Totals:
        """Unlike `status`, this looks at no source file, so it is cheap to ask often."""
        query = (
            "SELECT count(*), total(duration), coalesce(sum(shots), 0), coalesce(sum(moments), 0) "
            "FROM videos WHERE moments > 0"
        )
        with self._store.snapshot() as snapshot:
            return Totals(*snapshot.db.execute(query).fetchone())

    def video_folders(self) -> set[Path]:
        """Every folder that holds a video, or held one that is now offline."""
        with self._store.snapshot() as snapshot:
            return snapshot.derived(
                "video folders",
                lambda: {path.parent for video in snapshot.videos() for path in video.paths},
            )

    def place(self, video: str) -> VideoPlace:
        with self._store.snapshot() as snapshot:
            found = snapshot.known_video(video)
            online = snapshot.locate(found.key)
        return VideoPlace(online or found.paths[0], online is not None, found.info)

    def moments(self, video: str) -> list[MomentOutline]:
        with self._store.snapshot() as snapshot:
            rows = snapshot.rows_of(snapshot.known_video(video).key)
            keyframes = rows[snapshot.pictures["rank"][rows] == 0]
            fields = snapshot.pictures[keyframes][["start", "end", "time", "shot"]].tolist()
            return [
                MomentOutline(snapshot.hit_id(row), *outline)
                for row, outline in zip(keyframes, fields, strict=True)
            ]

    def keyframe(self, hit: str) -> bytes:
        """The stored JPEG of the moment that covers a hit's id."""
        with self._store.snapshot() as snapshot:
            return snapshot.picture(snapshot.resolve(hit))

    def curves(self, video: str, query: Query | None = None) -> list[Curve]:
        """Relevance over time, from 0 to 1: for the query, and then for each tag, best first."""
        found = []
        if query and not query.is_empty:
            steps = [Step(m.start, m.end, m.score) for m in self.query_relevance(query, video)]
            floor = min((step.value for step in steps), default=0)
            found.append(Curve(None, _scaled(steps, floor, 1)))
        if by_tag := self.tag_relevance(video):
            # Relevance sums to one even in a clip that lacks the tag, so its probability scales it.
            clips = self.tag(self.place(video).path, all=True, moments=1)
            chance = {clip.tag: clip.score for clip in clips if clip.video == video}
            for tag in sorted(by_tag, key=lambda tag: -chance.get(tag, 0)):
                steps = [Step(m.start, m.end, m.relevance) for m in by_tag[tag]]
                found.append(Curve(tag, _scaled(steps, 0, chance.get(tag, 0))))
        return found


def _scaled(steps: Sequence[Step], floor: float, peak: float) -> list[Step]:
    reach = max((step.value for step in steps), default=floor) - floor
    return [
        replace(step, value=peak * ((step.value - floor) / reach if reach else 1)) for step in steps
    ]
