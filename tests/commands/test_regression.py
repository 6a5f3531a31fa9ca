"""The commands, where the label is a measurement."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_hy import evaluate, fit, load_dataset


@pytest.mark.parametrize("folds", [KFold(5, shuffle=True, random_state=0), LeaveOneOut()])
def test_scores_are_scikit_learns(folds):
    data = load_dataset("plants.csv", "mass", features="height")
    data.X["height"] += np.random.default_rng(0).normal(size=60) / 100  # so that nothing ties
    peer = make_pipeline(StandardScaler(), KNeighborsRegressor(30, weights="distance"))
    options = {"k": 30, "weights": "distance", "leave_one_out": isinstance(folds, LeaveOneOut)}
    result = evaluate(data, **options).as_dict()
    expected, means = (
        cross_val_predict(model, data.X, data.y, cv=folds) for model in (peer, DummyRegressor())
    )
    assert [result[name] for name in ("rmse", "mae", "r2", "baseline")] == pytest.approx(
        [
            metrics.root_mean_squared_error(data.y, expected),
            metrics.mean_absolute_error(data.y, expected),
            metrics.r2_score(data.y, expected),
            metrics.root_mean_squared_error(data.y, means),
        ],
    )


@pytest.mark.parametrize(
    "command", ["predict {} plants.csv", "explain {} plants.csv", "evaluate {} --test plants.csv"]
)
def test_a_saved_model_and_the_printed_options_answer_as_the_file_does(run, command):
    options = run("fit plants.csv --label height -o m.knn").err.splitlines()[-2].split(": ")[1]
    direct = run(command.format("plants.csv"), "--label", "height")
    assert direct.status == 0
    assert run(command.format("m.knn")).out == direct.out
    assert run(f"{command.format('plants.csv')} --label height {options}").out == direct.out


def test_each_prediction_has_its_range(run):
    written = pd.read_csv(io.StringIO(run("predict plants.csv plants.csv --label height -k 9").out))
    model = fit("plants.csv", "height", k=9)
    assert written["prediction"].to_numpy() == pytest.approx(model.predict("plants.csv"), abs=1e-6)
    ranges = model.predict_range("plants.csv")
    assert written[["low", "high"]].to_numpy() == pytest.approx(ranges, abs=1e-6)
    why = json.loads(run("explain plants.csv plants.csv --label height -k 9 --json").out)
    assert why["range"] == ranges[0].tolist() and why["influences"][0]["column"] == "kind"


def test_a_model_that_learns_nothing_says_so_first(run):
    report = run("evaluate plants.csv --label mass --features soil -k 5").out
    assert report.startswith("No better than the baseline")
