import csv

import numpy as np
import pytest

from shotseek.errors import Unsupported
from shotseek.media.reader import open_reader
from shotseek.media.small import Shrinker
from shotseek.media.stills import unpack
from shotseek.scan.sampling import sample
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


def test_sampling_sees_the_pictures_that_plain_decoding_does(data):
    with (data / "formats" / "expected.csv").open() as table:
        names = [row["file"] for row in csv.DictReader(table) if row["codec"] == "h264"]
    for path in (data / "formats" / name for name in names):
        span = probe(path).spans[0]
        with open_reader(path, span.table, rough=True) as reader:
            looks = sample(reader, span.table, span.own).looks
        assert not reader.lost, path
        with open_reader(path, span.table) as plain:
            for number, frame in plain.read(looks):
                if number in looks:
                    errors = Shrinker().shrink(frame)[0].astype(int) - looks[number].luma
                    # Only the deblocking differs.
                    assert np.abs(errors).mean() < 3, (path, number)
