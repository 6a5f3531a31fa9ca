"""KNNClassifierCV: its contract, its choices and its awkward inputs."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import LeaveOneOut, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from knn_hy import KNNClassifier, KNNClassifierCV, load_dataset
from knn_hy.errors import InputError
from knn_hy.ml.model import Examples, Settings
from knn_hy.ml.schema import Schema
from knn_hy.ml.tuning import sample, trials
from knn_hy.ml.tuning.candidates import candidates

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
SUITE = {
    "wine.data": 0,
    "iris.data": None,
    "winequality-red.csv": "quality",
    "breast-cancer-wisconsin.data": None,
    "house-votes-84.data": 0,
    "car.data": None,
    "crx.data": None,
    "ionosphere.data": None,
    "penguins.csv": "species",
    "titanic-train.csv": "Survived",
    "credit-g.arff": None,
    "labor.arff": None,
}


def error(model, X, y):
    return 1 - cross_val_score(model, X, y, cv=FOLDS, error_score="raise").mean()


@pytest.fixture
def generator():
    return np.random.default_rng(0)


@parametrize_with_checks([KNNClassifierCV()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_mean_error_on_the_suite(shared):
    suite = [load_dataset(shared / "data" / name, label) for name, label in SUITE.items()]
    assert np.mean([error(KNNClassifierCV(), data.X, data.y) for data in suite]) <= 0.11


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
def test_beats_scaled_scikit_learn(load):
    X, y = load(return_X_y=True)
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier())
    assert error(KNNClassifierCV(), X, y) < error(peer, X, y)


def test_the_reported_choice_rebuilds_the_model():
    X, y = load_wine(return_X_y=True, as_frame=True)
    tuned = pickle.loads(pickle.dumps(KNNClassifierCV().fit(X[::2], y[::2])))
    rebuilt = KNNClassifier(**tuned.best_params_).fit(X[::2], y[::2])
    queries = X.iloc[1::2, ::-1]
    assert type(tuned.best_estimator_) is KNNClassifier
    assert tuned.feature_names_in_.tolist() == X.columns.tolist()
    assert np.array_equal(tuned.predict_proba(queries), rebuilt.predict_proba(queries))
    assert np.array_equal(tuned.kneighbors(queries), rebuilt.kneighbors(queries))
    assert tuned.explain(queries) == rebuilt.explain(queries)
    assert tuned.errors_[rebuilt.n_neighbors] == pytest.approx(1 - rebuilt.score(None, y[::2]))


def test_errors_are_scikit_learns_leave_one_out(generator):
    X, y = generator.normal(size=(40, 3)), generator.integers(2, size=40)
    uniform = next(trials.run_trials(Examples.of(X, y), Settings(1, "manhattan"), None, None))
    for k in (1, 7, 39):
        peer = KNeighborsClassifier(k, metric="manhattan")
        accuracy = cross_val_score(peer, X / X.std(axis=0), y, cv=LeaveOneOut()).mean()
        assert uniform.errors[k] == pytest.approx(1 - accuracy)


def test_finds_two_telling_columns_among_noise(generator):
    X = generator.normal(size=(400, 30))
    y = (X[:, :2] ** 2).sum(axis=1) < 1.4
    assert error(KNNClassifier(), X, y) > 0.3
    assert error(KNNClassifierCV(), X, y) < 0.2


def test_pure_noise_is_not_reported_as_signal(generator):
    tuned = KNNClassifierCV().fit(generator.normal(size=(100, 250)), np.arange(100) % 2)
    assert min(tuned.errors_.values()) > 0.3


def test_units_and_column_order_change_nothing():
    X, y = load_wine(return_X_y=True)
    other = (X * np.logspace(-6, 6, 13) + 100)[:, ::-1]
    first, second = KNNClassifierCV().fit(X[::2], y[::2]), KNNClassifierCV().fit(other[::2], y[::2])
    assert first.best_params_ == second.best_params_
    assert first.predict(X).tolist() == second.predict(other).tolist()


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[1.0]], ["a"]),
        ([[1.0], [2.0]], ["a", "b"]),
        ([[1.0], [2.0], [3.0]], ["a", "a", "a"]),
        ([[5, "x"]] * 8, ["a"] * 8),
        ([[None, 0, "x"], [None, 0.1, "x"], [None, 9, None], [None, 9.1, None]], [1, 1, "b", "b"]),
        ([[1e149], [2e149], [-1e149], [-2e149]], [True, True, False, False]),
        ([[f"name {row}"] for row in range(60)], list(range(60))),
    ],
    ids=["one row", "two rows", "one class", "constant", "gaps", "huge", "singletons"],
)
def test_tiny_and_odd_tables(X, y):
    tuned = KNNClassifierCV().fit(X, y)
    assert tuned.predict(X).tolist() == y
    assert np.allclose(tuned.predict_proba(X).sum(axis=1), 1)
    assert all(k < len(y) for k in tuned.errors_)


def test_large_data_is_tuned_on_a_seeded_sample_and_fitted_whole(generator, monkeypatch):
    monkeypatch.setattr(sample, "MOST_ROWS", 200)
    X, y = generator.normal(size=(1000, 2)), generator.integers(2, size=1000)
    first, again, other = (KNNClassifierCV(random_state=seed).fit(X, y) for seed in (1, 1, 2))
    assert (first.n_samples_tuned_, first.best_estimator_.n_samples_fit_) == (200, 1000)
    assert first.errors_ == again.errors_ != other.errors_
    X[:, 1] = np.where(np.arange(1000) < 700, 0, np.inf)
    with pytest.raises(InputError, match="Row 700"):
        KNNClassifierCV().fit(X, y)


@pytest.mark.parametrize(("columns", "classes"), [(10, 2), (20_000, 2), (10, 50_000)])
def test_the_sample_is_bounded(columns, classes):
    labels = np.arange(200_000) % classes
    table = np.broadcast_to(1.0, (len(labels), columns))
    examples = Examples(Schema.learn(table[:1])[0], table, labels, np.arange(classes))
    rows = sample.tuning_rows(examples, np.random.RandomState(0))
    sizes = np.unique(labels[rows], return_counts=True)[1]
    assert len(rows) <= 5000 and len(rows) ** 2 * columns <= 2e9
    assert len(sizes) <= 100 and sizes.min() >= 4


def test_the_map_is_not_tried_where_it_would_swell_the_table(generator):
    X = pd.DataFrame(generator.integers(20, size=(100, 5))).astype("category")
    examples = Examples.of(X, np.arange(100) % 2)

    def methods(all_rows):
        return {each.learn for each in candidates(examples, all_rows, None, False)}

    assert methods(100) - methods(1_000_000) == {"discriminant"}


def test_bad_use_is_named():
    with pytest.raises(NotFittedError, match="KNNClassifierCV"):
        KNNClassifierCV().predict([[1]])
    with pytest.raises(InputError, match="random_state"):
        KNNClassifierCV(random_state=-1).fit([[1], [2]], [1, 2])
    with pytest.raises(InputError, match="no rows"):
        KNNClassifierCV().fit(np.empty((0, 2)), [])
