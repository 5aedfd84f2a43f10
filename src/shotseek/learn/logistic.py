"""Logistic regression of each class against the rest."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from shotseek.learn.bags import Floats


def logistic_rules(values: Floats, labels: Floats, cost: float) -> tuple[Floats, Floats]:
    """Coefficients (features, classes) and intercepts. A one-sided class gets its odds alone."""
    positives = labels.sum(axis=0, dtype=np.float64)
    coefficients = np.zeros((values.shape[1], labels.shape[1]))
    intercepts = np.log((positives + 0.5) / (len(labels) - positives + 0.5))
    solver = "newton-cholesky" if len(values) > 10 * values.shape[1] else "lbfgs"
    for k in np.flatnonzero((positives > 0) & (positives < len(labels))):
        rule = LogisticRegression(C=cost, solver=solver, max_iter=1000).fit(values, labels[:, k])
        coefficients[:, k], intercepts[k] = rule.coef_[0], rule.intercept_[0]
    return coefficients, intercepts
