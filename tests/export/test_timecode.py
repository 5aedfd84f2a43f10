import random
from fractions import Fraction

import pytest
from opentimelineio import opentime

from shotseek.export.timecode import Clock, editing_rate

NTSC = Fraction(1000, 1001)
CLOCKS = [Clock(Fraction(base)) for base in (24, 25, 30, 50, 60)]
CLOCKS += [Clock(base * NTSC) for base in (24, 30, 60)] + [Clock(b * NTSC, True) for b in (30, 60)]


@pytest.mark.parametrize("clock", CLOCKS, ids=str)
def test_labels_agree_with_opentimelineio_and_read_back(clock):
    minutes = [round(minute * 60 * clock.rate) for minute in (1, 2, 9, 10, 11, 60, 1439)]
    frames = [edge + step for edge in minutes for step in range(-8, 8)]
    for frame in frames + random.Random(0).sample(range(clock.day), 500):
        label = clock.label(frame)
        time = opentime.RationalTime(frame, float(clock.rate))
        assert label == opentime.to_timecode(time, float(clock.rate), clock.drop)
        assert clock.frames(label) == frame


def test_drop_frame_skips_labels_at_each_minute_but_the_tenth():
    clock = Clock(30 * NTSC, drop=True)
    assert [clock.label(frame) for frame in (1799, 1800, 17982)] == [
        "00:00:59;29",
        "00:01:00;02",
        "00:10:00;00",
    ]


@pytest.mark.parametrize(
    ("stated", "meant"),
    [
        ("2997/100", "30000/1001"),
        ("23.976", "24000/1001"),
        ("24", "24"),
        ("15", "15"),
        ("0.5", "24000/1001"),
    ],
)
def test_a_rounded_rate_stands_for_the_exact_one(stated, meant):
    assert editing_rate(Fraction(stated)) == Fraction(meant)
