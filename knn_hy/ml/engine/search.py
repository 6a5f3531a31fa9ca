"""Choose between the numpy scan and the compiled search. Both give the same neighbours."""

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine.metric import Floats, Metric, Receiver, RowFunction
from knn_hy.ml.engine.scan import scan
from knn_hy.ml.engine.threads import count_workers

if TYPE_CHECKING:
    from knn_hy.ml.engine.querying import CompiledIndex

# Costs are counted in values that the scan compares, each of which takes about a nanosecond.
LOADING_COST = 400_000_000  # of importing numba and reading its cache
ONE_JOB_CREDIT = 800_000_000
TINY_COST = 200_000  # no more than the compiled search spends on getting started
SCANS_PER_INDEX = 6  # an index takes about as long to build as this many queries take to scan
LARGE_TABLE = 8192  # rows; a run of calls on such a table is likely to go on
CALLS_BEFORE_LOADING = 16


class Search:
    """Finds the nearest of `rows`: finite float64 in C order, or anything for a function.

    The scan serves until it has cost as much as the compiled search would cost to start. So a
    small job never loads numba, and a long run of small jobs loses at most that much.
    """

    scanned_by_all: ClassVar[int] = 0

    @classmethod
    def expect_one_job(cls) -> None:
        """Scan for longer, in a process where no later job would repay loading or compiling."""
        cls.scanned_by_all = -ONE_JOB_CREDIT

    def __init__(self, rows: NDArray[Any], metric: Metric | RowFunction) -> None:
        self.rows = rows
        self.metric = metric
        self._scanned_queries = 0
        self._index: CompiledIndex | None = None

    def run(
        self,
        queries: NDArray[Any],
        k: int,
        margin: float | None,
        n_jobs: int | None,
        receive: Receiver,
    ) -> None:
        """Hand each query's neighbours to `receive`: in bounded pieces, in any order and thread.

        With no `margin` they are the first k rows. Otherwise they are all the rows within the
        k-th distance × (1 + margin).
        """
        if not isinstance(self.metric, Metric):
            scan(self.rows, self.metric, queries, k, margin, receive)
        elif self._index is None and self._should_scan(len(queries)):
            rows = np.asfortranarray(self.rows) if len(queries) > SCANS_PER_INDEX else self.rows
            scan(rows, self.metric, queries, k, margin, receive)
        else:
            from knn_hy.ml.engine.querying import query_index

            workers = count_workers(n_jobs)
            if self._index is None:
                self._index = build_index(self.rows, self.metric, workers)
            query_index(self._index, queries, k, margin, workers, receive)

    def _should_scan(self, queries: int) -> bool:
        count, width = self.rows.shape
        cost = queries * count * (width + 4)
        if cost <= TINY_COST and count < LARGE_TABLE // 8:
            return True
        if count >= LARGE_TABLE:
            cost = max(cost, LOADING_COST // CALLS_BEFORE_LOADING)
        Search.scanned_by_all += cost
        self._scanned_queries += queries
        return Search.scanned_by_all < LOADING_COST or self._scanned_queries <= SCANS_PER_INDEX

    def __reduce__(self) -> tuple[Any, ...]:
        """The index suits one CPU and is quick to build, so a pickle leaves it out."""
        return Search, (self.rows, self.metric)


def build_index(rows: Floats, metric: Metric, workers: int) -> "CompiledIndex":
    from knn_hy.ml.engine.bitmap_index import BitmapIndex
    from knn_hy.ml.engine.tree_index import TreeIndex

    # numba compiles anew for each kind of array, and a memory-mapped model's are read-only.
    rows = np.ascontiguousarray(rows).view()
    rows.flags.writeable = False
    metric = Metric(metric.norm, np.array(metric.mismatch_costs))
    return BitmapIndex.if_suited(rows, metric) or TreeIndex(rows, metric, workers)
