"""The estimator within one process: a function for each table."""

import os
import platform
import tempfile
from argparse import Namespace
from functools import partial
from importlib.metadata import version
from typing import Any
from unittest.mock import patch

import numpy as np
import peers
from measuring import Work, heading, judge, line, ms, peak_bytes, race, ratio, seconds
from peers import SCIKIT_LEARN
from shapes import SHAPES, Job, Shape, awkward_jobs, jobs, make_job, word_counts
from sklearn.datasets import load_digits, load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_info

from knn_hy import KNNClassifier, KNNRegressor
from knn_hy.ml.engine import Search
from knn_hy.ml.engine.budget import Budget

OURS = "knn-hy"
PLAIN = {"scale": None, "ties": "smallest"}
SAMPLE = 100  # queries that are checked, and that show which peers are out of the running


def describe_machine() -> None:
    names = ["numpy", "numba", "scikit-learn", "scipy", "faiss-cpu", "pykdtree"]
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    print(", ".join(f"{name} {version(name)}" for name in names))
    print("BLAS kernels:", *{pool.get("architecture") for pool in threadpool_info()} - {None})


def _ours(job: Job, **options: Any) -> Any:
    train, queries = job.as_given(job.train), job.as_given(job.queries)
    return lambda: KNNClassifier(job.shape.k, **options).fit(train, job.labels).predict(queries)


def _try_out(job: Job) -> tuple[list[str], str]:
    """The peers that may be fastest, and who finds wrong neighbours for a sample of queries."""
    few, one = job._replace(queries=job.queries[:SAMPLE]), job._replace(queries=job.queries[:1])
    count_wrong = judge(*peers.prepare(few, scaled=False))
    model = KNNClassifier(job.shape.k, **PLAIN).fit(job.as_given(job.train), job.labels)
    wrong = {OURS: count_wrong(model.kneighbors(job.as_given(job.queries))[1])}
    forecasts = {}
    for name, search in peers.searches(job).items():
        found: list[Any] = []
        taken = seconds(lambda: found.append(search(few, False)))  # noqa: B023
        wrong[name] = count_wrong(found[0])
        if name != SCIKIT_LEARN:
            fixed = min(taken, seconds(partial(search, one, False)))
            forecasts[name] = fixed + (taken - fixed) * len(job.queries) / SAMPLE
    # A forecast is rough, and FAISS is at its best on large batches, so only a peer that is far
    # behind is left out. The trees always run on few columns.
    best = min(forecasts.values())
    close = [name for name, due in forecasts.items() if due < best * (25 if "FAISS" in name else 3)]
    if job.train.shape[1] <= 8:
        close = sorted({*close, "cKDTree", "pykdtree"})
    return close, ", ".join(f"{name} {count}" for name, count in wrong.items() if count) or "none"


def shapes(options: Namespace) -> None:
    heading(
        "Fit plus predict, ms. Each cell is scale=None, ties='smallest' / the defaults.",
        *("Rows × columns, queries", OURS, "Fastest peer", "Ratio", SCIKIT_LEARN, "Ratio"),
        *("Peak memory", f"Wrong of {SAMPLE}"),
    )
    for job in jobs(options.letter, options.only):
        close, wrong = _try_out(job)
        cells, leaders = [], []
        for scaled in (False, True):
            theirs = {
                name: partial(peers.classify, name, job, scaled) for name in [SCIKIT_LEARN, *close]
            }
            times = race({OURS: _ours(job, **({} if scaled else PLAIN))} | theirs, options.rounds)
            ours = times.pop(OURS)
            leaders.append(min(times, key=times.__getitem__))
            best, standard = times[leaders[-1]], times[SCIKIT_LEARN]
            versus_best = ms(best), ratio(best, ours, job.shape.target)
            cells.append([ms(ours), *versus_best, ms(standard), ratio(standard, ours, 4)])
        joined = [" / ".join(pair) for pair in zip(*cells, strict=True)]
        joined[1] = f"{' / '.join(dict.fromkeys(leaders))} {joined[1]}"
        line(job.name, *joined, f"{peak_bytes(_ours(job)) / 1e6:.0f} MB", wrong)


def manhattan(options: Namespace) -> None:
    heading("Manhattan distance with the defaults, ms.", "Table", OURS, SCIKIT_LEARN, "Ratio")
    for job in jobs(options.letter, options.only):
        theirs = partial(peers.classify_by_scikit_learn, job, True, "manhattan")
        _duel(job.name, _ours(job, metric="manhattan"), theirs, 4, min(3, options.rounds))


def regression(options: Namespace) -> None:
    heading("The regressor with the defaults, ms.", "Table", OURS, SCIKIT_LEARN, "Ratio")

    def ours(job: Job) -> Any:
        train, queries = job.as_given(job.train), job.as_given(job.queries)
        return lambda: KNNRegressor(job.shape.k).fit(train, job.labels).predict(queries)

    for shape in SHAPES:
        if options.only in shape.name:
            job = make_job(shape, clustered=True)
            job = job._replace(labels=job.train.sum(axis=1))
            theirs = partial(peers.regress_by_scikit_learn, job)
            _duel(shape.name, ours(job), theirs, 4, options.rounds)


def text(options: Namespace) -> None:
    heading("Cosine on sparse word counts, ms.", "Documents, queries", OURS, SCIKIT_LEARN, "Ratio")

    def classify(kind: Any, train: Any, queries: Any) -> Any:
        labels = np.arange(train.shape[0]) % 2
        return lambda: kind(metric="cosine", n_jobs=-1).fit(train, labels).predict(queries)

    for rows, queries in ((1_500, 600), (15_000, 6_000)):
        counts = word_counts(rows + queries)
        parts = counts[:rows], counts[rows:]
        pair = classify(KNNClassifier, *parts), classify(KNeighborsClassifier, *parts)
        _duel(f"{rows:,}, {queries:,}", *pair, 1, options.rounds)


def uncompiled(options: Namespace) -> None:
    title = "Before the engine is compiled, with the defaults, ms."
    heading(title, "Table", OURS, SCIKIT_LEARN, "Ratio")
    for shape in SHAPES:
        if options.only in shape.name:
            job = make_job(shape, clustered=True)
            theirs = partial(peers.classify_by_scikit_learn, job, True, "euclidean")
            _duel(shape.name, partial(_on_an_empty_cache, _ours(job)), theirs, 1, options.rounds)


def _on_an_empty_cache(work: Work) -> None:
    with (
        tempfile.TemporaryDirectory() as empty,
        patch.dict(os.environ, NUMBA_CACHE_DIR=empty),
        patch.object(Search, "budget", Budget()),
    ):
        work()


def _duel(name: str, ours: Any, theirs: Any, target: float, rounds: int, calls: int = 1) -> None:
    times = race({OURS: ours, SCIKIT_LEARN: theirs}, rounds)
    mine, other = times[OURS] / calls, times[SCIKIT_LEARN] / calls
    line(name, ms(mine), ms(other), ratio(other, mine, target))


def small(options: Namespace) -> None:
    heading("Small calls with the defaults, ms a call.", "Work", OURS, SCIKIT_LEARN, "Ratio")
    calls = 200

    def one_by_one(model: Any, job: Job) -> Any:
        model.fit(job.train, job.labels).predict(job.queries[:calls])
        return lambda: [model.predict(job.queries[at : at + 1]) for at in range(calls)]

    for shape in (SHAPES[0], SHAPES[1], SHAPES[3], SHAPES[4]):
        job = make_job(shape, clustered=False)
        pair = one_by_one(KNNClassifier(), job), one_by_one(KNeighborsClassifier(), job)
        _duel(f"One query, {shape.name.split(',')[0]}", *pair, 5, options.rounds, calls)

    X, y = load_wine(return_X_y=True)

    def fit_wine(kind: Any) -> Any:
        return lambda: [kind().fit(X, y).predict(X) for _ in range(calls)]

    pair = fit_wine(KNNClassifier), fit_wine(KNeighborsClassifier)
    _duel("Wine, fit plus predict", *pair, 2, options.rounds, calls)
    job = make_job(Shape(10_000, 8, 0, 0), clustered=True)
    _every_k("digits, 1,797 × 64", *load_digits(return_X_y=True), options.rounds)
    _every_k("10k × 8", job.train, job.labels, options.rounds)


def _every_k(name: str, X: Any, y: Any, rounds: int) -> None:
    """Leave-one-out from one search, against GridSearchCV's five folds."""
    ks = range(1, 31)

    def ours() -> Any:
        shares = KNNClassifier().fit(X, y).votes_by_k(None, ks)[0]
        return (shares.argmax(axis=-1) == y).mean(axis=-1)

    grid = GridSearchCV(KNeighborsClassifier(n_jobs=-1), {"n_neighbors": ks}, refit=False)
    _duel(f"Score k = 1 to 30, {name}", ours, partial(grid.fit, X, y), 50, rounds)


def awkward(options: Namespace) -> None:
    columns = OURS, "numpy scan", "Ratio", f"Wrong of {SAMPLE}"
    heading("Awkward tables of 20k × 16, 500 queries, scale=None, ms.", "Table", *columns)
    for job in awkward_jobs():
        contestants = {OURS: _ours(job, scale=None), "scan": partial(peers.plain_scan, job)}
        ours, scan = race(contestants, min(3, options.rounds)).values()
        line(job.name, ms(ours), ms(scan), ratio(scan, ours, 0.5), _try_out(job)[1])


def growth(_options: Namespace) -> None:
    columns = "ms", "Training array", "Peak memory"
    heading("Ten times the rows and queries, with the defaults.", "Table", *columns)
    for shape in (SHAPES[0], SHAPES[1], SHAPES[4]):
        for times in (1, 10):
            larger = shape._replace(rows=shape.rows * times, queries=shape.queries * times)
            job = make_job(larger, clustered=True)
            taken, peak = race({OURS: _ours(job)}, 3)[OURS], peak_bytes(_ours(job))
            line(job.name, ms(taken), f"{job.train.nbytes / 1e6:.0f} MB", f"{peak / 1e6:.0f} MB")
