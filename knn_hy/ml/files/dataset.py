"""Labelled rows, with the schema through which any other rows are read."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.ml.display import Block, Grid, Report, counted, listed
from knn_hy.ml.files.memory import Rows
from knn_hy.ml.files.table import Table
from knn_hy.ml.reading import Reading
from knn_hy.ml.schema import Schema
from knn_hy.ml.schema.spellings import text_of
from knn_hy.textfiles import FilePath

FEATURES_SHOWN = 20


@dataclass(repr=False, eq=False)
class Dataset(Report):
    """The labelled rows of a file.

    `X` has floats, categories and dates, with NaN for a missing value. `y` has the classes, or
    floats where the label is a measurement. `lines` has each row's line in the file, and `notes`
    says what was taken as the label, left out or merged.

    `groups` and `times` come from the columns that `group` and `time` name. `id_columns` and
    `date_columns` are those that could serve so, as codes and as dates.
    """

    X: pd.DataFrame
    y: pd.Series
    schema: Schema
    lines: NDArray[np.int64]
    notes: list[str]
    path: FilePath | None = None
    reading: Reading = dataclasses.field(default_factory=Reading)
    table: Table | None = None
    sample_weight: NDArray[np.float64] | None = None
    groups: NDArray[np.intp] | None = None
    times: NDArray[np.float64] | None = None
    id_columns: dict[str, pd.Series] = dataclasses.field(default_factory=dict)
    date_columns: dict[str, pd.Series] = dataclasses.field(default_factory=dict)

    @property
    def label(self) -> str:
        return str(self.y.name)

    @property
    def features(self) -> list[str]:
        return list(self.X.columns)

    @property
    def regress(self) -> bool:
        """Whether the label is a measurement."""
        return self.schema.label is not None and self.schema.label.kind == "number"

    @property
    def group_column(self) -> str | None:
        return None if self.reading.group is None else str(self.reading.group)

    @property
    def time_column(self) -> str | None:
        return None if self.reading.time is None else str(self.reading.time)

    @cached_property
    def categorical(self) -> set[str]:
        return set(self.X.select_dtypes("category").columns)

    @cached_property
    def rows(self) -> list[list[Any]]:
        """Numbers with the label last, as the article's functions take them.

        Those know no missing values or categories, so a missing number is its column's mean, and
        a categorical column becomes a 0 or 1 for each category.
        """
        from knn_hy.ml.model.filling import filled

        columns = list(zip(self.schema.fields, self.schema.read(self.X).T, strict=True))
        numbers = [filled(values, values) for field, values in columns if not field.categories]
        flags = [values == code for field, values in columns for code in field.codes.values()]
        points = np.array(numbers + flags, dtype=float).T.tolist()
        return [[*point, label] for point, label in zip(points, self.y.tolist(), strict=True)]

    def __len__(self) -> int:
        return len(self.y)

    def blocks(self) -> list[Block]:
        shown = self.X.iloc[:, :FEATURES_SHOWN]
        rows = [[name, _described(values), values.isna().sum()] for name, values in shown.items()]
        more = self.X.shape[1] - len(rows)
        rest = [f"and {counted(more, 'more feature')}"] if more else []
        return [Grid(["feature", "values", "missing"], rows, left=2), rest]


Source = FilePath | Dataset | Rows


def _described(values: pd.Series) -> str:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return listed(values.cat.categories.tolist(), 4)
    return f"{text_of(values.min())} to {text_of(values.max())}" if values.count() else ""
