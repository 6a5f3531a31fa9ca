"""Predicted numbers against the true ones."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from knn_hy.errors import InputError
from knn_hy.ml.display import rounded
from knn_hy.ml.measures import root_mean_square
from knn_hy.ml.plots.canvas import BASELINE, COLOURS, File, canvas, legend_of, plain

MOST_POINTS = 5000


def plot_predictions(
    truth: Any, predictions: Any = None, ax: Axes | None = None, *, file: File = None
) -> Axes:
    """Draw the result of `evaluate` on a measurement, or true numbers and their predictions."""
    result = truth
    if predictions is None:
        truth, predictions = getattr(result, "truth", None), getattr(result, "predictions", None)
    try:
        true, predicted = pairs = np.array([truth, predictions], dtype=np.float64)
        if pairs.ndim != 2 or not pairs.size or not np.isfinite(pairs).all():
            raise ValueError
    except (TypeError, ValueError):
        raise InputError("Give the result of evaluate, or two lists of as many numbers.") from None
    mean = float(np.mean(getattr(result, "means", true)))
    baseline = getattr(result, "baseline", root_mean_square(true - mean))
    name = plain(getattr(result, "label", "value"), 40)
    shown = np.random.default_rng(0).permutation(len(true))[:MOST_POINTS]
    with canvas(ax, file, (5.6, 5.6)) as ax:
        size = 18 if len(shown) < 500 else 8
        dots = ax.scatter(true[shown], predicted[shown], s=size, color=COLOURS[0], alpha=0.6, lw=0)
        ends = [pairs.min(), pairs.max()]
        entries = [
            (dots, f"predictions: RMSE {rounded(root_mean_square(predicted - true))}"),
            (ax.axhline(mean, **BASELINE), f"baseline: RMSE {rounded(baseline)}"),
            (ax.plot(ends, ends, color="k", lw=0.8)[0], "exactly right"),
        ]
        legend_of(ax, entries, loc="upper left")
        ax.set(xlabel=f"true {name}", ylabel=f"predicted {name}", aspect="equal")
        ax.locator_params(nbins=6)
        ax.grid(alpha=0.3)
    return ax
