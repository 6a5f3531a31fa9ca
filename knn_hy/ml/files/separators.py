"""Find what separates the cells of a delimited file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from knn_hy.errors import InputError
from knn_hy.ml.files.numbers import is_bare_number

_TAB_RUNS = "\t\t"
_CANDIDATES = ("\t", ";", ",", "|", _TAB_RUNS, " ")  # the first wins a tie
_UNSPLIT = re.compile(r"[\t;,|]|\d \d")


class Record(NamedTuple):
    """A row of cells, and the line on which it starts."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def records(text: str, separator: str, line: int = 1, strict: bool = False) -> Iterator[Record]:
    """The rows of a text that starts on `line`."""
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    start = line
    try:
        for cells in reader:
            yield Record(start, cells)
            start = line + reader.line_num
    except csv.Error:
        raise InputError(
            f"line {start} has a quotation mark that is not closed, or a cell of over "
            f"{csv.field_size_limit():,} characters"
        ) from None


def head(text: str) -> str:
    """Enough whole lines to judge a file by: 64 kB, or 40 lines if that is more."""
    end = 0
    for _ in range(40):
        end = text.find("\n", end) + 1 or len(text)
    return text[: text.find("\n", max(end - 1, 2**16)) + 1 or len(text)]


def separate(text: str, separator: str | None) -> tuple[str, str]:
    """The text and its separator, with each run of blanks that separates cells cut to one."""
    if separator is None:
        sample = head(text)
        scores = {candidate: _score(sample, candidate) for candidate in _CANDIDATES}
        best = max(scores, key=scores.__getitem__)
        separator = best if scores[best] > 0 else ","
    return _single(text, separator), separator[0]


def _single(text: str, separator: str) -> str:
    if separator == _TAB_RUNS:
        return re.sub("\t\t+", "\t", text)
    if separator == " ":  # the parsers skip the spaces before a cell themselves
        text = text.replace("\t", " ")
        return "\n".join(line.strip(" ") for line in text.split("\n"))
    return text


def _score(sample: str, separator: str) -> float:
    """The share of rows that split alike, less the share of cells that look unsplit."""
    try:
        rows = [row.cells for row in records(_single(sample, separator), separator[0]) if row.cells]
    except InputError:
        return 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    cells = [cell for row in [row for row in rows if len(row) == width][-20:] for cell in row[:50]]
    unsplit = sum(
        bool(_UNSPLIT.search(cell.replace(separator[0], ""))) and not is_bare_number(cell)
        for cell in cells
    )
    return count / len(rows) - unsplit / len(cells) / 2 if 3 * count >= len(rows) else 0
