"""The regressor against scikit-learn, and its ranges against new rows."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, make_friedman1
from sklearn.ensemble import RandomForestRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from knn_hy import InputError, KNNRegressor, KNNRegressorCV
from knn_hy.ml.settings import TIES, WEIGHTS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@parametrize_with_checks([KNNRegressor(), KNNRegressorCV()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_equals_scikit_learn_where_nothing_ties(metric, weights):
    X, y = make_friedman1(250, random_state=0)
    ours = KNNRegressor(metric=metric, weights=weights).fit(X[:200], y[:200])
    theirs = make_pipeline(StandardScaler(), KNeighborsRegressor(metric=metric, weights=weights))
    assert ours.predict(X[200:]) == pytest.approx(theirs.fit(X[:200], y[:200]).predict(X[200:]))


def test_every_row_that_ties_counts():
    X, y = [[0], [2], [2], [9]], [10, 20, 60, 1000]
    assert KNNRegressor(1).fit(X, y).predict([[1]]) == 30
    assert KNNRegressor(1, ties="smallest", scale=None).fit(X, y).predict([[1]]) == 10


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("weights", WEIGHTS)
def test_crowds_average_as_their_rows_would(ties, weights):
    random = np.random.default_rng(0)
    X, y = random.integers(3, size=(3000, 1)), random.normal(size=3000)
    model = KNNRegressor(ties=ties, weights=weights).fit(X, y)
    left_out = model.predict(None)
    for row in (0, 3, 16, 17, 18, 2999):
        like = np.delete(y, row)[np.delete(X[:, 0], row) == X[row]]
        assert left_out[row] == pytest.approx(like[: None if ties == "fair" else 5].mean())
    assert model.predict([[1]]) == pytest.approx(
        y[X[:, 0] == 1][: 5 + 3000 * (ties == "fair")].mean()
    )


def test_adjusting_follows_a_trend_between_and_beyond_the_rows():
    size = np.arange(40.0)
    X = pd.DataFrame({"size": size, "town": ["Ayr", "Bath"] * 20})
    y = 3 * size + 50 * (X["town"] == "Bath")
    queries = pd.DataFrame({"size": [10.5, 45, 1e6], "town": ["Bath", "Ayr", "Ayr"]})
    model = KNNRegressor(adjust=True).fit(X, y)
    assert model.predict(queries) == pytest.approx([81.5, 135, 3 * 58.5], abs=0.01)
    (why,) = model.explain(queries[:1])
    assert why.adjusted == pytest.approx([81.5] * len(why.neighbors), abs=0.01)
    assert [near.label for near in why.neighbors] == [y[near.row] for near in why.neighbors]
    assert model.predict([[-15, "Ayr"]]) == 0  # no target was negative


def test_tuning_finds_the_columns_that_matter_and_beats_a_forest():
    X, y = make_friedman1(700, noise=1, random_state=0)
    tuned = KNNRegressorCV().fit(X[:400], y[:400])
    weights = list(tuned.column_weights_.values())
    assert min(weights[:2]) > 3 * max(weights[5:])
    forest = RandomForestRegressor(30, random_state=0).fit(X[:400], y[:400])
    assert tuned.score(X[400:], y[400:]) > forest.score(X[400:], y[400:]) + 0.05
    for same in pickle.loads(pickle.dumps(tuned)), KNNRegressor(**tuned.best_params_):
        same = same if hasattr(same, "errors_") else same.fit(X[:400], y[:400])
        assert np.array_equal(same.predict_range(X[400:]), tuned.predict_range(X[400:]))


def test_noise_is_not_reported_as_signal():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(80, 60)), random.normal(size=80)
    assert min(KNNRegressorCV().fit(X, y).errors_.values()) > 0.9 * y.std()


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize(
    "options", [{}, {"n_neighbors": 1}, {"adjust": True, "learn": "relevance"}]
)
def test_ranges_cover_nine_in_ten_and_widen_with_the_noise(options, copies):
    random = np.random.default_rng(0)
    X = random.random((3500, 2))
    y = 5 * X[:, 0] + X[:, 1] * random.normal(size=3500)
    model = KNNRegressor(**options).fit(X[:500].repeat(copies, axis=0), y[:500].repeat(copies))
    low, high = model.predict_range(X[500:]).T
    assert np.mean((low <= y[500:]) & (y[500:] <= high)) == pytest.approx(0.9, abs=0.04)
    assert (high - low)[X[500:, 1] > 0.8].mean() > 1.3 * (high - low)[X[500:, 1] < 0.2].mean()
    assert (np.diff(model.predict_range(X[500:], 0.5)).ravel() < high - low).all()


@pytest.mark.parametrize("unit", [1e-120, 1e120])
def test_the_targets_unit_changes_nothing(unit):
    X, y = (part[:80] for part in load_diabetes(return_X_y=True))
    plain, scaled = (KNNRegressorCV().fit(X, y * factor) for factor in (1, unit))
    assert scaled.predict_range(X[:5] + 0.01) / unit == pytest.approx(
        plain.predict_range(X[:5] + 0.01)
    )


@pytest.mark.parametrize(
    ("X", "y"),
    [([[1]], [4]), ([[1], [2]], [4, 4]), ([[None, "a"]] * 4, [4] * 4), ([[1]] * 2, [3, 5])],
)
def test_tiny_and_odd_tables(X, y):
    tuned = KNNRegressorCV().fit(X, y)
    low, high = tuned.predict_range(X).T
    assert (tuned.predict(X) == 4).all() and (low <= 4).all() and (high >= 4).all()


def test_what_is_for_classes_is_refused():
    with pytest.raises(InputError, match="is for classes"):
        KNNRegressor(1, learn="discriminant").fit([[1]], [1])
    with pytest.raises(InputError, match="must hold numbers"):
        KNNRegressor(1).fit([[1]], ["high"])
    with pytest.raises(InputError, match="coverage"):
        KNNRegressor(1).fit([[1]], [1]).predict_range([[1]], 90)
