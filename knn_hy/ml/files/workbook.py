"""A sheet of a workbook, which is read as if it had been saved as CSV."""

import csv
import io
import re
import warnings
import zipfile
import zlib
from dataclasses import replace

from python_calamine import CalamineError, CalamineWorkbook

from knn_hy.errors import InputError
from knn_hy.ml.display import listed, quoted
from knn_hy.ml.files.delimited import read_delimited
from knn_hy.ml.files.table import MAX_BYTES, Reading, Table, check_size
from knn_hy.ml.schema.numbers import format_number


def read_workbook(data: bytes, reading: Reading) -> Table:
    try:
        _check_unpacked_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        # It warns that merged cells will no longer be listed, and we never ask for them.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            name = _chosen_sheet(book, reading.sheet)
            rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"this is not a workbook that can be read ({error})") from None
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
    table = read_delimited(text.getvalue().encode(), replace(reading, separator=","))
    if len(book.sheet_names) > 1 and reading.sheet is None:
        table.notes.insert(0, f"Read sheet {quoted(name)} of {listed(book.sheet_names)}.")
    return table


def _check_unpacked_size(data: bytes) -> None:
    """A small workbook can unpack to any size, and the reader makes room for blank cells too."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise InputError(f"unpacked, it is over the limit of {MAX_BYTES >> 30} GiB")
        for part in archive.infolist():
            with archive.open(part) as content:
                start = content.read(4096)
            if corner := re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', start):
                columns = sum((code - 64) * 26**at for at, code in enumerate(corner[1][::-1]))
                check_size(int(corner[2]), columns)


def _chosen_sheet(book: CalamineWorkbook, name: str | None) -> str:
    """The named sheet, or else the first that is not a mere note beside the largest."""
    names = book.sheet_names
    if name is not None and name not in names:
        raise InputError(f"there is no sheet {quoted(name)}, only {listed(names)}")
    if name is not None or len(names) == 1:
        return name or names[0]
    sizes = [sheet.height * (sheet.width - 1) for sheet in map(book.get_sheet_by_name, names)]
    return next(name for name, size in zip(names, sizes, strict=True) if 10 * size >= max(sizes))


def _as_text(cell: object) -> str:
    """One line of text, so that line numbers are row numbers."""
    if isinstance(cell, float):
        return format_number(cell)
    return str(cell).upper() if isinstance(cell, bool) else re.sub(r"\r\n?|\n", " ", str(cell))
