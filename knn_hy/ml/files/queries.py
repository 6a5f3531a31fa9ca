"""Read a query or test file with the columns, types and spellings of a training file."""

from dataclasses import dataclass, replace
from os import PathLike

import numpy as np
import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.display import listed, quoted
from knn_hy.ml.files.alignment import aligned
from knn_hy.ml.files.categories import category_key, name_key
from knn_hy.ml.files.columns import read_categories, read_numbers
from knn_hy.ml.files.dataset import Dataset, Source
from knn_hy.ml.files.formats import naming, read_table, source_name
from knn_hy.ml.files.memory import table_of_rows
from knn_hy.ml.files.table import Familiar, Table
from knn_hy.textfiles import FilePath


@dataclass
class Queries:
    """Every row of a file, in order. `y` is None without a label column, and NaN for a gap."""

    X: pd.DataFrame
    y: pd.Series | None
    table: Table
    source: str
    notes: list[str]


def load_queries(source: Source, train: Dataset, sheet: str | None = None) -> Queries:
    path = source.path if isinstance(source, Dataset) else source
    name = source_name(path) if isinstance(path, str | PathLike) else "the query"
    with naming(name):
        if isinstance(source, Dataset):
            table = source.table
        elif isinstance(source, str | PathLike):
            table = _read_like(source, train, sheet)
        else:
            table = table_of_rows(source)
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


def _read_feature(table: Table, name: str, train: Dataset) -> tuple[pd.Series, list[str]]:
    if name not in table.cells:  # it is the same in every training row
        return pd.Series(train.X[name].iloc[0], table.cells.index, train.X[name].dtype), []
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
