"""Pictures of results. Each function takes and returns a matplotlib Axes, and can save a file."""

from knn_hy.ml.plots import backend  # noqa: F401  # it must come before matplotlib
from knn_hy.ml.plots.canvas import picture_format
from knn_hy.ml.plots.confusion import plot_confusion
from knn_hy.ml.plots.error_curve import plot_errors
from knn_hy.ml.plots.estimates import plot_predictions
from knn_hy.ml.plots.regions import plot_regions
from knn_hy.ml.plots.roc import plot_roc

__all__ = [
    "picture_format",
    "plot_confusion",
    "plot_errors",
    "plot_predictions",
    "plot_regions",
    "plot_roc",
]
