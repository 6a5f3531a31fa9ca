"""Compiled Hy is cached even where Python's own cache is off, and never goes stale."""

import os
import shutil
import subprocess
import sys

import pytest
from oracles import ROOT

PROGRAM = "from knn_hy.port.article import make_table as f; print(f([0, 0, 0]).car.cdr, f.__doc__)"


@pytest.fixture
def run(tmp_path):
    """Run PROGRAM on a read-only copy of the package: its words, and the cache's files."""
    package, cache = tmp_path / "knn_hy", tmp_path / "cache"
    shutil.copytree(ROOT / "knn_hy", package, ignore=shutil.ignore_patterns("ml", "__pycache__"))
    (package / "__pycache__").touch()  # a file in the way stops even root

    def run(**variables):
        env = os.environ | {"XDG_CACHE_HOME": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}
        command = [sys.executable, "-c", PROGRAM]
        printed = subprocess.check_output(command, cwd=tmp_path, env=env | variables, text=True)
        return printed.split()[:3], {path: path.stat().st_mtime_ns for path in cache.rglob("*.hyc")}

    return run


def test_the_users_cache_serves_a_read_only_install_until_a_macro_changes(run, tmp_path):
    words, files = run()
    assert (words, len(files)) == (["3", "A", "list"], 2)
    assert run() == (words, files)
    macros = tmp_path / "knn_hy" / "lisp" / "in_hy.hy"
    macros.write_text(macros.read_text().replace("`(+ ~old ~amount)", "`(- ~old ~amount)"))
    assert run()[0][0] == "-1"


def test_an_optimised_run_or_a_damaged_cache_costs_later_runs_nothing(run):
    assert run(PYTHONOPTIMIZE="2")[0] == ["3", "None"]
    words, files = run()
    assert words == ["3", "A", "list"]
    for path in files:
        content = path.read_bytes()
        path.write_bytes(content[:200] + bytes(500) + content[700:])
    assert run()[0] == words
