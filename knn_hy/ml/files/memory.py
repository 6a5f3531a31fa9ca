"""Rows that are already in Python, to a `Table`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_list_like

from knn_hy.errors import InputError
from knn_hy.ml.files.table import Table, check_size, distinct_names
from knn_hy.ml.schema import Typing, is_sparse
from knn_hy.ml.schema.tables import as_frame

# A pandas, polars or Arrow table; or rows, each a sequence, a mapping by name, or a lab example.
Rows = pd.DataFrame | Iterable[Any]

# A frame has its own missing values, so "NA" in it is a word. These two never are.
_MISSING_IN_FRAMES = frozenset({"", "?"})
_PLAIN = (float, int, str)


def table_of_rows(rows: Any) -> Table:
    if isinstance(rows, pd.Series):  # one row of a frame
        rows = rows.to_frame().T
    elif isinstance(rows, Mapping) and rows and all(map(is_list_like, rows.values())):
        if len({len(values) for values in rows.values()}) > 1:
            raise InputError("its columns differ in length")
        rows = pd.DataFrame(dict(rows))
    elif is_sparse(rows):
        check_size(*rows.shape)
        rows = rows.toarray()
    if not isinstance(rows, Sequence) and (frame := as_frame(rows)) is not None:
        table = _table_of_frame(frame)
        is_all_text = all(infer_dtype(cells) in ("string", "empty") for _, cells in frame.items())
        table.typing = Typing.LOOSE if is_all_text else Typing.TEXT
        table.missing = _MISSING_IN_FRAMES
        return table
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        table = _table_of_frame(pd.DataFrame(rows))
        table.typing = Typing.TEXT if rows.dtype.kind in "fiub" else Typing.UNTYPED
        return table
    if not is_list_like(rows):
        raise InputError(f"expected a file name or rows, not {type(rows).__name__}")
    items = [rows] if isinstance(rows, Mapping) or _is_example(rows) else list(rows)
    if items and all(map(_is_example, items)):
        return table_of_examples(items)
    return _table_of_frame(_frame_of(items))


def table_of_examples(examples: Sequence[Any]) -> Table:
    """The lab's examples, with their class as the last column."""
    names = list(dict.fromkeys(name for example in examples for name in example.attributes))
    check_size(len(examples), len(names), sum(len(example.attributes) for example in examples))
    rows = [
        [*(str(example.attributes.get(name, "")) for name in names), str(example.label)]
        for example in examples
    ]
    cells = pd.DataFrame(rows, columns=distinct_names([*map(str, names), "class"]), dtype=object)
    return Table(cells, np.arange(1, len(rows) + 1), True, has_label_last=True)


def _table_of_frame(frame: pd.DataFrame) -> Table:
    if frame.empty:
        raise InputError("there are no rows in it")
    check_size(*frame.shape)
    has_header = not frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    cells = frame.copy(deep=pd.__version__.startswith("2."))  # later ones copy when need be
    cells.columns = pd.Index(distinct_names([str(name) if has_header else "" for name in frame]))
    cells.index = pd.RangeIndex(len(frame))
    lines = np.arange(1, len(frame) + 1)
    # Bare rows are the article's kind, with the label last.
    return Table(cells, lines, has_header, has_label_last=not has_header, index=frame.index)


def _is_example(row: object) -> bool:
    return isinstance(row, tuple) and hasattr(row, "attributes")


def _values(row: Iterable[Any]) -> list[Any]:
    """An empty list, which is Lisp's NIL, is a missing value."""
    return [None if not isinstance(value, _PLAIN) and _is_nil(value) else value for value in row]


def _is_nil(value: object) -> bool:
    return isinstance(value, Sequence) and not value


def _frame_of(rows: list[Any]) -> pd.DataFrame:
    if (frame := as_frame(rows)) is not None:
        return frame
    if not any(map(is_list_like, _values(rows))):
        rows = [rows]  # a single point
    listed = [_values(row) for row in rows if is_list_like(row)]
    if len(listed) < len(rows) or len(set(map(len, listed))) > 1:
        raise InputError("its rows differ in length")
    return pd.DataFrame(listed, dtype=object)
