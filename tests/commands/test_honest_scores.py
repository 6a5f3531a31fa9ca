"""Subjects, copies, time and rare classes, through the commands."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    PredefinedSplit,
    ShuffleSplit,
    cross_val_predict,
)

from knn_hy import InputError, KNNClassifier, evaluate, load_dataset, predict, tune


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


@pytest.mark.parametrize("place", [0, 5])
def test_of_two_crossed_ids_the_one_that_leaks_is_used_and_the_other_named(visits, place):
    expected = evaluate(visits, k=1).predictions
    visits.insert(place, "visit_id", np.arange(320) % 4)
    result = evaluate(visits, k=1)
    assert result.predictions == expected and "each patient_id (80" in result.held_out
    assert "--group visit_id" in result.notes[-1]


def test_a_subject_under_an_unknown_name(visits):
    unknown = visits.rename(columns={"patient_id": "nr"})
    assert "use --group nr" in evaluate(unknown, k=1, ignore="nr").notes[-1]
    panel = unknown.assign(year=1980 + np.arange(320) % 4)
    result = evaluate(panel, "label", k=1, ignore=["nr", "year"])
    assert result.predictions == evaluate(visits, k=1).predictions
    for frame in panel, panel.convert_dtypes(dtype_backend="pyarrow"):
        assert "each nr (80 groups)" in evaluate(frame, "label", k=1).held_out
    assert evaluate(panel, "label", k=1, shuffle=True).held_out == "Rows were held out at random."


def test_a_measurement_that_settles_the_label_is_no_subject(visits):
    note = evaluate(visits.assign(label=visits["a"] > 0), k=1).notes[-1]
    assert note.startswith("a alone settles") and "--group" not in note


def test_groups_and_splits_count_the_rows_that_have_no_label_too(visits):
    visits.loc[:2, "label"] = None
    assert evaluate(visits, k=1, cv=[(range(10, 320), [2, 3, 4])]).lines == [4, 5]
    assert evaluate(load_dataset(visits), k=1, cv=[(range(10, 317), [2])]).lines == [6]
    assert evaluate(visits, k=1, cv=[*KFold(2).split(visits)]).rows == 317
    first_five = PredefinedSplit([0] * 5 + [-1] * 315)
    assert evaluate(visits, k=1, cv=first_five, shuffle=True).lines == [4, 5]
    given = evaluate(visits, k=1, groups=visits["patient_id"])
    assert given.predictions == evaluate(visits, k=1).predictions


def test_a_test_file_that_overlaps_training_is_reported(visits, run):
    visits[::2].to_csv("a.csv", index=False)
    visits[1:100:2].to_csv("b.csv", index=False)
    assert "50 with the patient_id of a training row" in run("evaluate a.csv --test b.csv -k 1").out
    indexed = visits.set_index("patient_id")
    assert "160 with the patient_id" in evaluate(indexed[::2], test=indexed[1::2], k=1).held_out
    rows = visits.drop(columns="patient_id")
    assert "120 rows, 20 with a copy" in evaluate(rows[:220], test=rows[200:], k=1).held_out
    assert not evaluate(visits[:200], test=visits[200:], k=1).held_out
    numbered = [part.assign(id=range(160)) for part in (rows[:160], rows[160:])]
    assert not evaluate(numbered[0], test=numbered[1], k=1).held_out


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


def test_a_panel_sorted_by_stock_and_then_date_is_tested_on_the_future(months):
    panel = months.assign(date=np.tile(months["date"][:60], 4), stock=np.repeat([*"wxyz"], 60))
    result = evaluate(panel, "label", k=1)
    assert "order of date" in result.held_out
    assert result.predictions == evaluate(panel, "label", k=1, time="date").predictions


def test_rows_of_different_dates_are_copies_only_if_many_measurements_agree(months):
    twice = pd.concat([months[:120]] * 2).assign(
        date=months["date"].sample(frac=1, random_state=0).array
    )
    assert "copies" not in evaluate(twice[["date", "a", "label"]], k=1).held_out
    assert "120 copies" in evaluate(twice, k=1).held_out


def test_dates_in_no_order_count_only_when_named(months):
    mixed = months.sample(frac=1, random_state=0)
    result = evaluate(mixed, k=1)
    assert result.rows == 240 and "use --time date" in result.notes[-1]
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
