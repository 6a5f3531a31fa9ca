"""The classifier against the Hy port, scikit-learn, published figures and its own invariants."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import knn_hy
from knn_hy import lab
from knn_hy.ml.estimators import KNNClassifier
from knn_hy.ml.settings import TIES, WEIGHTS

WINE = load_wine(return_X_y=True)


def coarse_table(seed, rows=60, columns=3):
    """One-decimal numbers from a short list, so that distances and votes often tie."""
    random = np.random.default_rng(seed)
    table = random.integers(1, 6, size=(rows + 30, columns)) / 10
    return table[:rows], random.integers(3, size=rows), table[rows:]


@parametrize_with_checks([KNNClassifier()])
def test_scikit_learn_estimator_checks(estimator, check):
    check(estimator)


def test_pipeline_grid_search_and_pickle():
    pipeline = make_pipeline(MinMaxScaler(), KNNClassifier(scale=None))
    search = GridSearchCV(pipeline, {"knnclassifier__n_neighbors": [1, 7]}).fit(*WINE)
    assert search.best_score_ > 0.93
    assert (pickle.loads(pickle.dumps(search)).predict(WINE[0]) == search.predict(WINE[0])).all()


@pytest.mark.parametrize("k", [1, 2, 4, 7, 60])
def test_article_ties_equal_the_hy_classify(k):
    X, y, queries = coarse_table(k)
    train = [[*row, label] for row, label in zip(X.tolist(), y.tolist(), strict=True)]
    model = KNNClassifier(k, scale=None, ties="article").fit(X, y)
    points = [[*query, None] for query in queries.tolist()]
    assert model.predict(queries).tolist() == [knn_hy.classify(point, train, k) for point in points]
    distances, rows = model.kneighbors(queries)
    for point, found, near in zip(points, distances.tolist(), rows, strict=True):
        assert found == [knn_hy.distance(point, train[row]) for row in near]


@pytest.mark.parametrize(("weights", "tally"), [("uniform", lab.sum), ("inverse_square", lab.sumw)])
@pytest.mark.parametrize("k", [1, 3, 5, 11])
def test_hamming_gives_the_labs_votes(k, weights, tally):
    for query in lab.loans():
        others = [example for example in lab.loans() if example != query]
        model = KNNClassifier(k, metric="hamming", weights=weights, ties="article")
        model.fit([each.attributes for each in others], [each.label for each in others])
        sums = tally(lab.neighbors(query.attributes, k, others))
        expected = {label: votes for votes, label in sums if votes}
        assert model.explain([query.attributes])[0].votes == pytest.approx(expected)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(
    ("scale", "scaler"), [("standard", StandardScaler), ("range", MinMaxScaler)]
)
def test_equals_scikit_learn_where_nothing_ties(metric, weights, scale, scaler):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(350, 4)) * [1, 10, 1e3, 1e-3] + 7, random.integers(4, size=300)
    ours = KNNClassifier(metric=metric, weights=weights, scale=scale).fit(X[:300], y)
    theirs = make_pipeline(scaler(), KNeighborsClassifier(metric=metric, weights=weights))
    expected = theirs.fit(X[:300], y).predict_proba(X[300:])
    assert ours.predict_proba(X[300:]) == pytest.approx(expected)


def test_scaling_in_blocks_equals_scikit_learns_with_gaps():
    random = np.random.default_rng(0)
    X = np.sort(random.lognormal(size=(600_000, 3)), axis=0) + np.array([0, 1e6, -50])
    X[random.random(X.shape) < 0.1] = np.nan
    scaled = np.nan_to_num(StandardScaler().fit_transform(X))
    distances, rows = KNNClassifier().fit(X, np.arange(len(X)) % 2).kneighbors(X[-2:])
    assert distances == pytest.approx(np.linalg.norm(scaled[rows] - scaled[-2:, None], axis=2))


@pytest.mark.parametrize(("scale", "correct"), [(None, 137), ("standard", 170)])
def test_wine_leave_one_out(scale, correct):
    assert (KNNClassifier(1, scale=scale).fit(*WINE).predict(None) == WINE[1]).sum() == correct


def test_published_optdigits_table(shared):
    train, test = (
        np.loadtxt(shared / "data" / f"optdigits.{part}", delimiter=",") for part in ("tra", "tes")
    )
    model = KNNClassifier(scale=None, ties="smallest").fit(train[:, :-1], train[:, -1])
    labels = model.votes_by_k(test[:, :-1], range(1, 12))[0].argmax(axis=-1)
    published = [1761, 1750, 1758, 1754, 1759, 1757, 1755, 1755, 1756, 1753, 1759]
    assert (labels == test[:, -1]).sum(axis=1).tolist() == published


@pytest.mark.parametrize("seed", range(25))
def test_order_units_and_class_names_change_no_default_prediction(seed):
    X, y, queries = coarse_table(seed)
    random = np.random.default_rng(seed)
    table = pd.DataFrame(np.vstack([X, queries])).mask(random.random((90, 3)) < 0.1)
    table["colour"] = random.choice(["red", "blue", None], 90)
    y = random.permutation(np.repeat([0, 1, 2], [17, 20, 23]))  # unequal, to decide dead heats
    expected = KNNClassifier().fit(table[:60], y).predict(table[60:])
    table[0], table[1] = table[0] * 2.54, table[1] * 1.8 + 1e5
    table, order = table[["colour", 2, 0, 1]], random.permutation(60)
    names = np.array(["z", "a", "m"])
    changed = KNNClassifier().fit(table.iloc[order], names[y[order]])
    assert (changed.predict(table[60:]) == names[expected]).all()


@pytest.mark.parametrize("ties", TIES)
def test_one_search_gives_every_k_and_weighting_and_agrees_with_predict(ties):
    X, y, queries = coarse_table(0)
    ks = [8, 1, 2, 60, 2]
    shares = KNNClassifier(ties=ties).fit(X, y).votes_by_k(queries, ks, WEIGHTS)
    assert shares.sum(axis=-1) == pytest.approx(1)
    for by_k, weights in zip(shares, WEIGHTS, strict=True):
        for expected, k in zip(by_k, ks, strict=True):
            model = KNNClassifier(k, weights=weights, ties=ties).fit(X, y)
            assert model.predict_proba(queries) == pytest.approx(expected)
            assert (model.predict(queries) == expected.argmax(axis=1)).all()
            assert model.predict(queries[:1]) == expected[0].argmax()


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize(("rows", "columns"), [(40, 2), (3000, 1)])
def test_leaving_one_out_equals_removing_the_row(ties, rows, columns):
    X, y, _ = coarse_table(1, rows, columns)
    model = KNNClassifier(3, scale=None, ties=ties)
    shares, (distances, near) = model.fit(X, y).predict_proba(None), model.kneighbors()
    for row in [*range(30), *range(rows - 10, rows)]:
        model.fit(np.delete(X, row, axis=0), np.delete(y, row))
        assert model.predict_proba(X[[row]])[0] == pytest.approx(shares[row])
        expected_distances, others = model.kneighbors(X[[row]])
        assert (expected_distances == distances[row]).all()
        assert (others + (others >= row) == near[row]).all()


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("ties", TIES)
def test_counting_copies_equals_listing_them(weights, ties):
    X, y, queries = coarse_table(2, rows=4000, columns=1)
    queries = np.vstack([queries[:5], queries[:5] + 0.05])
    model = KNNClassifier(weights=weights, ties=ties).fit(X, y)
    answers = model.predict(queries), model.predict_proba(queries), model.explain(queries)
    for label, shares, listed in zip(*answers, strict=True):
        assert (label, shares.max()) == (listed.prediction, pytest.approx(listed.share))
    assert model.kneighbors(queries, 900)[1].shape == (10, 900)
