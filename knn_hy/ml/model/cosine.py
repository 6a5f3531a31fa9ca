"""Cosine distance, as a Euclidean search among rows of length 1."""

import numpy as np

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Metric, Norm
from knn_hy.ml.model.examples import MOST_SPARSE_CELLS
from knn_hy.ml.model.indicators import Indicators

SAME_DIRECTION = 1e-14  # rounding alone sets two rows of length 1 this far apart


class Directions:
    """A map that keeps each row's direction alone. A category enters as an indicator.

    A row of zeros has no direction, so it gets one of its own, at right angles to all others. Of
    the training `rows`, only the categories are looked at.
    """

    def __init__(self, rows: Floats, metric: Metric) -> None:
        self._indicators = Indicators(rows, metric, len(rows))
        width = len(metric.mismatch_costs)
        self.sources = np.append(self._indicators.sources, width - 1)
        if len(rows) * (len(self.sources) - width) > MOST_SPARSE_CELLS:
            raise InputError(
                f"Under metric='cosine', the categories take over {MOST_SPARSE_CELLS:,} cells."
            )
        self.metric = Metric(Norm.EUCLIDEAN, np.zeros(len(self.sources)))

    def apply(self, rows: Floats) -> Floats:
        points = self._indicators.expand(rows)
        units = np.empty((len(rows), len(self.sources)))
        # Dividing by the largest first keeps the squares from overflowing or vanishing.
        largest = np.maximum(points.max(axis=1), -points.min(axis=1))
        np.divide(points, np.where(largest > 0, largest, 1.0)[:, None], out=units[:, :-1])
        units[:, -1] = largest == 0
        units /= np.sqrt(np.einsum("ij,ij->i", units, units))[:, None]
        return units


def cosine_distances(chords: Floats) -> Floats:
    """1 − cos, from the straight distances between rows of length 1."""
    return np.where(chords > SAME_DIRECTION, chords * chords / 2, 0.0)
