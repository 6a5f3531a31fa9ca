"""Take rows as they come: arrays, lists, dicts, and pandas, polars or Arrow tables."""

import sys
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.schema.cells import CellError

Rows = pd.DataFrame | NDArray[Any]


def as_table(X: Any) -> Rows:
    """`X` as a DataFrame or a two-dimensional array, with no copy where it is one already."""
    frame = None if type(X) is np.ndarray and not X.dtype.names else as_frame(X)
    table = _as_array(X) if frame is None else frame
    if table.shape[1] == 0:
        raise InputError(
            f"Found 0 feature(s) (shape={table.shape}) while a minimum of 1 is required."
        )
    return table


def as_frame(X: Any) -> pd.DataFrame | None:
    """`X` as a DataFrame if it names its columns, and otherwise None."""
    if isinstance(X, pd.DataFrame):
        return X
    if hasattr(X, "collect_schema") and hasattr(X, "collect"):  # polars' lazy frame
        X = X.collect()
    if hasattr(X, "to_pandas"):
        try:
            return pd.DataFrame(X.to_pandas())
        except ImportError:  # polars converts by way of pyarrow
            return pd.DataFrame({name: X[name].to_numpy() for name in X.columns})
    if isinstance(X, np.ndarray):
        return pd.DataFrame(X) if X.dtype.names else None
    if isinstance(X, Sequence) and X and all(isinstance(row, Mapping | pd.Series) for row in X):
        return pd.DataFrame([dict(row) for row in X], dtype=object)
    return None


def is_sparse(X: object) -> bool:
    """Without importing scipy, which whoever made a sparse matrix has done."""
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(X))


def _as_array(X: Any) -> NDArray[Any]:
    if type(X) is np.ndarray:
        array = X
    elif is_sparse(X):
        raise CellError("A sparse matrix cannot be used here: pass X.toarray().")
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


def by_position(table: Any) -> Any:
    """What to index to take rows by their position."""
    return table.iloc if isinstance(table, pd.DataFrame | pd.Series) else table


def column_names(table: Rows) -> list[Hashable] | None:
    return list(table.columns.tolist()) if isinstance(table, pd.DataFrame) else None


def columns_of(table: Rows) -> list[Any]:
    if isinstance(table, pd.DataFrame):
        return [column for _, column in table.items()]
    return list(table.T)


def plain_numbers(table: Rows) -> NDArray[np.float64] | None:
    """The table as one array, if its types alone show that it holds only numbers."""
    if not isinstance(table, pd.DataFrame):
        return table.astype(np.float64, copy=False) if table.dtype.kind in "fiu" else None
    plain = all(isinstance(kind, np.dtype) and kind.kind in "fiu" for kind in table.dtypes.values)
    return table.to_numpy(np.float64) if plain else None
