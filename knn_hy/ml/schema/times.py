"""Read a column of dates or times, as seconds since 1970."""

import re
import threading
import warnings
from datetime import date, datetime, time
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from knn_hy.ml.schema.cells import Cells, by_row, is_amount, is_time
from knn_hy.ml.schema.fields import FEW, Column, Field, Floats

ISO = "ISO8601"
SAMPLE = 500  # of a column's different texts, on which the formats are tried
MOSTLY = 0.9  # of them, which a format must read
# A year of two digits lies from 1950 to 2049.
YEAR_2050, CENTURY = 2_524_608_000, 36_525 * 86_400  # in seconds

Texts: TypeAlias = "pd.Index[str]"

_SILENCING = threading.Lock()  # the filters of warnings are shared by all threads
_EPOCH = date(1970, 1, 1)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_CLOCK = r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?"
_YEAR = r"(19|20)\d\d"
_MONTH_ALONE = rf"{_YEAR}[-/](0\d|1[012])|{_MONTH}[- ](\d\d){{1,2}}|\d\d?[-/]{_YEAR}"
_QUARTER = rf"{_YEAR}[- ]?q[1-4]"
_WEEK = rf"{_YEAR}-W\d\d-\d"
_DATE = re.compile(
    rf"(?P<day>\d{{4}}[-/.](\d\d?|{_MONTH})[-/.]\d\d?"
    rf"|\d\d?[-/. ](\d\d?|{_MONTH})[-/. ](\d\d){{1,2}}|{_MONTH} \d\d?,? \d{{4}})"
    rf"((?P<gap>[T, ]+)(?P<clock>{_CLOCK})(?P<zone>.*))?"
    rf"|{_MONTH_ALONE}|{_QUARTER}|{_WEEK}|{_CLOCK}",
    re.IGNORECASE,
)
# Other ways to write a date, each with its rewriting as one of those above.
_REWRITINGS = {
    r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +": "",  # Mon, 10 Feb 2020
    r"(?<=[\dm]) (UTC|GMT|[A-Z]{1,2}[SDE]T)\b": "",  # 09:30 UTC
    r"(?<=\d)(st|nd|rd|th)(?=,? )": "",  # February 10th, 2020
    r"^([a-z]{3}) +(\d\d?) (\d\d:.*) (\d{4})$": r"\2 \1 \4 \3",  # Feb 10 09:30:00 2020
    r"^(\d\d?)([a-z]{3})(\d\d)": r"\1-\2-\3",  # 10Feb2020
    r"^(\d\d?[-/][a-z]{3}[-/]\d+):": r"\1 ",  # 10/Feb/2020:09:30:00
    r"^(\d{4})-?W(\d\d)$": r"\1-W\2-1",  # 2020-W07, from its Monday
    r"^(\d{4})M(\d\d)$": r"\1-\2",  # 2020M02
    r"^(Q\d)[- ](\d{4})$": r"\2\1",  # Q1 2020
}
_SHORT_YEAR = re.compile(r"^(\d\d?[-/. ]\w+[-/. ])(\d\d)\b")


def as_seconds(times: Any) -> Floats:
    """Dates, periods, times of day or durations, in a column or a list of one kind."""
    times = pd.Series(times, dtype=getattr(times, "dtype", object))
    if times.dtype == object:
        times = pd.Series([_as_moment(value) for value in times])
    elif isinstance(times.dtype, pd.PeriodDtype):
        times = times.dt.to_timestamp()
    if times.dtype.kind != "m":
        times = pd.to_datetime(times, utc=True, errors="coerce").dt.tz_localize(None)
        times = times - np.datetime64(0, "s")
    return np.asarray(times.dt.total_seconds().to_numpy(np.float64, na_value=np.nan))


def _as_moment(value: Any) -> Any:
    if isinstance(value, pd.Period):
        return value.to_timestamp()
    return datetime.combine(_EPOCH, value) if isinstance(value, time) else value


def _rewritten(texts: Texts) -> Texts:
    """Only the rewritings that a sample needs are tried on all the texts."""
    for written, plain in _REWRITINGS.items():
        pattern = re.compile(written, re.IGNORECASE)
        if any(map(pattern.search, _sample(texts).tolist())):
            texts = texts.str.replace(pattern, plain, regex=True)
    return texts


def _sample(texts: Texts) -> Texts:
    return texts[:: len(texts) // SAMPLE + 1]


def look_like_times(values: list[Any]) -> bool:
    """Whether these different values are dates. A few without a full year may be any codes."""
    texts = [str(value).strip() for value in values[:SAMPLE]]
    if 2 * sum(map(str.isalpha, texts)) >= len(texts):  # which spares most columns the rewriting
        return False
    texts = _rewritten(pd.Index(texts)).tolist()
    dates = [text for text in texts if _DATE.fullmatch(text)]
    is_plainly_dated = len(dates) > FEW or all(re.search(r"\d{4}", text) for text in dates)
    return len(dates) >= MOSTLY * len(texts) and is_plainly_dated


def read_times(cells: Cells, known_format: str | None = None) -> Column:
    """Text is read by `known_format` if that suits it, and otherwise as it shows itself to be."""
    if cells.raw.dtype.kind == "M" or isinstance(cells.raw.dtype, pd.PeriodDtype):
        return Column(Field(cells.name, "time"), as_seconds(cells.raw), cells)
    codes, values = cells.factorized
    is_written = ~cells.are_missing()
    is_text, seconds = is_written, np.full(len(values), np.nan)
    if values.inferred_type != "string":
        is_text = is_written & np.array([isinstance(value, str) for value in values], dtype=bool)
        is_typed = np.array([is_time(value) for value in values], dtype=bool)
        seconds[:] = [value if is_amount(value) else np.nan for value in values]
        seconds[is_typed] = as_seconds(values[is_typed].astype(object))
    texts = _rewritten(values[is_text].astype(str).str.strip())

    def read(date_format: str | None) -> Column:
        seconds[is_text] = _parsed(texts, date_format) if date_format else np.nan
        field = Field(cells.name, "time", date_format=date_format)
        return Column(field, by_row(codes, seconds), cells)

    formats = _formats(_sample(texts), known_format)
    column = _likeliest([*map(read, formats)] or [read(None)], cells)
    column.strays = np.flatnonzero(by_row(codes, is_written, False) & np.isnan(column.values))
    if len(column.strays):
        column.remarks.append(f"a column of dates, took {cells.cite(column.strays[0])} as missing")
    return column


def _formats(sample: Texts, known_format: str | None) -> list[str]:
    """The formats that read the most texts: two, if the day may come first or second."""
    first = next(filter(None, map(_DATE.fullmatch, sample)), None)
    if first is None:
        return []
    counts = {
        each: np.count_nonzero(~np.isnan(_parsed(sample, each)))
        for each in filter(None, [known_format, *_guesses(first)])
    }
    best = [each for each, count in counts.items() if count == max(counts.values())]
    return [known_format] if known_format and known_format in best else best


def _guesses(written: re.Match[str]) -> list[str]:
    text = written[0]
    for name, pattern in (("clock", _CLOCK), ("quarter", _QUARTER), ("%G-W%V-%u", _WEEK)):
        if re.fullmatch(pattern, text, re.IGNORECASE):
            return [name]
    if re.fullmatch(r"\d{4}[-+/.:,\d TZ]*", text):
        return [ISO]
    if not written["day"]:
        mark = re.findall("[-/ ]", text)[0]
        return [f"%{month}{mark}%{year}" for month in "mbB" for year in "Yy"]
    return [day + _clock_format(written) for day in _day_formats(written["day"])]


def _clock_format(written: re.Match[str]) -> str:
    """pandas guesses none for 12:00 AM or 1:00 PM."""
    if not (clock := written["clock"]):
        return ""
    half = re.search("( ?)[ap]m", clock, re.IGNORECASE)
    seconds = ":%S" * (clock.count(":") == 2) + ".%f" * ("." in clock)
    zone = re.sub(r"\S+", "%z", written["zone"], count=1)
    return written["gap"] + (f"%I:%M{seconds}{half[1]}%p" if half else f"%H:%M{seconds}") + zone


def _day_formats(text: str) -> list[str]:
    if re.match(r"\d{4}", text):
        return [f"%Y{text[4]}%{month}{text[4]}%d" for month in "mbB"]
    with_century = _SHORT_YEAR.sub(r"\g<1>20\2", text)
    orders = (True,) if re.match(r"\d+\.", text) else (False, True)  # 1.2.2024 is continental
    with _SILENCING, warnings.catch_warnings(action="ignore", category=UserWarning):
        guesses = filter(None, [guess_datetime_format(with_century, first) for first in orders])
    year = "%Y" if with_century == text else "%y"
    # "May" does not show whether the other months are cut short.
    return [
        re.sub("%[bB]", month, guess).replace("%Y", year)
        for guess in guesses
        for month in ("%b", "%B")
    ]


def _parsed(texts: Texts, date_format: str) -> Floats:
    if date_format == "clock":
        texts, date_format = f"{_EPOCH} " + texts, "mixed"
    elif date_format == "quarter":
        for quarter in range(4):
            texts = texts.str.replace(
                f"[- ]?[Qq]{quarter + 1}$", f"-{3 * quarter + 1:02}", regex=True
            )
        date_format = "%Y-%m"
    times = pd.to_datetime(texts, format=date_format, utc=True, errors="coerce", cache=False)
    seconds = as_seconds(times)
    return seconds - CENTURY * (seconds >= YEAR_2050) if "%y" in date_format else seconds


def _likeliest(readings: list[Column], cells: Cells) -> Column:
    """Of 1 February and 2 January, the reading that puts the rows in order."""
    readings[1:] = [
        each for each in readings if not np.array_equal(each.present, readings[0].present)
    ]
    if len(readings) == 1:
        return readings[0]
    for column in readings:
        steps = np.diff(column.present)
        if (steps >= 0).all() or (steps <= 0).all():
            return column
    row = int((np.abs(readings[0].values - readings[1].values) > 0).argmax())
    readings[0].fault = (
        f"in {cells.name}, {cells.cite(row)} may have its day or its month first: "
        "write the dates as 2024-01-31"
    )
    return readings[0]
