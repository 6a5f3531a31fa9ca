"""Every example in the README and the manual runs, and prints what the page shows."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from itertools import accumulate
from pathlib import Path

import pytest
from oracles import ROOT

from knn_hy.shell.session import Session
from knn_hy.shell.syntax import is_complete

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def exchanges(text, prompt, is_whole):
    """(what is typed, what is printed) for each prompt in a transcript."""
    for exchange in re.split(f"^{prompt}", text, flags=re.M)[1:]:
        typed = next(filter(is_whole, accumulate(exchange.splitlines(keepends=True))))
        yield typed, exchange[len(typed) :]


def shows_error(expected):
    return bool(re.search("^(error|knn-hy): ", expected, re.M))


def check(typed, expected, printed):
    assert doctest.OutputChecker().check_output(expected, printed, FLAGS), f"{typed}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "loandata", tmp_path / "loandata")
    shutil.copy(ROOT / "wine.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    names, session = {"__name__": "example"}, None
    for language, text in blocks(page):
        assert language in ("pycon", "console", "hy", "sh", "text", "csv", "prolog", "json")
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            report = []
            doctest.DocTestRunner(optionflags=FLAGS).run(test, out=report.append, clear_globs=False)
            assert not report, "".join(report)
            names = test.globs
        elif language == "console":
            for typed, expected in exchanges(text, r"\$ ", lambda t: not t.endswith("\\\n")):
                done = subprocess.run(
                    f"exec 2>&1; {typed}", shell=True, input="", capture_output=True, text=True
                )
                check(typed, expected, done.stdout)
                assert done.returncode == shows_error(expected), typed
        elif language == "hy":
            session = session or Session()
            for typed, expected in exchanges(text, "knn> ", is_complete):
                capsys.readouterr()
                assert session.run(typed) != shows_error(expected), typed
                printed = capsys.readouterr()
                check(typed, expected, printed.err + printed.out)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
