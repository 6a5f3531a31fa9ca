"""Training rows in the plain form that every model is built from."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model.blocks import copied, over_blocks
from knn_hy.ml.model.scaling import Summary, summarise
from knn_hy.ml.schema import Schema, as_labels, as_targets, encode_labels, is_sparse, place

LARGEST = 1e150  # the squares of larger numbers overflow
MOST_REPEATS = 1_000_000
MOST_SPARSE_CELLS = 200_000_000


class Extent(NamedTuple):
    largest: float  # magnitude
    has_missing: bool


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows as their `schema` reads them, and what is known of each.

    `targets` are positions in `classes` or, where that is None, the numbers to predict. Rows with
    the same code in `groups` are held out together, and `times` put the rows in order.
    """

    schema: Schema
    rows: Floats
    targets: NDArray[Any]
    classes: NDArray[Any] | None
    weights: Floats | None = None
    groups: Integers | None = None
    times: Floats | None = None

    @classmethod
    def of(
        cls,
        X: Any,
        y: Any,
        *,
        regress: bool = False,
        sample_weight: Any = None,
        groups: Any = None,
        times: Floats | None = None,
        n_jobs: int | None = None,
    ) -> Self:
        """Check and copy the rows `X`, with a label or a number for each in `y`."""
        schema, rows = Schema.learn(densified(X))
        if not is_sparse(X) or not rows.flags.c_contiguous:
            rows = copied(rows, n_jobs)
        if not len(rows):
            raise InputError("There are no rows to train on.")
        y = as_labels(y, len(rows))
        classes, targets = (None, np.array(as_targets(y))) if regress else encode_labels(y)
        weights = None if sample_weight is None else read_weights(sample_weight, len(rows))
        codes = None if groups is None else group_codes(groups, len(rows))
        examples = cls(schema, rows, targets, classes, weights, codes, times)
        # Checked here, so that a bad cell is named by its row in X and not in a sample.
        vars(examples)["extent"] = extent_of(rows, schema.names, 0, n_jobs)
        return examples

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, positions: Integers) -> Self:
        """Some of the rows, with the schema and the classes of all."""
        parts = ("rows", "targets", "weights", "groups", "times")
        present = {name: part for name in parts if (part := getattr(self, name)) is not None}
        return replace(self, **{name: present[name].take(positions, axis=0) for name in present})

    @cached_property
    def extent(self) -> Extent:
        return extent_of(self.rows, self.schema.names, 0, n_jobs=1)

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.rows, None)

    @cached_property
    def mostly_present(self) -> NDArray[np.bool_]:
        """For each column, whether most rows have a value."""
        return np.asarray(np.isnan(self.rows).mean(axis=0) < 0.5)

    @cached_property
    def counts(self) -> Integers | None:
        """The weights, if they count rows: whole numbers of which the lightest, 0 aside, is 1."""
        weights = self.weights
        if weights is None or weights.max() > 2**40 or (weights != weights.round()).any():
            return None
        return weights.astype(np.intp) if (weights == 1).any() else None

    def counted(self, positions: Integers) -> Integers:
        """Those of `positions` that have any weight, each as often as it is counted.

        Vast counts are scaled down, so that the result stays in proportion to the table.
        """
        if self.counts is None:
            return positions if self.weights is None else positions[self.weights[positions] > 0]
        counts = self.counts[positions]
        step = math.ceil(counts.sum() / max(MOST_REPEATS, len(positions)))
        return positions.repeat(-(-counts // max(step, 1)))


def densified(X: Any) -> Any:
    if not is_sparse(X):
        return X
    if math.prod(X.shape) > MOST_SPARSE_CELLS:
        raise InputError(
            f"A sparse matrix of shape {X.shape} is over the limit of {MOST_SPARSE_CELLS:,} cells."
        )
    return X.toarray()


def extent_of(
    rows: Floats, names: Sequence[Hashable], first_row: int, n_jobs: int | None
) -> Extent:
    """Refuses a number that is too large to measure by."""

    def of_block(block: slice) -> Extent:
        values = rows[block]
        highest = float(np.maximum.reduce(values, axis=None, initial=0.0))
        if math.isnan(highest):
            return Extent(float(np.fmax.reduce(np.abs(values), axis=None, initial=0.0)), True)
        return Extent(
            max(highest, -float(np.minimum.reduce(values, axis=None, initial=0.0))), False
        )

    sizes, missing = zip(*over_blocks(of_block, rows.shape, n_jobs), strict=True)
    if max(sizes) > LARGEST:
        row, column = np.argwhere(np.abs(rows) > LARGEST)[0].tolist()
        value = rows[row, column]
        what = "infinity" if np.isinf(value) else f"{value:g}, beyond the limit of {LARGEST:g}"
        raise InputError(f"{place(first_row + row, names[column])} holds {what}.")
    return Extent(max(sizes), any(missing))


def read_weights(given: Any, rows: int) -> Floats:
    try:
        weights = np.array(np.asarray(given), dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError("sample_weight must be numbers.") from None
    if weights.shape not in ((), (rows,)):
        raise InputError(f"sample_weight needs one number for each of the {rows} rows.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("sample_weight must be finite, and cannot be negative.")
    if not weights.any():
        raise InputError("Every sample_weight is zero.")
    return np.resize(weights, rows)


def group_codes(groups: Any, rows: int) -> Integers:
    """A code from 0 for each row. A row with no group is a group of its own."""
    try:
        if np.ndim(groups) != 1 or len(groups) != rows:
            raise TypeError
        codes, names = pd.factorize(pd.Series(groups))
    except (TypeError, ValueError):
        raise InputError(f"groups needs one name or number for each of the {rows} rows.") from None
    alone = codes < 0
    codes[alone] = len(names) + np.arange(np.count_nonzero(alone))
    return codes
