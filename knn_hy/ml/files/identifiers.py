"""Find the columns that tell rows apart instead of describing them: ids, free text and dates."""

import re

import numpy as np

from knn_hy.ml.files.columns import FEW, Column
from knn_hy.ml.files.table import Table, unnamed

_ID_WORDS = {"id", "ids", "uuid", "guid"}
_NUMBERING_WORDS = {"no", "nr", "num", "number", "code", "key", "ref", "serial"}
_NUMBERING_NAMES = re.compile(
    r"#|index|idx|row ?(id|names?)?|unnamed:? \d+|\w{4,}(?<![aou])id|obs|observation|record"
    r"|sample|case|example|instance|item|day|subject|patient|person|student|customer|user"
)
_VARIABLE = re.compile(r"[a-hxyz]|([fvxXV]|feature[ _]?)\d+")
_DATE = re.compile(
    r"\s*(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.](\d\d?|\w{3})[-/.]\d{2,4}|\d\d?:\d\d)(\D.*)?"
)


def words_of(name: str) -> list[str]:
    """As "PassengerId" and "passenger_id" both give "passenger", "id"."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def why_not_a_feature(column: Column, table: Table) -> str | None:
    if column.present.empty:
        return "empty"
    words = words_of(column.name)
    if _ID_WORDS & {*words[:1], *words[-1:]}:
        return "an id"
    if not column.is_numeric:
        return _kind_of_text(column)
    is_numbering = column.is_whole and not column.unit and _numbers_the_rows(column, table)
    return "an id" if is_numbering else None


def _numbers_the_rows(column: Column, table: Table) -> bool:
    """The less its name says so, the more a column must look like a numbering."""
    numbers, count = column.present.to_numpy(), len(column.present)
    if 2 * len(set(numbers[:100])) < len(numbers[:100]) or column.distinct < 0.85 * count:
        return False
    is_first = column.name == table.cells.columns[0]
    is_nameless = column.name == unnamed(0)
    if _is_named_like_a_numbering(column.name) or (is_nameless and table.has_header):
        return count >= 3
    if table.cells.shape[1] == 2 or _VARIABLE.fullmatch(column.name):
        return False

    # A small table may well have hours from 1 to 10, or ages from 20 to 49.
    is_unique = column.distinct == count
    span = numbers.max() - numbers.min() + 1
    if is_unique and span == count and numbers.min() in (0, 1):
        return count >= (10 if is_nameless else 50)
    if not is_first or count < 20:
        return False
    if is_unique and span <= 2 * count and (is_nameless or count >= 100):
        return True
    # Amounts are often round and differ in length. Account numbers do neither.
    is_unround = np.mean(numbers % 10 > 0) > 0.7
    if is_nameless:
        return bool(np.all(np.diff(numbers) > 0) or (is_unround and np.median(numbers) >= 1e5))
    lengths = {len(f"{number:.0f}") for number in (numbers.min(), numbers.max())}
    return bool(is_unique and is_unround and len(lengths) == 1 and min(lengths) >= 7)


def _is_named_like_a_numbering(name: str) -> bool:
    return bool(
        _NUMBERING_NAMES.fullmatch(name.casefold()) or _NUMBERING_WORDS & {*words_of(name)[-1:]}
    )


def _kind_of_text(column: Column) -> str | None:
    count, distinct = len(column.present), column.distinct
    sample: list[str] = column.values.cat.categories[:200].tolist()
    word_count = np.mean([len(text.split()) for text in sample])
    if distinct > FEW and all(map(_DATE.fullmatch, sample)):
        return "dates or times"
    is_varied = (distinct == count >= 5) or (distinct > 2 * FEW and 2 * distinct > count)
    if is_varied or (distinct == count and words_of(column.name)[-1:] == ["name"]):
        return "an id" if distinct == count and word_count == 1 else "free text"
    return "free text" if distinct > 2 * FEW and word_count >= 6 else None
