"""Where the pickles of 0.1.0 look for their self-tuning estimator."""

from knn_hy.ml.model.classifier import KNNClassifierCV

__all__ = ["KNNClassifierCV"]
