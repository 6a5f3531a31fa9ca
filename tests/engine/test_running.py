"""The engine in a process: threads, fork, Ctrl-C, memory and Dask."""

import os
import pickle
import signal
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from knn_hy import KNNClassifier
from knn_hy.ml.engine import Metric, Norm, Search, compile_engine, count_workers
from knn_hy.ml.engine.budget import Budget


@pytest.fixture(scope="module", params=["compiled", "screened"], autouse=True)
def engine(request):
    budget = Budget()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Search, "budget", budget)
        if request.param == "compiled":
            compile_engine()
        else:
            budget.is_worth_starting, budget.spend = lambda _: False, lambda _: None
            budget.is_warm = False
        yield request.param


@pytest.fixture(scope="module")
def job(engine):
    """A model that is large enough to be threaded, queries, and their labels."""
    random = np.random.default_rng(0)
    rows, queries = random.random((40_000, 8)), random.random((2_000, 8))
    model = KNNClassifier().fit(rows, random.integers(3, size=len(rows)))
    return model, queries, model.predict(queries)


def test_concurrent_callers(job):
    model, queries, expected = job
    fresh = pickle.loads(pickle.dumps(model))
    with ThreadPoolExecutor(4) as pool:
        for answers in pool.map(fresh.predict, [queries] * 4):
            assert (answers == expected).all()
        singles = pool.map(fresh.predict, queries[:200, None])
        assert (np.concatenate(list(singles)) == expected[:200]).all()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_search(job):
    model, queries, expected = job
    if (child := os.fork()) == 0:
        status = 1
        try:
            signal.alarm(30)
            status = int((model.predict(queries) != expected).any())
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_n_jobs_limits_the_threads(job, n_jobs):
    _, queries, _ = job
    before, alive = threading.active_count(), [1]
    search = Search(queries.repeat(10, axis=0), Metric(Norm.EUCLIDEAN, np.zeros(8)))
    search.run(
        search.rows, 5, None, n_jobs, lambda _: alive.append(threading.active_count() - before)
    )
    assert max(alive) == count_workers(n_jobs) <= n_jobs


@pytest.mark.parametrize("n_jobs", [1, None])
def test_ctrl_c_stops_a_long_search_and_leaves_the_model_usable(n_jobs):
    rows = np.random.default_rng(0).random((100_000, 64))
    model = KNNClassifier(1, metric="manhattan", n_jobs=n_jobs).fit(rows, np.arange(100_000) % 3)
    model.predict(rows[:100])
    threads, sent = threading.active_count(), []

    def interrupt():
        sent.append(time.monotonic())
        os.kill(os.getpid(), signal.SIGINT)

    timer = threading.Timer(0.2, interrupt)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        model.predict(rows + 0.4)
    assert time.monotonic() - sent[0] < 1
    timer.join()
    assert threading.active_count() == threads
    assert model.predict(rows[:3]).tolist() == [0, 1, 2]


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_memory_stays_within_four_times_the_training_array():
    rows = np.random.default_rng(0).random((200_000, 6))
    labels, model = np.arange(len(rows)) % 3, KNNClassifier(n_jobs=2)
    assert peak_bytes(lambda: model.fit(rows, labels).predict(rows[:20_000])) < 4 * rows.nbytes


@pytest.mark.parametrize("identical", [False, True])
def test_memory_does_not_grow_with_the_queries_or_their_ties(identical):
    rows = np.random.default_rng(0).random((5_000, 30)) * (not identical)
    model = KNNClassifier(n_jobs=2).fit(rows, np.arange(5_000) % 3)
    queries = np.broadcast_to(rows[0], (160_000, 30))  # 38 MB, if it were copied whole
    assert peak_bytes(lambda: model.predict(queries)) < 30e6


def test_dask_partitions(job):
    dask = pytest.importorskip("dask.dataframe")
    model, queries, expected = job

    def classify(part, model):
        return pd.Series(model.predict(part), index=part.index)

    parts = dask.from_pandas(pd.DataFrame(queries), npartitions=3)
    labels = parts.map_partitions(classify, model, meta=(None, expected.dtype)).compute()
    assert (labels == expected).all()
