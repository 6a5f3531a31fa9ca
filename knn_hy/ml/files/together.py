"""Find what holds the rows of a dataset together: its subjects, and its order in time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.files.dataset import Dataset
from knn_hy.ml.files.memory import table_of_rows
from knn_hy.ml.files.roles import DATES, ID, role_of
from knn_hy.ml.schema import Column
from knn_hy.ml.schema.categories import settled
from knn_hy.ml.schema.fields import Floats
from knn_hy.ml.schema.inference import infer

BLANK_BELOW_HEADINGS = 0.2  # the least share of blanks where an id heads its subject's rows


def add_what_holds_rows_together(
    data: Dataset, columns: dict[str, Column], looks: dict[str, str], rows: Any
) -> None:
    """`looks` has the role that each column looks to have, and `rows` picks the labelled rows."""
    found = [(column, looks[name]) for name, column in columns.items() if name != data.label]
    found += [each for each in _index_levels(data) if each[0].name not in columns]
    for column, look in found:
        if look == ID:
            data.id_columns[column.name] = pd.Series(_identities(column)[rows])
        elif look == DATES:
            data.date_columns[column.name] = Column(column.field, column.values[rows]).series()
        if (look == ID or column.name == data.group_column) and _heads_its_rows(column):
            data.notes.append(f"In {column.name}, took each blank for the value above it.")
    if data.group_column:
        codes = pd.factorize(_identities(settled(columns[data.group_column]))[rows])[0]
        data.groups = np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)
    if data.time_column:
        data.times = _times(columns[data.time_column], rows, data.lines)


def _index_levels(data: Dataset) -> Iterator[tuple[Column, str]]:
    """A frame's index, judged as its columns are. A sole one that has a name is dates or an id."""
    if data.table is None or (index := data.table.index) is None:
        return
    for position, name in enumerate(index.names):
        level = index.get_level_values(position)
        if name is None and level.dtype.kind in "iuf":
            continue
        table = table_of_rows(level.to_frame(index=False, name=name or "the index"))
        column = infer(table.column(table.names[0], data.reading))
        look = role_of(column, table)
        is_sole_key = name is not None and index.nlevels == 1 and look != DATES
        yield column, ID if is_sole_key else look


def _heads_its_rows(column: Column) -> bool:
    """Whether each id is written once, on its subject's first row, with blanks below."""
    has_blanks = len(column.present) <= (1 - BLANK_BELOW_HEADINGS) * len(column.values)
    return has_blanks and not np.isnan(column.values[0]) and column.distinct == len(column.present)


def _identities(column: Column) -> Floats:
    """A code for each id. As floats, long numbers would run together."""
    codes = column.values
    if column.cells and column.is_numeric and column.span[1] >= 2**53:
        codes = np.where(np.isnan(codes), np.nan, column.cells.distinct.codes)
    return np.asarray(pd.Series(codes).ffill()) if _heads_its_rows(column) else codes


def _times(column: Column, rows: Any, lines: NDArray[np.int64]) -> Floats:
    if column.field.kind == "category":
        raise InputError(f"--time needs dates or numbers, but {column.name} holds text")
    times: Floats = column.values[rows]
    if (is_missing := np.isnan(times)).any():
        raise InputError(f"--time needs a {column.name} on line {lines[is_missing.argmax()]}")
    return times
