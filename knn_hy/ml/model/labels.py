"""Labels of any type, as positions in a sorted array of classes."""

import warnings
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.exceptions import DataConversionWarning

from knn_hy.errors import InputError
from knn_hy.ml.engine import Integers

FEW_CLASSES = 20


def as_labels(y: Any, rows: int) -> Any:
    """`y` as a Series or a one-dimensional array that keeps each label's type."""
    if y is None:
        raise InputError("KNNClassifier requires y to be passed, but the target y is None.")
    if isinstance(y, list | tuple):
        kinds = set(map(type, y))
        alike = len(kinds) == 1 and not issubclass(kinds.pop(), tuple)
        y = np.asarray(y) if alike else np.fromiter(y, dtype=object)
    elif not isinstance(y, pd.Series):
        y = np.asarray(y)
    if y.ndim == 2 and y.shape[1] == 1:
        message = "A column-vector y was passed when a 1d array was expected."
        warnings.warn(message, DataConversionWarning, stacklevel=3)
        y = y[:, 0]
    if y.shape != (rows,):
        raise InputError(f"y should be a 1d array of {rows} labels, but its shape is {y.shape}.")
    return y


def encode_labels(y: Any) -> tuple[NDArray[Any], Integers]:
    """The classes in order, and the class of each row."""
    try:
        codes, distinct = pd.factorize(y)
    except TypeError:
        raise InputError("A label cannot be a list, a dict or the like.") from None
    if codes.min() < 0:
        raise InputError(f"Row {codes.argmin()} (counting from 0) has no label: y contains NaN.")
    classes = np.asarray(distinct, dtype=y.dtype if isinstance(y, np.ndarray) else None)
    if classes.dtype == object and {type(label) for label in classes} in ({int}, {bool}, {float}):
        classes = np.array(classes.tolist())
    if classes.dtype.kind in "fc":
        _refuse_measurements(classes, len(codes))
    order = _sorted_order(classes)
    return classes[order], order.argsort()[codes]


def _refuse_measurements(classes: NDArray[Any], rows: int) -> None:
    if np.isinf(classes).any():
        raise InputError("A label cannot be infinity.")
    if len(classes) > max(FEW_CLASSES, rows // 2) and (classes != classes.round()).any():
        raise InputError(
            f"Unknown label type: continuous. {len(classes)} different numbers in {rows} rows "
            "look like measurements, not classes."
        )


def _sorted_order(classes: NDArray[Any]) -> Integers:
    try:
        return classes.argsort()
    except TypeError:  # mixed types: numbers first, then the rest by their text
        keys = [(0, label) if isinstance(label, Real) else (1, str(label)) for label in classes]
        return np.array(sorted(range(len(keys)), key=keys.__getitem__))
