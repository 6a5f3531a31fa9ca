"""Tell the data rows from what people put around them: titles, a header and units."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high, mode

from knn_hy.errors import InputError
from knn_hy.ml.files.categories import category_key, name_key
from knn_hy.ml.files.label import LABEL_NAMES
from knn_hy.ml.files.separators import Record
from knn_hy.ml.files.table import Reading
from knn_hy.ml.schema.numbers import is_bare_number, is_number, parse_number

COMMENT = re.compile(r"(#+|//|%) |```|sep=")


@dataclass(frozen=True)
class Layout:
    header: Record | None
    data: list[Record]
    skipped: list[Record]


@dataclass(frozen=True)
class Evidence:
    """How the cells of a row compare with the columns beneath it."""

    numbers: int = 0  # numbers above numbers
    words: int = 0  # words above numbers
    recurring: int = 0  # categories that come again
    novel: int = 0  # categories that do not, though others in the column do

    @property
    def like_data(self) -> int:
        return self.numbers + self.recurring


def find_layout(records: list[Record], reading: Reading) -> Layout:
    """Divide the first rows of a file into those above the table, its header and its data."""
    rows = [Record(line, [cell.strip() for cell in cells]) for line, cells in records]
    rows = [row for row in rows if row.filled]
    if not rows:
        raise InputError("there is no data in it")
    start = _first_full_row(rows, reading)
    above, first, below = rows[:start], rows[start], rows[start + 1 :]

    if _is_header(first, below, reading) if reading.header is None else reading.header:
        if below and _is_second_header(below[0], below[1:], reading):
            # Group names above the header, or units below it, repeat or leave blanks.
            header, other = sorted([first, below[0]], key=lambda row: -len(set(row.filled)))
            return Layout(header, below[1:], [*above, other])
        return Layout(first, below, above)

    data = [first, *below]
    while above and _is_sparse_data(above[-1], data, reading):
        data.insert(0, above.pop())
    if above and reading.header is None and _is_commented_header(above[-1], data, reading):
        line, cells = above.pop()
        return Layout(Record(line, [COMMENT.sub("", cells[0], 1), *cells[1:]]), data, above)
    return Layout(None, data, above)


def _first_full_row(rows: list[Record], reading: Reading) -> int:
    width = mode(len(row.cells) for row in reversed(rows))
    usual = median_high(len(row.filled) for row in rows)
    for position, row in enumerate(rows):
        is_full = len(row.cells) >= width - 1 and usual / 2 < len(row.filled) <= width
        if _has_familiar_names(row, reading) or (is_full and not COMMENT.match(row.cells[0])):
            return position
    return 0


def _has_familiar_names(row: Record, reading: Reading) -> bool:
    if not reading.familiar:
        return False
    names = {name_key(cell) for cell in row.filled} & reading.familiar.names
    words = {name for name in names - reading.familiar.categories if not is_number(name)}
    has_nearly_all = len(names) >= max(2, len(reading.familiar.names) - 1)
    return has_nearly_all or 2 * len(words) > len(row.filled)


def _is_header(row: Record, below: list[Record], reading: Reading) -> bool:
    if _has_familiar_names(row, reading):
        return True
    apart_from_copies = _compare(
        row, [other for other in below if other.cells != row.cells], reading
    )
    if apart_from_copies.words > 1 and not apart_from_copies.like_data:  # joined files repeat it
        return True
    evidence = _compare(row, below, reading)
    if _has_numbers_for_names(row, below, evidence, reading):
        return True
    if reading.familiar:  # a query must not be lost for being unusual
        return evidence.words + evidence.novel * (len(below) >= 20) > 2 * evidence.like_data
    if evidence.words:
        return evidence.words + evidence.novel >= evidence.like_data
    has_own_names = 3 * len(set(row.filled)) > 2 * len(row.filled)
    return has_own_names and (evidence.like_data == 0 or evidence.novel > evidence.like_data)


def _has_numbers_for_names(
    row: Record, below: list[Record], evidence: Evidence, reading: Reading
) -> bool:
    """Whether the row is like `0,1,2,3` or `2019,2020,class`."""
    if evidence.recurring or len(set(row.filled)) < len(row.filled):
        return False
    has_names = evidence.words + evidence.novel > 0
    if has_names and any(name_key(cell) in LABEL_NAMES - {"y"} for cell in row.filled):
        return True
    if reading.familiar or not below or not _is_series(row) or _is_series(below[0]):
        return False
    above_fractions = any("." in cell for cell in below[0].cells if is_number(cell))
    return has_names or evidence.numbers >= 6 or (above_fractions and "." not in "".join(row.cells))


def _is_series(row: Record) -> bool:
    numbers = [parse_number(cell).with_point for cell in row.filled if is_bare_number(cell)]
    return len(numbers) >= 3 and len({round(b - a, 9) for a, b in pairwise(numbers)}) == 1


def _is_second_header(row: Record, below: list[Record], reading: Reading) -> bool:
    evidence = _compare(row, below, reading)
    return evidence.like_data == 0 and (evidence.words > 1 or evidence.words == len(row.filled))


def _is_sparse_data(row: Record, data: list[Record], reading: Reading) -> bool:
    """Whether a row that seemed a title is data, with many gaps or with cells left out."""
    evidence = _compare(row, data, reading)
    return not COMMENT.match(row.cells[0]) and evidence.like_data > evidence.words + evidence.novel


def _is_commented_header(row: Record, data: list[Record], reading: Reading) -> bool:
    is_full = len(row.filled) == len(data[0].cells) > 1
    return is_full and bool(COMMENT.match(row.cells[0])) and _is_header(row, data, reading)


def _compare(row: Record, below: list[Record], reading: Reading) -> Evidence:
    familiar = reading.familiar.categories if reading.familiar else frozenset()
    tally: Counter[str] = Counter()
    width = len(row.cells)
    for position in {*range(width)[:100], *range(width)[-100:]}:
        cell = row.cells[position]
        if reading.is_gap(cell):
            continue
        column = (other.cells[position] for other in below if position < len(other.cells))
        values = [value for value in column if not reading.is_gap(value)]
        if is_bare_number(cell):
            tally["numbers"] += 1
        elif category_key(cell) in familiar | {category_key(value) for value in set(values)}:
            tally["recurring"] += 1
        elif 2 * sum(map(is_number, values[:30])) > len(values[:30]):
            tally["numbers" if is_number(cell) else "words"] += 1
        elif 2 * len(set(values)) <= len(values) > 0:
            tally["novel"] += 1
    return Evidence(**tally)
