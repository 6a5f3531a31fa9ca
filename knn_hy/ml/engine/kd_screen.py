"""Rule rows out with scipy's k-d tree, which suits many rows of a few numbers."""

import numpy as np

from knn_hy.ml.engine.interrupts import interrupts_held
from knn_hy.ml.engine.metric import Floats, Metric, Norm
from knn_hy.ml.engine.scan import Pairs

POWERS = {Norm.EUCLIDEAN: 2, Norm.MANHATTAN: 1, Norm.CHEBYSHEV: np.inf}
ROWS_PER_ORTHANT = 500  # with fewer, the tree rules out too little to beat a matrix product
PAIRS_AT_ONCE = 1 << 19
ROWS_PER_CANDIDATE = 64
# scipy sums in another order, and a square may underflow. These are far more than either costs.
ROUNDING, UNDERFLOW = 1e-9, 1e-150


class KdScreen:
    batch = 2048
    has_own_threads = False

    def __init__(self, rows: Floats, metric: Metric) -> None:
        with interrupts_held():
            from scipy.spatial import KDTree

        self._tree = KDTree(rows, leafsize=32, balanced_tree=False, compact_nodes=False)
        self._power = POWERS[metric.norm]

    @staticmethod
    def suits(rows: Floats, metric: Metric) -> bool:
        return len(rows) >= ROWS_PER_ORTHANT << rows.shape[1] and not metric.mismatch_costs.any()

    def candidates(self, queries: Floats, k: int, margin: float) -> Pairs | None:
        """Ask for ever more neighbours of a query, until the last of them is out of its reach."""
        count, asked = self._tree.n, k + 1
        waiting, found = np.arange(len(queries)), []
        while len(waiting):
            if asked * ROWS_PER_CANDIDATE > count or asked * len(waiting) > PAIRS_AT_ONCE:
                return None
            distances, rows = self._tree.query(queries[waiting], asked, p=self._power)
            reach = distances[:, k - 1 : k] * (1 + margin + ROUNDING) + UNDERFLOW
            within = distances <= reach
            unfinished = within[:, -1].copy()
            within[unfinished] = False
            found.append((waiting[:, None] * count + rows)[within])
            waiting, asked = waiting[unfinished], 4 * asked
        return np.divmod(np.sort(np.concatenate(found)), count)
