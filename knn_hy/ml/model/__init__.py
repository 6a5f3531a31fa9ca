"""Fitted models, on top of the search engine. Nothing here imports scikit-learn."""

from collections.abc import Mapping

from knn_hy.ml.engine import Floats
from knn_hy.ml.model.classifying import Classifier
from knn_hy.ml.model.examples import Examples
from knn_hy.ml.model.explanation import Explanation, Neighbor, explain
from knn_hy.ml.model.fitted import Model
from knn_hy.ml.model.regressing import Regressor
from knn_hy.ml.settings import Settings

__all__ = [
    "Classifier",
    "Examples",
    "Explanation",
    "Fitted",
    "Model",
    "Neighbor",
    "Regressor",
    "Settings",
    "explain",
    "fit_model",
]

Fitted = Classifier | Regressor


def fit_model(
    examples: Examples,
    settings: Settings,
    n_jobs: int | None = None,
    learnt: Mapping[str, Floats] | None = None,
) -> Fitted:
    """The model that has this plain state. It never tunes."""
    kind = Regressor if examples.classes is None else Classifier
    return kind(examples, settings, n_jobs, learnt)
