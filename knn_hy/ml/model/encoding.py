"""Turn rows, as the schema reads them, into the points that the engine searches."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Integers, Metric, Norm, RowFunction
from knn_hy.ml.model.blocks import over_blocks
from knn_hy.ml.model.examples import LARGEST, Examples, extent_of
from knn_hy.ml.model.filling import filler
from knn_hy.ml.model.ranks import Ranks
from knn_hy.ml.model.scaling import Scaling, learn_scaling, summarise
from knn_hy.ml.model.sparse import Compressed, SparseSearch
from knn_hy.ml.schema import UNSEEN
from knn_hy.ml.settings import Settings

ROUNDING = 8 * float(np.finfo(np.float64).eps)
HEAVIEST_COLUMN = 1e100
MANY_CATEGORIES = 250
NORMS = {"manhattan": Norm.MANHATTAN, "hamming": Norm.MANHATTAN, "chebyshev": Norm.CHEBYSHEV}


class Encoding:
    """Learns scales and means from the training rows, and holds those as `points`.

    `sources` gives the table's column for each coordinate of a point. `noise` bounds how far the
    rounding of the training values can move a distance.
    """

    def __init__(self, examples: Examples, settings: Settings, n_jobs: int | None = None) -> None:
        self._schema, self._n_jobs = examples.schema, n_jobs
        names, scale = self._schema.names, settings.scale
        self.sources = np.arange(len(names))
        self.column_weights = weights = read_column_weights(settings.column_weights, names)
        self.categorical = self._schema.categorical | (settings.metric == "hamming")
        self.metric = _engine_metric(settings.metric, weights, self.categorical)
        self._counted: Integers | slice = slice(None)
        if examples.weights is not None:
            self._counted = examples.counted(np.arange(len(examples)))

        self._codes: list[int] = np.flatnonzero(self.categorical).tolist()
        self._levels = _levels_of(examples, self._codes)
        # A missing category is one of its own, with the code after the others.
        self._fillers: dict[int, float] = {
            column: len(self._levels.get(column, self._schema.categories(column)))
            for column in self._codes
        }
        (largest, has_missing), matrix = examples.extent, self._renumbered(examples.rows)
        self._ranks: Ranks | None = None
        if scale == "rank":
            self._ranks = Ranks(matrix[self._counted], np.flatnonzero(~self.categorical).tolist())
            matrix = self._ranks.apply(matrix)
        self.scaling: Scaling | None = None
        if scale is not None and not self.categorical.all():
            summary = summarise(matrix[self._counted], n_jobs)
            centred = callable(settings.metric) or settings.metric == "cosine"
            origins, factors = learn_scaling(summary, scale, centred=centred)
            factors = np.where(self.categorical, weights > 0, factors * weights)
            self.scaling = Scaling(np.where(self.categorical, 0.0, origins), factors)
            sizes = np.maximum(-summary.lowest, summary.highest) * factors
            largest = sizes[~self.categorical].max()
        elif settings.column_weights is not None:
            factors = np.where(self.categorical, weights > 0, weights)
            self.scaling = Scaling(np.zeros_like(weights), factors)
            largest *= weights.max()
        self.noise = ROUNDING * largest * float(np.sqrt(np.count_nonzero(~self.categorical)))
        self._numbers = self._scaled(matrix, largest)
        self.points = self._finished(self._numbers, examples.rows, has_missing)

    def read(self, X: Any) -> Floats:
        if isinstance(self.metric, Metric) or not self._codes:
            return self._schema.read(X)
        # A function is shown categories that training never saw, so those need codes too.
        columns = self._schema.read_columns(X)
        wider = (replace(c.field, categories=(*c.field.categories, *c.unseen)) for c in columns)
        self._schema = replace(self._schema, fields=tuple(wider))
        return np.array([column.values for column in columns]).T

    def encode(self, rows: Floats, first_row: int = 0) -> NDArray[Any]:
        """Queries in the same form as `points`."""
        largest, has_missing = extent_of(rows, self._schema.names, first_row, self._n_jobs)
        matrix = self._renumbered(rows)
        if self._ranks:
            matrix = self._ranks.apply(matrix)
        if self.scaling:
            largest = (largest + self.scaling.farthest_origin) * self.scaling.largest_factor
        return self._finished(self._scaled(matrix, largest), rows, has_missing)

    def _renumbered(self, rows: Floats) -> Floats:
        matrix = rows.copy() if self._levels else rows
        for column, levels in self._levels.items():
            values = rows[:, column]
            codes = levels.searchsorted(values).clip(max=len(levels) - 1)
            known = np.where(levels[codes] == values, codes, UNSEEN)
            matrix[:, column] = np.where(np.isnan(values), np.nan, known)
        return matrix

    def _scaled(self, matrix: Floats, largest: float) -> Floats:
        """The scaled values will not exceed `largest` by much."""
        if not self.scaling:
            return np.ascontiguousarray(matrix)
        if largest <= LARGEST:
            return self.scaling.apply(matrix, self._n_jobs)
        with np.errstate(over="ignore"):
            return self.scaling.apply(matrix, self._n_jobs).clip(-LARGEST, LARGEST)

    def _finished(self, matrix: Floats, rows: Floats, has_missing: bool) -> NDArray[Any]:
        if has_missing:
            matrix = matrix.copy() if np.may_share_memory(matrix, rows) else matrix
            missing = np.isnan(matrix)
            fillers = np.zeros(matrix.shape[1])
            for column in np.flatnonzero(missing.any(axis=0)).tolist():
                fillers[column] = self._filler(column) if self.column_weights[column] else 0.0
            np.copyto(matrix, fillers, where=missing)
        return matrix if isinstance(self.metric, Metric) else self._for_function(matrix, rows)

    def _filler(self, column: int) -> float:
        if column not in self._fillers:
            self._fillers[column] = filler(self._numbers[self._counted, column], self.noise)
        return self._fillers[column]

    def _for_function(self, matrix: Floats, rows: Floats) -> NDArray[Any]:
        """A user's metric sees categories as they were given, and cannot alter the points."""
        points = matrix.astype(object) if self._codes else matrix.view()
        for column in self._codes:
            values = np.fromiter([*self._schema.categories(column), None], dtype=object)
            codes = np.nan_to_num(rows[:, column], nan=UNSEEN).astype(np.intp)
            points[:, column] = values[codes]
        points.flags.writeable = False
        return points


class Map(Protocol):
    """A change of coordinates. `sources` gives the old coordinate behind each new one."""

    metric: Metric
    sources: Integers

    def apply(self, rows: Floats, /) -> Floats: ...


class LearntMap(Map, Protocol):
    """`weights` say how far it stretches each old coordinate."""

    weights: Floats


class Mapped:
    """Stands in for an `encoding`, with its points and queries passed through some `maps`."""

    def __init__(
        self, encoding: Encoding, maps: list[Map], noise: float, n_jobs: int | None
    ) -> None:
        self._encoding, self._maps, self._n_jobs = encoding, maps, n_jobs
        self.metric: Metric | RowFunction = maps[-1].metric
        self.noise = noise
        self.sources: Integers = encoding.sources
        for each in maps:
            self.sources = self.sources[each.sources]
        is_sparse = SparseSearch.suits(encoding.points, self.metric)
        self.points = (self._compress if is_sparse else self._apply)(encoding.points)

    def encode(self, rows: Floats, first_row: int = 0) -> Floats:
        return self._apply(self._encoding.encode(rows, first_row))

    def _apply(self, points: Floats) -> Floats:
        """In blocks, so that a wide table is not held once more for each step."""
        mapped = np.empty((len(points), len(self.sources)))

        def map_block(block: slice) -> None:
            mapped[block] = self._mapped(points[block])

        over_blocks(map_block, mapped.shape, self._n_jobs)
        return mapped

    def _compress(self, points: Floats) -> Compressed:
        shape = len(points), len(self.sources)
        return Compressed.in_blocks(lambda block: self._mapped(points[block]), shape, self._n_jobs)

    def _mapped(self, points: Floats) -> Floats:
        return reduce(lambda part, each: each.apply(part), self._maps, points)


Space = Encoding | Mapped


def read_column_weights(given: Any, names: Sequence[Hashable]) -> Floats:
    """A weight for each column, from a sequence or from a mapping that leaves the rest at 1."""
    if given is None:
        return np.ones(len(names))
    if hasattr(given, "keys"):
        by_name = dict(given)
        if unknown := [name for name in by_name if name not in names]:
            raise InputError(f"column_weights names {unknown[0]!r}, which is not a column.")
        given = [by_name.get(name, 1.0) for name in names]
    try:
        weights = np.array(given, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError("column_weights must be numbers.") from None
    if weights.shape != (len(names),):
        raise InputError(f"column_weights needs one number for each of the {len(names)} columns.")
    if not ((weights >= 0) & (weights <= HEAVIEST_COLUMN)).all():
        raise InputError(f"column_weights must lie between 0 and {HEAVIEST_COLUMN:g}.")
    return weights


def _levels_of(examples: Examples, columns: list[int]) -> dict[int, Floats]:
    """The values that training has, for those of `columns` that must be numbered anew.

    Under "hamming" each number is a category. And the engine wants the codes of queries to stay
    near those of training, which may have few of the schema's many categories.
    """
    schema = examples.schema
    return {
        column: np.unique(examples.rows[:, column])
        for column in columns
        if not schema.categorical[column] or len(schema.categories(column)) > MANY_CATEGORIES
    }


def _engine_metric(
    metric: str | RowFunction, weights: Floats, categorical: NDArray[np.bool_]
) -> Metric | RowFunction:
    if isinstance(metric, str):
        return Metric(NORMS.get(metric, Norm.EUCLIDEAN), weights * categorical)
    if (weights[categorical] != 1).any():
        raise InputError("With a function as the metric, only numeric columns can be weighted.")
    return partial(_measure_unlabelled, metric) if _is_the_articles(metric) else metric


def _is_the_articles(metric: RowFunction) -> bool:
    home = getattr(metric, "__module__", None) or ""
    return home.startswith("knn_hy.") and getattr(metric, "__name__", None) == "distance"


def _measure_unlabelled(metric: RowFunction, one: NDArray[Any], other: NDArray[Any]) -> float:
    """The article's `distance` skips each row's last entry, where it expects a label."""
    return metric([*one.tolist(), None], [*other.tolist(), None])
