"""Lay one column, of numbers or of categories, along one side of a picture."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axis import Axis

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats
from knn_hy.ml.model.categories import Categories
from knn_hy.ml.model.table import Column, as_numbers, holds_numbers
from knn_hy.ml.plots.canvas import name_ticks, plain

MOST_CATEGORIES = 300
MARGIN = 0.05
SCATTER = 0.3


class Dimension:
    """Where the rows and the query stand along a column, and the cells that cut it up.

    `places` has the rows, then the query if there is one. Cell i lies between `edges[i]` and
    `edges[i + 1]`, and `cells[i]` is a value of the column that stands for it.
    """

    places: Floats
    edges: Floats
    cells: Any

    def __init__(self, name: Hashable, column: Column, query: "Column | None", steps: int) -> None:
        self.name = name
        self.categorical = not holds_numbers(column)
        parts = [column] if query is None else [column, query]
        if self.categorical:
            self._lay_categories(np.concatenate([np.asarray(part, object) for part in parts]))
        else:
            self._lay_numbers([as_numbers(part, name, 0) for part in parts], steps)

    def _lay_numbers(self, parts: list[Floats], steps: int) -> None:
        known = parts[0][~np.isnan(parts[0])]
        values = np.concatenate(parts)
        self.places = np.where(np.isnan(values), known.mean() if len(known) else 0.0, values)
        low, high = self.places.min(), self.places.max()
        margin = MARGIN * ((high - low) or abs(high) or 1)
        self.edges = np.linspace(low - margin, high + margin, steps + 1)
        self.cells = (self.edges[:-1] + self.edges[1:]) / 2

    def _lay_categories(self, values: Column) -> None:
        categories = Categories(self.name)
        categories.learn(values)
        ordered = sorted(categories.codes, key=_reading_order)
        if len(ordered) > MOST_CATEGORIES:
            raise InputError(
                f"Cannot draw the {len(ordered):,} categories of {self.name!r}: "
                f"the limit is {MOST_CATEGORIES}."
            )
        self.cells = np.fromiter(ordered, dtype=object)
        self.places = pd.Index(self.cells).get_indexer(values).astype(np.float64)
        self.places[pd.isna(values)] = len(ordered) - 1
        self.edges = np.linspace(-0.5, len(ordered) - 0.5, len(ordered) + 1)

    def scatter(self, rows: int, generator: np.random.Generator) -> None:
        """Spread the rows of each category over its band, or they would hide each other."""
        if self.categorical:
            self.places[:rows] += generator.uniform(-SCATTER, SCATTER, rows)

    def label(self, axis: Axis) -> None:
        axis.set_label_text(plain(self.name, 60))
        if self.categorical:
            name_ticks(axis, ["(missing)" if value is None else value for value in self.cells])


def _reading_order(value: object) -> tuple[bool, str]:
    return value is None, str(value)
