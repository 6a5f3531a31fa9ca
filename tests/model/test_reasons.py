"""What an answer depends on, and the flags on queries that training says little about."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_wine

from knn_hy import KNNClassifier, KNNRegressor

FAR, MISSING = "far from training", "mostly missing"


@pytest.fixture
def people():
    random = np.random.default_rng(0)
    return pd.DataFrame({"age": random.uniform(1, 70, 200), "sex": random.choice([*"fm"], 200)})


def test_the_column_that_flips_the_answer_comes_first_though_no_neighbour_differs_in_it(people):
    model = KNNClassifier(column_weights={"sex": 9}).fit(people, people["sex"] == "f")
    (why,) = model.explain([{"age": 30, "sex": "f"}])
    assert why.column_shares == {"age": 1, "sex": 0}
    assert why.influences == [("sex", 1, 0, 0, 1, ("m", False)), ("age", 0, 1, 1, 0, None)]


def test_influences_are_what_predicting_the_changed_rows_gives():
    X = pd.DataFrame({"rooms": [1, 2, 2, 3], "town": list("aaab")})
    (why,) = KNNRegressor(1, column_weights=[9, 1]).fit(X, [10, 20, 20, 70]).explain([[1, "a"]])
    assert why.influences[0][:4] == ("rooms", pytest.approx((10 + 10 + 60) / 3), 20, 70)


@pytest.mark.parametrize("rare", [(5000, 9000), (40, 41)])
def test_a_rare_value_that_flips_the_answer_is_found(people, rare):
    random = np.random.default_rng(0)
    gain = np.r_[random.uniform(*rare, 3), random.uniform(0, 30, 100), random.uniform(50, 99, 97)]
    model = KNNClassifier(1, column_weights={"gain": 999})
    model.fit(people.assign(gain=gain), np.arange(200) < 3)
    first = model.explain([[30, "f", 10]])[0].influences[0]
    assert (first.column, first.flip) == ("gain", (gain[:3].min(), True))
    assert first.flips == pytest.approx(3 / 200)


def test_filled_in_numbers_are_marked_and_silent_neighbours_left_out():
    X = pd.DataFrame({"age": [np.nan, 20, 40], "fare": [7, 7, 7]})
    model = KNNClassifier(3, weights="distance").fit(X, list("abb"))
    (why,) = model.explain([[None, 7]])
    assert [near.row for near in why.neighbors] == [0]
    assert why.filled == {None: ["age"], 0: ["age"]}


@pytest.mark.parametrize("options", [{}, {"scale": "rank", "learn": "relevance"}])
def test_wrong_units_and_empty_rows_are_flagged_and_ordinary_ones_are_not(options):
    X, y = load_wine(return_X_y=True, as_frame=True)
    model = KNNClassifier(**options).fit(X[::2], y[::2])
    assert np.mean(model.flags(X[1::2]) != "") < 0.03
    assert set(model.flags(X.assign(alcohol=X["alcohol"] / 100))) == {FAR}
    assert set(model.flags(X.assign(**dict.fromkeys(X.columns[:7], np.nan)))) == {MISSING}
    assert model.explain(X[:1] * 10)[0].flag == FAR


def test_a_query_within_every_range_can_still_be_far():
    line = np.linspace(0, 1, 100)
    model = KNNRegressor().fit(np.column_stack([line, line]), line)
    assert model.flags([[0.5, 0.51], [0, 1]]).tolist() == ["", FAR]


def test_copies_and_long_tails_raise_few_false_flags():
    X, y = load_breast_cancer(return_X_y=True)
    model = KNNClassifier().fit(X[::2].repeat(3, axis=0), y[::2].repeat(3))
    assert np.mean(model.flags(X[1::2]) != "") < 0.03
