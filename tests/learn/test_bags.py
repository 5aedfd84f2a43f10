import numpy as np
import pytest

from planted import plant
from shotseek.errors import UsageError
from shotseek.learn.bags import Bags, as_bags


@pytest.mark.parametrize("name", ["min", "max", "sum", "mean"])
def test_reductions_agree_with_a_loop_over_the_bags(name):
    data = plant(30)
    expected = [getattr(bag, name)(axis=0) for bag in data.bags]
    np.testing.assert_allclose(getattr(data.packed, name)(data.packed.instances), expected)


@pytest.mark.parametrize("rows", [1, 7, 1000])
def test_chunks_hold_every_bag_whole_and_in_order(rows):
    packed = plant(30).packed
    chunks = list(packed.chunks(rows))
    assert all(len(chunk) == 1 or len(chunk.instances) <= rows for chunk in chunks)
    assert np.array_equal(np.concatenate([chunk.sizes for chunk in chunks]), packed.sizes)
    assert np.array_equal(np.vstack([chunk.instances for chunk in chunks]), packed.instances)


def test_runs_and_spaced_rows_stay_inside_their_bags():
    packed = Bags.of_sizes(np.zeros((9, 1)), [1, 8])
    assert packed.runs(3).sizes.tolist() == [1, 3, 3, 2]
    assert packed.spaced_rows(np.array([1, 0]), np.array([2, 1])).tolist() == [3, 7, 0]


@pytest.mark.parametrize(
    ("bags", "message"),
    [
        ([], "no bags"),
        (None, "must be a list"),
        ([[[1, 2]], []], "Bag 1 is empty"),
        ([[[1, 2]], [[np.nan, 0]]], "Bag 1 holds NaN"),
        ([[[1e200, 2]]], "Bag 0 holds NaN, infinity or a value beyond"),
        ([[[1, 2]], [[1, 2, 3]]], "Bag 1 has 3 features"),
        (np.ones((4, 3)), "Bag 0 has shape"),
        ([[["cat", "dog"]]], "not a dense array of numbers"),
        ([[[1, 2], [3]]], "not a dense array of numbers"),
    ],
)
def test_a_bad_bag_is_named(bags, message):
    with pytest.raises(UsageError, match=message):
        as_bags(bags)
