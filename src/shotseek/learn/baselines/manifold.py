"""A stand-in for SML (Liu, Liu and Chan 2010), whose details we could not obtain."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh
from scipy.sparse.csgraph import laplacian
from sklearn.neighbors import KNeighborsRegressor, kneighbors_graph

from shotseek.learn.bags import Bags, BagsLike, Floats
from shotseek.learn.baselines.tuning import checked_grid
from shotseek.learn.estimator import BagEstimator

PRINCIPAL_COMPONENTS = 100


class SmlStandIn(BagEstimator):
    """A supervised graph embedding of frames, which are given their clip's labels.

    The linear map draws together neighbours that share a label, and parts those that share none.
    A frame's neighbours in the embedding then vote, and a bag takes its best frame's vote.
    """

    def __init__(self, dimensions: int = 30, neighbours: int = 15) -> None:
        self.dimensions = dimensions
        self.neighbours = neighbours

    def fit(self, bags: BagsLike, y: ArrayLike) -> Self:
        checked_grid("dimensions and neighbours", [self.dimensions, self.neighbours])
        packed, labels = self._training(bags, y)
        labels = labels[packed.owners]
        self.centre_ = packed.instances.mean(axis=0, dtype=np.float64)
        frames = packed.instances - self.centre_
        principal = np.linalg.eigh(frames.T @ frames)[1][:, -PRINCIPAL_COMPONENTS:]
        neighbours = min(self.neighbours, len(frames) - 1)
        together, apart = _scatters(frames @ principal, labels, neighbours)
        ridge = 0.1 * np.trace(together) / len(together) + 1e-12
        directions = eigh(apart, together + ridge * np.eye(len(together)))[1]
        self.projection_ = principal @ directions[:, -self.dimensions :]
        self.voters_ = KNeighborsRegressor(neighbours).fit(frames @ self.projection_, labels)
        return self

    def _scores(self, bags: Bags) -> Floats:
        embedded = (bags.instances - self.centre_) @ self.projection_
        return bags.max(self.voters_.predict(embedded).reshape(len(embedded), -1)) - 0.5


def _scatters(frames: Floats, labels: Floats, neighbours: int) -> list[Floats]:
    """Of the differences between neighbours that agree in a label, and between the others."""
    graph = kneighbors_graph(frames, neighbours).tocoo()
    left, right = labels[graph.row], labels[graph.col]
    agree = (left * right).any(axis=1) | (left == right).all(axis=1)
    scatters = []
    for chosen in (agree, ~agree):
        graph.data = chosen.astype(np.float64)
        scatters.append(frames.T @ (laplacian(graph + graph.T) @ frames))
    return scatters
