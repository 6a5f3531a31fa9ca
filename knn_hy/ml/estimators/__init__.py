"""The scikit-learn estimators: thin shells over `knn_hy.ml.model` and `knn_hy.ml.tuning`."""

from knn_hy.ml.estimators.classifier import KNNClassifier
from knn_hy.ml.estimators.regressor import KNNRegressor
from knn_hy.ml.estimators.tuned import KNNClassifierCV, KNNRegressorCV

__all__ = ["KNNClassifier", "KNNClassifierCV", "KNNRegressor", "KNNRegressorCV"]
