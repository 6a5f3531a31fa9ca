"""Labels of any type, as positions in a sorted array of classes; or numbers to predict."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.schema.amounts import read_numbers
from knn_hy.ml.schema.categories import read_categories
from knn_hy.ml.schema.cells import Cells, Notation
from knn_hy.ml.schema.fields import Field, Floats
from knn_hy.ml.schema.spellings import label_order

FEW_CLASSES = 20


def as_labels(y: Any, rows: int) -> Any:
    """`y` as a Series or a one-dimensional array that keeps each label's type."""
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    if isinstance(y, Sequence) and not isinstance(y, str):
        y = list(y)
        kinds = set(map(type, y))
        alike = len(kinds) == 1 and not issubclass(kinds.pop(), tuple)
        y = np.asarray(y) if alike else np.fromiter(y, dtype=object)
    elif not isinstance(y, pd.Series):
        y = np.asarray(y)
    if y.ndim == 2 and y.shape[1] == 1:
        from sklearn.exceptions import DataConversionWarning

        message = "A column-vector y was passed when a 1d array was expected."
        warnings.warn(message, DataConversionWarning, stacklevel=3)
        y = y[:, 0]
    if y.shape != (rows,):
        raise InputError(f"y should be a 1d array of {rows} labels, but its shape is {y.shape}.")
    return y


def encode_labels(y: Any) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The classes in order, and the class of each row."""
    try:
        codes, distinct = pd.factorize(y)
    except TypeError:
        raise InputError("A label cannot be a list, a dict or the like.") from None
    _refuse_missing(codes < 0)
    classes = as_classes(np.asarray(distinct, y.dtype if isinstance(y, np.ndarray) else None))
    if classes.dtype.kind in "fc":
        _refuse_measurements(classes, len(codes))
    order = np.array(label_order(classes.tolist()), dtype=np.intp)
    return classes[order], order.argsort()[codes]


def as_classes(labels: NDArray[Any]) -> NDArray[Any]:
    """Objects that are all integers, booleans or floats, as an array of that type."""
    if labels.dtype == object and set(map(type, labels)) in ({int}, {bool}, {float}):
        return np.array(labels.tolist())
    return labels


def match_labels(y: Any, classes: NDArray[Any]) -> NDArray[Any]:
    """Each label as `classes` spell and type it. Any other is unchanged, or None if missing."""
    known = list(pd.Index(classes)) if classes.dtype.kind in "mM" else classes.tolist()
    field = Field("y", "category", tuple(known))
    return read_categories(Cells("y", y, Notation(missing=frozenset())), field).objects()


def as_targets(y: Any) -> Floats:
    """The numbers that a regressor is to predict."""
    cells = Cells("y", y, Notation())
    if cells.declared == "time":
        raise InputError("y must hold numbers, not dates.")
    column = read_numbers(cells, unit="")
    if len(column.strays):
        raise InputError(f"y must hold numbers, but has {cells.cite(column.strays[0])}.")
    _refuse_missing(np.isnan(column.values))
    if np.isinf(column.values).any():
        raise InputError("y contains infinity.")
    return column.values


def _refuse_missing(is_missing: NDArray[np.bool_]) -> None:
    if is_missing.any():
        row = is_missing.argmax()
        raise InputError(f"Row {row} (counting from 0) has no label: y contains NaN.")


def _refuse_measurements(classes: NDArray[Any], rows: int) -> None:
    if classes.dtype.kind == "c":
        raise InputError("Complex data not supported.")
    if np.isinf(classes).any():
        raise InputError("A label cannot be infinity.")
    if len(classes) > max(FEW_CLASSES, rows // 2) and (classes != classes.round()).any():
        raise InputError(
            f"Unknown label type: continuous. {len(classes)} different numbers in {rows} rows "
            "look like measurements, not classes."
        )
