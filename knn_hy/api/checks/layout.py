"""Find the rows in a file of numbers: how its cells are separated, and what stands above them."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from knn_hy.errors import InputError
from knn_hy.lisp.values import number_or_word

Cells = list[str]

_SEPARATORS = ("\t", ";", ",", " ")  # the earlier wins if two fit equally well
_LINES_SAMPLED, _MOST_HEADINGS = 200, 50
_COMMA_NUMBER = re.compile(r"[-+]?\d*,\d+(?:[eE][-+]?\d+)?")
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_MISSING = {"", "?", "-", "na", "n/a", "nan", "null", "none"}
LABEL_NAMES = {"class", "label", "target", "species"}
_COUNTER_NAME = re.compile(r"#|no\.?|nr\.?|index|row|rownames|unnamed: 0|(.*[ _.])?id")


class Layout(NamedTuple):
    """The cells of each row by line number, and the lower-case column names, if there are any."""

    rows: dict[int, Cells]
    names: Cells

    @property
    def counters(self) -> list[int]:
        """The columns that only number or name the rows, as the header says."""
        return [
            column
            for column, name in enumerate(self.names)
            if (_COUNTER_NAME.fullmatch(name) or (column, name) == (0, ""))
            and len({row[column] for row in self.rows.values()}) == len(self.rows)
        ]


def find_layout(text: str, source: str) -> Layout:
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    sample = [*lines.values()][:_LINES_SAMPLED]
    separator = max(_SEPARATORS, key=lambda mark: _fit([_cells(line, mark) for line in sample]))
    rows = {number: row for number, line in lines.items() if (row := _cells(line, separator))}
    if not rows:
        raise InputError(f"{source} has no rows")
    width = common_width(rows)
    headings = []
    for line in [*rows][:-1][:_MOST_HEADINGS]:
        if not _is_heading(rows, width):
            break
        headings.append([cell.lower() for cell in rows.pop(line)])
    if separator != ",":
        _point_decimal_commas(rows, source)
    return Layout(rows, _names(headings, width, source))


def _names(headings: list[Cells], width: int, source: str) -> Cells:
    """The header: the first of the longest headings, if it fits the rows."""
    header = max(headings, key=len, default=[])
    if len(header) > width and header is headings[-1] and header[-1] in LABEL_NAMES:
        raise InputError(f"{source}: the header ends in {header[-1]}, but no row has that column")
    if len(header) == width - 1 > 1:
        return ["", *header]  # R leaves out the name of its column of row names
    return header if len(header) == width else []


def common_width(rows: dict[int, Cells]) -> int:
    """The commonest length of a row. The lower rows decide a tie, since titles stand on top."""
    return Counter(map(len, reversed(rows.values()))).most_common(1)[0][0]


def _cells(line: str, separator: str) -> Cells:
    """Trimmed, and less any empty ones at the end."""
    if separator == " ":
        line = " ".join(line.split())
    try:
        pieces = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell too long to be a number, which the checks will name
        pieces = line.split(separator)
    cells = [piece.strip() for piece in pieces]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_number(cell: str) -> bool:
    return not isinstance(number_or_word(cell), str) or bool(_COMMA_NUMBER.fullmatch(cell))


def _fit(rows: list[Cells]) -> tuple[int, ...]:
    """How many of `rows` are numbers and a label, all of one length. Then some weaker signs."""
    counts = [(sum(map(_is_number, row)), len(row)) for row in rows if len(row) > 1]
    lengths = Counter(size for numbers, size in counts if numbers >= size - 1)
    return max(lengths.values(), default=0), sum(numbers > 0 for numbers, _ in counts), len(counts)


def _is_heading(rows: dict[int, Cells], width: int) -> bool:
    """Whether the first line is a title or a header, and not a row, however faulty."""
    first, *others = rows.values()
    numbers = sum(map(_is_number, first))
    if len(first) != width:
        return numbers == 0 or (numbers == 1 and not _is_number(first[0]))
    if numbers == 0:
        has_missing_values = all(cell.lower() in _MISSING for cell in first[:-1])
        return not has_missing_values and any(map(_is_number, others[-1]))
    # Columns may be named by numbers: by years, or by pandas. Then the label gives it away.
    is_counting = width > 3 and first == [*map(str, range(width))]
    is_named = is_counting or first[-1].lower() in LABEL_NAMES
    return is_named and all(row[-1] != first[-1] for row in others)


def _point_decimal_commas(rows: dict[int, Cells], source: str) -> None:
    """Turn 1,5 into 1.5, unless the commas might mark thousands."""
    places = [
        (line, column)
        for line, row in rows.items()
        for column, cell in enumerate(row)
        if "," in cell and _COMMA_NUMBER.fullmatch(cell)
    ]
    if not places:
        return
    has_points = any("." in cell and _is_number(cell) for row in rows.values() for cell in row)
    if has_points or all(_MAY_BE_THOUSANDS.fullmatch(rows[n][column]) for n, column in places):
        line, column = places[0]
        raise InputError(
            f"{source}, line {line}, column {column + 1}: the comma in {rows[line][column]} may "
            "mark decimals or thousands; save the numbers with a decimal point and no other mark"
        )
    for line, column in places:
        rows[line][column] = rows[line][column].replace(",", ".")
