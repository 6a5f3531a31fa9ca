"""The classifier: checks, encoding, voting and explanations, on top of the search engine."""

from knn_hy.ml.model.classifier import KNNClassifier
from knn_hy.ml.model.explanation import Explanation, Neighbor
from knn_hy.ml.model.options import LEARN, METRICS, SCALES, TIES, WEIGHTS

__all__ = [
    "LEARN",
    "METRICS",
    "SCALES",
    "TIES",
    "WEIGHTS",
    "Explanation",
    "KNNClassifier",
    "Neighbor",
]
