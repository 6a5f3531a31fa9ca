"""Parse the data rows of delimited text, and see that none has too many cells or too few."""

import io
import re
import warnings
from collections.abc import Collection
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.display import counted
from knn_hy.ml.files.separators import Record, line_start, records
from knn_hy.ml.files.table import check_size


class Body:
    """The rows of delimited UTF-8 from `line` on. Large files are read in place, not copied."""

    def __init__(self, data: bytes, line: int, separator: str) -> None:
        self.data, self.line, self.separator = data, line, separator
        self.start = line_start(data, line - 1)

    def parse(
        self, width: int, plain: Collection[int], decimal: str, gaps: Collection[str]
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The cells of every row, blank or not, as text but for the `plain` columns of numbers.

        Beside them, each row's `line`, its `width`, and its `extent` up to the last filled cell.
        """
        shapes = self._shapes(width)
        # pandas takes the number of columns from the first row.
        is_first_short = shapes["width"].iloc[0] < width
        header = (self.separator.join("x" * width) + "\n").encode()
        data = header + self.data[self.start :] if is_first_short else self.data

        def read(used: Collection[int], numeric: Collection[int]) -> pd.DataFrame:
            stream = io.BytesIO(data)
            stream.seek(0 if is_first_short else self.start)
            gap_marks: dict[Any, Any] = dict.fromkeys(numeric, ("", *gaps))
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                return pd.read_csv(
                    stream,
                    sep=self.separator,
                    header=0 if is_first_short else None,
                    names=range(width) if is_first_short else None,
                    usecols=list(used),
                    index_col=False,
                    nrows=len(shapes),
                    dtype=dict.fromkeys(set(used) - set(numeric), object),
                    na_values=gap_marks,
                    keep_default_na=False,
                    decimal=decimal,
                    skipinitialspace=True,
                    skip_blank_lines=False,
                )

        try:
            cells = read(range(width), plain)
        except pd.errors.ParserError:
            raise InputError("a quotation mark is not closed") from None
        # Words further down have spoilt these columns, which are read again as text.
        if spoilt := [at for at in plain if at < width and cells[at].dtype.kind not in "iuf"]:
            cells[spoilt] = read(spoilt, ())
        return cells, shapes[: len(cells)]

    def _shapes(self, width: int) -> pd.DataFrame:
        """pandas neither reports lines nor minds a short row, so these are found separately."""
        separator = self.separator.encode()
        others = bytes(set(range(256)) - {*separator, *b'"\n'})
        skeleton = self.data.translate(None, others)
        skeleton = skeleton[line_start(skeleton, self.line - 1) :].replace(b'""', b"")
        line_ends = len(self.data[-100:]) - len(self.data[-100:].rstrip(b"\n"))
        count = skeleton.count(b"\n") - line_ends + 1
        check_size(count, width)
        regular = ((separator * (width - 1) + b"\n") * count)[:-1] + b"\n" * line_ends
        if separator != b" " and re.sub(rb'"[^"\n]*"', b"", skeleton) == regular:
            lines = np.arange(self.line, self.line + count)
            return pd.DataFrame({"line": lines, "width": width, "extent": width})
        return self._scanned_shapes()

    def _scanned_shapes(self) -> pd.DataFrame:
        text = self.data[self.start :].decode().rstrip("\n")

        def scan(strict: bool) -> list[tuple[int, int, int]]:
            rows = records(text, self.separator, self.line, strict)
            return [(line, len(cells), extent(cells)) for line, cells in rows]

        shapes = scan(strict=False)
        if len(shapes) <= text.count("\n"):  # cells hold line breaks, or a stray quote ate lines
            scan(strict=True)
        return pd.DataFrame(np.array(shapes), columns=["line", "width", "extent"])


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
        hint = "quote a cell that holds the separator" if width > usual else "a gap needs a cell"
        raise InputError(f"line {line} has {counted(width, 'cell')}, not {usual}: {hint}")
