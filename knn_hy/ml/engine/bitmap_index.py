"""The search for tables whose columns are all categorical and count alike."""

from functools import partial
from typing import Self

import numpy as np

from knn_hy.ml.engine.kernels import bitmaps
from knn_hy.ml.engine.kernels.bitmaps import Bitmaps, Tallies, fill_bitmaps, search_bitmaps
from knn_hy.ml.engine.kernels.layout import Results, aligned_zeros, highest_codes, padded
from knn_hy.ml.engine.metric import Floats, Integers, Metric, Norm
from knn_hy.ml.engine.querying import Answerer, Flag

BATCH = 64
BITMAPS_PER_COLUMN = 32  # on average; they then take half as much memory as the table
ROWS_AT_ONCE = 1 << 16


class BitmapIndex:
    def __init__(self, rows: Floats, metric: Metric, starts: Integers) -> None:
        self.rows = rows
        blocks = -(-len(rows) // bitmaps.BLOCK)
        bits = aligned_zeros((blocks, starts[-1], bitmaps.WORDS), np.int64)
        bits[:, bitmaps.EVERY_ROW :] = -1
        # With equal terms, it does not matter to the sum which columns they come from.
        mismatches = np.tri(rows.shape[1] + 1, rows.shape[1], -1).T.copy()
        self.bitmaps = Bitmaps(len(rows), bits, starts, metric.lengths(mismatches))
        for first in range(0, len(rows), ROWS_AT_ONCE):
            fill_bitmaps(self.bitmaps, rows, first, min(first + ROWS_AT_ONCE, len(rows)))

    @classmethod
    def if_suited(cls, rows: Floats, metric: Metric) -> Self | None:
        costs = metric.mismatch_costs
        alike = costs.min() == costs.max() > 1e-150  # the square of a smaller cost may be 0
        if not alike or metric.norm is Norm.CHEBYSHEV or len(costs) > bitmaps.LARGEST_COUNT:
            return None
        starts = np.cumsum([bitmaps.EVERY_ROW + 1, *(highest_codes(rows) + 1)])
        return cls(rows, metric, starts) if starts[-1] <= BITMAPS_PER_COLUMN * len(costs) else None

    def plan(self, queries: Floats, k: int, margin: float | None) -> tuple[Integers, Answerer]:
        """Different counts are far more than any margin apart, so only equal ones tie."""
        return np.arange(len(queries)), partial(self._answer, queries, k, margin is not None)

    def _answer(
        self, queries: Floats, k: int, ties: bool, chosen: Integers, results: Results, stop: Flag
    ) -> None:
        batch, width = max(1, min(len(chosen), BATCH)), self.rows.shape[1]
        capacity = 3 * results.rows.shape[1] + 8
        tallies = Tallies(
            k=k,
            keep_ties=ties,
            picks=np.zeros((batch, padded(width, bitmaps.ADDED)), np.uint32),
            rows=np.empty((batch, capacity), np.intp),
            counts=np.empty((batch, capacity), np.uint8),
            sizes=np.empty(batch, np.intp),
            histograms=np.empty((batch, width + 1), np.intp),
            kth=np.empty(batch, np.intp),
            within=np.empty(batch, np.intp),
            limits=np.empty(batch, np.intp),
            digits=np.empty((bitmaps.DIGITS + 1, bitmaps.WORDS), np.int64),
        )
        search_bitmaps(self.bitmaps, queries.take(chosen, axis=0), tallies, results, stop)
