"""Tell the data rows from what people put around them: titles, a header and units."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high, mode

from knn_hy.errors import InputError
from knn_hy.ml.files.label import LABEL_NAMES
from knn_hy.ml.files.separators import Record
from knn_hy.ml.files.table import Familiar, notation_of
from knn_hy.ml.reading import Reading
from knn_hy.ml.schema.amounts import means_no_number
from knn_hy.ml.schema.fields import FEW
from knn_hy.ml.schema.numbers import is_bare_number, is_number, parse_number
from knn_hy.ml.schema.spellings import name_key, spelling_key

COMMENT = re.compile(r"(#+|//|%) |```|sep=")
_MEASURE = (
    r"([kcdmµμun]?([mglsVW]|L|Hz|Pa|mol|cal)|in|ft|lb|oz|min|h|yr|mmHg|bpm|ppm|mph|USD|EUR|[%$€£]"
    r"|°[CF]?|(year|month|week|day|hour|minute|second|gram|metre|meter|degree)s?)\^?[23²³]?"
)
_UNIT = re.compile(rf"[(\[]?{_MEASURE}(/{_MEASURE})?[)\]]?")
_RULE = re.compile(r":?-{3,}:?")

EDGE_COLUMNS = 100  # on each side of a wide table, by which a row is judged
CELLS_TO_SHOW_NUMBERS = 30
ROWS_TO_SHOW_NOVELTY = 20  # a query's word counts as a name only if this many rows lack it
LONG_SERIES = 6  # numbers in even steps, which are names even above other whole numbers


@dataclass(frozen=True)
class Layout:
    header: Record | None
    data: list[Record]
    skipped: list[Record]

    def __post_init__(self) -> None:
        if not self.data:
            raise InputError("there are no rows below the header")

    @property
    def full_rows(self) -> list[Record]:
        """Those that show the table's shape: queries may be empty."""
        return [row for row in self.data if row.filled] or [
            max(self.data, key=lambda row: len(row.cells))
        ]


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

    @property
    def like_names(self) -> int:
        return self.words + self.novel


def find_layout(records: list[Record], reading: Reading, familiar: Familiar | None) -> Layout:
    """Divide the first rows of a file into those above the table, its header and its data."""
    rows = [Record(line, [cell.strip() for cell in cells]) for line, cells in records]
    filled = [row for row in rows if row.filled]
    if not filled:
        raise InputError("there is no data in it")
    header, data, skipped = _Judge(reading, familiar).divide(filled)
    if familiar and familiar.wants_every_row and (header or not skipped):
        last_line_above = max((row.line for row in (header, *skipped) if row), default=0)
        data = [row for row in rows if row.line > last_line_above and (header or row.cells)]
    return Layout(header, data, skipped)


class _Judge:
    """Judges a row by those beneath it and, in a query file, by what training had."""

    def __init__(self, reading: Reading, familiar: Familiar | None) -> None:
        self.has_header, self.familiar = reading.header, familiar
        self.is_missing = notation_of(reading).is_missing

    def divide(self, rows: list[Record]) -> tuple[Record | None, list[Record], list[Record]]:
        start = self._first_full_row(rows)
        above, first, below = rows[:start], rows[start], rows[start + 1 :]
        if self._is_header(first, below) if self.has_header is None else self.has_header:
            if below and self._is_second_header(below[0], below[1:]):
                # Group names above the header, or units below it, repeat or leave blanks.
                header, other = sorted([first, below[0]], key=lambda row: -len(set(row.filled)))
                return header, below[1:], [*above, other]
            return first, below, above

        data = [first, *below]
        while above and self._is_sparse_data(above[-1], data):
            data.insert(0, above.pop())
        if above and self.has_header is None and self._is_commented_header(above[-1], data):
            line, cells = above.pop()
            return Record(line, [COMMENT.sub("", cells[0], 1), *cells[1:]]), data, above
        return None, data, above

    def _first_full_row(self, rows: list[Record]) -> int:
        width = mode(len(row.cells) for row in reversed(rows))
        usual = median_high(len(row.filled) for row in rows)
        if self.familiar:  # queries may be so sparse that a title looks full, or a header overfull
            named = (at for at, row in enumerate(rows[:FEW]) if self._has_familiar_names(row))
            if (position := next(named, None)) is not None:
                return position
        for position, row in enumerate(rows):
            is_full = len(row.cells) >= width - 1 and usual / 2 < len(row.filled) <= width
            if self._has_familiar_names(row) or (is_full and not COMMENT.match(row.cells[0])):
                return position
        return 0

    def _has_familiar_names(self, row: Record) -> bool:
        if not self.familiar:
            return False
        names = {name_key(cell) for cell in row.filled} & self.familiar.names
        words = {name for name in names - self.familiar.categories if not is_number(name)}
        has_nearly_all = len(names) >= max(2, len(self.familiar.names) - 1)
        return has_nearly_all or 2 * len(words) > len(row.filled)

    def _is_header(self, row: Record, below: list[Record]) -> bool:
        if self._has_familiar_names(row):
            return True
        if self.familiar and len(set(row.filled)) < len(row.filled):  # as in `unknown,unknown`
            return False
        # Joined files repeat their header.
        unrepeated = self._compare(row, [other for other in below if other.cells != row.cells])
        if unrepeated.words > 1 and not unrepeated.like_data:
            return True
        evidence = self._compare(row, below)
        if self._has_numbers_for_names(row, below, evidence):
            return True
        if self.familiar:  # a query must not be lost for being unusual
            novel = evidence.novel if len(below) >= ROWS_TO_SHOW_NOVELTY else 0
            return evidence.words + novel > 2 * evidence.like_data
        if evidence.words:
            return evidence.like_names >= evidence.like_data
        has_own_names = 3 * len(set(row.filled)) > 2 * len(row.filled)
        return has_own_names and (evidence.like_data == 0 or evidence.novel > evidence.like_data)

    def _has_numbers_for_names(self, row: Record, below: list[Record], evidence: Evidence) -> bool:
        """Whether the row is like `0,1,2,3` or `2019,2020,class`."""
        if evidence.recurring or len(set(row.filled)) < len(row.filled):
            return False
        if evidence.like_names and any(
            name_key(cell) in LABEL_NAMES - {"y"} for cell in row.filled
        ):
            return True
        if self.familiar or not below or not _is_series(row) or _is_series(below[0]):
            return False
        above_fractions = any("." in cell for cell in below[0].cells if is_number(cell))
        stands_out = above_fractions and "." not in "".join(row.cells)
        return evidence.like_names > 0 or evidence.numbers >= LONG_SERIES or stands_out

    def _is_second_header(self, row: Record, below: list[Record]) -> bool:
        """Whether it holds units, or is the rule of dashes under a Markdown table's header."""
        if all(_RULE.fullmatch(cell) for cell in row.filled):
            return True
        evidence = self._compare(row, below)
        if self.familiar and self.familiar.wants_every_row:  # any other words may be a query
            return evidence.like_data == 0 and all(map(_UNIT.fullmatch, row.filled))
        return evidence.like_data == 0 and evidence.words >= min(2, len(row.filled))

    def _is_sparse_data(self, row: Record, data: list[Record]) -> bool:
        """Whether a row that seemed a title is data, with many values missing or left out."""
        evidence = self._compare(row, data)
        may_be_a_query = (
            self.familiar and len(row.cells) == len(data[0].cells) and not evidence.words
        )
        is_data = may_be_a_query or evidence.like_data > evidence.like_names
        return bool(is_data) and not COMMENT.match(row.cells[0])

    def _is_commented_header(self, row: Record, data: list[Record]) -> bool:
        is_full = len(row.filled) == len(data[0].cells) > 1
        return is_full and bool(COMMENT.match(row.cells[0])) and self._is_header(row, data)

    def _compare(self, row: Record, below: list[Record]) -> Evidence:
        known = self.familiar.categories if self.familiar else frozenset()
        tally: Counter[str] = Counter()
        positions = range(len(row.cells))
        for position in {*positions[:EDGE_COLUMNS], *positions[-EDGE_COLUMNS:]}:
            cell = row.cells[position]
            if self.is_missing(cell):
                continue
            if is_bare_number(cell):
                tally["numbers"] += 1
                continue
            column = (other.cells[position] for other in below if position < len(other.cells))
            values = [value for value in column if not self.is_missing(value)]
            top = values[:CELLS_TO_SHOW_NUMBERS]
            is_above_numbers = 2 * sum(map(is_number, top)) > len(top)
            words = (
                value for value in set(values) if not (is_above_numbers and value[-1].isdigit())
            )
            if spelling_key(cell) in known or spelling_key(cell) in map(spelling_key, words):
                tally["recurring"] += 1
            elif is_above_numbers and not (self.familiar and means_no_number(cell)):
                tally["numbers" if is_number(cell) else "words"] += 1
            elif not is_above_numbers and 2 * len(set(values)) <= len(values) > 0:
                tally["novel"] += 1
        return Evidence(**tally)


def _is_series(row: Record) -> bool:
    numbers = [parse_number(cell).with_point for cell in row.filled if is_bare_number(cell)]
    return len(numbers) >= 3 and len({round(b - a, 9) for a, b in pairwise(numbers)}) == 1
