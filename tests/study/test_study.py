import html
import re
from math import dist

import pytest
from oracles import article_forms

from knn_hy import cli
from knn_hy.study.chapters import chapters
from knn_hy.study.copy import ADDRESS, definitions_in, load_copy
from knn_hy.study.scripts import script

# Not the article's code: a stand-in with the same name.
LISP = """(defun classify (x train k)
  (dotimes (i k) (print "<script>alert(1)</script>"))
  #.(error "never run"))"""
PAGE = f"<html><p>Some <b>prose</b>.</p><pre><code>{html.escape(LISP)}\nCLASSIFY</code></pre>"


@pytest.fixture
def study(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "saved.html").write_text(PAGE)

    def study(*arguments, columns=160):
        monkeypatch.setenv("COLUMNS", str(columns))
        status = cli.main(["study", *arguments])
        printed = capsys.readouterr()
        assert bool(status) == bool(printed.err)
        return printed.out + printed.err

    return study


def test_every_step_finds_its_line_of_hy():
    for entry in script("notes"):
        [lesson] = chapters(entry["name"], None)
        assert [left[0].text for left, _ in lesson.rows if left] == [s[1] for s in entry["steps"]]


def test_without_a_copy_it_describes_and_says_how_to_load_one(study):
    printed = study("classify")
    assert any(
        "For each of the first k" in line and "(dotimes [i k]" in line
        for line in printed.split("\n")
    )
    assert "(3 . 1)" in printed
    assert "--article" in printed
    assert ADDRESS in printed


def test_lines_are_level_when_wide_and_stacked_when_narrow(study):
    def level(text):
        return any(
            "(dotimes (i k)" in line and "(dotimes [i k]" in line for line in text.split("\n")
        )

    assert level(study("classify", "--article", "saved.html"))
    narrow = study("classify", "--article", "saved.html", columns=80)
    assert not level(narrow)
    assert narrow.index("(dotimes (i k)") < narrow.index("(dotimes [i k]")
    assert max(map(len, narrow.split("\n"))) <= 80


def test_the_page_escapes_quoted_text_and_loads_nothing(study, tmp_path):
    study("--article", "saved.html", "--html", "study.html")
    page = (tmp_path / "study.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)" in page
    assert not any(mark in page for mark in ("<script", "src=", "<link", "url("))
    assert page.count("<h2") == len(script("notes")) + 3
    assert page.index("<svg") < page.index('id="read-data"') < page.index("Exercise 1.")


def test_the_picture_joins_the_point_to_the_rows_that_vote():
    [vote] = chapters("vote", None)
    [step] = [step for step in vote.steps if step.picture]
    lines = re.findall(r'"M(\d+) (\d+)L(\d+) (\d+)" stroke', step.picture)
    drawn = sorted(dist((int(a), int(b)), (int(c), int(d))) for a, b, c, d in lines)
    told = [float(line.split()[1]) for line in step.value.split("\n")[1:4]]
    assert [length / drawn[0] for length in drawn] == pytest.approx(
        [d / told[0] for d in told], 0.03
    )


def test_the_sheets_query_stands_beside_our_hy(study):
    assert re.search(r"\?- test\(4,C,X\),knn\(X,11,P\)\. +│ knn> \(knn ", study("knn"))


def test_the_page_never_replaces_the_copy(study, tmp_path):
    assert "will not be written over" in study("--article", "saved.html", "--html", "./saved.html")
    assert (tmp_path / "saved.html").read_text() == PAGE


def test_mistakes_get_one_line(study, tmp_path):
    (tmp_path / "other.txt").write_text("(defun other ())")
    assert "none of the article's definitions" in study("--article", "other.txt")
    assert "choose from vote, read-data, sample" in study("nothing")


def test_control_characters_in_a_copy_are_spelled_out():
    assert definitions_in("(defun process \x1bc)") == {"process": r"(defun process \x1bc)"}


def test_the_real_article_as_text_and_as_a_page(shared):
    from_text = load_copy(shared / "sources" / "article.txt").definitions
    page = "".join(f"<pre><code>{html.escape(f)}</code></pre>" for f in article_forms(shared))
    assert len(from_text) == 7
    assert definitions_in(page) == from_text
