"""How good some answers are."""

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats

SAME_SHARE = 12  # decimals; the winner of a tied vote is one rounding step ahead


def roc_curve(is_positive: NDArray[np.bool_], shares: Floats) -> tuple[Floats, Floats]:
    """The rates of false and of true alarms, as the share that raises one falls from 1 to 0."""
    _, levels = np.unique(-shares.round(SAME_SHARE), return_inverse=True)
    false, true = (
        np.append(0, np.bincount(levels, side).cumsum() / side.sum())
        for side in (~is_positive, is_positive)
    )
    return false, true


def area_under(curve: tuple[Floats, Floats]) -> float:
    """The chance that a row of the class gets a larger share than a row of another."""
    false, true = curve
    return float(np.diff(false) @ (true[1:] + true[:-1]) / 2)


def root_mean_square(errors: Floats) -> float:
    largest = np.abs(errors).max() or 1.0  # so that no square overflows
    return float(largest * np.sqrt(np.mean(np.square(errors / largest))))
