"""Take rows as they come (arrays, lists, DataFrames) and read their columns."""

from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats

Table = pd.DataFrame | NDArray[Any]
Column = Any  # a Series or a one-dimensional array


class CellError(InputError, TypeError):
    """A cell is neither a number nor a category. scikit-learn expects a TypeError for that."""


def as_table(X: Any) -> Table:
    """`X` as a DataFrame or a two-dimensional array, with no copy where it is one already."""
    if isinstance(X, pd.DataFrame):
        table: Table = X
    elif hasattr(X, "to_pandas"):  # another library's table, whose column names must count
        table = pd.DataFrame(X.to_pandas())
    elif isinstance(X, list | tuple) and X and isinstance(X[0], Mapping | pd.Series):
        table = pd.DataFrame(list(X))
    else:
        table = _as_array(X)
    if table.shape[1] == 0:
        raise InputError(
            f"Found 0 feature(s) (shape={table.shape}) while a minimum of 1 is required."
        )
    return table


def _as_array(X: Any) -> NDArray[Any]:
    if type(X) is np.ndarray:
        array = X
    elif issparse(X):
        raise CellError("A sparse matrix is not supported: pass X.toarray().")
    elif isinstance(X, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(X), np.array(None), X.data)
    else:
        try:
            array = np.asarray(X)
        except ValueError:
            raise InputError("Every row must have the same number of values.") from None
        if array.dtype.kind in "US":  # numpy would turn the numbers beside a word into text
            array = np.asarray(X, dtype=object)
    if array.ndim != 2:
        raise InputError(
            f"Expected a table of rows, not {array.ndim}-dimensional data. "
            "Reshape your data: one row is written [[a, b, c]]."
        )
    return array


def by_position(table: Table) -> Any:
    """What to index to take rows by their position."""
    return table.iloc if isinstance(table, pd.DataFrame) else table


def column_names(table: Table) -> list[Hashable] | None:
    return list(table.columns.tolist()) if isinstance(table, pd.DataFrame) else None


def align(table: Table, names: list[Hashable] | None, width: int) -> Table:
    """The columns of `table` that training had, by name where both have names."""
    given = column_names(table)
    if isinstance(table, pd.DataFrame) and names and given and given != names:
        numbered = list(range(width))
        if set(given) & set(names) or numbered not in (given, names):
            return _select(table, names)
    if table.shape[1] != width:
        raise InputError(
            f"X has {table.shape[1]} features, but KNNClassifier is expecting {width} features "
            "as input."
        )
    return table


def _select(frame: pd.DataFrame, names: list[Hashable]) -> pd.DataFrame:
    if missing := [repr(name) for name in names if name not in frame.columns]:
        plural = "s" * (len(missing) > 1)
        raise InputError(f"The queries lack the column{plural} {', '.join(missing)}.")
    selected = frame[names]
    if selected.columns.has_duplicates:
        repeated = selected.columns[selected.columns.duplicated()][0]
        raise InputError(f"Two columns are named {repeated!r}, so they cannot be matched by name.")
    return selected


def columns_of(table: Table) -> Sequence[Column]:
    if isinstance(table, pd.DataFrame):
        return [column for _, column in table.items()]
    return list(table.T)


def plain_numbers(table: Table) -> NDArray[Any] | None:
    """The table as one array, if its types alone show that it holds only numbers."""
    if not isinstance(table, pd.DataFrame):
        return table if table.dtype.kind in "fiu" else None
    plain = all(isinstance(kind, np.dtype) and kind.kind in "fiu" for kind in table.dtypes.values)
    return table.to_numpy() if plain else None


def holds_numbers(column: Column) -> bool:
    """Numbers, dates and durations do. Text, booleans and pandas categories do not."""
    if column.dtype.kind == "c":
        raise InputError("Complex data not supported.")
    if column.dtype != object:
        return column.dtype.kind in "fiumM"
    return all(_is_number(value) or _is_gap(value) for value in column) and not (
        pd.isna(column).all()
    )


def _is_number(value: object) -> bool:
    return isinstance(value, float | Real | Decimal) and not isinstance(value, bool)


def _is_gap(value: object) -> bool:
    return value is None or value is pd.NA or value is pd.NaT


def as_numbers(column: Column, name: Hashable, first_row: int) -> Floats:
    """The column as floats, with NaN for gaps, and times in seconds."""
    if column.dtype.kind in "mM":
        times: Any = pd.Series(column)
        if column.dtype.kind == "M":
            times = pd.to_datetime(times, utc=True) - pd.Timestamp(0, tz="UTC")
        column = times.dt.total_seconds()
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub":
        return np.asarray(column, dtype=np.float64)
    try:
        if isinstance(column, pd.Series) and column.dtype.kind in "fiub":
            return column.to_numpy(np.float64, na_value=np.nan)
        values = np.asarray(column, dtype=object)
        return np.where(pd.isna(values), np.nan, values).astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        row, value = next(cell for cell in enumerate(column, first_row) if not _converts(cell[1]))
        raise InputError(f"{place(row, name)} holds {value!r}, where a number belongs.") from None


def _converts(value: Any) -> bool:
    try:
        float(np.nan if _is_gap(value) else value)
    except (TypeError, ValueError, OverflowError):
        return False
    return True


def place(row: int, name: Hashable) -> str:
    return f"Row {row} (counting from 0), column {name!r},"
