"""Parse the data rows of delimited text, and see that none has too many cells or too few."""

import io
import re
import warnings
from collections.abc import Collection
from statistics import mode

import numpy as np
import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.display import counted
from knn_hy.ml.files.separators import Record, records
from knn_hy.ml.files.table import check_size


class Body:
    """Rows of delimited text that start on `line` of their file."""

    def __init__(self, text: str, line: int, separator: str) -> None:
        self.text, self.line, self.separator = text.rstrip("\n"), line, separator
        self.data = self.text.encode()

    def parse(
        self, width: int, plain: Collection[int], decimal: str, gaps: Collection[str]
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The cells of every row, blank or not, as text but for the `plain` columns of numbers.

        Beside them, each row's `line`, its `width`, and its `extent` up to the last filled cell.
        """
        shapes = self._shapes(width)
        cells = self._read(width, list(range(width)), plain, decimal, gaps)
        # Words further down have spoilt these columns, which are read again as text.
        if spoilt := [at for at in plain if at < width and cells[at].dtype.kind not in "iuf"]:
            cells[spoilt] = self._read(width, spoilt, (), decimal, gaps)
        if len(cells) != len(shapes):
            raise InputError("its quotation marks do not pair up")
        return cells, shapes

    def _read(
        self, width: int, used: list[int], plain: Collection[int], mark: str, gaps: Collection[str]
    ) -> pd.DataFrame:
        header = self.separator.join("x" * width) + "\n"  # fixes the width, whatever follows
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                io.BytesIO(header.encode() + self.data + b"\n"),
                sep=self.separator,
                header=0,
                names=range(width),
                usecols=used,
                index_col=False,
                dtype=dict.fromkeys(set(used) - set(plain), object),
                na_values=dict.fromkeys(plain, ("", *gaps)),
                keep_default_na=False,
                decimal=mark,
                skipinitialspace=True,
                skip_blank_lines=False,
            )

    def _shapes(self, width: int) -> pd.DataFrame:
        """pandas neither reports lines nor minds a short row, so these are found separately."""
        separator = self.separator.encode()
        others = bytes(set(range(256)) - {*separator, *b'"\n'})
        skeleton = self.data.translate(None, others).replace(b'""', b"") + b"\n"
        count = skeleton.count(b"\n")
        check_size(count, width)
        is_regular = (
            re.sub(rb'"[^"\n]*"', b"", skeleton) == (separator * (width - 1) + b"\n") * count
        )
        if is_regular and separator != b" ":  # spaces may also pad a cell
            lines = np.arange(self.line, self.line + count)
            return pd.DataFrame({"line": lines, "width": width, "extent": width})

        def scan(strict: bool) -> list[tuple[int, int, int]]:
            rows = records(self.text, self.separator, self.line, strict)
            return [(line, len(cells), extent(cells)) for line, cells in rows]

        shapes = scan(strict=False)
        if len(shapes) < count:  # cells hold line breaks, or a stray quotation mark ate lines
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
