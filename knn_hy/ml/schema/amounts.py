"""Read a column as numbers."""

import math
import re
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd

from knn_hy.ml.display import counted
from knn_hy.ml.schema.cells import MISSING_MARKS, Cells, is_amount, is_time
from knn_hy.ml.schema.fields import Column, Field, Floats
from knn_hy.ml.schema.numbers import Number, format_number, is_number, marks_shown, parse_number
from knn_hy.ml.schema.times import as_seconds

_DASH_OR_NONE = re.compile(r"[-\u2013\u2014]+|none|nil|missing", re.IGNORECASE)


def means_no_number(text: str) -> bool:
    """Among numbers, more words mark a missing value than among categories."""
    return text.strip() in MISSING_MARKS or bool(_DASH_OR_NONE.fullmatch(text.strip()))


def read_numbers(cells: Cells, unit: str | None = None) -> Column:
    """The cells as numbers in `unit`, by default their commonest. Any other text is missing."""
    values = _typed_numbers(cells)
    if values is None:
        values = _plain_text(cells)
    column = (
        _written(cells, unit)
        if values is None
        else Column(Field(cells.name, unit=unit or ""), values, cells)
    )
    marks = cells.notation.missing - MISSING_MARKS
    if codes := [parse_number(mark).with_point for mark in marks if is_number(mark)]:  # as -999
        column.values = np.where(np.isin(column.values, codes), np.nan, column.values)
    return column


def _typed_numbers(cells: Cells) -> Floats | None:
    raw = cells.raw
    if isinstance(raw.dtype, np.dtype) and raw.dtype.kind in "fiub":
        return np.asarray(raw, dtype=np.float64)
    if raw.dtype.kind in "fiub":
        return np.asarray(raw.to_numpy(np.float64, na_value=np.nan))
    return (
        as_seconds(raw) if raw.dtype.kind in "mM" or isinstance(raw.dtype, pd.PeriodDtype) else None
    )


def _plain_text(cells: Cells) -> Floats | None:
    """The quick way, for cells that Python's `float` reads, and marks of a missing value."""
    if cells.notation.decimal != ".":
        return None
    objects = np.asarray(cells.raw, dtype=object)
    with suppress(TypeError, ValueError, OverflowError):
        return objects.astype(np.float64)
    with suppress(TypeError, ValueError, OverflowError):
        is_missing = pd.Series(objects, dtype=object).isin(cells.notation.missing).to_numpy()
        return np.where(is_missing, np.nan, objects).astype(np.float64)
    return None


def _written(cells: Cells, unit: str | None) -> Column:
    distinct, decimal = cells.distinct, cells.notation.decimal
    numbers = [_number(value, decimal) for value in distinct.values]
    if unit is None:
        units = Counter(number.unit for number in numbers if number.marks)
        unit = max(units, key=units.__getitem__, default="")
    # A column named `length_mm` states the unit that its training cells leave out.
    named = re.findall(r"[^\W\d_]+|[%$€£¥₹]", str(cells.name))[1:]
    accepted = {"", unit} if unit else {"", *named[-1:]}
    numbers = [number if number.unit in accepted else Number() for number in numbers]
    shown = marks_shown(numbers)
    mark = shown.pop() if len(shown) == 1 else decimal
    by_value = [_under(mark, number) for number in numbers]
    column = Column(Field(cells.name, unit=unit), distinct.by_row(by_value), cells)

    is_ambiguous = distinct.by_row([number.is_ambiguous for number in numbers], False)
    if is_ambiguous.any():
        _remark_on_ambiguity(column, cells, int(is_ambiguous.argmax()), mark)
    is_stray = [
        math.isnan(number) and not (cells.notation.is_missing(value) or means_no_number(str(value)))
        for value, number in zip(distinct.values, by_value, strict=True)
    ]
    strays = column.strays = np.flatnonzero(distinct.by_row(is_stray, False))
    if len(strays):
        others = f" and {counted(len(strays) - 1, 'other cell')}" if len(strays) > 1 else ""
        column.remarks.append(
            f"a column of numbers, took {cells.cite(strays[0])}{others} as missing"
        )
    return column


def _number(value: Any, decimal: str | None) -> Number:
    """Only text can be read in two ways."""
    if isinstance(value, str) and decimal != ".":
        return parse_number(value)
    if isinstance(value, timedelta | np.timedelta64) or is_time(value):
        value = as_seconds([value])[0]
    elif not (is_amount(value) or isinstance(value, str | bool | np.bool_)):
        return Number()
    try:
        return Number(float(value), float(value))
    except ValueError:
        return parse_number(value)
    except OverflowError:
        return Number(math.inf, math.inf)


def _under(mark: str | None, number: Number) -> float:
    """A number that can be read one way only is read that way, whatever the column's mark."""
    has_comma = number.marks == "," or (mark == "," and "," in number.marks)
    return number.with_comma if has_comma else number.with_point


def _remark_on_ambiguity(column: Column, cells: Cells, row: int, mark: str | None) -> None:
    if mark is None:
        either, other = map(format_number, parse_number(cells.at(row))[:2])
        column.fault = (
            f"in {cells.name}, {cells.cite(row)} could be {either} or {other}: "
            "give the decimal mark with --decimal"
        )
    elif mark not in cells.at(row):
        value = format_number(column.values[row])
        column.remarks.append(f"read {cells.cite(row)} as {value} (see --decimal)")
