from dataclasses import astuple

import pytest

from shotseek.learn import measure, one_error


def test_the_five_measures_match_a_case_worked_on_paper():
    truth = [[1, 0, 0], [0, 1, 1], [0, 0, 0]]
    scores = [[3, 2, 1], [3, 2, 1], [1, 2, 3]]
    predicted = [[1, 0, 0], [1, 1, 0], [0, 0, 1]]
    precision = (1 + (1 / 2 + 2 / 3) / 2) / 2
    expected = (3 / 9, 1 / 2, (0 + 2) / 2, (0 + 1) / 2, precision)
    assert astuple(measure(truth, scores, predicted)) == pytest.approx(expected)


def test_a_tie_earns_no_more_than_a_guess():
    assert one_error([[1, 0, 0, 0]], [[5, 5, 5, 5]]) == 0.75
