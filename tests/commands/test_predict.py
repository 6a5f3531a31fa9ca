import csv
import io
from pathlib import Path

import pytest

from knn_hy import InputError, KNNClassifier, load_dataset, predict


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


def test_a_failed_write_leaves_the_old_file(folder, monkeypatch):
    def fill_the_disk(path, data):
        path.write_text(data[:10].decode())
        raise OSError(28, "No space left on device")

    Path("out.csv").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(InputError, match="No space"):
        predict("plants.csv", "new.csv", k=1, output="out.csv")
    assert Path("out.csv").read_text() == "old"
    assert {file.name for file in folder.iterdir()} == {"plants.csv", "new.csv", "out.csv"}


def test_its_own_output_can_be_a_query(run):
    run("predict plants.csv new.csv -k 1 -o out.csv")
    header = rows_of(run("predict plants.csv out.csv -k 1").out)[0]
    assert header[4:] == ["prediction", "share", "prediction_7", "share_8"]


def test_titanic_with_a_gap_that_training_lacks(run, shared):
    files = [shared / "data" / f"titanic-{part}.csv" for part in ("train", "test")]
    _, *rows = rows_of(run("predict --label Survived -k 5", *files).out)
    assert [row[0] for row in rows] == [str(number) for number in range(892, 1310)]
    assert {row[-2] for row in rows} == {"0", "1"}


def test_a_constant_column_that_the_queries_lack_is_named_and_not_invented():
    Path("a.csv").write_text("x,site,year,class\n0,north,2020,low\n9,north,2020,high\n")
    Path("b.csv").write_text("x\n8\n1\n")
    result = predict("a.csv", "b.csv", k=1)
    assert result.as_csv() == "x,prediction,share\n8,high,1\n1,low,1\n"
    assert "It has no site, year" in result.notes[-1]
