import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from knn_hy import KNNClassifier, load_dataset, predict


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def test_queries_come_back_as_written_with_their_answers(run):
    assert rows_of(run("predict plants.csv new.csv -k 1").out) == [
        ["soil", "mass", "height", "id", "prediction", "share"],
        ["clay", "-50", "-0.50", "007", "fern", "1"],
        ["Sand", "", "2.6", "008", "reed", "1"],
    ]


def test_it_agrees_with_the_classifier():
    data = load_dataset("plants.csv")
    model = KNNClassifier(7, weights="uniform").fit(data.X, data.y)
    for queries in ("plants.csv", data, data.X, data.X.to_numpy()):
        result = predict(data, queries, k=7)
        assert result.labels == model.predict(data.X).tolist()
        assert result.shares == model.predict_proba(data.X).max(axis=1).tolist()


def test_the_printed_options_give_the_same_model(run):
    tuned = run("predict plants.csv plants.csv")
    options = tuned.err.partition("training rows: ")[2]
    assert options.startswith("-k ")
    assert run(f"predict plants.csv plants.csv {options}").out == tuned.out
    assert f"Options: {options}" in run("tune plants.csv").out
    assert options in run("evaluate plants.csv").err


def test_large_close_numbers_keep_their_own_labels():
    Path("a.csv").write_text(
        "".join(f"{1700000000 + n},{label}\n" for n, label in enumerate("abcd"))
    )
    assert predict("a.csv", "a.csv", k=1).labels == list("abcd")


@pytest.mark.parametrize("weights", ["uniform", "distance", "inverse_square"])
def test_a_query_that_is_a_training_row_has_a_finite_share(weights):
    assert all(
        0 < share <= 1 for share in predict("plants.csv", "plants.csv", weights=weights).shares
    )


def test_formulas_stay_text_and_nothing_else_changes(run):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", '=HYPERLINK("x")']
    plain = ["+", "-", "+/-", "-1.5", "-1e-3", "+4", "-1,5", "a=b", "<=50K"]
    Path("a.csv").write_text("x,class\n1,=cmd\n9,-\n")
    with Path("new.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [["x", "=note"], *([1, cell] for cell in formulas), *([9, cell] for cell in plain)]
        )
    assert run("predict a.csv new.csv -k 1 -o out.csv").out == ""
    header, *rows = rows_of(Path("out.csv").read_text())
    assert header[1] == "'=note"
    assert [row[1:3] for row in rows] == [
        *([f"'{cell}", "'=cmd"] for cell in formulas),
        *([cell, "-"] for cell in plain),
    ]


@pytest.mark.parametrize("output", ["plants.csv", "./new.csv", "soft.csv", "hard.csv"])
def test_an_input_is_never_written_over(run, output):
    Path("soft.csv").symlink_to("plants.csv")
    Path("hard.csv").hardlink_to("new.csv")
    before = Path(output).read_bytes()
    ran = run(f"predict plants.csv new.csv -o {output}")
    assert ran.status != 0
    assert "is an input" in ran.err
    assert Path(output).read_bytes() == before


def test_nor_is_a_file_that_comes_by_standard_input(run, monkeypatch):
    with Path("new.csv").open() as file:
        monkeypatch.setattr("sys.stdin", file)
        assert "is an input" in run("predict plants.csv - -o new.csv").err


def test_a_file_may_start_with_a_minus_sign(run):
    assert run("predict plants.csv new.csv -k 1 -o -1out.csv").status == 0
    assert len(rows_of(Path("-1out.csv").read_text())) == 3


@pytest.mark.parametrize(
    ("header", "start"), [("größe", "\ufeffgröße,"), ("ID", '"ID",'), ("id", "id,")]
)
def test_a_written_file_opens_rightly_in_excel(header, start):
    predict("plants.csv", {header: 1, "soil": "clay", "mass": 0, "height": 0}, k=1, output="a.csv")
    assert Path("a.csv").read_text(encoding="utf-8").startswith(start)


def test_probabilities_give_a_column_for_each_class(run):
    header, *rows = rows_of(run("predict plants.csv plants.csv -k 7 --probabilities").out)
    data = load_dataset("plants.csv")
    expected = KNNClassifier(7).fit(data.X, data.y).predict_proba(data.X)
    assert header[-5:] == ["prediction", "share", "fern", "moss", "reed"]
    assert np.array(rows)[:, -3:].astype(float) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("options", "header", "first"),
    [
        ("--columns id,1", "id,soil,prediction,share", "007,clay,fern,1"),
        ("--columns id,kind", "id,kind", "007,fern"),
        ("--columns share,Plant=id", "share,Plant", "1,007"),
        ("--columns id,kind=reed --probabilities", "id,kind", "007,0"),
    ],
)
def test_columns_pick_what_is_written(run, options, header, first):
    assert run(f"predict plants.csv new.csv -k 1 {options}").out.split()[:2] == [header, first]


def test_labels_that_the_queries_have_are_not_replaced_by_predictions():
    frame = predict("plants.csv", "plants.csv", k=9, columns="kind").frame
    assert list(frame) == ["kind", "prediction", "share"]
    assert (
        frame["kind"].tolist()
        == load_dataset("plants.csv").y.tolist()
        != frame["prediction"].tolist()
    )


def test_the_frame_keeps_the_index_and_the_types_of_the_queries():
    queries = pd.read_csv("plants.csv").iloc[[40, 2, 2, 9]]
    result = predict("plants.csv", queries, k=1, probabilities=True)
    pd.testing.assert_frame_equal(result.frame.iloc[:, :5], queries)
    assert result.frame["prediction"].tolist() == queries["kind"].tolist()
    assert result.probabilities.index.equals(queries.index)


def test_its_own_output_can_be_a_query(run):
    run("predict plants.csv new.csv -k 1 -o out.csv")
    header = rows_of(run("predict plants.csv out.csv -k 1").out)[0]
    assert header[4:] == ["prediction", "share", "prediction_7", "share_8"]


def test_titanic_with_a_gap_that_training_lacks(run, shared):
    files = [shared / "data" / f"titanic-{part}.csv" for part in ("train", "test")]
    header, *rows = rows_of(run("predict --label Survived -k 5", *files).out)
    assert [row[0] for row in rows] == [str(number) for number in range(892, 1310)]
    assert {row[header.index("prediction")] for row in rows} == {"0", "1"}


def test_a_constant_column_that_the_queries_lack_is_named_and_not_invented():
    Path("a.csv").write_text("x,site,year,class\n0,north,2020,low\n9,north,2020,high\n")
    Path("b.csv").write_text("x\n8\n1\n")
    result = predict("a.csv", "b.csv", k=1)
    assert result.as_csv() == "x,prediction,share\n8,high,1\n1,low,1\n"
    assert "It has no site, year" in result.notes[-1]
