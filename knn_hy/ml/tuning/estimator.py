"""The scikit-learn estimator that tunes itself."""

from operator import attrgetter
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model import Explanation, KNNClassifier
from knn_hy.ml.model.labels import as_labels, encode_labels
from knn_hy.ml.model.table import as_table, by_position
from knn_hy.ml.tuning.sample import tuning_rows
from knn_hy.ml.tuning.trials import DISTANCES, Trial, run_trials


class KNNClassifierCV(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A `KNNClassifier` whose k, distance and vote weighting are chosen by leave-one-out.

    Parameters
    ----------
    random_state : int, RandomState or None
        Seeds the sample that large data is tuned on. Small data is used whole.
    n_jobs : int or None
        The most threads to use. None and -1 mean one for each core.

    Attributes
    ----------
    best_params_ : dict
        The choice, as keywords for `KNNClassifier`.
    best_estimator_ : KNNClassifier
        Those settings, fitted on all the rows. It answers every query.
    errors_ : dict
        The leave-one-out error for each k that was tried, under the other chosen settings.
    n_samples_tuned_ : int
        How many rows the choice and the errors come from.

    Examples
    --------
    >>> model = KNNClassifierCV().fit([[1], [2], [8], [9]], ["low", "low", "high", "high"])
    >>> model.predict([[3]]).tolist(), model.errors_
    (['low'], {1: 0.0, 2: 0.0, 3: 1.0})
    """

    def __init__(self, *, random_state: Any = 0, n_jobs: int | None = None) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """Choose the settings for the rows `X` and their labels `y`, and fit them."""
        table = as_table(X)
        if not len(table):
            raise InputError("There are no rows to train on.")
        y = as_labels(y, len(table))
        labels = encode_labels(y)[1]
        rows = tuning_rows(labels, table.shape[1], self._generator())
        sample = by_position(table)[rows]
        # A lone row has no other to be tried against.
        untried = Trial({"n_neighbors": 1, "weights": "uniform", **DISTANCES[0]}, np.nan, {})
        trials = run_trials(sample, labels[rows], len(table), self.n_jobs) if len(rows) > 1 else []
        try:
            best = min(trials, key=attrgetter("loss"), default=untried)
        except InputError:
            KNNClassifier(1).fit(table, y)  # names a bad cell by its row in X, not in the sample
            raise
        self.best_estimator_ = KNNClassifier(n_jobs=self.n_jobs, **best.params).fit(table, y)
        self.best_params_, self.errors_ = best.params, best.errors
        self.n_samples_tuned_ = len(rows)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The label of each row."""
        return self._best.predict(X)

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the vote, of shape (rows, classes)."""
        return self._best.predict_proba(X)

    def kneighbors(
        self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> tuple[Floats, Integers] | Integers:
        """The distances and positions of the first k training rows, each of shape (rows, k)."""
        return self._best.kneighbors(X, n_neighbors, return_distance)

    def explain(self, X: Any) -> list[Explanation]:
        """For each row, its voters, their votes, and the columns that made the distances."""
        return self._best.explain(X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows that get their label."""
        return self._best.score(X, y, sample_weight)

    @property
    def classes_(self) -> NDArray[Any]:
        return self._best.classes_

    @property
    def n_features_in_(self) -> int:
        return int(self._best.n_features_in_)

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        return self._best.feature_names_in_

    def __sklearn_tags__(self) -> Any:
        return KNNClassifier().__sklearn_tags__()

    @property
    def _best(self) -> KNNClassifier:
        if not hasattr(self, "best_estimator_"):
            raise NotFittedError("This KNNClassifierCV is not fitted yet: call fit first.")
        return self.best_estimator_

    def _generator(self) -> np.random.RandomState:
        try:
            generator: np.random.RandomState = check_random_state(self.random_state)
        except ValueError:
            raise InputError(f"random_state cannot be {self.random_state!r}.") from None
        return generator
