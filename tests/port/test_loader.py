"""Compiled Hy is cached even where Python's own cache is off, and never goes stale."""

import os
import shutil
import subprocess
import sys

from oracles import ROOT

PROGRAM = "from knn_hy.port.article import distance; print(distance([3, 0], [0, 0]))"


def test_the_users_cache_serves_a_read_only_install_until_a_macro_changes(tmp_path):
    package, cache = tmp_path / "knn_hy", tmp_path / "cache"
    shutil.copytree(ROOT / "knn_hy", package, ignore=shutil.ignore_patterns("ml", "__pycache__"))
    (package / "__pycache__").touch()  # a file in the way stops even root
    env = os.environ | {"XDG_CACHE_HOME": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}

    def run():
        printed = subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=tmp_path, env=env)
        return float(printed), {path: path.stat().st_mtime_ns for path in cache.rglob("*.hyc")}

    result, files = run()
    assert (result, len(files)) == (3, 3)
    assert run() == (result, files)
    macros = package / "port" / "inline.hy"
    macros.write_text(macros.read_text().replace("`(* (setx", "`(* 4 (setx"))
    assert run()[0] == 6
