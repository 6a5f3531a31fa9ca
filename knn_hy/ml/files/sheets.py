"""Look a workbook over before it is opened, as its reader makes room for every blank cell.

One stray cell in a far corner would otherwise cost gigabytes.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

import numpy as np

from knn_hy.ml.files.contents import ZIP, check_bytes
from knn_hy.ml.files.table import check_size

Merge = tuple[tuple[int, int], tuple[int, int]]  # its first and last cell, by row and column

CHUNK_BYTES = 2**22

_FILLED_XLSX_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_ODS_ELEMENT = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)([ /][^>]*)?>")
_ODS_COUNT = re.compile(rb'table:number-(\w+-\w+)="(\d{1,12})"')
# In xls, the records of a number or a text, which start with their row and column.
_XLS_CELL = re.compile(
    rb"(?:\x03\x02\x0e\0|\x7e\x02\x0a\0|\xfd\0\x0a\0|\x04\x02[\x09-\xff]\0)(...\0)", re.DOTALL
)
# In xlsb, the record of a sheet's first and last row and column.
_XLSB_EXTENT = re.compile(rb"\x94\x01\x10(.{16})", re.DOTALL)


def survey(data: bytes) -> list[list[Merge]]:
    """Refuse a sheet that is too large. For ods, also find the merges that its reader omits."""
    if not data.startswith(ZIP):
        if cells := _XLS_CELL.findall(data):
            rows, columns = (
                np.frombuffer(b"".join(cells), "<u2").reshape(-1, 2).max(axis=0).tolist()
            )
            check_size(rows + 1, columns + 1, len(data))
        return []
    merges = []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(sum(part.file_size for part in archive.infolist()), "unpacked, ")
        for part in archive.infolist():
            with archive.open(part) as stream:
                if part.filename == "content.xml":
                    merges = _survey_ods(stream)
                elif "worksheets/" in part.filename and part.filename.endswith(".xml"):
                    _survey_xlsx(stream)
                elif "worksheets/" in part.filename and (
                    extent := _XLSB_EXTENT.search(stream.read(2**10))
                ):
                    _, last_row, _, last_column = struct.unpack("<4I", extent[1])
                    check_size(last_row + 1, last_column + 1, part.file_size)
    return merges


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """Pieces of XML, none of which ends inside a tag."""
    rest = b""
    while piece := stream.read(CHUNK_BYTES):
        whole, mark, after = (rest + piece).rpartition(b">")
        yield whole + mark
        rest = after[-CHUNK_BYTES:]


def _survey_xlsx(stream: IO[bytes]) -> None:
    rows = columns = filled = 0
    for chunk in _chunks(stream):
        if cells := _FILLED_XLSX_CELL.findall(chunk):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *map(_column_number, letters))
            filled += len(cells)
    check_size(rows, columns, filled)


def _column_number(letters: bytes) -> int:
    return sum((code - ord("A") + 1) * 26**place for place, code in enumerate(letters[::-1]))


@dataclass
class _OdsSheet:
    """The format repeats rows and cells by a count, so positions have to be added up."""

    row: int = 0
    next_row: int = 0
    column: int = 0
    height: int = 0
    width: int = 0
    filled: int = 0
    merges: list[Merge] = field(default_factory=list)

    def add(self, element: bytes, attributes: bytes) -> None:
        counts = {name: int(count) for name, count in _ODS_COUNT.findall(attributes)}
        if element == b"table-row":
            self.row, self.column = self.next_row, 0
            self.next_row += counts.get(b"rows-repeated", 1)
            return
        spans = counts.get(b"rows-spanned", 1), counts.get(b"columns-spanned", 1)
        if spans != (1, 1):
            last = self.row + spans[0] - 1, self.column + spans[1] - 1
            self.merges.append(((self.row, self.column), last))
        self.column += counts.get(b"columns-repeated", 1)
        if b"office:" in attributes:
            self.height, self.width = self.next_row, max(self.width, self.column)
            self.filled += 1


def _survey_ods(stream: IO[bytes]) -> list[list[Merge]]:
    sheets: list[_OdsSheet] = []
    for chunk in _chunks(stream):
        for element, attributes in _ODS_ELEMENT.findall(chunk):
            if element == b"table":
                sheets.append(_OdsSheet())
            else:
                sheets[-1].add(element, attributes)
    for sheet in sheets:
        check_size(sheet.height, sheet.width, sheet.filled)
    return [sheet.merges for sheet in sheets]
