"""What stands in for a missing number: the mean of those that training has."""

import numpy as np

from knn_hy.ml.engine import Floats


def filler(known: Floats, noise: float = 0.0) -> float:
    """The mean of a training column; or a value in it, if only `noise` sets the two apart."""
    values = known[~np.isnan(known)]
    if not len(values):
        return 0.0
    mean = values.mean()
    nearest = values[np.abs(values - mean).argmin()]
    return float(nearest if abs(nearest - mean) <= noise else mean)


def filled(values: Floats, known: Floats) -> Floats:
    """A column of `values`, with each missing one filled from the training column `known`."""
    missing = np.isnan(values)
    return np.where(missing, filler(known), values) if missing.any() else values
