"""Find the rows among and below the data that are not data: blanks, comments, totals."""

import math
import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.ml.files.body import Shapes
from knn_hy.ml.files.layout import COMMENT
from knn_hy.ml.files.separators import Record
from knn_hy.ml.files.table import Familiar
from knn_hy.ml.schema.numbers import is_number, parse_number
from knn_hy.ml.schema.spellings import text_of

MOST_COMMENTS, MOST_FOOTERS, MOST_REPORTED = 1000, 20, 100
CELLS_TO_SHOW_NUMBERS = 100
ROUNDING_OF_A_TOTAL = 1e-3

Mask = NDArray[np.bool_]

_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|average|mean)\W*", re.IGNORECASE)


def is_blank(cells: pd.Series) -> Mask:
    is_missing = cells.isna().to_numpy()
    if cells.dtype.kind != "O":
        return is_missing
    spaces = [cell for cell in cells.unique() if isinstance(cell, str) and not cell.strip()]
    return is_missing | cells.isin(spaces).to_numpy()


def sort_rows(
    cells: pd.DataFrame, shapes: Shapes, header: list[str], familiar: Familiar | None
) -> tuple[Mask, Mask, list[Record]]:
    """The rows that are plainly data, the rows to keep, and the others, blank rows aside.

    Among queries, an empty row or a footer is kept too, as each query must get its answer. A line
    with no separator in it is still no row of a table that has several columns.
    """
    lines, widths = shapes.lines, shapes.widths

    def record(row: int) -> Record:
        texts = ["" if pd.isna(cell) else text_of(cell).strip() for cell in cells.iloc[row]]
        return Record(lines[row], texts)

    is_data = np.ones(len(cells), dtype=bool)
    is_data[_blank_rows(cells)] = False
    is_query = is_data | (widths > 1) | (len(header) == 1)
    ragged = np.flatnonzero(is_data & (widths != len(header)))[:MOST_COMMENTS]
    others = [row for row in ragged if COMMENT.match(f"{cells.iat[row, 0]!s} ")]
    others += _repeated_headers(cells, header)
    is_data[others] = is_query[others] = False

    footers = []
    for row in np.flatnonzero(is_data)[:0:-1][:MOST_FOOTERS]:
        is_apart = not is_data[row - 1] or widths[row] == 1
        if not _is_footer(record(row), cells.iloc[:row], is_data[:row], is_apart):
            break
        footers.append(row)
        is_data[row] = False
    is_kept, skipped = (
        (is_query, others) if familiar and familiar.wants_every_row else (is_data, others + footers)
    )
    return is_data, is_kept, [record(row) for row in sorted(skipped)[:MOST_REPORTED]]


def _blank_rows(cells: pd.DataFrame) -> NDArray[np.intp]:
    first, *rest = np.argsort([dtype.kind == "O" for dtype in cells.dtypes])  # numbers are quick
    rows = np.flatnonzero(is_blank(cells.iloc[:, first]))
    for position in rest:
        if len(rows):
            rows = rows[is_blank(cells.iloc[rows, position])]
    return rows


def _repeated_headers(cells: pd.DataFrame, header: list[str]) -> list[int]:
    """Joining files end to end leaves their headers among the rows."""
    named = [position for position, name in enumerate(header) if name]
    if not named or any(dtype.kind != "O" for dtype in cells.dtypes.iloc[named]):
        return []
    rows = np.arange(len(cells))
    for position in named:
        if len(rows):
            rows = rows[cells.iloc[rows, position] == header[position]]
    return list(rows)


def _is_footer(row: Record, above: pd.DataFrame, is_data: Mask, is_apart: bool) -> bool:
    """Whether the last row is a remark on its own, or sums up the rest."""
    if not row.filled or is_number(word := row.filled[0]):
        return False
    is_remark = len(row.filled) == 1 < len(row.cells)
    if not (is_remark or _SUMMARY.fullmatch(word)):
        return False
    above = above[is_data]
    column = above.iloc[:, row.cells.index(word)]
    if (column == word).any():
        return False
    top = column[:CELLS_TO_SHOW_NUMBERS]
    is_out_of_place = 2 * sum(is_number(str(cell)) for cell in top) > len(top)
    if is_remark:
        return is_apart or is_out_of_place
    has_blanks = "" in row.cells and "total" in word.lower()  # "average" may well be a category
    return is_apart or is_out_of_place or has_blanks or _has_a_sum(row, above)


def _has_a_sum(row: Record, above: pd.DataFrame) -> bool:
    totals = [parse_number(cell).with_point for cell in row.cells]
    return any(
        math.isclose(
            total, pd.to_numeric(above[name], errors="coerce").sum(), rel_tol=ROUNDING_OF_A_TOTAL
        )
        for total, name in zip(totals, above, strict=True)
    )
