"""`explain`, `tune`, and what the commands share."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from knn_hy import InputError, evaluate, explain, iris, lab, load_dataset, predict, tune
from knn_hy.ml.commands import progress

SMALL = "Sizes\n\nx,z,class\n0,0,near\n\n3,4,far\n6,8,far\n"


def test_explain_gives_lines_distances_votes_and_columns():
    Path("a.csv").write_text(SMALL)
    result = explain("a.csv", [0, 4], k=2, scale=None, weights="inverse_square")
    assert (result.prediction, result.lines) == ("far", [6, 4])
    words = [line.split() for line in repr(result).splitlines()]
    assert ["far", "6", "3", "0.1111", "x", "100%"] in words
    assert ["z", "4", "4", "64%"] in words


@pytest.mark.parametrize(
    "query",
    [
        "-0.5,-50,clay",
        "-0.5 -50 clay",
        "soil=clay,mass=-50,height=-.5",
        "soil=clay mass=-50 height=-.5",
        "--point -.5,-50,clay",
        "new.csv --row 1",
    ],
)
def test_each_way_to_give_a_point(run, query):
    ran = run(f"explain plants.csv -k 3 {query}")
    assert ran.out.startswith("Prediction: fern")
    assert ran.out == run("explain plants.csv new.csv -k 3").out


def test_explain_leads_with_what_flips_the_answer_and_marks_what_was_filled_in():
    rows = [f"{age},{sex},{'lives' if sex == 'f' else 'dies'}" for age in "15?" for sex in "fm"]
    Path("a.csv").write_text("\n".join(["age,sex,class", *rows]))
    report = repr(explain("a.csv", [3.1, "f"], k=1, column_weights={"sex": 9}))
    assert report.split("\n\n")[2].splitlines()[1].split() == "sex f 100 points dies at m".split()
    assert "age (filled in) 100%" in report


def test_explain_says_that_it_is_not_the_ports_model():
    assert "another model than classify" in explain(iris(), iris()[0][:-1], k=3).notes[-1]
    assert "(why (knn " in explain(lab.loans(), lab.loans()[0], k=3).notes[-1]
    assert "another model" not in repr(explain("plants.csv", "new.csv", k=3))


def test_a_picture_is_saved_under_a_notebooks_backend(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "inline")
    Path("a.csv").write_text("x,class\n1,a\n2,a\n8,\uffff\n9,\uffff\n", encoding="utf-8")
    words = "-m knn_hy evaluate a.csv -k 1 --plot a.svg".split()
    subprocess.run([sys.executable, *words], check=True, capture_output=True)
    assert "\\uffff" in "".join(ElementTree.parse("a.svg").getroot().itertext())


def test_a_function_as_the_metric():
    Path("a.csv").write_text(SMALL)
    result = explain(
        "a.csv", {"z": 0, "x": 5}, k=1, scale=None, metric=lambda p, q: abs(p[0] - q[0])
    )
    assert result.lines == [7]
    assert "Prediction: far" in repr(result)


def test_tune_shows_the_error_for_each_k():
    result = tune("plants.csv")
    rows = [line.split()[:2] for line in repr(result).splitlines()]
    assert all([str(k), f"{error:.1%}"] in rows for k, error in result.errors.items())
    assert (
        predict("plants.csv", "new.csv", **result.settings).shares
        == predict("plants.csv", "new.csv").shares
    )


def test_tune_and_explain_as_json(run):
    tuned, result = json.loads(run("tune plants.csv --json").out), tune("plants.csv")
    assert tuned["settings"] == result.settings
    assert tuned["column_weights"] == result.model.column_weights_
    assert tuned["errors"] == {str(k): error for k, error in result.errors.items()}
    why = json.loads(run("explain plants.csv new.csv --row 2 -k 3 --json").out)
    result = explain("plants.csv", "new.csv", row=1, k=3)
    assert why["query"] == {"height": 2.6, "mass": None, "soil": "sand"}
    assert why["prediction"] == result.prediction
    assert [voter["line"] for voter in why["neighbors"]] == result.lines


@pytest.mark.parametrize(
    "command",
    [
        "evaluate a.svg -k 1 --plot",
        "evaluate plants.csv --test a.svg -k 1 --plot",
        "explain plants.csv a.svg -k 1 --plot",
        "tune a.svg --plot",
        "fit a.svg -k 1 -o",
    ],
)
def test_no_output_replaces_an_input(run, command):
    Path("a.svg").write_text(Path("plants.csv").read_text())
    assert "is an input" in run(command, "a.svg").err
    assert Path("a.svg").read_text() == Path("plants.csv").read_text()


def test_numpys_whole_numbers_are_whole_numbers():
    three = np.int64(3)
    assert "3-fold" in evaluate("plants.csv", k=three, folds=three, seed=three).method
    assert explain("plants.csv", "plants.csv", k=1, row=three).lines == [5]


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("evaluate plants.csv -k 3", "predicted class"),
        ("evaluate plants.csv -k 3", "baseline: AUC 0.5"),
        ("evaluate plants.csv --label mass -k 3", "predicted mass"),
        ("explain plants.csv plants.csv --label mass -k 3", "its neighbours"),
        ("tune plants.csv", "baseline: 66.7%"),
        ("explain plants.csv new.csv -k 3 --axes soil,2", "soil"),
    ],
)
def test_pictures(run, command, text):
    assert run(f"{command} --plot a.svg").status == 0
    assert text in Path("a.svg").read_text()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate", "FILE"),
        ("evaluate absent.csv", "absent.csv"),
        ("evaluate plants.csv --wat", "--wat"),
        ("evaluate plants.csv -k 0", "1 or more"),
        ("evaluate plants.csv -k 99", "is 99"),
        ("evaluate plants.csv --metric sine", "manhattan"),
        ("evaluate plants.csv --folds 1", "2 or more"),
        ("evaluate plants.csv --folds 3 --loo", "choose one"),
        ("evaluate plants.csv --label 0", 'no column "0"'),
        ("evaluate plants.csv --seed -1", "seed"),
        ("evaluate plants.csv --test new.csv", "no kind"),
        ("evaluate plants.csv --column-weights age=2", 'no column "age"'),
        ("evaluate plants.csv --encoding klingon", "klingon"),
        ("evaluate plants.csv --separator ab", "separator"),
        ("evaluate plants.csv --plot a.gif", ".png"),
        ("predict plants.csv new.csv -o absent/a.csv", "no folder"),
        ("predict plants.csv new.csv -o a.xlsx", "CSV"),
        ("evaluate plants.csv --label mass --balanced", "not for regression"),
        ("evaluate plants.csv --adjust", "for regression"),
        ("evaluate plants.csv --time id --shuffle", "choose one"),
        ("evaluate plants.csv --time id --loo", "train on the future"),
        ("predict plants.csv plants.csv --label mass --probabilities", "no probabilities"),
        ("predict - -", "standard input"),
        ("explain plants.csv", "give a point"),
        ("explain plants.csv absent.csv", "absent.csv"),
        ("explain plants.csv height=1", "mass, soil"),
        ("explain plants.csv new.csv --row 3", "has 2 rows"),
        ("explain plants.csv new.csv --row 0", "has 2 rows"),
        ("explain plants.csv new.csv --plot a.png --axes id,mass", "id"),
    ],
)
def test_bad_input_gets_one_line_and_a_status(run, command, message):
    ran = run(command)
    complaint = [
        line for line in ran.err.splitlines() if not line.startswith(("plants.csv: 60", "Left"))
    ]
    assert (ran.status != 0, ran.out, len(complaint)) == (True, "", 1)
    assert message in complaint[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: evaluate("plants.csv", neighbours=3), "no option named neighbours"),
        (lambda: evaluate(load_dataset("plants.csv"), ignore="soil"), "to load_dataset"),
        (lambda: evaluate(3), "file name or rows"),
        (lambda: tune("plants.csv", k=3), "itself"),
    ],
)
def test_bad_calls(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.fixture
def hostile():
    rows = "".join(f"{n}.5,\x1b[2J<i>{n % 2},\x9b<script>{n % 2}\u202e\n" for n in range(12))
    Path("a.csv").write_text(f"x,<b>\x1b]0;z\x07,class\n{rows}", encoding="utf-8")
    return "a.csv"


@pytest.mark.parametrize(
    "command", ["evaluate", "predict a.csv", "explain a.csv", "tune", "evaluate --label no"]
)
def test_control_characters_do_not_reach_the_terminal(run, hostile, command):
    ran = run(command, hostile)
    assert (ran.out + ran.err).replace("\n", "").isprintable()
    assert command == "tune" or "\\x" in ran.out + ran.err


def test_markup_stays_text_in_jupyter(hostile):
    data = load_dataset(hostile)
    for result in (data, evaluate(data, k=1), predict(data, data, k=1), explain(data, data, k=1)):
        html = result._repr_html_()
        assert "<table" in html
        assert "&lt;" in html
        assert not any(tag in html for tag in ("<b>", "<i>", "<script>", "\x1b"))


def test_a_progress_bar_appears_on_a_terminal_only(monkeypatch, capsys):
    monkeypatch.setattr(progress, "PATIENCE", -1)
    monkeypatch.setenv("TERM", "xterm")
    assert list(progress.progress(range(3), "Working")) == [0, 1, 2]
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    list(progress.progress(range(3), "Working"))
    assert "Working" in capsys.readouterr().err


def test_small_runs_import_only_what_they_need():
    script = (
        "import sys, contextlib; from knn_hy.cli import main\n"
        "with contextlib.suppress(SystemExit): main(['evaluate', '--help'])\n"
        "assert 'pandas' not in sys.modules\n"
        "assert main(['predict', 'plants.csv', 'new.csv']) == 0\n"
        "assert main(['evaluate', 'plants.csv']) == 0\n"
        "assert main(['evaluate', 'plants.csv', '--label', 'mass']) == 0\n"
        "assert main(['fit', 'plants.csv', '-k', '3', '-o', 'm.knn']) == 0\n"
        "assert main(['explain', 'm.knn', 'new.csv']) == 0\n"
        "assert not {'numba', 'matplotlib', 'sklearn', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_tuning_on_a_small_file_does_not_wait_for_the_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    table = np.random.default_rng(0).random((1600, 12)).round(2)
    table[:, -1] = table[:, 0] > 0.5
    np.savetxt(tmp_path / "rows.csv", table, fmt="%g", delimiter=",")
    code = (
        "import sys, knn_hy.cli\n"
        "sys.exit(knn_hy.cli.main(['evaluate', 'rows.csv']) or 'numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0
