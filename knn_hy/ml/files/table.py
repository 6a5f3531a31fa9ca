"""What every format is read into, and the limits on its size."""

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.display import listed, quoted
from knn_hy.ml.reading import ColumnName, Reading
from knn_hy.ml.schema import Cells, Notation, Typing
from knn_hy.ml.schema.cells import MISSING_MARKS
from knn_hy.ml.schema.spellings import name_key

MAX_BYTES = 2**30
MAX_COLUMNS = 20_000
MAX_CELLS = 200_000_000
# The parsers make room for blank cells too. A larger table than this must be filled in part.
MAX_HOLLOW_CELLS = 4_000_000
LEAST_FILLED = 0.05
MOST_THREADS = 8

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Familiar:
    """What the training file tells of a query file, above all how to tell a query from a header."""

    names: frozenset[str]
    categories: frozenset[str]
    decimal: str | None
    wants_every_row: bool  # even one that is empty, or looks like a total


@dataclass
class Table:
    """The data rows of a file, and what its format declares about them.

    A column of `cells` holds text as it was written, or values of the type that the format or the
    parser gave them. `lines` has each row's line in the file.
    """

    cells: pd.DataFrame
    lines: NDArray[np.int64]
    has_header: bool
    decimal: str | None = "."  # None where the file leaves it open
    notes: list[str] = field(default_factory=list)
    typing: Typing = Typing.UNTYPED  # of its text; a column of pandas' category type is exact
    missing: frozenset[str] = MISSING_MARKS  # unless the user gives other marks
    numeric: set[str] = field(default_factory=set)
    roles: dict[str, str] = field(default_factory=dict)
    has_label_last: bool = False  # by the format's convention
    weights: NDArray[np.float64] | None = None
    index: "pd.Index[Any] | None" = None  # of a DataFrame
    reread: Callable[[str], pd.Series] | None = None  # gives parsed numbers back as their text

    @property
    def names(self) -> list[str]:
        return list(self.cells.columns)

    def column(self, name: str, reading: Reading) -> Cells:
        raw = self.cells[name]
        is_exact = isinstance(raw.dtype, pd.CategoricalDtype)
        notation = notation_of(reading, self.decimal, frozenset() if is_exact else self.missing)
        return Cells(name, raw, notation, Typing.EXACT if is_exact else self.typing, self.lines)

    def restore_text(self, name: str) -> None:
        """For a column that turns out to hold codes, among which 1.10 is not 1.1."""
        values = self.cells[name]
        if self.reread and values.dtype.kind == "f" and (np.floor(values) < values).any():
            self.cells[name] = self.reread(name)


def notation_of(
    reading: Reading, decimal: str | None = ".", usual_marks: frozenset[str] = MISSING_MARKS
) -> Notation:
    marks = usual_marks if reading.missing is None else frozenset(["", *reading.missing])
    return Notation(marks, decimal, bool(reading.keep_case))


def check_size(rows: int, columns: int, filled: int | None = None) -> None:
    """`filled` is at least the number of cells that hold anything."""
    if columns > MAX_COLUMNS:
        raise InputError(f"{columns:,} columns are over the limit of {MAX_COLUMNS:,}")
    size = f"{rows:,} rows of {columns:,} columns"
    if rows * columns > MAX_CELLS:
        raise InputError(f"{size} are over the limit of {MAX_CELLS:,} cells")
    if filled is not None and rows * columns > max(MAX_HOLLOW_CELLS, filled / LEAST_FILLED):
        raise InputError(
            f"{size} are over the limit of {MAX_HOLLOW_CELLS:,} cells for a table that is nearly "
            "all blank: remove the blank rows, or a stray cell far from the rest"
        )


def on_all_cores(
    work: Callable[[Item], Result], items: Sequence[Item], is_worth_it: bool = True
) -> list[Result]:
    if len(items) < 2 or not is_worth_it:
        return list(map(work, items))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        return list(pool.map(work, items))


def unnamed(position: int) -> str:
    return f"column{position + 1}"


def words_of(name: str) -> list[str]:
    """As "PassengerId" and "passenger_id" both give "passenger", "id"."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def distinct_names(header: list[str]) -> list[str]:
    """A name for each column: a blank is named for its position, and a repeat is numbered."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header):
        name = " ".join(cell.split()) or unnamed(position)
        while name in names:
            name = f"{name}_{position + 1}"
        names[name] = None
    return list(names)


def find_column(names: list[str], column: ColumnName) -> str:
    """The column with this name, or at this position: from 0 as an int, from 1 as text."""
    if isinstance(column, str):
        if column in names:
            return column
        if len(alike := [name for name in names if name_key(name) == name_key(column)]) == 1:
            return alike[0]
        if column.isdecimal() and 1 <= int(column) <= len(names):
            return names[int(column) - 1]
    elif isinstance(column, int | np.integer) and -len(names) <= column < len(names):
        return names[column]
    raise InputError(f"there is no column {quoted(column)} among {listed(names, 15)}")
