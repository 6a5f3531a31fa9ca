"""The guard for `read-data`: a file gives clean rows, or an error that says where it is wrong."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from knn_hy.api.checks.article import feature_problem
from knn_hy.api.checks.values import whole_number
from knn_hy.errors import InputError
from knn_hy.lisp.values import Vector
from knn_hy.textfiles import FilePath

_OTHER_FILES = "load-dataset reads headers, gaps, text columns and other separators"


def read_data(port: Callable[..., Any], file: FilePath, label: int | None = None) -> Vector:
    # The port gives a row for every line, blank ones too, so positions are line numbers.
    rows = {line: row for line, row in enumerate(port(file), 1) if any(v != "" for v in row)}
    if not rows:
        raise InputError(f"{file} has no rows")
    width = _common_width(file, rows)
    column = width - 1 if label is None else whole_number(label, "label")
    if not -width <= column < width:
        raise InputError(f"label is {label}, but {file} has columns 0 to {width - 1}")
    column %= width
    if label is None and _label_seems_first([*rows.values()]):
        raise InputError(
            f"{file}: the label seems to be in the first column, not the last. "
            "Give :label 0 (label=0 in Python), or :label -1 if it really is last"
        )
    for line, row in rows.items():
        _check_entries(f"{file}, line {line}", row, column)
        row.append(row.pop(column))
    return Vector(rows.values())


def _common_width(file: FilePath, rows: dict[int, Vector]) -> int:
    for row in rows.values():
        while row[-1] == "":
            row.pop()
    [(width, _)] = Counter(map(len, rows.values())).most_common(1)
    for line, row in rows.items():
        if len(row) != width:
            raise InputError(
                f"{file}, line {line}, column {min(len(row), width) + 1}: "
                f"this row has {len(row)} entries, but most have {width}"
            )
    if width < 2:
        raise InputError(
            f"{file}, line {min(rows)}, column 1: "
            f"expected numbers and a label, between commas; {_OTHER_FILES}"
        )
    return width


def _check_entries(where: str, row: Vector, label_column: int) -> None:
    for column, value in enumerate(row):
        if column == label_column:
            if value == "":
                raise InputError(f"{where}, column {column + 1}: the label is missing")
        elif problem := feature_problem(value):
            raise InputError(f"{where}, column {column + 1}: {problem}; {_OTHER_FILES}")


def _label_seems_first(rows: list[Vector]) -> bool:
    """Whether the first column looks like classes, while the last looks like a measurement."""
    first, last = {row[0] for row in rows}, {row[-1] for row in rows}
    if any(isinstance(value, str) for value in last):
        return False
    if all(isinstance(value, str) for value in first):
        return not any(isinstance(value, str) for value in rows[0][1:])
    varied = len(last) > max(len(rows) / 4, 4) or any(value % 1 for value in last)
    return varied and 2 * len(first) < len(last) and all(type(value) is int for value in first)
