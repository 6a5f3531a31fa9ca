"""KNNClassifier's `learn` and `scale="rank"`, against scikit-learn and scipy."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import mutual_info_score

from knn_hy import KNNClassifier
from knn_hy.errors import InputError
from knn_hy.ml.settings import METRICS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
each_method = pytest.mark.parametrize("learn", ["relevance", "discriminant"])


@pytest.fixture
def generator():
    return np.random.default_rng(0)


@pytest.fixture
def mixed(generator):
    y = generator.integers(3, size=120)
    X = pd.DataFrame(
        {
            "size": (y + generator.normal(size=120)).round(1),
            "colour": np.array(["red", "green", "blue", None])[y + generator.integers(2, size=120)],
            "noise": np.where(generator.random(120) < 0.1, np.nan, generator.random(120)),
        }
    )
    return X, y


def test_rank_is_standard_scaling_of_scipys_ranks(generator):
    X, y = generator.lognormal(size=(80, 3)).round(1), np.arange(80) % 2
    ours = KNNClassifier(scale="rank").fit(X, y).kneighbors(X)[0]
    ranks = rankdata(X, axis=0)
    assert np.allclose(ours, KNNClassifier().fit(ranks, y).kneighbors(ranks)[0])


def test_rank_of_new_values_and_gaps():
    model = KNNClassifier(1, scale="rank").fit([[0], [1], [2], [997]], list("abcd"))
    step = 1 / np.std([1, 2, 3, 4])
    distances = model.kneighbors([[0.5], [1e9], [np.nan], [250]])[0].ravel()
    assert distances[:2] == pytest.approx([step / 2, 0])
    assert distances[2] == distances[3] > 0


def test_relevance_is_the_root_of_mutual_information(generator):
    y = generator.integers(2, size=2000)
    X = pd.DataFrame({name: y ^ (generator.random(2000) < name) for name in (0.1, 0.3)}) > 0
    information = [mutual_info_score(y, X[name]) - 1 / 4000 for name in X]
    model = KNNClassifier(2000, metric="manhattan", learn="relevance").fit(X, y)
    weak = np.sqrt(information[1] / information[0])
    assert np.unique(model.kneighbors(X[:1])[0]) == pytest.approx([0, weak, 1, 1 + weak])


def test_relevance_sees_a_column_that_is_nearly_always_zero(generator):
    y = np.arange(400) < 20
    X = np.column_stack([y * (1 + generator.random(400)), generator.normal(size=(400, 40))])
    assert KNNClassifier(learn="relevance").fit(X, y).score(None, y) > 0.99


def test_discriminant_matches_lda_where_plain_distance_fails(generator):
    y = np.arange(600) % 2
    X = 30 * generator.normal(size=(600, 3)) @ generator.normal(size=(3, 8))
    X += generator.normal(size=X.shape) + 5 * np.outer(y, np.eye(8)[0])
    plain, learnt, lda = (
        model.fit(X[:300], y[:300]).score(X[300:], y[300:])
        for model in [
            KNNClassifier(),
            KNNClassifier(learn="discriminant"),
            LinearDiscriminantAnalysis(),
        ]
    )
    assert plain < 0.7 and learnt > lda - 0.05


@each_method
def test_leave_one_out_does_not_learn_from_the_row(learn, generator):
    X, y = generator.normal(size=(100, 400)), np.arange(100) % 2
    model = KNNClassifier(15, learn=learn).fit(X, y)
    with_its_own_label = model.kneighbors(X, 16)[1][:, 1:]
    assert np.mean((y[with_its_own_label].mean(axis=1) > 0.5) == y) > 0.65
    assert model.score(None, y) < 0.6
    assert not (model.kneighbors()[1] == np.arange(100)[:, None]).any()


@each_method
@pytest.mark.parametrize("metric", METRICS)
def test_a_training_row_is_an_exact_match_in_any_batch(learn, metric, mixed):
    X, y = mixed
    model = KNNClassifier(metric=metric, learn=learn).fit(X, y)
    together = model.kneighbors(X)[0]
    assert not together[:, 0].any()
    assert np.array_equal(together[7:10], [model.kneighbors(X[i : i + 1])[0][0] for i in (7, 8, 9)])


@each_method
@pytest.mark.parametrize("scale", ["standard", "rank"])
def test_order_units_and_constants_change_no_distance(learn, scale, mixed, generator):
    X, y = mixed
    other = X.assign(size=X["size"] * 1000 + 7, one=1, same="x").iloc[:, ::-1]
    order = generator.permutation(100)
    first = KNNClassifier(scale=scale, learn=learn).fit(X[:100], y[:100])
    second = KNNClassifier(scale=scale, learn=learn).fit(other.iloc[order], -y[order])
    assert np.allclose(first.kneighbors(X[100:])[0], second.kneighbors(other[100:])[0])


@each_method
def test_explanations_share_the_distance_among_the_tables_columns(learn, mixed):
    model = KNNClassifier(learn=learn).fit(*mixed)
    (explanation,) = model.explain([{"size": 1, "colour": "unseen", "noise": 0.5}])
    shares = explanation.column_shares
    assert list(shares) == ["size", "colour", "noise"]
    assert sum(shares.values()) == pytest.approx(1)
    assert max(shares, key=shares.get) == "colour"


@each_method
def test_leave_one_out_among_thousands_of_copies(learn):
    X, y = np.repeat([[0.0], [1.0]], 1000, axis=0), np.tile([0, 0, 0, 1], 500)
    shares = KNNClassifier(learn=learn).fit(X, y).predict_proba(None)
    assert shares[:, 1] == pytest.approx((250 - y) / 999)


def test_what_cannot_be_learnt_is_refused():
    with pytest.raises(InputError, match="learn must be one of"):
        KNNClassifier(1, learn="magic").fit([[1]], [1])
    with pytest.raises(InputError, match="function as the metric"):
        KNNClassifier(1, learn="relevance", metric=lambda a, b: 0).fit([[1]], [1])
    with pytest.raises(InputError, match="at most 2,000"):
        KNNClassifier(1, learn="discriminant").fit(np.eye(2, 2001), [1, 2])
