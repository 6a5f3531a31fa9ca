"""Codes for the values of a categorical column."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.ml.model.table import CellError, Column

Codes = NDArray[np.integer[Any]]

UNSEEN = -1
FEW_CELLS = 32


class Categories:
    """A gap is a category of its own. A value that training never saw differs from all."""

    def __init__(self, name: Hashable) -> None:
        self.name = name
        self.codes: dict[Hashable, int] = {}

    def learn(self, column: Column) -> Codes:
        positions, values = self._distinct(column)
        self.codes = {value: code for code, value in enumerate(values)}
        return positions

    def encode(self, column: Column) -> Codes:
        if len(column) <= FEW_CELLS and column.dtype.kind not in "mM":
            cells = column.tolist()
            if all(isinstance(cell, str | int) for cell in cells):  # so none is a gap
                return self._look_up(cells)
        positions, values = self._distinct(column)
        return self._look_up(values).take(positions)

    def _look_up(self, values: list[Any]) -> Codes:
        return np.array([self.codes.get(value, UNSEEN) for value in values], dtype=np.int32)

    def _distinct(self, column: Column) -> tuple[Codes, list[Any]]:
        """The column's distinct values, with None for a gap, and which of them each cell holds."""
        distinct: Any
        if isinstance(column.dtype, pd.CategoricalDtype):
            positions, distinct = column.array.codes, column.dtype.categories
            if len(distinct) > len(positions):  # a small part of a large table
                positions, distinct = pd.factorize(column.array)
        else:
            try:
                positions, distinct = pd.factorize(column)
            except TypeError:
                raise CellError(
                    f"The X argument must be made of strings and numbers, but column "
                    f"{self.name!r} holds a list, a dict or the like."
                ) from None
        values = distinct.tolist()
        if positions.min(initial=0) < 0:
            return np.add(positions, 1, dtype=np.int32), [None, *values]
        return positions, values
