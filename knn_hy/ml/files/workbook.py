"""A sheet of a workbook. Its layout is found as in a CSV file, and each cell keeps its type."""

import io
import warnings
import zipfile
import zlib
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from knn_hy.errors import InputError
from knn_hy.ml.display import listed, quoted
from knn_hy.ml.files.body import Shapes
from knn_hy.ml.files.delimited import FIRST_ROWS, assembled, decimal_mark
from knn_hy.ml.files.layout import find_layout
from knn_hy.ml.files.separators import Record
from knn_hy.ml.files.sheets import Merge, survey
from knn_hy.ml.files.table import Familiar, Table, check_size
from knn_hy.ml.reading import Reading
from knn_hy.ml.schema import Typing
from knn_hy.ml.schema.spellings import text_of

NOTE_SIZE = 0.1  # a sheet with under this share of the largest one's cells is a cover or a note


def read_workbook(data: bytes, reading: Reading, familiar: Familiar | None) -> Table:
    try:
        ods_merges = survey(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        # It warns that merged cells must one day be asked for, which its older versions refuse.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            name, others = _chosen_sheet(book, reading.sheet)
            sheet = book.get_sheet_by_name(name)
        last_row, last_column = sheet.end or (0, 0)
        check_size(last_row + 1, last_column + 1, len(data))
        rows = sheet.to_python(skip_empty_area=False)
        merges = (
            ods_merges[book.sheet_names.index(name)] if ods_merges else sheet.merged_cell_ranges
        )
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, IndexError) as error:
        raise InputError(f"this is not a workbook that can be read ({error})") from None
    table = _table(rows, merges or [], reading, familiar)
    if len(others) > 1:
        table.notes.insert(0, f"Read sheet {quoted(name)} of {listed(others)}.")
    return table


def _chosen_sheet(book: CalamineWorkbook, name: str | None) -> tuple[str, list[str]]:
    """The named sheet, or the first visible one that is no mere note; and those to choose from."""
    if name is not None:
        if name not in book.sheet_names:
            raise InputError(f"there is no sheet {quoted(name)}, only {listed(book.sheet_names)}")
        return name, []
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if len(names) == 1:
        return names[0], names
    if not names:
        raise InputError("it has no visible sheet: name one with --sheet")
    sizes = [sheet.height * (sheet.width - 1) for sheet in map(book.get_sheet_by_name, names)]
    large = (
        name for name, size in zip(names, sizes, strict=True) if size >= NOTE_SIZE * max(sizes)
    )
    return next(large), names


def _table(
    rows: list[list[Any]], merges: list[Merge], reading: Reading, familiar: Familiar | None
) -> Table:
    # What is merged downwards holds for each row. A title merged across is still one cell.
    _fill(rows, merges, across_from=len(rows))
    first = list(enumerate(rows[reading.skip : reading.skip + FIRST_ROWS], reading.skip + 1))
    records = [Record(line, list(map(text_of, row))) for line, row in first]
    layout = find_layout(records, reading, familiar)
    start = layout.data[0].line
    _fill(rows, merges, across_from=start - 1)

    grid = np.array(rows[start - 1 :], dtype=object)
    columns = [_typed(column) for column in grid.T]
    cells = pd.DataFrame(dict(enumerate(columns)), copy=False)
    shapes = Shapes.even(start, *grid.shape)
    texts = [cell for row in grid[:FIRST_ROWS] for cell in row if isinstance(cell, str)]
    table = assembled(cells, shapes, layout, familiar)
    table.decimal = decimal_mark(texts, None, reading, familiar)
    # A program that writes every cell as text has declared nothing.
    table.typing = Typing.TEXT if len(texts) < grid[:FIRST_ROWS].size else Typing.UNTYPED
    return table


def _fill(rows: list[list[Any]], merges: list[Merge], across_from: int) -> None:
    for (top, left), (bottom, right) in merges:
        if top >= len(rows) or left >= len(rows[top]):
            continue
        value, is_remark = rows[top][left], sum(cell != "" for cell in rows[top]) == 1
        last = left if top < across_from or is_remark else min(right, len(rows[top]) - 1)
        for row in range(top, min(bottom + 1, len(rows))):
            if rows[row][left] not in ("", value):  # pandas writes ods merges that run too far
                break
            for column in range(left, max(left, last) + 1):
                rows[row][column] = value


def _typed(cells: Any) -> pd.Series:
    """Floats, if it holds only numbers and blanks. A blank is otherwise empty text, as in CSV."""
    is_blank = cells == ""
    kind = pd.api.types.infer_dtype(cells[~is_blank])
    if kind in ("string", "mixed", "mixed-integer"):
        return pd.Series(cells, dtype=object)
    is_numeric = kind in ("floating", "integer", "mixed-integer-float")
    return pd.Series(np.where(is_blank, None, cells), dtype=float if is_numeric else object)
