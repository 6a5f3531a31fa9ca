"""Small cases whose answers can be worked out by hand."""

import numpy as np
import pandas as pd
import pytest

import knn_hy
from knn_hy.errors import InputError
from knn_hy.ml.estimators import KNNClassifier
from knn_hy.ml.settings import TIES, WEIGHTS

PEOPLE = pd.DataFrame({"age": [20.0, 30.0, 70.0], "town": ["Ayr", "Bath", None]})


def distances_to(query, train=PEOPLE, **options):
    """From the query to each training row, in training order."""
    model = KNNClassifier(len(train), **{"scale": None, "metric": "manhattan"} | options)
    distances, rows = model.fit(train, range(len(train))).kneighbors(query)
    return distances[0, rows[0].argsort()].tolist()


def column(*values):
    return [[value] for value in values]


@pytest.mark.parametrize("scale", ["standard", "range", None])
@pytest.mark.parametrize(
    "values",
    [1700000000 + np.arange(4), [1, 2, 3, 1e20], np.arange(4) * 1e-20, 2.0**52 + np.arange(4)],
)
def test_close_rows_each_get_their_own_label_at_distance_zero(values, scale):
    model = KNNClassifier(1, scale=scale).fit(column(*values), list("abcd"))
    assert model.predict(column(*values)).tolist() == list("abcd")
    assert not model.kneighbors(column(*values))[0].any()


@pytest.mark.parametrize("unit", [1e-200, 1e140])
def test_scaling_copes_with_extreme_units(unit):
    found = distances_to([[0.0]], column(-unit, unit), scale="standard")
    assert found == pytest.approx([1, 1])


@pytest.mark.parametrize("dtype", [object, "category", "string"])
@pytest.mark.parametrize(
    ("age", "town", "expected"),
    [(20, "Ayr", [0, 11, 51]), (None, None, [21, 11, 30]), (30, "York", [11, 1, 41])],
)
def test_categories_gaps_and_unseen_values(dtype, age, town, expected):
    query = pd.DataFrame({"age": [age], "town": [town]}).astype({"town": dtype})
    assert distances_to(query, PEOPLE.astype({"town": dtype})) == expected
    assert distances_to([[age, town]], PEOPLE.to_numpy().tolist()) == expected


def test_other_kinds_of_column():
    days = pd.to_datetime(["2020-01-01", "2020-01-03", None])
    table = pd.DataFrame(
        {"day": days, "count": pd.array([1, None, 5]), "flag": [True, False, True]}
    )
    assert distances_to(table[:1], table) == [0, 2 * 86400 + 2 + 1, 86400 + 4]
    assert distances_to([[1, 2]], np.ma.masked_equal([[1, 4], [9, 6]], 9)) == [2, 4]


def test_columns_that_say_nothing_are_harmless():
    train = [[0, 5, np.nan], [2, 5, np.nan]]
    assert distances_to([[0, 1e9, 7]], train, scale="standard") == [0, 2]


def test_column_weights_multiply_differences_and_mismatches():
    query = [[21, "Ayr"]]
    assert distances_to(query, column_weights={"town": 0.5}) == [1, 9.5, 49.5]
    assert distances_to(query, column_weights=[2, 0]) == [2, 18, 98]
    assert distances_to(query, column_weights=[3, 4], metric="hamming") == [3, 7, 7]


def test_query_columns_are_matched_by_name():
    query = pd.DataFrame({"note": ["x"], "town": ["Ayr"], "age": [20]})
    assert distances_to(query) == [0, 11, 51]
    with pytest.raises(InputError, match="no column named age"):
        distances_to(query.drop(columns="age"))


def test_an_arrow_table_keeps_its_column_names():
    arrow = pytest.importorskip("pyarrow")
    assert distances_to(arrow.table({"town": ["Ayr"], "age": [20]})) == [0, 11, 51]


def test_a_function_sees_scaled_numbers_and_the_categories_themselves():
    def metric(one, other):
        return abs(one[0] - other[0]) + len(one[1]) + len(other[1] or "")

    assert distances_to([[20, "Exeter"]], metric=metric, scale="range") == [9, 10.2, 7]
    assert distances_to([[0, 0]], [[3, 4], [0, 1]], metric=knn_hy.distance) == [5, 1]


@pytest.mark.parametrize(("ties", "winner"), [("fair", "b"), ("article", "c"), ("smallest", "a")])
def test_a_tied_vote(ties, winner):
    model = KNNClassifier(3, ties=ties).fit(column(1, 2, 3), ["b", "a", "c"])
    assert model.predict([[0]]) == winner == model.classes_[model.predict_proba([[0]]).argmax()]


def test_fair_ties():
    def vote(k, values, labels):
        return KNNClassifier(k, scale=None).fit(column(*values), list(labels)).explain([[0.3]])[0]

    assert vote(1, [0.2, 0.4, 0.4], "abb").votes == {"b": 2, "a": 1}  # equal up to rounding
    assert vote(1, [0.2, 0.4000001], "ab").votes == {"a": 1}
    assert vote(4, [0.2, 0.4, 0.7, 0.6], "abab").prediction == "b"  # the second nearest decides
    assert vote(2, [0.2, 0.4, 9], "abb").prediction == "b"  # a dead heat: the commoner class


@pytest.mark.parametrize("weights", WEIGHTS)
def test_an_exact_match(weights):
    model = KNNClassifier(4, weights=weights, scale=None).fit(column(0, 0, 1e-200, 1), list("abbb"))
    expected = [0.25, 0.75] if weights == "uniform" else [1 / 3, 2 / 3]
    assert model.predict_proba([[0]])[0] == pytest.approx(expected)


@pytest.mark.parametrize("ties", TIES)
def test_thousands_of_identical_rows(ties):
    labels = ["a"] * 2000 + ["b"] * 3000
    shares = KNNClassifier(ties=ties).fit(np.ones((5000, 3)), labels).predict_proba([[1, 1, 2]])
    assert shares.tolist() == [[0.4, 0.6] if ties == "fair" else [1, 0]]


@pytest.mark.parametrize(
    "labels", [[1, "1"], [(1, 2), (3, 4)], [True, False], [0.5, 1.5], pd.Categorical(["y", "x"])]
)
def test_labels_of_any_type(labels):
    model = KNNClassifier(1).fit(column(0, 1), labels)
    assert model.predict(column(0, 1)).tolist() == list(labels)
    assert model.score(column(0, 1), [labels[0], "never seen"]) == 0.5


def test_explain():
    model = KNNClassifier(2, scale=None, weights="distance").fit(PEOPLE, ["young", "young", "old"])
    (explanation,) = model.explain([[23, "Bath"]])
    first, second = explanation.neighbors
    assert first == (0, 10**0.5, "young", 1 / 10**0.5, {"age": 0.9, "town": 0.1})
    assert second == (1, 7, "young", 1 / 7, {"age": 1, "town": 0})
    assert explanation.column_shares == {"age": 58 / 59, "town": 1 / 59}
    assert (explanation.prediction, explanation.share) == ("young", 1)


def test_fit_copies_the_rows_and_no_queries_give_no_answers():
    rows = np.array(column(0.0, 1.0))
    model = KNNClassifier(1, scale=None).fit(rows, ["a", "b"])
    rows[:] = rows[::-1].copy()
    assert model.predict([[0]]) == "a"
    assert model.predict_proba(rows[:0]).shape == (0, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_neighbors": 0}, "1 or more, not 0"),
        ({"n_neighbors": 2.5}, "whole number"),
        ({"n_neighbors": 4}, "is 4, but there are only 3 rows"),
        ({"metric": "sine"}, "metric must be one of"),
        ({"weights": ["uniform"]}, "weights must be one of"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"column_weights": [1]}, "each of the 2 columns"),
        ({"column_weights": [1, -1]}, "between 0 and"),
        ({"column_weights": {"height": 1}}, "'height', which is not a column"),
        ({"column_weights": {"town": 2}, "metric": min}, "only numeric columns"),
    ],
)
def test_bad_options_fail_at_fit(options, message):
    with pytest.raises(InputError, match=message):
        KNNClassifier(**{"n_neighbors": 1} | options).fit(PEOPLE, [1, 2, 3])


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (PEOPLE.replace(30, -np.inf), [1, 2, 3], r"Row 1 .* column 'age', holds infinity"),
        ([[1, 2], [3, 1e200]], [1, 2], r"Row 1 .* column 1, holds 1e\+200, beyond"),
        ([[1, 2], [3]], [1, 2], "same number of values"),
        (PEOPLE, [1, None, 3], "Row 1 .* has no label"),
        (PEOPLE, [1, 2], "3 labels"),
        (PEOPLE[:0], [], "no rows"),
    ],
)
def test_bad_training_data(X, y, message):
    with pytest.raises(InputError, match=message):
        KNNClassifier(1).fit(X, y)


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        ([[1, "Ayr"], [np.inf, "Ayr"]], {}, "Row 1 .* column 'age', holds infinity"),
        ([["old", "Ayr"]], {}, "column 'age', holds 'old', where a number belongs"),
        ([20, "Ayr"], {}, "one row is written"),
        ([[20, "Ayr"]], {"metric": lambda *_: np.nan}, "one finite number"),
        (None, {}, "one is left out"),
    ],
)
def test_bad_queries(query, options, message):
    with pytest.raises(InputError, match=message):
        distances_to(query, **options)
