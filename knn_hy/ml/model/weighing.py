"""What each training row's vote is multiplied by: its own weight, and its class's."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats
from knn_hy.ml.model.examples import Examples

HEAVIEST_VOTE = 1e9


def row_weights(examples: Examples, class_weight: Any) -> Floats | None:
    """None if every row counts alike."""
    weights = _within_bounds(examples.weights)
    if class_weight is None:
        return weights
    by_row = _class_weights(examples, class_weight)[examples.targets]
    return _within_bounds(by_row if weights is None else by_row * weights)


def class_sizes(examples: Examples) -> Floats:
    assert examples.classes is not None
    return np.bincount(examples.targets, examples.weights, len(examples.classes)).astype(np.float64)


def _class_weights(examples: Examples, given: Any) -> Floats:
    if examples.classes is None:
        raise InputError("class_weight (--balanced) is for classes, not for regression.")
    if not isinstance(given, Mapping):
        sizes = class_sizes(examples)
        even_share = sizes.sum() / np.count_nonzero(sizes)
        return float(even_share) / np.where(sizes > 0, sizes, np.inf)
    classes = examples.classes.tolist()
    unknown = [label for label in given if label not in classes]
    # A fold may lack a class, so a weight to spare is a mistake only beside a class with none.
    if unknown and not all(label in given for label in classes):
        raise InputError(f"class_weight names {unknown[0]!r}, which is not a class.")
    try:
        weights = np.array([given.get(label, 1.0) for label in classes], dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError("class_weight must give a number for each class.") from None
    if not (np.isfinite(weights) & (weights >= 0)).all() or not weights.any():
        raise InputError("class_weight must be finite, not negative and not all zero.")
    return weights


def _within_bounds(weights: Floats | None) -> Floats | None:
    """Weights in the same proportions, whose votes cannot overflow or vanish."""
    if weights is None or 1 / HEAVIEST_VOTE < weights.max() < HEAVIEST_VOTE:
        return weights
    return weights / (weights.max() or 1.0)
