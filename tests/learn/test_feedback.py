import pytest

from shotseek.errors import UsageError
from shotseek.learn.feedback import rocchio


@pytest.mark.parametrize(
    ("setting", "expected"), [("mean", [4, -1]), ("sum", [7, -3]), ("positive", [7, 3])]
)
def test_each_setting_gives_the_query_worked_by_hand(setting, expected):
    positives, negatives = [[2, 0], [4, 2]], [[0, 2], [0, 4]]
    assert rocchio([1, 1], positives, negatives, setting).tolist() == expected


def test_no_judgements_leave_the_query_as_it_was():
    assert rocchio([1, 2], [], []).tolist() == [1, 2]


def test_vectors_of_another_space_and_unknown_settings_are_refused():
    with pytest.raises(UsageError, match="4 values and the query has 2"):
        rocchio([1, 2], [[1, 2, 3, 4]], [])
    with pytest.raises(UsageError, match="'best'"):
        rocchio([1, 2], [], [], "best")
