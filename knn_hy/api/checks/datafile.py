"""The guard for `read-data`: a file gives clean rows, or an error that says where it is wrong."""

from collections.abc import Callable
from io import StringIO
from typing import Any

from knn_hy.api.checks.article import feature_problem
from knn_hy.api.checks.layout import LABEL_NAMES, Cells, common_width, find_layout
from knn_hy.api.checks.values import whole_number
from knn_hy.errors import InputError
from knn_hy.lisp.values import Vector, Word
from knn_hy.textfiles import FilePath, read_text

_OTHER_FILES = "load-dataset reads missing values and text columns"


def read_data(port: Callable[..., Any], file: FilePath, label: int | None = None) -> Vector:
    layout = find_layout(read_text(file), str(file))
    width = _checked_width(file, layout.rows)
    column = width - 1 if label is None else whole_number(label, "label")
    if not -width <= column < width:
        raise InputError(f"label is {label}, but {file} has columns 0 to {width - 1}")
    column %= width
    left_out = [column, *layout.counters]
    features = [place for place in range(width) if place not in left_out]
    if not features:
        raise InputError(f"{file} has no numbers but those that count its rows")
    rows = _through(port, [[row[i] for i in [*features, column]] for row in layout.rows.values()])
    if label is None and (better := _likelier_label(rows, features, layout.names)) is not None:
        where = f"column {better}, counted from 0" if better else "the first column"
        raise InputError(
            f"{file}: the label seems to be in {where}, not the last. "
            f"Give :label {better} (label={better} in Python), or :label -1 if it really is last"
        )
    for line, row in zip(layout.rows, rows, strict=True):
        for place, value in zip(features, row, strict=False):
            if problem := feature_problem(value):
                where = f"{file}, line {line}, column {place + 1}"
                raise InputError(f"{where}: {problem}; {_OTHER_FILES}")
        if row[-1] == "":
            raise InputError(f"{file}, line {line}, column {column + 1}: the label is missing")
    return rows


def _through(port: Callable[..., Any], table: list[Cells]) -> Vector:
    """What the port reads from `table`, which it is handed as comma-separated lines."""

    def would_be_lost(cell: str) -> bool:
        return not cell or "," in cell

    lines = (",".join("?" if would_be_lost(cell) else cell for cell in cells) for cells in table)
    rows: Vector = port(StringIO("\n".join(lines)))
    for row, cells in zip(rows, table, strict=True):
        for place, cell in enumerate(cells):
            if would_be_lost(cell):
                row[place] = Word(cell)
    return rows


def _checked_width(file: FilePath, rows: dict[int, Cells]) -> int:
    width = common_width(rows)
    for line, row in rows.items():
        if len(row) != width:
            raise InputError(
                f"{file}, line {line}, column {min(len(row), width) + 1}: "
                f"this row has {len(row)} entries, but most have {width}"
            )
    if width < 2:
        raise InputError(
            f"{file}, line {min(rows)}, column 1: "
            "expected numbers and a label, between commas, semicolons, tabs or spaces"
        )
    return width


def _likelier_label(rows: Vector, features: list[int], names: Cells) -> int | None:
    """The column that the header or the values suggest for the label, if it is not the last."""
    if named := [column for column, name in enumerate(names) if name in LABEL_NAMES]:
        return named[-1] if named[-1] in features else None
    return features[0] if _label_seems_first(rows) else None


def _label_seems_first(rows: list[Vector]) -> bool:
    """Whether the first column looks like classes, while the last looks like a measurement."""
    first, last = {row[0] for row in rows}, {row[-1] for row in rows}
    if any(isinstance(value, str) for value in last):
        return False
    if all(isinstance(value, str) for value in first):
        return not any(isinstance(value, str) for value in rows[0][1:])
    varied = len(last) > max(len(rows) / 4, 4) or any(value % 1 for value in last)
    return varied and 2 * len(first) < len(last) and all(type(value) is int for value in first)
