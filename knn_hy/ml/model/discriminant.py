"""A linear map that draws each class together and the classes apart."""

import numpy as np

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Integers, Metric
from knn_hy.ml.model.indicators import Indicators

MOST_CATEGORIES = 50
MOST_COORDINATES = 2000
LEAST_SHRINKAGE = 0.002
OTHER_DIRECTIONS = 0.5


class Discriminant:
    """Linear discriminant analysis that damps the other directions instead of dropping them.

    A number is one coordinate, and a categorical column has one for each of its commonest
    categories. The map is symmetric, so each coordinate stays as close as it can to the column
    that it came from, `sources`, and a distance can still be shared out among the columns.
    """

    def __init__(self, rows: Floats, labels: Integers, metric: Metric) -> None:
        self._indicators = Indicators(rows, metric, MOST_CATEGORIES)
        self.sources = self._indicators.sources
        if len(self.sources) > MOST_COORDINATES:
            raise InputError(
                f"learn='discriminant' takes at most {MOST_COORDINATES:,} numeric columns and "
                f"categories, not {len(self.sources):,}."
            )
        self.metric = Metric(metric.norm, np.zeros(len(self.sources)))
        points = self._indicators.expand(rows)
        varying = np.ptp(points, axis=0) > 0
        self._map = np.zeros((len(varying), len(varying)))
        if varying.any():
            self._map[np.ix_(varying, varying)] = _learn_map(points[:, varying], labels)
        firsts = self.sources.searchsorted(np.arange(rows.shape[1]))
        self.weights = np.maximum.reduceat(np.linalg.norm(self._map, axis=1), firsts)
        self.weights /= self.weights.max() or 1.0

    def apply(self, rows: Floats) -> Floats:
        # Not `@`: BLAS rounds a row by its place in the batch, so equal rows would part.
        mapped: Floats = np.einsum("ij,jk->ik", self._indicators.expand(rows), self._map)
        return mapped


def _learn_map(points: Floats, labels: Integers) -> Floats:
    """The root of W⁻¹BW⁻¹ + cW⁻¹, for the scatter W within the classes and B between them."""
    count, width = points.shape
    points = points - points.mean(axis=0)
    points /= np.abs(points).max()
    sizes = np.bincount(labels)
    sums = np.zeros((len(sizes), width))
    np.add.at(sums, labels, points)
    means = sums / sizes.clip(min=1)[:, None]
    residuals = points - means[labels]
    within, between = residuals.T @ residuals, sums.T @ means

    # The fewer rows there are to a coordinate, the less their correlations are believed.
    shrinkage = min(1.0, width / count + LEAST_SHRINKAGE)
    sphere = np.eye(width) * max(within.trace(), 1e-6 * between.trace()) / width
    inverse = np.linalg.inv((1 - shrinkage) * within + shrinkage * sphere)
    separation = max((inverse * between).sum(), 1e-12)
    form = inverse @ between @ inverse / separation + inverse * OTHER_DIRECTIONS / width
    stretches, axes = np.linalg.eigh(form)
    root: Floats = axes * np.sqrt(stretches.clip(min=0) / stretches.max()) @ axes.T
    return root
