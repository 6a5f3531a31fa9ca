"""Find what separates the cells of a delimited file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from knn_hy.errors import InputError
from knn_hy.ml.files.contents import Bytes, decoded
from knn_hy.ml.schema.numbers import is_bare_number

_TAB_RUNS = "\t\t"
_CANDIDATES = ("\t", ";", ",", "|", _TAB_RUNS, " ")  # the first wins a tie
_UNSPLIT = re.compile(r"[\t;,|]|\d \d(?!\d?:\d)")  # a time may follow its date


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
            if separator == " " and cells[:1] == ["#"]:  # the mark of a comment is not a cell
                cells[:2] = [" ".join(cells[:2])]
            yield Record(start, cells)
            start = line + reader.line_num
    except csv.Error:
        raise InputError(
            f"line {start} has a quotation mark that is not closed, or a cell of over "
            f"{csv.field_size_limit():,} characters"
        ) from None


def line_start(data: Bytes, count: int, start: int = 0) -> int:
    """The offset `count` lines after `start`, or the end."""
    while count and start < len(data):
        start, count = data.find(b"\n", start) + 1 or len(data), count - 1
    return start


def head(data: Bytes, start: int) -> str:
    """Enough whole lines to judge a file by: 40 of them, but from 32 kB to 1 MB."""
    least, most = (line_start(data, 1, start + size) for size in (2**15, 2**20))
    end = min(max(line_start(data, 40, start), least), most)
    if end - start > 2**22:
        raise InputError("it has a line of over 3 MB")
    return decoded(data[start:end])


def find_separator(sample: str, likely: str | None) -> str:
    candidates = (likely, *_CANDIDATES) if likely else _CANDIDATES
    scores = {candidate: _score(sample, candidate) for candidate in candidates}
    scores[" "] -= 0.05  # titles and names hold spaces too
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 0 else ","


def squeezed(data: Bytes, separator: str) -> Bytes:
    """Where runs of blanks separate cells, the data with one kind of blank and no loose ends."""
    if separator == _TAB_RUNS:
        return re.sub(b"\t\t+", b"\t", data[:])
    if separator == " ":  # the parsers skip the spaces before a cell themselves
        lines = decoded(data[:]).replace("\t", " ").split("\n")
        return "\n".join(line.strip(" ") for line in lines).encode()
    return data


def _score(sample: str, separator: str) -> float:
    """The share of rows that split alike, less the share of cells that look unsplit."""
    text = squeezed(sample.encode(), separator)[:].decode()
    try:
        rows = [row.cells for row in records(text, separator[0]) if row.cells]
    except InputError:
        return 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    cells = [cell for row in [row for row in rows if len(row) == width][-20:] for cell in row[:50]]
    words = (cell.replace(separator[0], "") for cell in cells if not is_bare_number(cell))
    unsplit = sum(min(len(_UNSPLIT.findall(word)), 2) for word in words)
    return count / len(rows) - unsplit / len(cells) / 2 if 3 * count >= len(rows) else 0
