"""Subjects, copies, time and rare classes, through the commands."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold, ShuffleSplit, cross_val_predict

from knn_hy import InputError, KNNClassifier, evaluate, predict, tune


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def visits(random):
    """The label is given to each patient at random."""
    patient = np.arange(80).repeat(4)
    values = random.normal(size=(80, 4))[patient] + 0.05 * random.normal(size=(320, 4))
    labels = random.choice(["drug", "placebo"], 80)[patient]
    return pd.DataFrame(values, columns=[*"abcd"]).assign(patient_id=patient, label=labels)


@pytest.fixture
def months(random):
    """Everything drifts, so a month is like the next and says nothing of later years."""
    values = random.normal(size=(240, 3)).cumsum(axis=0)
    labels = random.permutation(["up", "down"] * 12).repeat(10)
    dates = pd.date_range("2000-01-01", periods=240, freq="MS")
    return pd.DataFrame(values, columns=[*"abc"]).assign(date=dates, label=labels)


def test_an_id_that_repeats_keeps_its_rows_together(visits):
    honest = evaluate(visits)
    assert honest.accuracy < 0.62 and evaluate(visits, shuffle=True).accuracy > 0.95
    assert "each patient_id (80 groups)" in honest.held_out and not honest.beats_baseline
    assert evaluate(visits, k=1, leave_one_out=True).accuracy < 0.62
    assert min(tune(visits).errors.values()) > 0.3


def test_groups_by_name_by_values_and_by_splitter(visits, run):
    visits.rename(columns={"patient_id": "bed"}).to_csv("a.csv", index=False)
    assert "bed alone settles label" in run("evaluate a.csv -k 1").err
    expected = evaluate(visits, k=1).predictions
    assert evaluate("a.csv", k=1, group="bed").predictions == expected
    ids, X = visits["patient_id"], visits[[*"abcd"]]
    assert evaluate("a.csv", k=1, ignore="bed", groups=ids).predictions == expected
    expected = cross_val_predict(KNNClassifier(1), X, visits["label"], groups=ids, cv=GroupKFold(3))
    assert evaluate(visits, k=1, cv=GroupKFold(3)).predictions == expected.tolist()
    assert evaluate(visits, k=1, folds=ShuffleSplit(3, test_size=200), shuffle=True).rows == 600


def test_copies_stay_with_their_originals(visits):
    doubled = pd.concat([visits[::4]] * 2).drop(columns="patient_id")
    honest = evaluate(doubled, k=1)
    assert honest.accuracy < 0.62 and evaluate(doubled, k=1, shuffle=True).accuracy > 0.8
    assert "80 copies" in honest.held_out


@pytest.mark.parametrize("step", [1, -1])
def test_rows_in_date_order_are_tested_on_the_future(months, step):
    honest = evaluate(months[::step])
    assert honest.accuracy + 0.1 < evaluate(months, shuffle=True).accuracy
    assert honest.lines == ([*range(41, 241)] if step == 1 else [*range(1, 201)])
    assert "order of date" in honest.held_out


def test_dates_in_no_order_count_only_when_named(months):
    mixed = months.sample(frac=1, random_state=0)
    assert evaluate(mixed, k=1).rows == 240
    assert evaluate(mixed, k=1, time="date").accuracy == evaluate(months, k=1).accuracy


def test_a_rare_class(random, run):
    bad = random.random(1500) < 0.05
    values = random.normal(size=(1500, 2)) + 0.6 * bad[:, None]
    pd.DataFrame(values, columns=["a", "b"]).assign(label=bad).to_csv("a.csv", index=False)
    report = run("evaluate a.csv -k 25").out
    assert report.startswith("No better than the baseline") and "Try --balanced" in report
    balanced = json.loads(run("evaluate a.csv -k 75 --balanced --json").out)
    assert balanced["beats_baseline"] and balanced["classes"][1]["recall"] > 0.55
    assert run("tune a.csv --balanced").out.endswith("--balanced\n")


def test_too_many_folds_are_refused_before_any_is_made(random):
    table = pd.DataFrame({"a": random.random(60_000), "label": np.arange(60_000) % 2})
    with pytest.raises(InputError, match="50,001 fits"):
        evaluate(table, k=1, folds=50_001)


def test_far_and_empty_queries_are_flagged(run):
    result = predict("plants.csv", [[1, 100, "clay"], [1, 1e5, "clay"], [None, None, "clay"]], k=3)
    assert result.frame["flag"].tolist() == ["", "far from training", "mostly missing"]
    assert sum("Flagged 1 row" in note for note in result.notes) == 2
    assert "Flag: far from training" in run("explain plants.csv 1,1e5,clay -k 3").out
    assert run("predict plants.csv new.csv -k 3 --columns id,flag").out == "id,flag\n007,\n008,\n"


@pytest.mark.parametrize(
    ("words", "lowest", "highest"),
    [
        ("pbcseq.csv --label trt --ignore futime", 0.42, 0.58),
        ("economics.csv", 0.4, 0.7),
        ("winequality-red.csv --label quality", 0.58, 0.63),
        ("titanic.tab", 0.78, 0.8),
    ],
)
def test_public_files_score_as_on_new_rows(run, shared, words, lowest, highest):
    name, _, options = words.partition(" ")
    ran = run(f"evaluate --json {options}", shared / "data" / name)
    assert lowest < json.loads(ran.out)["accuracy"] < highest
