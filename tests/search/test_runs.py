from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from shotseek.search.runs import Timeline, runs


def timeline(scores, shots=None, typical=0.0):
    shots = np.array(shots or [0] * len(scores), np.int32)
    joined = np.diff(shots, prepend=-1) == 0
    return Timeline(np.array(scores, np.float32), np.zeros_like(shots), shots, joined, typical)


def bounds(line):
    return [(run.start, run.stop) for run in runs(line)]


def test_a_run_holds_the_moments_that_match_about_as_well_as_its_peak():
    assert bounds(timeline([0, 0.1, 0.8, 0.9, 0.85, 0.1, 0]))[0] == (2, 5)


def test_a_long_take_gives_a_hit_for_each_time_the_thing_appears():
    assert bounds(timeline([0.9, 0.9, 0, 0, 0, 0.8, 0.8, 0])) == [(0, 2), (5, 7)]


def test_a_bump_on_the_slope_of_a_peak_is_no_second_hit():
    assert bounds(timeline([1.0, 0.9, 0.6, 0.5, 0.55, 0.4, 0])) == [(0, 2)]


def test_a_run_ends_at_a_cut():
    assert bounds(timeline([0.9, 0.9, 0.9, 0.9], shots=[0, 0, 1, 1])) == [(0, 2), (2, 4)]


def test_a_take_that_never_changes_is_one_hit_even_when_it_is_the_whole_library():
    scores = 0.9 + np.random.default_rng(0).uniform(-0.01, 0.01, 500)
    assert bounds(timeline(scores, typical=0.9)) == [(0, 500)]


def test_one_shot_with_many_peaks_leaves_room_for_a_weaker_shot():
    line = timeline([0.9, 0] * 30 + [0.6], shots=[0] * 60 + [1])
    assert (60, 61) in bounds(line)[:5]


@pytest.mark.parametrize("seed", range(30))
def test_runs_fall_in_score_never_overlap_and_cover_every_shot(seed):
    chance = np.random.default_rng(seed)
    count = chance.integers(1, 200)
    shots = np.cumsum(chance.random(count) < 0.1).tolist()
    # Rounding makes plateaus.
    line = timeline(chance.normal(0, 0.2, count).cumsum().round(seed % 3), shots)
    found = list(runs(line))
    assert all(first.score >= second.score for first, second in pairwise(found))
    assert max(Counter(at for run in found for at in range(run.start, run.stop)).values()) == 1
    assert {shots[run.peak] for run in found} == set(shots)
    for run in found:
        assert shots[run.start] == shots[run.stop - 1]
        assert line.scores[run.peak] == line.scores[run.start : run.stop].max()
