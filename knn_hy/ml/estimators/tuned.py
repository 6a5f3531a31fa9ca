"""The estimators that choose their own settings."""

from typing import Any, Self

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state

from knn_hy.errors import InputError
from knn_hy.ml.estimators.classifier import KNNClassifier
from knn_hy.ml.estimators.regressor import KNNRegressor
from knn_hy.ml.estimators.shell import Classifying, Fitted, Regressing, Shell
from knn_hy.ml.model import Classifier, Examples, Model, Regressor, fit_model
from knn_hy.ml.model.holdout.copies import with_copies_together
from knn_hy.ml.model.holdout.folds import given_splits, shuffled_splits
from knn_hy.ml.model.holdout.time_order import with_times
from knn_hy.ml.schema import is_sparse
from knn_hy.ml.settings import check_jobs, is_whole
from knn_hy.ml.tuning import choose_settings

ALWAYS_CHOSEN = ("n_neighbors", "weights", "metric", "scale", "learn")


def estimator_of(model: Model) -> KNNClassifier | KNNRegressor:
    """The scikit-learn estimator that answers with a fitted `model`."""
    kind = KNNClassifier if isinstance(model, Classifier) else KNNRegressor
    estimator = kind(**model.settings.changed(), n_jobs=model.n_jobs)
    estimator.model_ = model  # type: ignore[assignment]
    return estimator


class SelfTuning(Shell[Fitted]):
    best_estimator_: Shell[Fitted]
    cv: Any
    random_state: Any

    def _tune(self, X: Any, examples: Examples, class_weight: Any = None) -> Self:
        generator, splits = self._generator(), None
        if self.cv is not None and not is_whole(self.cv):
            splits = given_splits(self.cv, examples)
        examples = with_copies_together(with_times(examples) if self.cv is None else examples)
        if is_whole(self.cv):
            splits = shuffled_splits(examples, self.cv, generator.randint(2**31))
        choice = choose_settings(
            examples,
            generator,
            self.n_jobs,
            class_weight=class_weight,
            splits=splits,
            unscaled=is_sparse(X),
        )
        model = fit_model(examples, choice.settings, self.n_jobs)
        self.best_estimator_ = estimator_of(model)
        chosen = {name: getattr(choice.settings, name) for name in ALWAYS_CHOSEN}
        self.best_params_ = chosen | choice.settings.changed()
        self.errors_, self.n_samples_tuned_ = choice.errors, choice.rows_used
        return self

    @property
    def model(self) -> Fitted:
        if not hasattr(self, "best_estimator_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        return self.best_estimator_.model

    def _generator(self) -> np.random.RandomState:
        check_jobs(self.n_jobs)
        try:
            generator: np.random.RandomState = check_random_state(self.random_state)
        except ValueError:
            raise InputError(f"random_state cannot be {self.random_state!r}.") from None
        return generator


class KNNClassifierCV(Classifying, SelfTuning[Classifier]):
    """A `KNNClassifier` whose k, distance and vote weighting are chosen by leave-one-out.

    A row is left out together with its copies, and with the other rows of its group. Rows
    that run in the order of a date among the features are tested on the future instead.

    Parameters
    ----------
    cv : None, a number of folds, a scikit-learn splitter, or (train, test) pairs
        How to hold rows out, in place of leave-one-out.
    class_weight : "balanced", dict by class, or None
        Weighs the vote, and the score that the choice goes by.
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
        The error on held-out rows for each k that was tried, under the other chosen settings.
    n_samples_tuned_ : int
        How many rows the choice and the errors come from.

    Examples
    --------
    >>> model = KNNClassifierCV().fit([[1], [2], [8], [9]], ["low", "low", "high", "high"])
    >>> model.predict([[3]]).tolist(), model.errors_
    (['low'], {1: 0.0, 2: 0.0, 3: 1.0})
    """

    def __init__(
        self,
        *,
        cv: Any = None,
        class_weight: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.cv = cv
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Choose the settings for the rows `X` and their labels `y`, and fit them."""
        examples = Examples.of(X, y, sample_weight=sample_weight, groups=groups, n_jobs=self.n_jobs)
        return self._tune(X, examples, self.class_weight)


class KNNRegressorCV(Regressing, SelfTuning[Regressor]):
    """A `KNNRegressor` that chooses its own settings, as `KNNClassifierCV` does.

    Its `errors_` are root mean squared errors.

    Examples
    --------
    >>> model = KNNRegressorCV().fit([[x] for x in range(20)], [3 * x for x in range(20)])
    >>> model.predict([[7.25]]).round(2).tolist()
    [21.75]
    """

    def __init__(self, *, cv: Any = None, random_state: Any = 0, n_jobs: int | None = None) -> None:
        self.cv = cv
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Choose the settings for the rows `X` and their targets `y`, and fit them."""
        examples = Examples.of(
            X, y, regress=True, sample_weight=sample_weight, groups=groups, n_jobs=self.n_jobs
        )
        return self._tune(X, examples)
