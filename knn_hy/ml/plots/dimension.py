"""Lay one column, of numbers or of categories, along one side of a picture."""

import numpy as np
from matplotlib.axis import Axis

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats
from knn_hy.ml.model.filling import filled
from knn_hy.ml.plots.canvas import name_ticks, plain
from knn_hy.ml.schema import UNSEEN, Field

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
    cells: Floats

    def __init__(self, field: Field, column: Floats, query: Floats, steps: int) -> None:
        self.field = field
        self.categorical = field.kind == "category"
        values = np.concatenate([column, query])
        if self.categorical:
            self._lay_categories(values)
        else:
            self._lay_numbers(filled(values, column), steps)

    def _lay_numbers(self, values: Floats, steps: int) -> None:
        self.places = values
        low, high = values.min(), values.max()
        margin = MARGIN * ((high - low) or abs(high) or 1)
        self.edges = np.linspace(low - margin, high + margin, steps + 1)
        self.cells = (self.edges[:-1] + self.edges[1:]) / 2

    def _lay_categories(self, codes: Floats) -> None:
        self.cells, places = np.unique(codes, return_inverse=True)
        if len(self.cells) > MOST_CATEGORIES:
            raise InputError(
                f"Cannot draw the {len(self.cells):,} categories of {self.field.name!r}: "
                f"the limit is {MOST_CATEGORIES}."
            )
        self.places = places.astype(np.float64)
        self.edges = np.arange(-0.5, len(self.cells), dtype=np.float64)

    def scatter(self, rows: int, generator: np.random.Generator) -> None:
        """Spread the rows of each category over its band, or they would hide each other."""
        if self.categorical:
            self.places[:rows] += generator.uniform(-SCATTER, SCATTER, rows)

    def label(self, axis: Axis) -> None:
        name = self.field.name
        axis.set_label_text(plain(name if isinstance(name, str) else f"column {name}", 60))
        if self.categorical:
            name_ticks(axis, [self._category(code) for code in self.cells.tolist()])

    def _category(self, code: float) -> object:
        if np.isnan(code):
            return "(missing)"
        is_known = UNSEEN < code < len(self.field.categories)
        return self.field.categories[int(code)] if is_known else "(never seen)"
