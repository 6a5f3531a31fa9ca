"""Decide whether a column holds numbers or categories, and read it as such."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.display import counted, quoted
from knn_hy.ml.files.categories import as_written, merge_spellings
from knn_hy.ml.files.table import GAPS, Reading, Table
from knn_hy.ml.schema.numbers import Number, format_number, is_number, marks_shown, parse_number

FEW = 10  # distinct values
_DASH_OR_NONE = re.compile(r"\s*([-\u2013\u2014]+|none|nil|missing)\s*", re.IGNORECASE)


@dataclass(eq=False)
class Column:
    """A column as floats, or as categories that are still spelt as in the file."""

    name: str
    values: pd.Series
    unit: str = ""
    remarks: list[str] = field(default_factory=list)
    fault: str | None = None  # which stops the run only if the column is used

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind == "f"

    @cached_property
    def present(self) -> pd.Series:
        return self.values.dropna() if self.values.hasnans else self.values

    @cached_property
    def is_whole(self) -> bool:
        if not self.is_numeric or self.fault:
            return False
        numbers = self.values.to_numpy()
        return all(
            np.array_equal(part, np.rint(part), equal_nan=True) for part in (numbers[:100], numbers)
        )

    @cached_property
    def distinct(self) -> int:
        return self.values.nunique()

    def finish(self, reading: Reading, known: Iterable[str] = ()) -> tuple[pd.Series, list[str]]:
        """The values to classify with, and notes on what was done to them."""
        if self.fault:
            raise InputError(self.fault)
        values, merges = (
            (self.values, []) if self.is_numeric else merge_spellings(self.values, reading, known)
        )
        return values, [f"In {self.name}, {remark}." for remark in self.remarks + merges]


def read_column(table: Table, name: str, reading: Reading) -> Column:
    """The column as numbers if, a few stray words aside, that is what it holds."""
    cells = table.cells[name]
    if name in table.categorical:
        return read_categories(table, name, reading)
    if cells.dtype.kind in "iuf":
        return read_numbers(table, name, reading)
    words = read_categories(table, name, reading)
    sample = [text for text in words.present.iloc[:1000] if not _DASH_OR_NONE.fullmatch(text)]
    if 2 * sum(map(is_number, sample)) <= len(sample):
        return words

    numbers = read_numbers(table, name, reading)
    strays = _strays(words.values, numbers.values)
    if numbers.distinct > FEW:
        are_slips = strays.nunique() <= 3 or len(strays) <= 0.1 * len(words.present)
    else:  # among a few numbers, a word that recurs is one more level, as in 0, 1, 2, 3+
        are_slips = len(strays) <= max(1, 0.01 * len(words.present))
    if are_slips and len(strays) < len(numbers.present):
        return numbers
    if len(strays) and len(numbers.present):
        words.remarks.append(f"read the numbers as categories because of {_first(strays, table)}")
    return words


def read_categories(table: Table, name: str, reading: Reading) -> Column:
    return Column(name, as_written(table.cells[name], reading))


def read_numbers(table: Table, name: str, reading: Reading, unit: str | None = None) -> Column:
    """The column as numbers in `unit`, by default its commonest. Any other text is a gap."""
    cells = table.cells[name]
    if cells.dtype.kind in "iuf":
        column = Column(name, cells if cells.dtype == float else cells.astype(float))
    else:
        column = _plain_numbers(table, name, reading) or _written_numbers(
            table, name, reading, unit
        )
    marks = [parse_number(mark).with_point for mark in reading.gaps - GAPS if is_number(mark)]
    if marks:
        column.values = column.values.mask(column.values.isin(marks))
    if (infinite := np.isinf(column.values.to_numpy())).any():
        line = table.lines[infinite.argmax()]
        column.fault = f"{name} is infinite on line {line}: make that a number or a gap"
    return column


def _plain_numbers(table: Table, name: str, reading: Reading) -> Column | None:
    """The quick way, for text that is all plain numbers and gaps."""
    if table.decimal != ".":
        return None
    cells = table.cells[name]
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    is_plain = all(map(reading.is_gap, cells[numbers.isna()].unique()))
    return Column(name, numbers) if is_plain else None


def _written_numbers(table: Table, name: str, reading: Reading, unit: str | None) -> Column:
    written = as_written(table.cells[name], reading)
    texts = written.cat.categories.to_numpy(object)
    # pandas is much the quicker, but cannot tell that 1.065 may be 1065.
    quick = pd.to_numeric(texts, errors="coerce") if table.decimal == "." else [np.nan] * len(texts)
    numbers = [
        parse_number(text) if math.isnan(value) else Number(value, value)
        for text, value in zip(texts.tolist(), map(float, quick), strict=True)
    ]
    codes = written.cat.codes.to_numpy()

    def by_row(by_text: list[float]) -> NDArray[np.float64]:
        return np.array([*by_text, np.nan])[codes]

    if unit is None:
        units = Counter(number.unit for number in numbers if number.marks)
        unit = max(units, key=units.__getitem__, default="")
    numbers = [number if number.unit in ("", unit) else Number() for number in numbers]
    shown = marks_shown(numbers)
    mark = shown.pop() if len(shown) == 1 else table.decimal
    values = by_row([_under(mark, number) for number in numbers])
    column = Column(name, pd.Series(values), unit)

    ambiguous = written[by_row([number.is_ambiguous for number in numbers]) == 1]
    if len(ambiguous) and mark is None:
        either, other = map(format_number, parse_number(ambiguous.iloc[0])[:2])
        column.fault = (
            f"in {name}, {_first(ambiguous, table)} could be {either} or {other}: "
            "give the decimal mark with --decimal"
        )
    elif len(ambiguous) and mark not in ambiguous.iloc[0]:
        value = format_number(values[ambiguous.index[0]])
        column.remarks.append(f"read {_first(ambiguous, table)} as {value} (see --decimal)")
    if len(strays := _strays(written, column.values)):
        others = f" and {counted(len(strays) - 1, 'other cell')}" if len(strays) > 1 else ""
        column.remarks.append(f"a column of numbers, took {_first(strays, table)}{others} as a gap")
    return column


def _under(mark: str | None, number: Number) -> float:
    """A number that can be read one way only is read that way, whatever the column's mark."""
    has_comma = number.marks == "," or (mark == "," and "," in number.marks)
    return number.with_comma if has_comma else number.with_point


def _strays(written: pd.Series, numbers: pd.Series) -> pd.Series:
    """The cells that hold words where numbers were looked for."""
    words = written[written.notna() & numbers.isna()].astype(object)
    return words[~words.isin([word for word in words.unique() if _DASH_OR_NONE.fullmatch(word)])]


def _first(cells: pd.Series, table: Table) -> str:
    return f"{quoted(cells.iloc[0])} on line {table.lines[cells.index[0]]}"
