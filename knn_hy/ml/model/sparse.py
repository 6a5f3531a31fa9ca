"""A Euclidean search for wide tables that are mostly zeros, such as counts of words."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats, Found, Metric, Norm, RowFunction

FEWEST_COLUMNS = 500
MOST_FILLED = 0.1
SAMPLE = 64  # rows
DISTANCES_AT_ONCE = 1 << 20
VALUES_AT_ONCE = 1 << 22
DOUBT = 1e-10  # of a squared distance from inner products, as a share of the squared lengths


def is_mostly_zeros(rows: Floats) -> bool:
    sample = rows[:: 1 + len(rows) // SAMPLE]
    return rows.shape[1] >= FEWEST_COLUMNS and bool(np.mean(sample != 0) <= MOST_FILLED)


class SparseSearch:
    """Answers as the engine's `Search` does.

    Inner products, which pass over the zeros, rule out most rows. The rest are measured by their
    differences, since products lose the digits that tell near rows apart.
    """

    @staticmethod
    def suits(points: NDArray[Any], metric: Metric | RowFunction) -> bool:
        if not isinstance(metric, Metric) or metric.norm is not Norm.EUCLIDEAN:
            return False
        return is_mostly_zeros(points) and not metric.mismatch_costs.any()

    def __init__(self, rows: Floats) -> None:
        self.rows, self._sparse = rows, _compressed(rows)
        self._columns = self._sparse.T.tocsr()
        self._squares = _squared_lengths(self._sparse)

    def run(
        self,
        queries: Floats,
        k: int,
        margin: float | None,
        n_jobs: int | None,
        receive: Callable[[Found], None],
    ) -> None:
        step = max(1, DISTANCES_AT_ONCE // len(self.rows))
        for start in range(0, len(queries), step):
            batch = _compressed(queries[start : start + step])
            lengths = _squared_lengths(batch)[:, None] + self._squares
            squares = lengths - 2 * (batch @ self._columns).toarray()
            doubt = DOUBT * lengths
            reach = np.partition(squares + doubt, k - 1)[:, k - 1 : k] * (1 + (margin or 0)) ** 2
            lines, rows = np.nonzero(squares - doubt <= reach)
            # Among rows that share no column with the query, the products lose nothing.
            shared = np.flatnonzero(squares[lines, rows] != lengths[lines, rows])
            found = squares[lines, rows]
            found[shared] = self._measured(batch, lines[shared], rows[shared])
            distances, near = _lined_up(lines, rows, np.sqrt(found))
            if margin is None:
                distances, near = distances[:, :k], near[:, :k]
            else:
                distances[distances > distances[:, k - 1 : k] * (1 + margin)] = np.inf
            receive(Found(np.arange(start, start + len(near)), distances, near))

    def _measured(self, batch: Any, lines: NDArray[np.intp], rows: NDArray[np.intp]) -> Floats:
        step = max(1, VALUES_AT_ONCE * len(self.rows) // max(1, self._sparse.nnz))
        parts = (slice(start, start + step) for start in range(0, len(lines), step))
        found = [_squared_lengths(batch[lines[part]] - self._sparse[rows[part]]) for part in parts]
        return np.concatenate([np.empty(0), *found])


def _compressed(rows: Floats) -> Any:
    from scipy.sparse import csr_array

    places = np.flatnonzero(rows != 0)  # several times as fast as scipy's own conversion
    starts = places.searchsorted(np.arange(len(rows) + 1) * rows.shape[1])
    return csr_array((rows.take(places), places % rows.shape[1], starts), shape=rows.shape)


def _squared_lengths(matrix: Any) -> Floats:
    owners = np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr))
    return np.bincount(owners, matrix.data * matrix.data, matrix.shape[0]).astype(np.float64)


def _lined_up(
    lines: NDArray[np.intp], rows: NDArray[np.intp], distances: Floats
) -> tuple[Floats, NDArray[np.intp]]:
    """A line for each query, by distance and then by row, and filled out with infinity."""
    order, counts = np.lexsort((distances, lines)), np.bincount(lines)
    filled = np.arange(counts.max()) < counts[:, None]
    near, near_rows = np.full(filled.shape, np.inf), np.zeros(filled.shape, np.intp)
    near[filled], near_rows[filled] = distances[order], rows[order]
    return near, near_rows
