"""Weights of rows and classes, cosine distance and sparse matrices."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_wine
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import balanced_accuracy_score, pairwise_distances
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from knn_hy import InputError, KNNClassifier, KNNClassifierCV

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
LINE = [[1], [2], [3], [9]]


@pytest.mark.parametrize("options", [{}, {"scale": "rank"}, {"learn": "discriminant"}])
def test_whole_weights_are_repeated_rows(options):
    X, y = load_wine(return_X_y=True)
    counts = np.arange(len(y)) % 4
    weighted = KNNClassifier(7, **options).fit(X, y, counts)
    repeated = KNNClassifier(7, **options).fit(X.repeat(counts, axis=0), y.repeat(counts))
    assert weighted.predict_proba(X * 1.01) == pytest.approx(repeated.predict_proba(X * 1.01))
    assert counts[weighted.kneighbors(X)[1]].all()


@pytest.mark.parametrize("unit", [0.1, 1000, 1e-200, 1e200])
def test_other_weights_multiply_the_votes_of_k_rows(unit):
    model = KNNClassifier(3).fit(LINE, list("aabb"), np.array([1, 1, 6, 1]) * unit)
    assert model.predict_proba([[0]])[0] == pytest.approx([0.25, 0.75])


def test_class_weights_multiply_the_votes():
    def shares(class_weight):
        model = KNNClassifier(3, class_weight=class_weight).fit(LINE, list("aaba"))
        return model.predict_proba([[0]])[0]

    assert shares({"b": 6}) == pytest.approx([0.25, 0.75])
    assert shares("balanced") == pytest.approx([0.4, 0.6])
    with pytest.raises(InputError, match="'c', which is not a class"):
        shares({"c": 2})


def test_tuning_for_balance_catches_a_rare_class():
    random = np.random.default_rng(0)
    y = random.random(4000) < 0.05
    X = random.normal(size=(4000, 3)) + 0.5 * y[:, None]
    plain, balanced = (
        KNNClassifierCV(class_weight=weight).fit(X[:1200], y[:1200])
        for weight in (None, "balanced")
    )
    assert balanced_accuracy_score(y[1200:], plain.predict(X[1200:])) < 0.52
    assert balanced_accuracy_score(y[1200:], balanced.predict(X[1200:])) > 0.62


def test_a_refit_that_fails_changes_nothing():
    for model in KNNClassifier(1), KNNClassifierCV():
        model.fit(LINE, list("aabb"))
        with pytest.raises(InputError):
            model.fit([[1], [np.inf]], ["x", "y"])
        assert model.predict(LINE).tolist() == list("aabb")


def test_cosine_is_scikit_learns_with_categories_as_indicators():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"a": random.normal(size=9), "b": random.normal(size=9), "c": list("xyz") * 3})
    model = KNNClassifier(9, metric="cosine", scale=None).fit(X, range(9))
    expanded = pd.get_dummies(X, dtype=float) * [1, 1, *[0.5**0.5] * 3]
    expected = np.sort(pairwise_distances(expanded, metric="cosine"))
    assert model.kneighbors(X)[0] == pytest.approx(expected)


def test_a_row_of_zeros_is_at_right_angles_to_all_others():
    model = KNNClassifier(3, metric="cosine", scale=None).fit([[1, 2], [0, 0], [3, 6]], range(3))
    assert model.kneighbors([[0, 0], [1e-200, 2e-200]])[0].round(9).tolist() == [
        [0, 1, 1],
        [0, 0, 1],
    ]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("width", [40, 900])
def test_sparse_matrices_are_searched_unscaled(metric, width):
    X = sparse.random(150, width, density=20 / width, format="csr", random_state=0)
    distances, rows = (
        KNNClassifier(metric=metric).fit(X[:100], np.arange(100) % 2).kneighbors(X[90:])
    )
    expected = NearestNeighbors(metric=metric).fit(X[:100]).kneighbors(X[90:])[0]
    assert distances == pytest.approx(expected, abs=1e-7)
    assert not distances[:10, 0].any() and rows[:10, 0].tolist() == list(range(90, 100))


def test_cosine_holds_no_second_dense_table_of_words():
    X = sparse.random(1000, 2000, density=0.01, format="csr", random_state=0)
    tracemalloc.start()
    KNNClassifier(metric="cosine", n_jobs=1).fit(X, np.arange(1000) % 2).predict(X[:9])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * X.toarray().nbytes


def test_documents_that_share_no_word_all_tie():
    X = sparse.csr_array(np.diag(np.arange(1, 602)))
    model = KNNClassifier(1, metric="cosine").fit(X[:600], np.arange(600) < 150)
    assert model.predict_proba(X[600:]).tolist() == [[0.75, 0.25]]


def test_pipelines_of_text_and_of_indicators():
    random = np.random.default_rng(0)
    y = np.arange(300) % 2
    words = random.integers(3000, size=(300, 20))
    words[:, :3] = random.integers(10, size=(300, 3)) + 10 * y[:, None]
    texts = [" ".join(f"w{word}" for word in text) for text in words]
    text = make_pipeline(TfidfVectorizer(), KNNClassifierCV()).fit(texts[:200], y[:200])
    assert text[-1].best_params_["scale"] is None and text.score(texts[200:], y[200:]) > 0.9
    coded = make_pipeline(OneHotEncoder(), KNNClassifierCV()).fit(words[:200, :3], y[:200])
    assert coded.score(words[200:, :3], y[200:]) == 1


def test_a_sparse_matrix_over_the_limit_is_refused_at_once():
    with pytest.raises(InputError, match="over the limit"):
        KNNClassifier().fit(sparse.eye(100_000, format="csr"), np.arange(100_000) % 2)
