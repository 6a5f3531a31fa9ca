"""The ROC curve: how many rows of a class are caught, against how many others are mistaken."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from knn_hy.errors import InputError
from knn_hy.ml.measures import area_under, roc_curve
from knn_hy.ml.plots.canvas import BASELINE, COLOURS, File, canvas, legend_of, plain


def plot_roc(truth: Any, shares: Any = None, ax: Axes | None = None, *, file: File = None) -> Axes:
    """Draw the result of `evaluate`, or true labels and a frame of shares with a column a class.

    Of two classes the rarer is drawn. Of more, each of the commonest is drawn against the rest.
    """
    if shares is None:
        truth, shares = getattr(truth, "truth", None), getattr(truth, "shares", None)
    if not isinstance(shares, pd.DataFrame) or len(shares) != len(truth):
        raise InputError("Give the result of evaluate, or labels and a frame of their shares.")
    labels = pd.Series(list(truth), dtype=object)
    sizes = labels.value_counts()
    drawn = [label for label in sizes.index if label in shares.columns]
    if len(sizes) < 2 or not drawn:
        raise InputError("A ROC curve needs rows of at least two classes, and their shares.")
    with canvas(ax, file, (5.2, 5.2)) as ax:
        entries = []
        for label, colour in zip(drawn[-1:] if len(sizes) == 2 else drawn, COLOURS, strict=False):
            curve = roc_curve(labels.isin([label]).to_numpy(), np.asarray(shares[label], float))
            (line,) = ax.plot(*curve, color=colour, clip_on=False)
            entries.append((line, f"{plain(label)}: AUC {area_under(curve):.3f}"))
        entries.append((ax.plot([0, 1], [0, 1], **BASELINE)[0], "baseline: AUC 0.5"))
        legend_of(ax, entries, loc="lower right")
        ax.set(xlim=(0, 1), ylim=(0, 1), aspect="equal", title="ROC curve")
        ax.set(xlabel="other rows taken for the class", ylabel="rows of the class caught")
        for axis in ax.xaxis, ax.yaxis:
            axis.set_major_formatter(PercentFormatter(1))
        ax.grid(alpha=0.3)
    return ax
