"""Choose between the scan, the screened search and the compiled one. All find the same rows."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine.budget import Budget
from knn_hy.ml.engine.interrupts import interrupts_held
from knn_hy.ml.engine.kd_screen import KdScreen
from knn_hy.ml.engine.metric import Floats, Metric, Norm, Receiver, RowFunction, read_only, shifted
from knn_hy.ml.engine.plain_index import PlainIndex
from knn_hy.ml.engine.querying import CompiledIndex, query_index
from knn_hy.ml.engine.scan import scan
from knn_hy.ml.engine.threads import count_workers

TINY_JOB = 200_000  # values compared; any index spends as long on getting started
SMALL_TABLE = 1024  # rows
SCANS_PER_INDEX = 6  # an index takes about as long to build as this many queries take to scan
LARGE_TABLE = 8192  # rows; a run of calls on such a table is likely to go on

# In seconds, for the search without numba.
QUICKEST_PAIR = 1e-10
QUICKEST_PRODUCT, QUICKEST_DIFFERENCE = 3e-12, 3e-11  # for each column
WORTH_A_KD_TREE = 0.1
SHOWS_THE_PACE = 0.03  # a shorter time may be all noise


class Search:
    """Finds the nearest of `rows`: finite float64 in C order, or anything for a function."""

    budget: ClassVar[Budget] = Budget()

    def __init__(self, rows: NDArray[Any], metric: Metric | RowFunction) -> None:
        self.rows = rows
        self.metric = metric
        self._queries_seen = 0
        self._plain: PlainIndex | None = None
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
        metric = self.metric
        if not isinstance(metric, Metric) or self._should_scan(len(queries)):
            by_column = isinstance(metric, Metric) and len(queries) > SCANS_PER_INDEX
            rows = np.asfortranarray(self.rows) if by_column else self.rows
            for found in scan(rows, metric, queries, k, margin):
                receive(found)
            return
        if self._index is None:
            answered = self._run_plainly(metric, queries, k, margin, n_jobs, receive)
            if answered == len(queries):
                return
            queries, receive = queries[answered:], shifted(receive, answered)
            compile_engine()
            self._index, self._plain = build_index(self.rows, metric, count_workers(n_jobs)), None
        query_index(self._index, queries, k, margin, count_workers(n_jobs), receive)

    def _should_scan(self, queries: int) -> bool:
        if self._index is not None:
            return False
        count, width = self.rows.shape
        if count < SMALL_TABLE and queries * count * (width + 4) <= TINY_JOB:
            return True
        self._queries_seen += queries
        return self._queries_seen <= SCANS_PER_INDEX

    def _run_plainly(
        self,
        metric: Metric,
        queries: Floats,
        k: int,
        margin: float | None,
        n_jobs: int | None,
        receive: Receiver,
    ) -> int:
        """Answer the first queries without numba, for as long as that pays, and count them.

        The pace depends too much on the data to be known, so it is timed, in growing rounds.
        """
        budget, count = self.budget, len(self.rows)
        if count >= LARGE_TABLE:
            budget.expect_more_calls()
        column = QUICKEST_PRODUCT if metric.norm is Norm.EUCLIDEAN else QUICKEST_DIFFERENCE
        least_pace = count * (QUICKEST_PAIR + self.rows.shape[1] * column)
        wants_tree = (
            self._queries_seen * least_pace > WORTH_A_KD_TREE
            and KdScreen.suits(self.rows, metric)
            and not budget.is_warm  # scipy takes as long to import as numba
        )
        if wants_tree:
            least_pace = 0.0
        answered, spent, size = 0, 0.0, 0
        while answered < len(queries):
            pace = spent / answered if spent > SHOWS_THE_PACE else least_pace
            if budget.is_worth_starting(pace * (len(queries) - answered)):
                break
            index = self._plain
            if index is None or (wants_tree and not index.with_tree):
                index = self._plain = PlainIndex(self.rows, metric, with_tree=wants_tree)
            lot = queries[answered : answered + max(size, index.batch)]
            seconds = index.run(lot, k, margin, n_jobs, shifted(receive, answered))
            budget.spend(seconds)
            answered, spent, size = answered + len(lot), spent + seconds, 3 * len(lot)
        return answered

    def __reduce__(self) -> tuple[Any, ...]:
        """An index is quick to build and may suit only one CPU, so a pickle leaves it out."""
        return Search, (self.rows, self.metric)


def compile_engine() -> None:
    """Load the compiled search, and first compile whatever the cache lacks."""
    if Search.budget.is_loaded:
        return
    Search.budget.start()
    rows = np.zeros((1, 1))
    for mismatch_cost in (0.0, 1.0):  # the tree, and the bitmaps
        index = build_index(rows, Metric(Norm.EUCLIDEAN, np.array([mismatch_cost])), 1)
        query_index(index, rows, 1, None, 1, lambda _: None)
    Search.budget.is_loaded = Search.budget.is_warm = True


def build_index(rows: Floats, metric: Metric, workers: int) -> CompiledIndex:
    with interrupts_held():  # a half-imported numba cannot be imported again
        from knn_hy.ml.engine.bitmap_index import BitmapIndex
        from knn_hy.ml.engine.tree_index import TreeIndex

    rows, metric = read_only(rows), Metric(metric.norm, np.array(metric.mismatch_costs))
    return BitmapIndex.if_suited(rows, metric) or TreeIndex(rows, metric, workers)
