"""Whole commands, from the start of the process to its end, beside scripts that do the same."""

import os
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import Work, check, heading, line, ms, race
from shapes import Shape, make_job
from sklearn.datasets import load_wine

from knn_hy import load_dataset

KNN_HY = Path(sys.executable).with_name("knn-hy")
SCRIPTS = Path(__file__).with_name("scripts")
WORDS = "the parcel came late but well packed, and I would order from this shop again".split()

Pair = tuple[Work, Work]  # ours, and what it is set beside


def commands(options: Namespace) -> None:
    heading("Whole commands, ms.", "Job", "knn-hy", "Beside it", "Its time", "Share")
    for name, prepare, other, most in _jobs():
        if options.only not in name:
            continue
        with tempfile.TemporaryDirectory() as folder:
            contestants = dict(zip(("ours", other), prepare(Path(folder)), strict=True))
            for work in contestants.values():
                work()  # leaves the bytecode that an install would, and the files in memory
            ours, theirs = race(contestants, options.rounds).values()
        check(ours / theirs <= most, f"the share is over the target of {most}")
        line(name, ms(ours), other, ms(theirs), f"{ours / theirs:.2f}")


def _jobs() -> Iterator[tuple[str, Callable[[Path], Pair], str, float]]:
    """Each job's name, how to set it up, its rival, and the largest share of the rival's time."""
    yield "`evaluate -k 5`, wine", _evaluate_wine, "script", 0.5
    yield "`evaluate -k 5`, 3,000 rows", partial(_evaluate, 3_000, 5, _ours), "script", 0.5
    yield "`predict` from a model of 30,000 rows, 100 queries", _predict_saved, "script", 0.5
    first_run = "First run: `evaluate{}`, {:,} rows".format
    yield first_run("", 3_000), partial(_evaluate, 3_000, None, _first_run), "script", 2
    yield first_run(" -k 5", 30_000), partial(_evaluate, 30_000, 5, _first_run), "script", 2
    yield "Loading 1M × 14 numbers", partial(_load, with_text=False), "`read_csv`", 1.5
    yield "Loading 1M × 14 numbers and free text", partial(_load, with_text=True), "`read_csv`", 3
    yield "`evaluate -k 5 --leave-one-out`, 20,000 rows", _leave_one_out, "5 folds", 2


def million(options: Namespace) -> None:
    heading("`predict -k 5` from CSV to CSV, ms.", "Table", "knn-hy", "Script", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        train, queries = _files(Path(folder), 1_000_000, 14, 100_000)
        output = Path(folder, "output.csv")
        contestants = {
            "ours": _ours("predict", train, queries, "-k", 5, "-o", output),
            "script": _script("predict.py", train, queries, output),
        }
        ours, theirs = race(contestants, options.rounds).values()
    line("1M × 14, 100k queries", ms(ours), ms(theirs), f"{theirs / ours:.1f}×")


def _evaluate_wine(folder: Path) -> Pair:
    X, y = load_wine(return_X_y=True, as_frame=True)
    X.assign(label=y).to_csv(file := folder / "wine.csv", index=False)
    return _ours("evaluate", file, "-k", 5), _script("evaluate.py", file, 5)


def _evaluate(rows: int, k: int | None, ours: Callable[..., Work], folder: Path) -> Pair:
    file, _ = _files(folder, rows)
    if k is None:
        return ours("evaluate", file), _script("evaluate.py", file)
    return ours("evaluate", file, "-k", k), _script("evaluate.py", file, k)


def _predict_saved(folder: Path) -> Pair:
    train, queries = _files(folder, 30_000, queries=100)
    ours, theirs, output = folder / "model.knn", folder / "model.joblib", folder / "output.csv"
    _ours("fit", train, "-k", 5, "-o", ours)()
    _script("predict.py", train, theirs)()
    return (
        _ours("predict", ours, queries, "-o", output),
        _script("predict.py", theirs, queries, output),
    )


def _load(folder: Path, *, with_text: bool) -> Pair:
    """Within this process, so that neither side's imports count."""
    file, _ = _files(folder, 1_000_000, 14, with_text=with_text)
    return partial(load_dataset, file), partial(pd.read_csv, file)


def _leave_one_out(folder: Path) -> Pair:
    words = "evaluate", _files(folder, 20_000)[0], "-k", 5
    return _ours(*words, "--leave-one-out"), _ours(*words)


def _files(
    folder: Path, rows: int, columns: int = 10, queries: int = 0, *, with_text: bool = False
) -> tuple[Path, Path]:
    """A training file and a file of queries."""
    job = make_job(Shape(rows, columns, queries, 0), clustered=True)
    names = [f"x{column}" for column in range(columns)]
    table = pd.DataFrame(job.train.round(4), columns=names)
    if with_text:
        sentences = np.random.default_rng(0).choice(np.array(WORDS, dtype=object), (rows, 6))
        table["comment"] = [" ".join(words) for words in sentences]
    paths = folder / "train.csv", folder / "queries.csv"
    table.assign(label=np.array(list("abcde"))[job.labels]).to_csv(paths[0], index=False)
    pd.DataFrame(job.queries.round(4), columns=names).to_csv(paths[1], index=False)
    return paths


def _ours(*words: object) -> Work:
    return partial(_run, KNN_HY, *words)


def _first_run(*words: object) -> Work:
    def work() -> None:
        with tempfile.TemporaryDirectory() as empty:
            _run(KNN_HY, *words, NUMBA_CACHE_DIR=empty, XDG_CACHE_HOME=empty)

    return work


def _script(name: str, *words: object) -> Work:
    return partial(_run, sys.executable, SCRIPTS / name, *words)


def _run(*words: object, **variables: str) -> None:
    environment = os.environ | variables | {"PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run([*map(str, words)], env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(done.args)} failed:\n{done.stderr}")
