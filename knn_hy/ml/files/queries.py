"""Read a query or test file with the columns, types and spellings of a training file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.display import listed, quoted
from knn_hy.ml.files.alignment import aligned
from knn_hy.ml.files.categories import category_key, name_key
from knn_hy.ml.files.columns import read_categories, read_numbers
from knn_hy.ml.files.dataset import Dataset
from knn_hy.ml.files.formats import naming, read_table, source_name
from knn_hy.ml.files.table import Familiar, Table, distinct_names
from knn_hy.textfiles import FilePath

# Rows given in Python: each a sequence of values, or a mapping from column names to them.
Rows = pd.DataFrame | Iterable[Iterable[Any] | Mapping[str, Any]]
QuerySource = FilePath | Dataset | Rows


@dataclass
class Queries:
    """Every row of a file, in order. `y` is None without a label column, and NaN for a gap."""

    X: pd.DataFrame
    y: pd.Series | None
    table: Table
    source: str
    notes: list[str]


def load_queries(source: QuerySource, train: Dataset, sheet: str | None = None) -> Queries:
    path = source.path if isinstance(source, Dataset) else source
    name = source_name(path) if isinstance(path, str | PathLike) else "the query"
    with naming(name):
        if isinstance(source, Dataset):
            table = source.table
        elif isinstance(source, str | PathLike):
            table = _read_like(source, train, sheet)
        else:
            table = _table_of(source)
        table = aligned(table, train)
        finished = {column: _read_feature(table, column, train) for column in train.features}
        X = pd.DataFrame({column: values for column, (values, _) in finished.items()}, copy=False)
        notes = table.notes + [note for _, remarks in finished.values() for note in remarks]
        y = None
        if train.label in table.names:
            y, merges = _read_labels(table, train)
            notes += merges
    return Queries(X, y, table, name, [f"{name}: {note}" for note in notes])


def _read_like(path: FilePath, train: Dataset, sheet: str | None) -> Table:
    """What says how the training file is laid out need not hold for this one."""
    texts = [train.y.unique(), *(train.X[name].cat.categories for name in train.categorical)]
    familiar = Familiar(
        frozenset(map(name_key, train.table.names)),
        frozenset(category_key(str(text)) for column in texts for text in column),
        train.table.decimal,
        train.reading.separator,
    )
    reading = replace(
        train.reading, separator=None, header=None, skip=0, sheet=sheet, familiar=familiar
    )
    return read_table(path, reading)


def _table_of(rows: Rows) -> Table:
    if not pd.api.types.is_list_like(rows):
        raise InputError(f"expected a file name or rows, not {type(rows).__name__}")
    if not isinstance(rows, pd.DataFrame):
        rows = _frame_of([rows] if isinstance(rows, Mapping) else list(rows))
    if rows.empty:
        raise InputError("there are no rows in it")
    has_header = not isinstance(rows.columns, pd.RangeIndex)
    names = distinct_names([str(name) if has_header else "" for name in rows.columns])
    cells = {
        name: _as_cells(rows.iloc[:, position].reset_index(drop=True))
        for position, name in enumerate(names)
    }
    return Table(pd.DataFrame(cells), np.arange(1, len(rows) + 1), has_header)


def _frame_of(rows: list[Any]) -> pd.DataFrame:
    if not any(map(pd.api.types.is_list_like, rows)):
        rows = [rows]  # a single point
    if all(isinstance(row, Mapping) for row in rows):
        return pd.DataFrame([dict(row) for row in rows], dtype=object)
    if not all(map(pd.api.types.is_list_like, rows)) or len({len(row) for row in rows}) > 1:
        raise InputError("its rows differ in length")
    return pd.DataFrame([list(row) for row in rows], dtype=object)


def _as_cells(values: pd.Series) -> pd.Series:
    if values.dtype.kind in "iuf":
        return values if isinstance(values.dtype, np.dtype) else values.astype(float)
    return pd.Series(["" if pd.isna(value) else str(value) for value in values], dtype=object)


def _read_feature(table: Table, name: str, train: Dataset) -> tuple[pd.Series, list[str]]:
    if name not in train.categorical:
        column = read_numbers(table, name, train.reading, train.units[name])
        if column.present.empty and column.remarks:
            example = read_categories(table, name, train.reading).present.iloc[0]
            unit = f" in {train.units[name]}" if train.units[name] else ""
            raise InputError(f"{name} should hold numbers{unit}, but has {quoted(example)}")
        return column.finish(train.reading)
    known = train.X[name].cat.categories
    values, notes = read_categories(table, name, train.reading).finish(train.reading, known)
    if unseen := [quoted(text) for text in values.cat.categories.difference(known)]:
        notes.append(f"In {name}, training never saw {listed(unseen, 3)}.")
    return values, notes


def _read_labels(table: Table, train: Dataset) -> tuple[pd.Series, list[str]]:
    known = {str(label): label for label in train.y.unique().tolist()}
    texts, notes = read_categories(table, train.label, train.reading).finish(train.reading, known)
    labels = np.array([*(known.get(text, text) for text in texts.cat.categories), None], object)
    return pd.Series(labels[texts.cat.codes], dtype=object), notes
