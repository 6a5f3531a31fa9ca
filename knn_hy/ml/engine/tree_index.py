"""The search for any table: a k-d tree whose leaves hold rounded rows."""

import numpy as np

from knn_hy.ml.engine.kernels.estimates import Reading
from knn_hy.ml.engine.kernels.layout import (
    FANOUT,
    GROUP,
    LANES,
    Pools,
    Results,
    Scratch,
    aligned_zeros,
    padded,
)
from knn_hy.ml.engine.kernels.pools import COUNTED, SPARE
from knn_hy.ml.engine.kernels.tree import find_homes
from knn_hy.ml.engine.kernels.walk import search_tree
from knn_hy.ml.engine.metric import Floats, Integers, Metric, read_only
from knn_hy.ml.engine.querying import Answerer, Flag
from knn_hy.ml.engine.tree_building import build_tree

BATCH = 256
FEWEST_CANDIDATES = 1 << 15


class TreeIndex:
    def __init__(self, rows: Floats, metric: Metric, workers: int) -> None:
        self.rows = rows
        self.index = build_tree(rows, metric, workers)
        self._idle: dict[tuple[object, ...], tuple[Pools, Scratch]] = {}

    def plan(self, queries: Floats, k: int, margin: float | None) -> tuple[Integers, Answerer]:
        """Queries go in the order of their home leaves, so that a batch shares its leaves."""
        homes = np.zeros(len(queries), np.intp)
        find_homes(self.index.tree, read_only(queries), homes)

        def answer(chosen: Integers, results: Results, stop: Flag) -> None:
            needs = (min(len(chosen), BATCH), k, margin, results.rows.shape[1])
            pools, scratch = space = self._idle.pop(needs, None) or self._make_space(*needs)
            points = queries.take(chosen, axis=0)
            search_tree(self.index, points, homes.take(chosen), pools, scratch, results, stop)
            if len(chosen) == 1:  # making the space anew would cost as much as the search
                self._idle = {needs: space}

        if len(homes) == 1:
            return np.zeros(1, np.intp), answer
        short = np.min_scalar_type(len(self.index.tree.split_columns))  # sorts by radix
        return homes.astype(short).argsort(kind="stable"), answer

    def _make_space(
        self, queries: int, k: int, margin: float | None, width: int
    ) -> tuple[Pools, Scratch]:
        pools = self._pools(queries, k, margin, width)
        return pools, self._scratch(len(pools.radii))

    def _pools(self, queries: int, k: int, margin: float | None, width: int) -> Pools:
        room = 2 * width + 2 * SPARE
        # An odd number of cache lines, so that the pools do not all compete for the same few.
        capacity = padded(room + self.index.tree.leaf_size + COUNTED, 16) + 8
        # A small table has few leaves to share, so a batch's memory can follow the table's.
        candidates = max(FEWEST_CANDIDATES, self.rows.size // 12)
        batch = max(1, min(queries, max(2 * GROUP, candidates // capacity)))
        return Pools(
            k=k,
            margin=-1.0 if margin is None else margin,
            room=room,
            lower=np.empty((batch, capacity)),
            upper=np.empty((batch, capacity)),
            rows=np.empty((batch, capacity), np.intp),
            radii=np.empty(batch),
            counts=np.empty(batch, np.intp),
            prune_at=np.empty(batch, np.intp),
            settle_at=np.empty(batch, np.intp),
        )

    def _scratch(self, batch: int) -> Scratch:
        _, columns, tree, sketches = self.index
        levels = len(tree.level_starts) + 1
        return Scratch(
            numbers=aligned_zeros((batch, sketches.centres.shape[1]), np.float64),
            codes=np.zeros((batch, padded(len(columns.categorical), 4)), np.uint8),
            words=np.zeros((GROUP, len(columns.word_costs) + LANES), np.int32),
            readings=np.empty((GROUP, len(Reading._fields))),
            sums=aligned_zeros((2, GROUP, tree.leaf_size), np.int32),
            scores=aligned_zeros((tree.leaf_size,), np.float32),
            box_totals=np.empty((levels, batch, FANOUT)),
            active=np.empty((levels, batch), np.intp),
            active_counts=np.empty(levels, np.intp),
        )
