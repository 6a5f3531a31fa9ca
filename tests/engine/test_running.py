"""The engine in a process: loading, compiling, threads, fork, Ctrl-C, memory and Dask."""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import textwrap
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import knn_hy
from knn_hy.ml.engine import Metric, Norm, Search, count_workers
from knn_hy.ml.model import KNNClassifier

TESTS = Path(__file__).parents[1]


def python(code, path=(), **variables):
    paths = os.pathsep.join(map(str, [*path, TESTS, Path(knn_hy.__file__).parents[1]]))
    result = subprocess.run(
        [sys.executable, "-P", "-c", textwrap.dedent(code)],
        env=os.environ | variables | {"PYTHONPATH": paths},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout + result.stderr


@pytest.fixture(scope="module")
def job():
    """A model that is large enough to be compiled and threaded, queries, and their labels."""
    random = np.random.default_rng(0)
    rows, queries = random.random((40_000, 8)), random.random((2_000, 8))
    model = KNNClassifier().fit(rows, random.integers(3, size=len(rows)))
    return model, queries, model.predict(queries)


@pytest.mark.usefixtures("job")
def test_numba_is_loaded_by_a_run_of_queries_on_a_large_table_but_never_by_small_ones():
    output = python("""
        import sys
        import numpy as np
        from knn_hy.ml.model import KNNClassifier
        rows = np.random.default_rng(0).random((20_000, 13))
        for _ in range(50):
            KNNClassifier().fit(rows[:178], np.arange(178) % 3).predict(rows[:178])
        model = KNNClassifier().fit(rows, np.arange(20_000) % 3)
        model.explain(rows[:1])
        print("numba" in sys.modules)
        import logging
        logging.basicConfig(level=logging.INFO)  # a cached start announces nothing
        for row in rows[:20]:
            model.predict([row])
        print("numba" in sys.modules)
    """)
    assert output.split() == ["False", "True"]


def test_a_generic_cpu_gets_the_same_neighbours_from_a_read_only_install(tmp_path):
    package = tmp_path / "install" / "knn_hy"
    ignore = shutil.ignore_patterns("*.nb?", "kernels")
    shutil.copytree(Path(knn_hy.__file__).parent, package, ignore=ignore)
    kernels = Path("ml", "engine", "kernels")
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(knn_hy.__file__).parent / kernels, package / kernels, ignore=ignore)
    (package / kernels / "__pycache__").touch()  # not even root can write inside a file
    code = """
        import logging
        from engine.searching import compare_with_scan
        from knn_hy.ml.engine.kernels.words import NATIVE_PRODUCTS
        logging.basicConfig(level=logging.INFO)
        assert NATIVE_PRODUCTS is None
        compare_with_scan(range(100, 108))
    """
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "NUMBA_CACHE_DIR": ""}
    output = python(code, [package.parent], NUMBA_CPU_NAME="generic", **home)
    assert output.count("Compiling the search engine") == 1
    assert list(tmp_path.rglob("*search_tree*.nbi"))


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
    threads = set()
    search = Search(queries.repeat(10, axis=0), Metric(Norm.EUCLIDEAN, np.zeros(8)))
    search.run(search.rows, 5, None, n_jobs, lambda _: threads.add(threading.get_ident()))
    assert len(threads) == count_workers(n_jobs) <= n_jobs


@pytest.mark.usefixtures("job")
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


@pytest.mark.usefixtures("job")
def test_memory_stays_within_three_times_the_training_array():
    rows = np.random.default_rng(0).random((200_000, 6))
    labels, model = np.arange(len(rows)) % 3, KNNClassifier(n_jobs=2)
    assert peak_bytes(lambda: model.fit(rows, labels).predict(rows[:20_000])) < 3 * rows.nbytes


@pytest.mark.usefixtures("job")
@pytest.mark.parametrize("identical", [False, True])
def test_memory_does_not_grow_with_the_queries_or_their_ties(identical):
    rows = np.random.default_rng(0).random((5_000, 30)) * (not identical)
    model = KNNClassifier(n_jobs=2).fit(rows, np.arange(5_000) % 3)
    queries = np.broadcast_to(rows[0], (250_000, 30))  # 60 MB, if it were copied whole
    assert peak_bytes(lambda: model.predict(queries)) < 30e6


def test_dask_partitions(job):
    dask = pytest.importorskip("dask.dataframe")
    model, queries, expected = job

    def classify(part, model):
        return pd.Series(model.predict(part), index=part.index)

    parts = dask.from_pandas(pd.DataFrame(queries), npartitions=3)
    labels = parts.map_partitions(classify, model, meta=(None, expected.dtype)).compute()
    assert (labels == expected).all()
