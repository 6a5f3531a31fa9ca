"""Categories as coordinates, for the methods that know only numbers."""

import numpy as np

from knn_hy.ml.engine import Floats, Integers, Metric

NO_CATEGORY = -2  # a code that no row or query has


class Indicators:
    """A number is one coordinate, and a categorical column has one for each common category.

    `sources` gives each coordinate's column.
    """

    def __init__(self, rows: Floats, metric: Metric, most_categories: int) -> None:
        costs = metric.mismatch_costs
        codes = {at: commonest(rows[:, at], most_categories) for at in costs.nonzero()[0].tolist()}
        widths = np.ones(len(costs), dtype=np.intp)
        widths[list(codes)] = [len(each) for each in codes.values()]
        self.sources = np.arange(len(costs)).repeat(widths)
        # Two indicators differ in a mismatch, and together they make up its cost.
        self._heights = costs[self.sources] / np.sqrt(2)
        self._codes = np.zeros(len(self.sources))
        if codes:
            self._codes[self._heights > 0] = np.concatenate(list(codes.values()))

    def expand(self, rows: Floats) -> Floats:
        if not self._heights.any():
            return rows
        values = rows.take(self.sources, axis=1)
        return np.where(self._heights > 0, (values == self._codes) * self._heights, values)


def commonest(column: Floats | Integers, most: int) -> Integers:
    """Categories that tie at the limit are all left out, so that row order does not matter."""
    counts = np.bincount(column.astype(np.intp))
    too_rare = np.sort(counts)[-most - 1] if len(counts) > most else 0
    kept = np.flatnonzero(counts > too_rare)
    return kept if len(kept) else np.array([NO_CATEGORY])
