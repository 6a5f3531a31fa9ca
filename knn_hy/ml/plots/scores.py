"""The picture that `evaluate --plot` saves."""

from typing import Any

from matplotlib.figure import Figure

from knn_hy.ml.plots.canvas import File
from knn_hy.ml.plots.confusion import plot_confusion, side_for
from knn_hy.ml.plots.estimates import plot_predictions
from knn_hy.ml.plots.roc import plot_roc


def plot_scores(result: Any, file: File) -> None:
    """The confusion table of an `Evaluation`, with its ROC curve beside it if it has one.

    For a measurement, the predictions against the truth.
    """
    if not hasattr(result, "pairs"):
        plot_predictions(result, file=file)
        return
    if result.auc is None:
        plot_confusion(result.pairs, file=file)
        return
    side = side_for(len(result.classes))
    figure = Figure(figsize=(side + 6.2, side + 0.3), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=[side + 0.6, 5])
    plot_confusion(result.pairs, left)
    plot_roc(result, ax=right, file=file)
