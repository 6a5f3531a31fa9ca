"""Codes for the values of a categorical column."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from knn_hy.ml.engine import Integers
from knn_hy.ml.model.table import CellError, Column

UNSEEN = -1


class Categories:
    """A gap is a category of its own. A value that training never saw differs from all."""

    def __init__(self, name: Hashable) -> None:
        self.name = name
        self.codes: dict[Hashable, int] = {}

    def learn(self, column: Column) -> Integers:
        positions, values = self._distinct(column)
        self.codes = {value: code for code, value in enumerate(values)}
        return positions

    def encode(self, column: Column) -> Integers:
        positions, values = self._distinct(column)
        codes = np.array([self.codes.get(value, UNSEEN) for value in values], dtype=np.intp)
        return codes[positions]

    def _distinct(self, column: Column) -> tuple[Integers, list[Any]]:
        """The column's distinct values, with None for a gap, and which of them each cell holds."""
        try:
            positions, distinct = pd.factorize(column)
        except TypeError:
            raise CellError(
                f"The X argument must be made of strings and numbers, but column {self.name!r} "
                "holds a list, a dict or the like."
            ) from None
        values = distinct.tolist()
        if positions.min(initial=0) < 0:
            return positions + 1, [None, *values]
        return positions, values
