import shutil

import pytest
from oracles import ROOT, knn_hy_command, squeezed

from knn_hy import cli
from knn_hy.study.scripts import script


def test_the_article_replays_and_measures_why_it_scores_low(capsys):
    assert cli.main(["article"]) == 0
    printed = capsys.readouterr().out
    for result in (
        "8 of 8 published results reproduced",
        "accuracy: 119 of 178",
        "X-squared = 120.7284",
        "(137 170)",
        "(right data train 4)\n119",
        "(right data train 4)\n127",
    ):
        assert result in printed


def test_the_lab_replays_with_its_erratum_and_its_experiment(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "loandata.pl").write_text("% A student's own copy is left alone.")
    assert cli.main(["lab"]) == 0
    printed = squeezed(capsys.readouterr().out)
    for result in (
        "24 of 24 published results reproduced",
        "knn> ?- test(4,C,X),knn(X,3,P). C = approve,",
        "[2.36111-reject, 1.75-approve]",
        "[" + ", ".join(["approve"] * 11) + "]",
        "if emp=no then reject",
        "no rule covers it",
    ):
        assert result in printed


def test_the_published_results_are_really_in_the_sources(shared):
    article = squeezed((shared / "sources" / "article.txt").read_text(encoding="utf-8"))
    sheet = squeezed((shared / "sources" / "lab.txt").read_text(encoding="utf-8"))
    for entry in script("article"):
        if "verdict" not in entry:
            published = squeezed(entry.get("published", ""))
            assert published.removeprefix("Pearson's Chi-squared test ") in article
    for entry in script("lab"):
        if "published" in entry:
            assert entry["published"] in sheet.partition(entry["form"])[2]


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [("article", "(> (cdr i)", "(>= (cdr i)"), ("lab", "distance) -2", "distance) -1")],
)
def test_a_broken_port_fails_its_replay(tmp_path, source, old, new):
    shutil.copytree(ROOT / "knn_hy", tmp_path / "knn_hy", ignore=shutil.ignore_patterns("ml"))
    for data in (ROOT / "wine.csv", ROOT / "loandata" / "loandata.pl"):
        shutil.copy(data, tmp_path)
    port = tmp_path / "knn_hy" / "port" / f"{source}.hy"
    port.write_text(port.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    done = knn_hy_command(source, cwd=tmp_path)
    assert done.returncode == 1
    assert "DIFFERS" in done.stdout
