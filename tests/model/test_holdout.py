"""How rows are held out: folds as scikit-learn's, copies, groups, time, and leave-one-out."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold, TimeSeriesSplit

from knn_hy import InputError, KNNClassifierCV, KNNRegressor, KNNRegressorCV
from knn_hy.ml.model import Examples, Settings, fit_model
from knn_hy.ml.model.holdout.copies import find_copies
from knn_hy.ml.model.holdout.folds import forward_splits, shuffled_splits
from knn_hy.ml.model.holdout.giveaways import giveaways
from knn_hy.ml.model.holdout.groups import joined
from knn_hy.ml.model.holdout.leaving_out import left_out
from knn_hy.ml.model.neighbors import LARGE_GROUP

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore:The least populated")


def as_lists(splits):
    return [[part.tolist() for part in split] for split in splits]


def visits(subjects, each, seed=0):
    """Rows that cluster by subject, whose label is given to the subject at random."""
    random = np.random.default_rng(seed)
    groups = np.arange(subjects).repeat(each)
    X = random.normal(size=(subjects, 6))[groups] + 0.1 * random.normal(size=(len(groups), 6))
    return X, (random.permutation(subjects) % 2)[groups], groups


@pytest.mark.parametrize("seed", range(12))
def test_folds_are_scikit_learns(seed):
    random = np.random.default_rng(seed)
    y, folds = random.geometric(0.3, 61), random.integers(2, 9)
    for regress, splitter in (False, StratifiedKFold), (True, KFold):
        ours = shuffled_splits(Examples.of(y[:, None], y, regress=regress), folds, seed)
        assert as_lists(ours) == as_lists(
            splitter(folds, shuffle=True, random_state=seed).split(y, y)
        )
    ours = forward_splits(np.arange(61.0), None, folds)
    assert as_lists(ours) == as_lists(TimeSeriesSplit(folds).split(y))


@pytest.mark.parametrize("subjects", [7, 150])
def test_the_past_holds_no_row_of_a_tested_time_or_subject(subjects):
    random = np.random.default_rng(0)
    times, groups = random.integers(20, size=200) * 1.0, random.integers(subjects, size=200)
    splits = list(forward_splits(times, groups, 5))
    for known, held_out in splits:
        assert times[known].max() < times[held_out].min()
        assert not {*groups[known]} & {*groups[held_out]}
    tested = np.concatenate([held_out for _, held_out in splits])
    assert len(tested) == len({*tested}) > 150


@pytest.mark.parametrize("seed", range(10))
def test_joined_groups_are_connected_components(seed):
    one, other = np.random.default_rng(seed).integers(150, size=(2, 200))
    graph = coo_array((np.ones(200), (one, other + 150)), shape=(300, 300))
    expected = connected_components(graph, directed=False)[1][one]
    assert pd.factorize(joined(one, other))[0].tolist() == pd.factorize(expected)[0].tolist()


def test_copies_are_told_from_rows_that_are_alike_by_chance():
    X, y = load_wine(return_X_y=True)
    rows = np.r_[:178, :40]
    assert find_copies(Examples.of(X[rows], y[rows])).tolist() == rows.tolist()
    assert find_copies(Examples.of(X, y)) is None
    answers = pd.DataFrame(np.random.default_rng(0).integers(4, size=(1500, 5))).astype("category")
    for table in answers, answers.astype(int), pd.get_dummies(answers, dtype=float):
        assert find_copies(Examples.of(table, answers[0] == answers[1])) is None


@pytest.mark.parametrize("seed", range(5))
def test_copies_among_common_values_are_told_by_the_way_they_repeat(seed):
    random = np.random.default_rng(seed)
    X, y = random.integers(5, size=(400, 5)), random.random(400) < 0.15

    def originals(rows):
        groups = find_copies(Examples.of(X[rows], y[rows]))
        if groups is None:
            return len(rows)
        assert len(np.unique(np.c_[groups, X[rows], y[rows]], axis=0)) == groups.max() + 1
        return groups.max() + 1

    assert originals(np.arange(400)) == 400
    assert originals(np.r_[:400, 100:140]) == 400
    assert originals(np.arange(400).repeat(3)) == 400
    assert 370 < originals(np.r_[:400, random.permutation(400)[:250]]) <= 400
    assert 370 < originals(np.r_[:400, random.choice(np.flatnonzero(y), 280)]) <= 400


def test_the_replicates_of_a_designed_experiment_are_no_copies():
    X = np.tile(np.indices((4, 4, 4)).reshape(3, -1).T, (4, 1))
    y = X.sum(axis=1) + np.arange(256) // 128 > 7
    assert find_copies(Examples.of(X, y)) is None


def test_copies_do_not_push_tuning_towards_one_neighbour():
    random = np.random.default_rng(0)
    X = random.normal(size=(150, 4))
    y = X[:, 0] + random.normal(size=150)
    tuned = KNNClassifierCV().fit(X.repeat(2, axis=0), (y > 0).repeat(2))
    assert tuned.best_params_["n_neighbors"] > 9 and min(tuned.errors_.values()) > 0.15
    tuned = KNNRegressorCV().fit(X.repeat(2, axis=0), y.repeat(2))
    assert min(tuned.errors_.values()) > 0.8
    rebuilt = KNNRegressor(**tuned.best_params_).fit(X.repeat(2, axis=0), y.repeat(2))
    assert np.array_equal(rebuilt.predict_range(X + 0.1), tuned.predict_range(X + 0.1))


@pytest.mark.parametrize(("subjects", "each", "cv"), [(60, 5, None), (60, 5, 3), (12, 110, None)])
def test_tuning_keeps_a_subjects_rows_together(subjects, each, cv):
    X, y, groups = visits(subjects, each)
    assert min(KNNClassifierCV(cv=cv).fit(X, y).errors_.values()) < 0.05
    assert min(KNNClassifierCV(cv=cv).fit(X, y, groups=groups).errors_.values()) > 0.2


def test_tuning_tests_rows_in_date_order_on_the_future():
    y = np.random.default_rng(0).permutation(np.arange(20) % 2).repeat(10)
    X = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=200)})
    assert min(KNNClassifierCV().fit(X, y).errors_.values()) > 0.25
    assert min(KNNClassifierCV(cv=5).fit(X, y).errors_.values()) < 0.1


def test_tuning_takes_a_splitter():
    X, y, groups = visits(40, 4)
    assert min(KNNRegressorCV(cv=GroupKFold(3)).fit(X, y, groups=groups).errors_.values()) > 0.4
    with pytest.raises(InputError, match="groups"):
        KNNClassifierCV(cv=GroupKFold(3)).fit(X, y)
    with pytest.raises(InputError, match="trains on some of the rows that it tests"):
        KNNClassifierCV(cv=[([0, 1], [1, 2])]).fit(X, y)


@pytest.mark.parametrize("scale", ["standard", "range", None])
@pytest.mark.parametrize("seed", range(6))
def test_leaving_out_in_one_search_equals_a_fit_for_each(scale, seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.lognormal(size=(120, 3)).round(seed % 3 * 2))
    X = X.mask(random.random(X.shape) < 0.05 * (seed > 1)).assign(c=random.choice([*"ab"], 120))
    groups = random.integers(70, size=120) if seed % 2 else np.arange(120)
    examples = Examples.of(X, random.integers(3, size=120), regress=seed > 3, groups=groups)
    examples = examples if seed % 2 else replace(examples, groups=None)
    metric, weights = ["euclidean", "manhattan", "chebyshev"][seed % 3], "distance"
    settings = Settings(4, metric, weights, scale)
    answers, in_doubt = left_out(fit_model(examples, settings))
    assert len(in_doubt) < 40
    for row in {*range(120)} - {*in_doubt}:
        model = fit_model(examples.take(np.flatnonzero(groups != groups[row])), settings)
        expected = model.by_k(examples.rows[[row]], [4], [weights])[0, 0, 0]
        assert answers[row] == pytest.approx(expected)


def test_large_and_small_groups_are_left_out_of_their_own_search():
    random = np.random.default_rng(0)
    X, groups = random.random((500, 3)), random.zipf(1.8, 500)
    weights = random.random(500) * (random.random(500) < 0.9)
    examples = Examples.of(X, X.sum(axis=1), regress=True, sample_weight=weights, groups=groups)
    distances, rows = fit_model(examples, Settings(4, scale=None)).nearest(None)
    expected = np.where((groups[:, None] == groups) | (weights == 0), np.inf, cdist(X, X))
    assert np.bincount(groups).max() > LARGE_GROUP
    assert rows.tolist() == expected.argsort()[:, :4].tolist()
    assert distances == pytest.approx(np.sort(expected)[:, :4])


def test_a_feature_that_settles_the_label_is_named():
    X, y, groups = visits(20, 6)
    table = pd.DataFrame(
        {"a": X[:, 0], "chick": groups, "score": y + X[:, 1] / 100, "row": range(120)}
    )
    assert giveaways(Examples.of(table, y)) == ["chick", "score"]
    assert giveaways(Examples.of(table, np.exp(X[:, 0]), regress=True)) == ["a"]
    assert giveaways(Examples.of(*load_wine(return_X_y=True))) == []
