"""Find the columns that tell rows apart instead of describing them: ids, free text and dates."""

import re

import numpy as np

from knn_hy.ml.files.columns import FEW, Column
from knn_hy.ml.files.table import unnamed

_ID_WORDS = {"id", "ids", "uuid", "guid"}
_NUMBERING_WORDS = {"no", "nr", "num", "number", "code", "key", "ref", "serial"}
_NUMBERING_NAMES = re.compile(r"#|index|idx|row ?(names?)?|obs|unnamed:? \d+|\w+id")
_DATE = re.compile(r"\s*(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.](\d\d?|\w{3})[-/.]\d{2,4})\b.*")


def words_of(name: str) -> list[str]:
    """As "PassengerId" and "passenger_id" both give "passenger", "id"."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def why_not_a_feature(column: Column, position: int) -> str | None:
    if column.present.empty:
        return "empty"
    words = words_of(column.name)
    if words and (words[-1] in _ID_WORDS or words[0] in _ID_WORDS):
        return "an id"
    if column.is_numeric:
        return "an id" if column.is_whole and _numbers_the_rows(column, position) else None
    return _kind_of_text(column)


def _numbers_the_rows(column: Column, position: int) -> bool:
    """The less its name says so, the more a column must look like a numbering."""
    words = words_of(column.name)
    is_named_so = bool(
        _NUMBERING_NAMES.fullmatch(column.name.casefold()) or _NUMBERING_WORDS & set(words[-1:])
    )
    if position > 0 and not is_named_so and not _are_distinct(column, first=100):
        return False
    numbers, count = column.present.to_numpy(), len(column.present)
    if column.distinct < 0.85 * count:
        return False
    if is_named_so:
        return count >= 3
    is_unique = column.distinct == count
    span = numbers.max() - numbers.min() + 1
    if is_unique and span == count and numbers.min() in (0, 1):
        return count >= (5 if position == 0 else 20)
    if position > 0 or count < 20:
        return False
    is_nameless = column.name == unnamed(0)
    is_long = (
        np.median(numbers) >= (1e5 if is_nameless else 1e6) and np.mean(numbers % 10 > 0) > 0.7
    )
    is_rising = bool(np.all(np.diff(numbers) > 0))
    if is_nameless:
        return bool(is_long or is_rising or (is_unique and span <= 2 * count))
    is_even_length = len(f"{numbers.min():.0f}") == len(f"{numbers.max():.0f}")
    return bool(is_unique and (span <= 2 * count or (is_long and is_even_length)))


def _are_distinct(column: Column, first: int) -> bool:
    return column.present.iloc[:first].is_unique


def _kind_of_text(column: Column) -> str | None:
    count, distinct = len(column.present), column.distinct
    sample: list[str] = column.values.cat.categories[:200].tolist()
    word_count = np.mean([len(text.split()) for text in sample])
    if distinct > FEW and all(map(_DATE.fullmatch, sample)):
        return "dates"
    is_varied = (distinct == count >= 5) or (distinct > 2 * FEW and 2 * distinct > count)
    if is_varied or (distinct == count and words_of(column.name)[-1:] == ["name"]):
        return "an id" if distinct == count and word_count == 1 else "free text"
    return "free text" if distinct > 2 * FEW and word_count >= 6 else None
