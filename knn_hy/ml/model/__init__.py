"""Fitted models, on top of the search engine. Nothing here imports scikit-learn."""

from collections.abc import Mapping

from knn_hy.ml.engine import Floats
from knn_hy.ml.model.classifying import Classifier
from knn_hy.ml.model.examples import Examples
from knn_hy.ml.model.explanation import Explanation, Neighbor
from knn_hy.ml.model.fitted import Model
from knn_hy.ml.settings import Settings

__all__ = ["Classifier", "Examples", "Explanation", "Model", "Neighbor", "Settings", "fit_model"]


def fit_model(
    examples: Examples,
    settings: Settings,
    n_jobs: int | None = None,
    learnt: Mapping[str, Floats] | None = None,
) -> Classifier:
    """The model that has this plain state. It never tunes."""
    return Classifier(examples, settings, n_jobs, learnt)
