"""Time the first prompt against ptpython's, and the article's k = 4 table against SBCL's.

Usage: python benchmarks/shell.py ARTICLE, where ARTICLE is your saved copy of the article.
Needs the [bench] and [test] extras, and SBCL with cl-ppcre.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import pexpect

import knn_hy
from knn_hy.shell.workspace import Workspace
from knn_hy.study.copy import load_copy
from knn_hy.terminal import aligned

ROUNDS = 9
TABLE = "(make-table (map 'list (lambda (w) (cons (read-label w) (classify w train 4))) data))"
SBCL_REPEATS = 100  # its clock ticks in milliseconds


def first_prompt(command: str, prompt: str) -> float:
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"HOME": home, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        start = time.perf_counter()
        child = pexpect.spawn(str(Path(sys.executable).with_name(command)), env=env)
        child.expect_exact(prompt)
        seconds = time.perf_counter() - start
        child.close(force=True)
    return seconds


def program(definitions: dict[str, str]) -> str:
    return f"""{definitions["read-data"]}
        (defvar data (read-data "wine.csv")) (defvar N (length data))
        {" ".join(text for name, text in definitions.items() if name != "read-data")}"""


def sbcl_table(definitions: dict[str, str]) -> float:
    timing = f"""(require :asdf) (asdf:load-system :cl-ppcre) {program(definitions)}
        (let ((start (get-internal-real-time)))
          (dotimes (i {SBCL_REPEATS}) {TABLE})
          (print (float (/ (- (get-internal-real-time) start) internal-time-units-per-second))))"""
    printed = subprocess.check_output(
        ["sbcl", "--script"], input=timing, text=True, cwd=Path(__file__).parents[1]
    )
    return float(printed.split()[-1]) / SBCL_REPEATS


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("article")
    definitions = load_copy(parser.parse_args().article).definitions
    port, pasted, wine = Workspace(), Workspace(), knn_hy.wine()
    pasted.evaluate(program(definitions))
    train = knn_hy.sample(wine, 45)

    def from_python() -> object:
        return knn_hy.make_table((x[-1], knn_hy.classify(x, train, 4)) for x in wine)

    runs: dict[str, Callable[[], float]] = {
        "first prompt": partial(first_prompt, "knn-hy", "knn>"),
        "ptpython": partial(first_prompt, "ptpython", ">>>"),
        "k = 4 table, the article's Lisp pasted": partial(timed, lambda: pasted.evaluate(TABLE)),
        "k = 4 table, the Hy port at the prompt": partial(timed, lambda: port.evaluate(TABLE)),
        "k = 4 table, the Hy port from Python": partial(timed, from_python),
        "SBCL": partial(sbcl_table, definitions),
    }
    rounds = [{name: run() for name, run in runs.items()} for _ in range(ROUNDS)]
    ms = {name: 1000 * median(times[name] for times in rounds) for name in runs}
    peers = {name: "SBCL" if "table" in name else "ptpython" for name in runs}
    rows = [
        [name, peer, f"{ms[name]:.1f}", f"{ms[peer]:.1f}", f"{ms[name] / ms[peer]:.2f}"]
        for name, peer in peers.items()
        if name not in ("SBCL", "ptpython")
    ]
    print(aligned([["work", "peer", "ours, ms", "peer, ms", "ours / peer"], *rows], left=2))


if __name__ == "__main__":
    main()
