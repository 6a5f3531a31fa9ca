import json
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chi2_contingency
from sklearn import metrics
from sklearn.datasets import load_wine
from sklearn.model_selection import LeaveOneOut, StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_hy import KNNClassifierCV, evaluate, load_dataset

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
AS_PUBLISHED = "--scale none --ties smallest --json"


@pytest.mark.parametrize("leave_one_out", [False, True])
def test_it_agrees_with_scikit_learn(leave_one_out):
    data = load_dataset("plants.csv", ignore="soil")
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier(3))
    folds = LeaveOneOut() if leave_one_out else FOLDS
    expected = cross_val_predict(peer, data.X, data.y, cv=folds)
    result = evaluate(data, k=3, ties="smallest", leave_one_out=leave_one_out)

    assert result.predictions == expected.tolist()
    assert result.accuracy == metrics.accuracy_score(data.y, expected)
    assert result.confusion == metrics.confusion_matrix(data.y, expected).tolist()
    precision, recall, _, rows = metrics.precision_recall_fscore_support(
        data.y, expected, average=None
    )
    assert [score[1:] for score in result.classes] == list(
        zip(rows, precision, recall, strict=True)
    )
    shares = cross_val_predict(peer, data.X, data.y, cv=folds, method="predict_proba")
    assert result.shares.to_numpy() == pytest.approx(shares)
    assert result.auc == pytest.approx(metrics.roc_auc_score(data.y, shares, multi_class="ovr"))
    assert result.balanced_accuracy == pytest.approx(
        metrics.balanced_accuracy_score(data.y, expected)
    )
    assert result.chi_squared.statistic == pytest.approx(chi2_contingency(result.confusion)[0])


def test_tuning_happens_inside_each_fold():
    data = load_dataset("plants.csv")
    expected = cross_val_predict(KNNClassifierCV(), data.X, data.y, cv=FOLDS)
    assert evaluate(data).predictions == expected.tolist()


def test_a_row_left_out_does_not_set_the_scale():
    # On its own scale, the last row's x would count for little, and z would call it b.
    Path("a.csv").write_text("x,z,class\n0,0,b\n0.1,0,b\n1,10,a\n0.9,10,a\n1000,0,a\n")
    assert evaluate("a.csv", k=1, scale="range", leave_one_out=True).predictions[-1] == "a"


def test_the_report(run):
    ran = run("evaluate plants.csv -k 3")
    result = json.loads(run("evaluate plants.csv -k 3 --json").out)
    assert (result["rows"], result["label"]) == (60, "kind")
    assert result["features"] == ["height", "mass", "soil"]
    assert result["accuracy"] == result["correct"] / 60 == np.trace(result["confusion"]) / 60
    for part in (f"({result['correct']} of 60)", "Baseline 33.3%", "precision", "ROC AUC"):
        assert part in ran.out
    assert "X-squared" not in ran.out and result["chi_squared"]["df"] == 4
    assert "Label: kind" in ran.err
    assert "Left out id" in ran.err
    assert run("evaluate plants.csv -k 3 --seed 1").out != ran.out


def test_a_test_file_with_an_unseen_label_a_gap_and_no_label(run):
    Path("test.csv").write_text("kind,height,mass,soil\nFERN,-1,,clay\nkelp,0,0,clay\n,0,0,sand\n")
    ran = run("evaluate plants.csv --test test.csv -k 3 --json")
    result = json.loads(ran.out)
    assert (result["rows"], result["correct"], result["chi_squared"]) == (2, 1, None)
    assert 'never saw the label "kelp"' in ran.err
    assert "1 row with no label: line 4" in ran.err


@pytest.mark.parametrize("labels", ["aabb", "aaaaaab", "aabbccdd", "ab"])
def test_tiny_files_and_rare_classes(labels):
    Path("a.csv").write_text(
        "".join(f"{ord(label)}.{n},{label}\n" for n, label in enumerate(labels))
    )
    assert evaluate("a.csv").rows == len(labels)


def test_identical_rows_with_mixed_labels():
    Path("a.csv").write_text("1,2,a\n1,2,a\n1,2,a\n1,2,b\n" * 1250)
    assert evaluate("a.csv", k=5).accuracy == 0.75


def test_many_classes_show_the_commonest_mistakes_and_fit_a_terminal(monkeypatch):
    Path("a.csv").write_text("x,class\n" + "".join(f"{n // 4}.5,c{n % 50}\n" for n in range(200)))
    result = evaluate("a.csv", k=1)
    assert "most often mistaken for" in repr(result) and repr(result).count("%") > 80
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "and 30 smaller classes" in repr(result) and repr(result).count("%") < 50


@pytest.mark.parametrize(("scale", "correct"), [("none", 137), ("standard", 170)])
def test_wine_by_leave_one_out(run, scale, correct):
    load_wine(as_frame=True).frame.to_csv("a.csv")
    ran = run(f"evaluate a.csv --leave-one-out -k 1 --ties smallest --json --scale {scale}")
    assert json.loads(ran.out)["correct"] == correct


@pytest.mark.parametrize(
    ("k", "correct"),
    list(enumerate([1761, 1750, 1758, 1754, 1759, 1757, 1755, 1755, 1756, 1753, 1759], 1)),
)
def test_optdigits_as_published(run, shared, k, correct):
    train, test = (shared / "data" / f"optdigits.{part}" for part in ("tra", "tes"))
    result = json.loads(run(f"evaluate -k {k} {AS_PUBLISHED}", train, "--test", test).out)
    assert (result["correct"], result["rows"]) == (correct, 1797)


def test_ionosphere_as_published(run, shared):
    lines = (shared / "data/ionosphere.data").read_text().splitlines(keepends=True)
    Path("first").write_text("".join(lines[:200]))
    Path("rest").write_text("".join(lines[200:]))
    result = json.loads(run(f"evaluate first --test rest -k 1 {AS_PUBLISHED}").out)
    assert (result["correct"], result["rows"]) == (139, 151)


def test_wine_as_published(run, shared):
    ran = run(f"evaluate --label 1 --leave-one-out -k 1 {AS_PUBLISHED}", shared / "data/wine.data")
    assert json.loads(ran.out)["correct"] == 137
