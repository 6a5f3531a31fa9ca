"""Where the pickles of 0.1.0 look for their estimator."""

from knn_hy.ml.estimators import KNNClassifier, KNNClassifierCV
from knn_hy.ml.saved.migration import provide_old_names

__all__ = ["KNNClassifier", "KNNClassifierCV"]

provide_old_names()
