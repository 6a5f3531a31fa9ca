"""A classifier that chooses its own settings."""

from knn_hy.ml.tuning.estimator import KNNClassifierCV

__all__ = ["KNNClassifierCV"]
