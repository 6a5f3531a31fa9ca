"""A Euclidean search for wide tables that are mostly zeros, such as counts of words."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine import (
    Floats,
    Found,
    Integers,
    Metric,
    Norm,
    RowFunction,
    count_workers,
    run_all,
)
from knn_hy.ml.model.blocks import over_blocks

FEWEST_COLUMNS = 500
MOST_FILLED = 0.1
SAMPLE = 64  # rows
DISTANCES_AT_ONCE = 1 << 18
VALUES_AT_ONCE = 1 << 22
DOUBT = 1e-10  # of a squared distance from inner products, as a share of the squared lengths


class Compressed:
    """Rows that are held without their zeros. Indexing gives some of them as an array."""

    def __init__(self, matrix: Any) -> None:
        self.matrix = matrix
        self.shape: tuple[int, int] = matrix.shape

    @classmethod
    def of(cls, rows: Floats) -> Self:
        return cls.in_blocks(rows.__getitem__, rows.shape, 1)

    @classmethod
    def in_blocks(
        cls, rows_in: Callable[[slice], Floats], shape: tuple[int, ...], n_jobs: int | None
    ) -> Self:
        """Several times as fast as scipy's own conversion, and never holds all the zeros."""
        from scipy.sparse import csr_array

        def without_zeros(block: slice) -> tuple[Floats, Integers]:
            rows = rows_in(block)
            places = np.flatnonzero(rows != 0)
            return rows.take(places), places + (block.start or 0) * shape[1]

        blocks = over_blocks(without_zeros, shape, n_jobs)
        values, places = map(np.concatenate, zip(*blocks, strict=True))
        starts = places.searchsorted(np.arange(shape[0] + 1) * shape[1])
        return cls(csr_array((values, places % shape[1], starts), shape=shape))

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice | Integers) -> Floats:
        return np.asarray(self.matrix[rows].toarray())

    def only(self, rows: Integers) -> Self:
        return type(self)(self.matrix[rows])


def is_mostly_zeros(rows: Floats | Compressed) -> bool:
    sample = rows[:: 1 + len(rows) // SAMPLE]
    return rows.shape[1] >= FEWEST_COLUMNS and bool(np.mean(sample != 0) <= MOST_FILLED)


class SparseSearch:
    """Answers as the engine's `Search` does.

    Inner products, which pass over the zeros, rule out most rows. The rest are measured by their
    differences, since products lose the digits that tell near rows apart.
    """

    @staticmethod
    def suits(points: NDArray[Any] | Compressed, metric: Metric | RowFunction) -> bool:
        if not isinstance(metric, Metric) or metric.norm is not Norm.EUCLIDEAN:
            return False
        return is_mostly_zeros(points) and not metric.mismatch_costs.any()

    def __init__(self, rows: Compressed) -> None:
        self.rows, self._sparse = rows, rows.matrix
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
        starts = range(0, len(queries), step)

        def answer(start: int) -> None:
            batch = Compressed.of(queries[start : start + step]).matrix
            distances, near = self._nearest(batch, k, margin)
            receive(Found(np.arange(start, start + len(near)), distances, near))

        run_all(answer, starts, count_workers(n_jobs) if len(starts) > 1 else 0)

    def _nearest(self, batch: Any, k: int, margin: float | None) -> tuple[Floats, Integers]:
        lengths = _squared_lengths(batch)[:, None] + self._squares
        squares = lengths - 2 * (batch @ self._columns).toarray()
        doubt = DOUBT * lengths
        reach = np.partition(squares + doubt, k - 1)[:, k - 1 : k] * (1 + (margin or 0)) ** 2
        lines, rows = np.divmod(np.flatnonzero(squares - doubt <= reach), len(self.rows))
        found = squares[lines, rows]
        # Among rows that share no column with the query, the products lose nothing.
        shared = np.flatnonzero(found != lengths[lines, rows])
        found[shared] = self._measured(batch, lines[shared], rows[shared])
        distances, near = _lined_up(lines, rows, np.sqrt(found))
        if margin is None:
            return distances[:, :k], near[:, :k]
        distances[distances > distances[:, k - 1 : k] * (1 + margin)] = np.inf
        return distances, near

    def _measured(self, batch: Any, lines: NDArray[np.intp], rows: NDArray[np.intp]) -> Floats:
        step = max(1, VALUES_AT_ONCE * len(self.rows) // max(1, self._sparse.nnz))
        parts = (slice(start, start + step) for start in range(0, len(lines), step))
        found = [_squared_lengths(batch[lines[part]] - self._sparse[rows[part]]) for part in parts]
        return np.concatenate([np.empty(0), *found])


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
