"""Turn a table into the matrix that the engine searches."""

import math
from collections.abc import Hashable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Metric, Norm, RowFunction
from knn_hy.ml.model.blocks import over_blocks
from knn_hy.ml.model.categories import Categories
from knn_hy.ml.model.options import read_column_weights
from knn_hy.ml.model.ranks import Ranks
from knn_hy.ml.model.scaling import Scaling, learn_scaling, summarise
from knn_hy.ml.model.table import (
    Column,
    Table,
    as_numbers,
    column_names,
    columns_of,
    holds_numbers,
    place,
    plain_numbers,
)

LARGEST = 1e150  # the squares of larger numbers overflow
ROUNDING = 8 * float(np.finfo(np.float64).eps)
NORMS = {"euclidean": Norm.EUCLIDEAN, "chebyshev": Norm.CHEBYSHEV}


class Encoding:
    """Learns categories, scales and means from the training table, and holds it as `rows`.

    `noise` bounds how far the rounding of the training values can move a distance.
    """

    def __init__(
        self,
        table: Table,
        metric: str | RowFunction,
        scale: str | None,
        column_weights: Any,
        n_jobs: int | None = None,
    ) -> None:
        self.n_jobs = n_jobs
        self.given_names = column_names(table)
        self.names: list[Hashable] = self.given_names or list(range(table.shape[1]))
        weights = read_column_weights(column_weights, self.names)
        self.categories = self._find_categories(table, everywhere=metric == "hamming")
        categorical = np.zeros(len(self.names), dtype=bool)
        categorical[list(self.categories)] = True
        self.metric = _engine_metric(metric, weights, categorical)

        matrix, largest, has_gaps = self._read(table, 0, learning=True)
        self._ranks: Ranks | None = None
        if scale == "rank":
            self._ranks = Ranks(matrix, np.flatnonzero(~categorical).tolist())
            self._ranks.apply(matrix)
        self.scaling: Scaling | None = None
        if scale is not None and not categorical.all():
            summary = summarise(matrix, n_jobs)
            origins, factors = learn_scaling(summary, scale, centred=callable(metric))
            factors = np.where(categorical, weights > 0, factors * weights)
            self.scaling = Scaling(np.where(categorical, 0.0, origins), factors)
            sizes = np.maximum(-summary.lowest, summary.highest) * factors
            largest = sizes[~categorical].max()
        elif column_weights is not None:
            factors = np.where(categorical, weights > 0, weights)
            self.scaling = Scaling(np.zeros_like(weights), factors)
            largest *= weights.max()
        self.noise = ROUNDING * largest * float(np.sqrt(np.count_nonzero(~categorical)))
        self._numbers = matrix
        self._means: dict[int, float] = {}
        self.rows = self._finish(matrix, table, largest, has_gaps)

    def encode(self, table: Table, first_row: int = 0) -> NDArray[Any]:
        """Queries, with their columns in the training order, in the same form as `rows`."""
        matrix, largest, has_gaps = self._read(table, first_row, learning=False)
        if self._ranks:
            self._ranks.apply(matrix)
        if self.scaling:
            largest = (largest + self.scaling.farthest_origin) * self.scaling.largest_factor
        return self._finish(matrix, table, largest, has_gaps)

    def _find_categories(self, table: Table, *, everywhere: bool) -> dict[int, Categories]:
        if not everywhere and plain_numbers(table) is not None:
            return {}
        return {
            position: Categories(self.names[position])
            for position, column in enumerate(columns_of(table))
            if everywhere or not holds_numbers(column)
        }

    def _read(self, table: Table, first_row: int, *, learning: bool) -> tuple[Floats, float, bool]:
        """A fresh matrix, with its largest magnitude and whether it has gaps."""
        source = None if self.categories else plain_numbers(table)
        if source is None:
            columns = enumerate(columns_of(table))
            source = np.array([self._read_column(*each, first_row, learning) for each in columns]).T
        matrix, only_codes = np.empty(table.shape), len(self.categories) == len(self.names)

        def copy_block(block: slice) -> tuple[float, bool]:
            matrix[block] = source[block]
            return (1.0, False) if only_codes else _inspect(matrix[block])

        sizes, gaps = zip(*over_blocks(copy_block, matrix.shape, self.n_jobs), strict=True)
        if max(sizes) > LARGEST:
            row, column = np.argwhere(np.abs(matrix) > LARGEST)[0].tolist()
            value = matrix[row, column]
            what = "infinity" if np.isinf(value) else f"{value:g}, beyond the limit of {LARGEST:g}"
            raise InputError(f"{place(first_row + row, self.names[column])} holds {what}.")
        return matrix, max(sizes), any(gaps)

    def _read_column(
        self, position: int, column: Column, first_row: int, learning: bool
    ) -> NDArray[Any]:
        if categories := self.categories.get(position):
            return categories.learn(column) if learning else categories.encode(column)
        return as_numbers(column, self.names[position], first_row)

    def _finish(self, matrix: Floats, table: Table, largest: float, has_gaps: bool) -> NDArray[Any]:
        """Scale and fill `matrix`, whose scaled values will not exceed `largest` by much."""
        if self.scaling and largest <= LARGEST:
            self.scaling.apply(matrix, self.n_jobs)
        elif self.scaling:
            with np.errstate(over="ignore"):
                self.scaling.apply(matrix, self.n_jobs)
            matrix.clip(-LARGEST, LARGEST, out=matrix)
        if has_gaps:
            gaps = np.isnan(matrix)
            means = np.zeros(matrix.shape[1])
            for column in np.flatnonzero(gaps.any(axis=0)).tolist():
                means[column] = self._mean(column)
            np.copyto(matrix, means, where=gaps)
        if isinstance(self.metric, Metric):
            return matrix
        return self._for_function(matrix, table)

    def _mean(self, column: int) -> float:
        """The training mean; or a training value, if only rounding sets the two apart."""
        if column not in self._means:
            values = self._numbers[:, column]
            values = values[~np.isnan(values)]
            mean = 0.0
            if len(values):
                mean = values.mean()
                nearest = values[np.abs(values - mean).argmin()]
                mean = nearest if abs(nearest - mean) <= self.noise else mean
            self._means[column] = mean
        return self._means[column]

    def _for_function(self, matrix: Floats, table: Table) -> NDArray[Any]:
        """A user's metric sees categories as they were given, and cannot alter the rows."""
        rows = matrix.astype(object) if self.categories else matrix
        columns = columns_of(table)
        for position in self.categories:
            own = Categories(self.names[position])
            codes = own.learn(columns[position])
            rows[:, position] = np.fromiter(own.codes, dtype=object)[codes]
        rows.flags.writeable = False
        return rows


def _inspect(values: Floats) -> tuple[float, bool]:
    sizes = np.abs(values)
    largest = float(np.maximum.reduce(sizes, axis=None))
    if math.isnan(largest):
        return float(np.fmax.reduce(sizes, axis=None, initial=0.0)), True
    return largest, False


def _measure_unlabelled(metric: RowFunction, one: NDArray[Any], other: NDArray[Any]) -> float:
    """The article's `distance` skips each row's last entry, where it expects a label."""
    return metric([*one.tolist(), None], [*other.tolist(), None])


def _engine_metric(
    metric: str | RowFunction, weights: Floats, categorical: NDArray[np.bool_]
) -> Metric | RowFunction:
    if isinstance(metric, str):
        return Metric(NORMS.get(metric, Norm.MANHATTAN), weights * categorical)
    if (weights[categorical] != 1).any():
        raise InputError("With a function as the metric, only numeric columns can be weighted.")
    if getattr(metric, "takes_labelled_rows", False):
        return partial(_measure_unlabelled, metric)
    return metric
