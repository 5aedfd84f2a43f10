import numpy as np
from scipy.spatial.distance import cdist

from planted import plant
from shotseek.learn.tagger.readouts import likeness
from shotseek.learn.tagger.ridge import gram_of, kernel_basis, leave_out_operator, penalised


def test_leaving_a_bag_out_in_closed_form_equals_fitting_without_it():
    data = plant(12)
    features, targets, owners = data.packed.instances, 1.0 * data.marks, data.packed.owners
    whitened = features @ penalised(gram_of(features), 2.0)
    residuals = targets - whitened @ (whitened.T @ targets)
    ours = targets - leave_out_operator(data.packed.holding(whitened)) @ residuals
    for bag in range(12):
        rest = features[owners != bag]
        weights = np.linalg.solve(rest.T @ rest + 2 * np.eye(16), rest.T @ targets[owners != bag])
        np.testing.assert_allclose(
            ours[owners == bag], features[owners == bag] @ weights, atol=2e-3
        )


def test_products_of_features_are_the_kernel():
    points = np.random.default_rng(0).standard_normal((600, 4)).astype(np.float32) / 8**0.5
    kernel = likeness(cdist(points, points, "sqeuclidean"))
    for count in (100, 600):
        features = kernel[:count, :count] @ kernel_basis(points[:count])
        assert np.abs(features @ features.T - kernel[:count, :count]).mean() < 1e-3
