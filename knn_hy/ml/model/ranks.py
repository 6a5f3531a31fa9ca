"""Replace numbers by their ranks, so that a long tail or a wild value cannot rule the distance."""

import numpy as np

from knn_hy.ml.engine import Floats
from knn_hy.ml.model.filling import filler

MOST_KNOTS = 1000


class Ranks:
    """Learns, for the given columns, each value's rank among the training rows.

    Equal values share their middle rank. A value between two known ones is interpolated, one
    beyond them all ranks with the last, and a missing one ranks as the training mean.
    """

    def __init__(self, matrix: Floats, columns: list[int]) -> None:
        self._curves = {column: _curve(matrix[:, column]) for column in columns}

    def apply(self, matrix: Floats) -> Floats:
        ranked = matrix.copy()
        for column, (knots, ranks, mean) in self._curves.items():
            values = matrix[:, column]
            ranked[:, column] = np.interp(np.where(np.isnan(values), mean, values), knots, ranks)
        return ranked


def _curve(values: Floats) -> tuple[Floats, Floats, float]:
    known = np.sort(values[~np.isnan(values)])
    if not len(known):
        known = np.zeros(1)
    step = 1 + len(known) // MOST_KNOTS
    knots = np.unique(np.append(known[::step], known[-1]))
    ranks = (known.searchsorted(knots, "left") + known.searchsorted(knots, "right")) / 2
    return knots, ranks, filler(known)
