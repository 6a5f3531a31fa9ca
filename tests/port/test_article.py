"""The article's published results through Python, and its own code under SBCL."""

import random

import numpy as np
import pytest
from oracles import article_forms, sbcl
from sklearn.datasets import load_iris, load_wine

import knn_hy

WINE = knn_hy.wine()
RANKING = (
    "1 1 1 1 1 1 1 2 1 2 1 1 1 1 3 3 3 3 3 1 3 2 1 3 2 2 2 2 3 2 3 2 3 2 2 3 2 2 1 2 2 2 2 2 2"
)


def table(train, k):
    return knn_hy.make_table((knn_hy.read_label(x), knn_hy.classify(x, train, k)) for x in WINE)


def counts(text):
    """'31:5' is ((3, 1), 5)."""
    return [((int(cell[0]), int(cell[1])), int(cell[3:])) for cell in text.split()]


def test_every_printed_result_in_order():
    state = knn_hy.RandomState()
    train = knn_hy.sample(WINE, 45, state)
    assert train == knn_hy.sample(WINE, 45)
    x = WINE[state.random(178)]
    assert (x[-1], knn_hy.process(x, train)) == (1, [*map(int, RANKING.split())])
    x = WINE[state.random(178)]
    assert (x[-1], knn_hy.classify(x, train, 3)) == (3, 1)
    four, eight = table(train, 4), table(train, 8)
    assert four == counts("31:5 32:22 33:21 21:3 23:17 22:51 12:6 13:6 11:47")
    assert eight == counts("33:20 32:28 21:2 23:11 22:58 13:13 11:46")
    assert "X-squared = 108.0064, df = 4, p-value < 2.2e-16" in str(knn_hy.chisq_test(four))
    assert "X-squared = 139.2728, df = 4, p-value < 2.2e-16" in str(knn_hy.chisq_test(eight))
    seventy = table(knn_hy.sample(WINE, 70, state), 4)
    assert seventy == counts("31:8 32:25 33:15 21:7 23:21 22:43 13:1 11:58")


def test_the_bundled_data_is_scikit_learns():
    wine, iris = load_wine(), load_iris()
    assert np.array_equal(WINE, np.column_stack([wine.data, wine.target + 1]))
    assert knn_hy.iris() == [
        [*x, iris.target_names[y]] for x, y in zip(iris.data, iris.target, strict=True)
    ]


@pytest.mark.parametrize("seed", [0, 5489, 2**32 - 1])
def test_the_generator_is_numpys_legacy_twister(seed):
    ours, theirs = knn_hy.RandomState(seed), np.random.RandomState(seed)
    limits = [1, 2, 3, 178, 256, 257, 10**9] * 150
    assert [*map(ours.random, limits)] == [*map(theirs.randint, limits)]


def test_the_second_neighbour_wins_a_tied_vote():
    assert knn_hy.classify([0], [[1, "near"], [2, "far"]], 2) == "far"


def test_agreement_with_the_articles_code_on_data_full_of_ties(shared, tmp_path):
    def lisp(value):
        return f"#({' '.join(map(lisp, value))})" if isinstance(value, list) else repr(value)

    generator = random.Random(1)
    forms = [form for form in article_forms(shared) if form.startswith("(defun")]
    expected = []
    for _ in range(300):
        width, step = generator.randint(1, 6), generator.choice([1.0, 0.1, 0.7])
        x, *train = [
            [*(generator.randrange(4) * step for _ in range(width)), generator.randint(1, 4)]
            for _ in range(generator.randint(2, 90))
        ]
        k = generator.randint(1, len(train))
        forms.append(
            f"(let* ((x {lisp(x)}) (rows {lisp(train)}) (labels (process x rows)))"
            f" (vector (distance x (aref rows 0)) labels (classify x rows {k})"
            " (map 'vector #'cdr (make-table (map 'list #'cons labels (reverse labels))))))"
        )
        labels = knn_hy.process(x, train)
        tally = [count for _, count in knn_hy.make_table(zip(labels, labels[::-1], strict=True))]
        expected.append(
            lisp([knn_hy.distance(x, train[0]), labels, knn_hy.classify(x, train, k), tally])
        )
    assert sbcl(forms, tmp_path)[-300:] == expected


@pytest.mark.parametrize("kind", [list, tuple, np.array])
def test_rows_of_any_kind_give_plain_values(kind):
    train = kind([kind(row) for row in WINE[::4]])
    label = knn_hy.classify(kind(WINE[100]), train, np.int64(3))
    assert label == 2
    assert type(label) in (int, float)


def test_small_numpy_integers_do_not_wrap_around():
    train = [list(row) for row in np.array([[0, 1], [200, 2]], dtype=np.uint8)]
    assert knn_hy.classify([np.uint8(190)], train, 1) == 2
