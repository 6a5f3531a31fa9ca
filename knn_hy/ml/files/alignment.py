"""Match the columns of a query file with the training file's: by name, or else by position."""

from dataclasses import replace

import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.display import counted, listed
from knn_hy.ml.files.categories import category_key, name_key
from knn_hy.ml.files.columns import read_categories, read_numbers
from knn_hy.ml.files.dataset import Dataset
from knn_hy.ml.files.table import Table, distinct_names


def aligned(table: Table, train: Dataset) -> Table:
    """The table, with the training file's names for the columns that they share."""
    names = _by_name(table.names, train.table.names) if table.has_header else []
    missing = [name for name in train.features if name not in names]
    is_named = len(missing) < len(train.features)
    if is_named and all(train.X[name].nunique(dropna=False) == 1 for name in missing):
        # A column that never varies in training cannot matter, so a query need not have it.
        notes = [f"It has no {listed(missing)}, which never varies in training."] * bool(missing)
        return replace(_renamed(table, names), notes=table.notes + notes)
    if table.has_header and (train.table.has_header or is_named):
        raise InputError(f"it has no column named {listed(missing)}")
    return _by_position(table, train)


def _renamed(table: Table, names: list[str]) -> Table:
    return replace(table, cells=table.cells.set_axis(distinct_names(names), axis="columns"))


def _by_name(names: list[str], training_names: list[str]) -> list[str]:
    unmatched = {name_key(name): name for name in training_names if name not in names}
    exact = set(training_names)
    return [name if name in exact else unmatched.pop(name_key(name), name) for name in names]


def _by_position(table: Table, train: Dataset) -> Table:
    """The columns are in training's order, with or without the label and those left out."""
    every, used = train.table.names, {*train.features, train.label}
    orders = {
        tuple(name for name in names if name != omitted): None
        for names in (every, [name for name in every if name in used])
        for omitted in (None, train.label)
    }
    width = len(table.names)
    candidates = [_renamed(table, list(order)) for order in orders if len(order) == width]
    if not candidates:
        raise InputError(
            f"it has {counted(width, 'column')} and no names for them, but there should be "
            f"{len(train.features)}: {listed(train.features)}"
        )
    if len(candidates) == 1:
        return candidates[0]
    misfits = [_misfits(candidate, train) for candidate in candidates]
    if misfits[0] == misfits[1]:
        raise InputError(f"without a header, it is not clear whether it holds {train.label}")
    return candidates[misfits.index(min(misfits))]


def _misfits(table: Table, train: Dataset) -> int:
    """How many of the first cells are unlike any in their column of training."""
    table = replace(table, cells=table.cells.iloc[:100])

    def count(name: str, known: pd.Series) -> int:
        written = read_categories(table, name, train.reading).present
        if known.dtype.kind == "f":
            numbers = read_numbers(table, name, train.reading).values
            return len(written) - numbers.between(known.min(), known.max()).sum()
        keys = {category_key(str(value)) for value in known.unique()}
        return sum(category_key(text) not in keys for text in written)

    columns = {**dict(train.X.items()), train.label: train.y}
    return sum(count(name, columns[name]) for name in table.names if name in columns)
