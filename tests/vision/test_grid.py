import numpy as np

from shotseek.vision.grid import grid_moments


def test_moments_are_each_cells_mean_and_variance():
    picture = np.random.default_rng(0).integers(0, 256, (48, 72, 3), np.uint8)
    cells = picture.reshape(8, 6, 8, 9, 3) / 255
    expected = [cells.mean(axis=(1, 3)), cells.var(axis=(1, 3))]
    np.testing.assert_allclose(grid_moments(picture), expected, atol=1e-6)


def test_the_cells_of_a_tiny_picture_share_its_pixels():
    means, variances = grid_moments(np.array([[[255, 0, 0], [0, 0, 255]]], np.uint8))
    assert (means[:, :4] == [1, 0, 0]).all()
    assert (means[:, 4:] == [0, 0, 1]).all()
    assert not variances.any()
