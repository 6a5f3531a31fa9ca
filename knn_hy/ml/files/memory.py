"""Rows that are already in Python, to a `Table`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.files.table import Table, check_size, distinct_names

# A row is a sequence of values, a mapping from column names to them, or a lab example.
Rows = pd.DataFrame | Iterable[Iterable[Any] | Mapping[str, Any]]


def table_of_rows(rows: Rows) -> Table:
    if not pd.api.types.is_list_like(rows):
        raise InputError(f"expected a file name or rows, not {type(rows).__name__}")
    if not isinstance(rows, pd.DataFrame):
        items: list[Any] = [rows] if isinstance(rows, Mapping) or _is_example(rows) else list(rows)
        if items and all(map(_is_example, items)):
            return table_of_examples(items)
        rows = _frame_of(items)
    if rows.empty:
        raise InputError("there are no rows in it")
    has_header = not isinstance(rows.columns, pd.RangeIndex)
    names = distinct_names([str(name) if has_header else "" for name in rows.columns])
    cells = {
        name: _as_cells(rows.iloc[:, position].reset_index(drop=True))
        for position, name in enumerate(names)
    }
    # Bare rows are the article's kind, with the label last.
    label = None if has_header else names[-1]
    return Table(pd.DataFrame(cells), np.arange(1, len(rows) + 1), has_header, label=label)


def table_of_examples(examples: Sequence[Any]) -> Table:
    """The lab's examples, with their class as the last column."""
    names = list(dict.fromkeys(name for example in examples for name in example.attributes))
    check_size(len(examples), len(names))
    rows = [
        [
            str(cell)
            for cell in (*(example.attributes.get(name, "") for name in names), example.label)
        ]
        for example in examples
    ]
    columns = distinct_names([*names, "class"])
    cells = pd.DataFrame(rows, columns=columns, dtype=object)
    return Table(cells, np.arange(1, len(rows) + 1), True, label=columns[-1])


def _is_example(row: object) -> bool:
    return isinstance(row, tuple) and hasattr(row, "attributes")


def _frame_of(rows: list[Any]) -> pd.DataFrame:
    if not any(map(pd.api.types.is_list_like, rows)):
        rows = [rows]  # a single point
    if all(isinstance(row, Mapping) for row in rows):
        return pd.DataFrame([dict(row) for row in rows], dtype=object)
    if not all(map(pd.api.types.is_list_like, rows)) or len({len(row) for row in rows}) > 1:
        raise InputError("its rows differ in length")
    return pd.DataFrame([list(row) for row in rows], dtype=object)


def _as_cells(values: pd.Series) -> pd.Series:
    if values.dtype.kind in "iuf":
        return values if isinstance(values.dtype, np.dtype) else values.astype(float)
    return pd.Series(["" if pd.isna(value) else str(value) for value in values], dtype=object)
