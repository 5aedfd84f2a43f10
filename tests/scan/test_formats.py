import csv

import pytest

from shotseek.errors import Unsupported
from shotseek.media.stills import unpack
from shotseek.scan.source import probe
from shotseek.scan.span import scan_span

# The table's own figure is absent or wrong for these.
DURATIONS = {"mediarecorder_chrome_vp9_no_duration.webm": 4.94, "fragmented_h264.mp4": 1.07}


def test_real_files_give_their_size_frames_duration_and_timecode(data):
    with (data / "formats" / "expected.csv").open() as table:
        rows = list(csv.DictReader(table))
    for row in rows:
        path = data / "formats" / row["file"]
        if not row["codec"]:
            with pytest.raises(Unsupported, match="audio only"):
                probe(path)
            continue
        source = probe(path)
        info, size = source.info, (int(row["display_width"]), int(row["display_height"]))
        assert (info.width, info.height, info.codec) == (*size, row["codec"]), path
        assert sum(len(span.own) for span in source.spans) == int(row["frames"]), path
        duration = DURATIONS.get(path.name) or float(row["duration_s"])
        assert info.duration == pytest.approx(duration, abs=0.04), path
        assert (info.timecode or "") == row["timecode"], path
        scanned = scan_span(path, source.spans[0])
        assert (source.damage, scanned.damage) == (None, None), path
        height, width, _ = unpack(scanned.moments[0].pictures[0].data).shape
        assert width / height == pytest.approx(size[0] / size[1], rel=0.01), path
