"""What every format is read into, the options that steer the reading, and the limits on size."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError

MAX_BYTES = 2**30
MAX_COLUMNS = 20_000
MAX_CELLS = 200_000_000

GAPS = frozenset(
    {"", "?", ".", "NA", "na", "N/A", "n/a", "NaN", "nan", "NAN", "<NA>", "NULL", "null", "\\N"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
)


@dataclass(frozen=True)
class Familiar:
    """The column names and categories of a training file, which tell a query from a header."""

    names: frozenset[str]
    categories: frozenset[str]
    decimal: str | None
    separator: str | None  # if one had to be given


@dataclass(frozen=True)
class Reading:
    """How to read a file. What is None is worked out from the file."""

    encoding: str = "utf-8"
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip: int = 0
    sheet: str | None = None
    gaps: frozenset[str] = GAPS
    keep_case: bool = False
    familiar: Familiar | None = None  # set for a query or test file

    def __post_init__(self) -> None:
        if self.separator is not None and not re.fullmatch(
            r'[^\w"\r\n\x7f-\U0010ffff]', self.separator
        ):
            raise InputError("the separator must be one ASCII punctuation mark, a tab or a space")
        if self.decimal not in (None, ".", ","):
            raise InputError("the decimal mark must be a point or a comma")
        if self.skip < 0:
            raise InputError("the number of lines to skip cannot be negative")

    def is_gap(self, text: str) -> bool:
        return text.strip() in self.gaps


@dataclass
class Table:
    """The data rows of a file.

    A column of `cells` holds text as it was written or, where the parser found nothing but plain
    numbers, those numbers. `lines` has each row's line in the file.
    """

    cells: pd.DataFrame
    lines: NDArray[np.int64]
    has_header: bool
    decimal: str | None = "."  # None where the file leaves it open
    notes: list[str] = field(default_factory=list)
    categorical: Collection[str] = ()  # as the format declares
    label: str | None = None  # likewise

    @property
    def names(self) -> list[str]:
        return list(self.cells.columns)


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{columns:,} columns are over the limit of {MAX_COLUMNS:,}")
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows of {columns:,} columns are over the limit of {MAX_CELLS:,} cells"
        )


def unnamed(position: int) -> str:
    return f"column{position + 1}"


def distinct_names(header: list[str]) -> list[str]:
    """A name for each column: a blank is named for its position, and a repeat is numbered."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header):
        name = " ".join(cell.split()) or unnamed(position)
        while name in names:
            name = f"{name}_{position + 1}"
        names[name] = None
    return list(names)
