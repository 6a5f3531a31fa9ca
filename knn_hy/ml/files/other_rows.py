"""Find the rows among and below the data that are not data: blanks, comments, totals."""

import math
import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.ml.files.layout import COMMENT
from knn_hy.ml.files.separators import Record
from knn_hy.ml.schema.numbers import format_number, is_number, parse_number

_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|average|mean)\W*", re.IGNORECASE)


def is_blank(cells: pd.Series) -> NDArray[np.bool_]:
    if cells.dtype.kind in "iuf":
        return cells.isna().to_numpy()
    return cells.isin([text for text in cells.unique() if not text.strip()]).to_numpy()


def data_rows(
    cells: pd.DataFrame, shapes: pd.DataFrame, header: list[str]
) -> tuple[NDArray[np.bool_], list[Record]]:
    """Which rows are data; and the others, blank rows aside."""
    lines, widths = shapes["line"].to_numpy(), shapes["width"].to_numpy()

    def record(row: int) -> Record:
        values = cells.iloc[row].fillna("")
        texts = [cell.strip() if isinstance(cell, str) else format_number(cell) for cell in values]
        return Record(lines[row], texts)

    is_data = np.ones(len(cells), dtype=bool)
    is_data[_blank_rows(cells)] = False
    ragged = np.flatnonzero(is_data & (widths != len(header)))[:1000]
    others = [row for row in ragged if COMMENT.match(f"{cells.iat[row, 0]!s} ")]
    others += _repeated_headers(cells, header)
    is_data[others] = False

    for row in np.flatnonzero(is_data)[:0:-1][:20]:
        is_apart = not is_data[row - 1] or widths[row] == 1
        if not _is_footer(record(row), cells.iloc[:row], is_data[:row], is_apart):
            break
        others.append(row)
        is_data[row] = False
    return is_data, [record(row) for row in sorted(others)[:100]]


def _blank_rows(cells: pd.DataFrame) -> NDArray[np.intp]:
    rows = np.arange(len(cells))
    for position in np.argsort([dtype.kind == "O" for dtype in cells.dtypes]):  # numbers are quick
        if len(rows):
            rows = rows[is_blank(cells.iloc[rows, position])]
    return rows


def _repeated_headers(cells: pd.DataFrame, header: list[str]) -> list[int]:
    """Joining files end to end leaves their headers among the rows."""
    rows = np.arange(len(cells) if any(header) else 0)
    for position, name in enumerate(header):
        if name and len(rows):
            column = cells.iloc[:, position]
            rows = rows[column.iloc[rows] == name] if column.dtype.kind == "O" else rows[:0]
    return list(rows)


def _is_footer(
    row: Record, above: pd.DataFrame, is_data: NDArray[np.bool_], is_apart: bool
) -> bool:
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
    is_out_of_place = 2 * sum(is_number(str(cell)) for cell in column[:100]) > len(column[:100])
    if is_remark:
        return is_apart or is_out_of_place
    has_gaps = "" in row.cells and "total" in word.lower()  # "average" may well be a category
    return is_apart or is_out_of_place or has_gaps or _has_a_sum(row, above)


def _has_a_sum(row: Record, above: pd.DataFrame) -> bool:
    totals = [parse_number(cell).with_point for cell in row.cells]
    return any(
        math.isclose(total, pd.to_numeric(above[name], errors="coerce").sum(), rel_tol=1e-3)
        for total, name in zip(totals, above, strict=True)
    )
