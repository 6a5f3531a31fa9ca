"""Parse the data rows of delimited text, and see that none has too many cells or too few."""

import io
import os
import re
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.display import counted
from knn_hy.ml.files.separators import Record, line_start, records
from knn_hy.ml.files.table import LEAST_FILLED, check_size

PIECE_BYTES = 2**22

# Before 3.1, pandas drops the digits after the 17th unless it is told not to, zeros included.
_HAS_EXACT_FLOATS = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
_EXACT_FLOATS: dict[str, Any] = {} if _HAS_EXACT_FLOATS else {"float_precision": "round_trip"}


@dataclass(frozen=True)
class Body:
    """The rows of delimited UTF-8 from `line` on.

    They are parsed a piece at a time, on all cores, so that a flaw slows down one piece only.
    """

    data: bytes
    line: int
    separator: str
    width: int
    decimal: str
    missing: Collection[str]  # any other text spoils a column of numbers

    def parse(self, plain: Collection[int]) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The cells of every row, blank or not, as text but for the `plain` columns of numbers.

        Beside them, each row's `line`, its `width`, and its `extent` up to the last filled cell.
        """
        places = list(self._pieces())
        with ThreadPoolExecutor(min(len(places), os.cpu_count() or 1, 8)) as pool:
            parsing, shapes, line = [], [], self.line
            for place in places:
                found, line = self._shapes(self.data[place], line)
                shapes.append(found)
                parsing.append(pool.submit(self._read, place, range(self.width), plain))
            pieces = [future.result() for future in parsing]
            # Words further down have spoilt these columns, which are read again as text.
            kinds = zip(*([dtype.kind for dtype in piece.dtypes] for piece in pieces), strict=True)
            spoilt = [at for at, kind in enumerate(kinds) if set(kind) - set("iuf") and at in plain]
            cells = pd.concat(pieces, ignore_index=True)
            if spoilt:
                texts = pool.map(lambda place: self._read(place, spoilt, ()), places)
                cells[spoilt] = pd.concat(texts, ignore_index=True)
        all_shapes = pd.DataFrame(np.concatenate(shapes), columns=["line", "width", "extent"])
        if len(all_shapes) != len(cells):
            raise InputError("its quotation marks do not pair up")
        return cells, all_shapes

    def text(self, position: Any) -> pd.Series:
        """One column as it was written."""
        pieces = [self._read(place, [position], ())[position] for place in self._pieces()]
        return pd.Series(pd.concat(pieces, ignore_index=True), dtype=object)

    def _pieces(self) -> Iterator[slice]:
        """Runs of whole lines, which never end inside quotation marks."""
        data, start = self.data, line_start(self.data, self.line - 1)
        while start < len(data):
            end = line_start(data, 1, min(start + PIECE_BYTES * (1 + self.width // 200), len(data)))
            quotes = data.count(b'"', start, end) if data.find(b'"', start, end) >= 0 else 0
            while quotes % 2 and end < len(data):
                end, last = line_start(data, 1, end), end
                quotes += data.count(b'"', last, end)
            yield slice(start, end)
            start = end

    def _read(self, place: slice, used: Collection[int], numeric: Collection[int]) -> pd.DataFrame:
        # pandas takes the number of columns from the first line.
        header = (self.separator.join("x" * self.width) + "\n").encode()
        marks: dict[Any, Any] = dict.fromkeys(numeric, tuple(self.missing))
        try:
            piece: pd.DataFrame = pd.read_csv(
                io.BytesIO(b"".join([header, memoryview(self.data)[place]])),
                sep=self.separator,
                header=0,
                names=range(self.width),
                usecols=list(used),
                index_col=False,
                dtype=dict.fromkeys(set(used) - set(numeric), object),
                na_values=marks,
                keep_default_na=False,
                decimal=self.decimal,
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
                **_EXACT_FLOATS,
            )
        except pd.errors.ParserError:
            raise InputError("a quotation mark is not closed") from None
        return piece

    def _shapes(self, piece: bytes, line: int) -> tuple[NDArray[np.int64], int]:
        """Each row's shape, and the next line. pandas neither tells lines nor minds a short row."""
        separator = self.separator.encode()
        skeleton = piece.translate(None, bytes(set(range(256)) - {*separator, *b'"\n'}))
        skeleton += b"" if piece.endswith(b"\n") else b"\n"
        count = skeleton.count(b"\n")
        check_size(line + count - self.line, self.width)
        # Rows that are blank or short cost as much as full ones, which have a separator to a cell.
        check_size(count, self.width, int(len(piece) * 2 * LEAST_FILLED))
        unquoted = re.sub(rb'"[^"\n]*"', b"", skeleton.replace(b'""', b""))
        if separator != b" " and unquoted == (separator * (self.width - 1) + b"\n") * count:
            shapes = np.full((count, 3), self.width)
            shapes[:, 0] = np.arange(line, line + count)
            return shapes, line + count

        def scan(strict: bool) -> list[tuple[int, int, int]]:
            rows = records(piece.decode(), self.separator, line, strict)
            return [(start, len(cells), extent(cells)) for start, cells in rows]

        scanned = scan(strict=False)
        if len(scanned) < count:  # cells hold line breaks, or a stray quotation mark ate lines
            scan(strict=True)
        return np.array(scanned), line + count


def extent(cells: list[str]) -> int:
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return end


def check_widths(shapes: pd.DataFrame, first_rows: list[Record], header: list[str]) -> None:
    """Refuse a row whose cells may have slid sideways. Trailing separators are harmless."""
    usual = mode(len(row.cells) for row in first_rows)
    used = max(extent(header), mode(extent(row.cells) for row in first_rows))
    is_odd = ~shapes["width"].isin([usual, used]) & (shapes["extent"] != used)
    if is_odd.any():
        line, width, _ = shapes[is_odd].iloc[0]
        hint = (
            "quote a cell that holds the separator"
            if width > usual
            else "a missing value needs a cell"
        )
        raise InputError(f"line {line} has {counted(width, 'cell')}, not {usual}: {hint}")
