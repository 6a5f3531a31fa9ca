"""What the estimators answer, all from the fitted `model_` that they hold."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from inspect import signature
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model import Classifier, Explanation, Regressor, explain
from knn_hy.ml.model.regressing import COVERAGE
from knn_hy.ml.schema import as_labels, is_sparse, match_labels
from knn_hy.ml.settings import OPTIONS, WEIGHTS, Settings, check_choice, check_jobs, checked_k
from knn_hy.textfiles import FilePath

Fitted = TypeVar("Fitted", Classifier, Regressor)

NEED_NO_NEW_FIT = ("n_neighbors", "weights", "ties")


class Shell(BaseEstimator, Generic[Fitted]):  # type: ignore[misc]
    """`fit` sets `model_` last and at once, so a fit that fails changes nothing."""

    model_: Fitted
    n_jobs: int | None

    def predict(self, X: Any) -> NDArray[Any]:
        """The answer for each row. With None, for each training row when it is left out."""
        model, rows = self._facing(X)
        return model.predict(rows)

    def kneighbors(
        self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> tuple[Floats, Integers] | Integers:
        """The distances and positions of the first k training rows, each of shape (rows, k).

        Equal distances keep the training order. With `X=None`, each training row is a query and
        is not its own neighbour.
        """
        model, rows = self._facing(X)
        distances, positions = model.nearest(rows, n_neighbors)
        return (distances, positions) if return_distance else positions

    def explain(self, X: Any) -> list[Explanation]:
        """For each row, what its answer depends on, and the neighbours that gave it."""
        model = self.model
        return explain(model, model.read(X))

    def flags(self, X: Any) -> NDArray[Any]:
        """For each row, "far from training", "mostly missing" or the empty string."""
        model = self.model
        return model.flags(model.read(X))

    @property
    def column_weights_(self) -> dict[Hashable, float]:
        """What each column counts for in the distance, after scaling: as given, times as learnt."""
        return self.model.column_weights

    @property
    def n_features_in_(self) -> int:
        return len(self.model.examples.schema.names)

    @property
    def n_samples_fit_(self) -> int:
        return len(self.model.examples)

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        names = self.model.examples.schema.names
        if not all(isinstance(name, str) for name in names):
            raise AttributeError("feature_names_in_ is set only when every column has a name.")
        return np.array(names, dtype=object)

    def save(self, path: FilePath) -> None:
        """Write the model, training rows included, to a file for `load_model` and the commands."""
        from knn_hy.ml.saved.fitted import FittedModel

        FittedModel.of(self.model).save(path)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An option that is newer than the pickle takes its default."""
        if "_finder" in state:
            from knn_hy.ml.saved.migration import migrated

            state = migrated(state)
        parameters = signature(type(self)).parameters.values()
        defaults = {
            each.name: each.default for each in parameters if each.default is not each.empty
        }
        self.__dict__.update(defaults | state)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    @property
    def model(self) -> Fitted:
        """The fitted model, with what `set_params` has changed since that needs no new fit."""
        if not hasattr(self, "model_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        model = self.model_
        changed = {
            name: value
            for name in NEED_NO_NEW_FIT
            if (value := getattr(self, name)) is not getattr(model.settings, name)
        }
        is_current = not changed and self.n_jobs is model.n_jobs
        return model if is_current else model.revised(self.n_jobs, **changed)

    def _facing(self, X: Any) -> tuple[Fitted, Floats | None]:
        model = self.model
        return model, None if X is None else model.read(X)


def settings_for(estimator: Shell[Any], X: Any) -> Settings:
    check_jobs(estimator.n_jobs)
    given = {name: getattr(estimator, name) for name in OPTIONS if hasattr(estimator, name)}
    settings = Settings(**given)
    return replace(settings, scale=None) if is_sparse(X) else settings


class Classifying(ClassifierMixin, Shell[Classifier]):  # type: ignore[misc]
    @property
    def classes_(self) -> NDArray[Any]:
        return self.model.classes

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the vote, of shape (rows, classes).

        The winner of a tied vote is raised by one rounding step where `argmax` would miss it.
        """
        model, rows = self._facing(X)
        return model.shares(rows)

    def votes_by_k(self, X: Any, ks: Iterable[int], weights: Iterable[str] | None = None) -> Floats:
        """`predict_proba` for every weighting and every k, from one search.

        The shape is (weightings, ks, rows, classes). With `X=None`, each training row is
        classified by the others, on the scales that were learnt from all. What `learn` takes
        from the labels is learnt anew without the row.
        """
        model, rows = self._facing(X)
        asked = [checked_k(k) for k in ks]
        if not asked:
            raise InputError("ks must hold at least one k.")
        weights = model.settings.weights if weights is None else weights
        weightings = [weights] if isinstance(weights, str) else list(weights)
        for weighting in weightings:
            check_choice("weights", weighting, WEIGHTS)
        ascending = sorted(set(asked))
        shares = model.by_k(rows, ascending, weightings)
        return shares if asked == ascending else shares[:, np.searchsorted(ascending, asked)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows that get their label. A label that training never saw is an error."""
        predicted = self.predict(X)
        if not len(predicted):
            raise InputError("There are no rows to score.")
        truth = match_labels(as_labels(y, len(predicted)), self.classes_)
        return float(np.average(predicted == truth, weights=sample_weight))


class Regressing(RegressorMixin, Shell[Regressor]):  # type: ignore[misc]
    def predict_range(self, X: Any, coverage: float = COVERAGE) -> Floats:
        """Each row's low and high end, between which that share of new rows have their target."""
        model, rows = self._facing(X)
        return np.column_stack(model.estimates(rows, coverage)[1:])
