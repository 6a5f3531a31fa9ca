"""Tell a column of numbers that are dates. Both its name and its values must say so."""

import numpy as np

from knn_hy.ml.files.table import words_of
from knn_hy.ml.schema import Column
from knn_hy.ml.schema.times import YEAR_2050

EARLIEST_SERIAL = 10_000  # 1927 in a spreadsheet, and above any day or year
YEAR_1990 = 631_152_000  # in seconds since 1970
TICKS_IN_A_SECOND = (1, 1e3, 1e6, 1e9)
EARLIEST_YEAR = 1000
YEARS_TO_SHOW_A_SERIES = 20

_DATE_WORDS = {"date", "datetime", "timestamp"}
_TIME_WORDS = _DATE_WORDS | {
    *("time", "ts", "dt", "epoch", "unixtime", "created", "updated", "modified", "at"),
    *("day", "week", "month", "quarter", "year", "yr", "period", "datekey", "yyyymmdd", "yyyymm"),
}


def is_named_like_a_time(column: Column) -> bool:
    return bool(_TIME_WORDS & set(words_of(column.name)))


def holds_dates(column: Column) -> bool:
    if not (column.is_numeric and is_named_like_a_time(column)) or column.field.unit:
        return False
    rules = (_are_serial_days, _are_calendar_digits, _are_since_1970, _are_a_series_of_years)
    return any(rule(column) for rule in rules)


def _are_serial_days(column: Column) -> bool:
    """As a spreadsheet's 45322, which only the plainest names tell from an amount."""
    return words_of(column.name)[-1] in _DATE_WORDS and column.span[0] >= EARLIEST_SERIAL


def _are_calendar_digits(column: Column) -> bool:
    """As 20240131, or 202401 for a month."""
    lowest, highest = column.span
    has_days = 1900_00_00 < lowest <= highest < 2100_00_00
    if not (has_days or 1900_00 < lowest <= highest < 2100_00) or not column.is_whole:
        return False
    months, days = np.divmod(column.present % 100_00, 100) if has_days else (column.present, 1)
    return bool(np.all((months % 100 >= 1) & (months % 100 <= 12) & (days >= 1) & (days <= 31)))


def _are_since_1970(column: Column) -> bool:
    lowest, highest = column.span
    return any(
        YEAR_1990 * ticks <= lowest and highest < YEAR_2050 * ticks for ticks in TICKS_IN_A_SECOND
    )


def _are_a_series_of_years(column: Column) -> bool:
    """A row for each year, in order. A year that many rows share is a feature."""
    if words_of(column.name) not in (["year"], ["yr"]) or column.span[0] < EARLIEST_YEAR:
        return False
    steps = np.diff(column.present)
    is_in_order = bool((steps > 0).all() or (steps < 0).all())
    return is_in_order and len(column.present) >= YEARS_TO_SHOW_A_SERIES
