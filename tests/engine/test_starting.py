"""When the compiled search starts, and what becomes of its cache."""

import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
from engine.searching import by_scan, gathered
from numba.core import event

import knn_hy
from knn_hy.ml.engine import Metric, Norm, Search, compile_engine, kernel_cache
from knn_hy.ml.engine.budget import COMPILING, LEDGER, LOADING, Budget
from knn_hy.ml.engine.kernels.compiling import entry_point

TESTS = Path(__file__).parents[1]


def python(code, **variables):
    paths = os.pathsep.join(map(str, [TESTS, Path(knn_hy.__file__).parents[1]]))
    result = subprocess.run(
        [sys.executable, "-P", "-c", textwrap.dedent(code)],
        env=os.environ | variables | {"PYTHONPATH": paths},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout + result.stderr


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    return tmp_path


@pytest.fixture
def warm_cache(empty_cache):
    for name in kernel_cache.ENTRY_POINTS:
        kernel_cache.write(f"{name}.nbc", b"never loaded")
    return empty_cache


@pytest.mark.usefixtures("empty_cache")
def test_a_job_compiles_only_if_it_would_otherwise_take_longer():
    assert not Budget().is_worth_starting(0.9 * COMPILING)
    assert Budget().is_worth_starting(1.1 * COMPILING)


@pytest.mark.usefixtures("empty_cache")
@pytest.mark.parametrize(("seconds", "waits"), [(0.9 * LOADING, []), (COMPILING / 4, [7, 14])])
def test_a_run_of_processes_compiles_once_it_has_lost_more_than_the_wait(seconds, waits):
    """Here the compile never ends, as if it were interrupted, and the count starts again."""
    started = []
    for process in range(20 if waits else 200):
        budget = Budget()
        if budget.is_worth_starting(seconds):
            budget.start()
            started.append(process)
        budget.spend(seconds)
    assert started == waits


def test_a_warm_cache_is_loaded_when_that_pays_and_a_damaged_one_is_cold(warm_cache):
    budget = Budget()
    assert not budget.is_worth_starting(0.6 * LOADING)
    budget.spend(0.6 * LOADING)
    assert budget.is_worth_starting(0.6 * LOADING)
    next(warm_cache.glob("*search_tree*")).write_bytes(b"")
    assert not Budget().is_worth_starting(2 * LOADING)


def test_a_search_can_change_over_midway(monkeypatch):
    answers = iter([False, True])
    monkeypatch.setattr(Search, "budget", Budget())
    monkeypatch.setattr(Search.budget, "is_worth_starting", lambda _: next(answers))
    rows, metric = np.random.default_rng(0).random((900, 3)), Metric(Norm.EUCLIDEAN, np.zeros(3))
    found = gathered(lambda receive: Search(rows, metric).run(rows, 3, None, 1, receive), 900)
    assert found == by_scan(rows, metric, rows, 3, None)
    assert Search.budget.is_loaded


def test_numba_waits_for_a_warm_cache_and_a_run_of_queries_on_a_large_table(tmp_path, monkeypatch):
    monkeypatch.setattr(Search, "budget", Budget())
    compile_engine()
    output = python(f"""
        import os, sys
        import numpy as np
        from knn_hy.ml.engine import Metric, Norm, Search, budget
        rows = np.random.default_rng(0).random((30_000, 10))
        def run(*lots):
            Search.budget = budget.Budget()
            search = Search(rows, Metric(Norm.EUCLIDEAN, np.zeros(10)))
            for queries in lots:
                search.run(queries, 5, None, None, lambda _: None)
            print("numba" in sys.modules)
        run(rows[:100])
        usual = os.environ.get("NUMBA_CACHE_DIR", "")
        os.environ["NUMBA_CACHE_DIR"] = {str(tmp_path)!r}
        run(*rows[:50, None], rows[:3000])
        os.environ["NUMBA_CACHE_DIR"] = usual
        run(*rows[:50, None])
    """)
    assert output.split() == ["False", "False", "True"]  # and no compile is announced


def test_a_generic_cpu_gets_the_same_neighbours_after_an_interrupted_import(tmp_path):
    code = """
        import signal, sys
        from knn_hy.ml.engine import compile_engine
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def interrupt(event, details):
            if event == "import" and details[0] == "numba.core.dispatcher":
                signal.raise_signal(signal.SIGINT)
        sys.addaudithook(interrupt)
        try:
            compile_engine()
            sys.exit("not interrupted")
        except KeyboardInterrupt:
            compile_engine()
        from engine.searching import compare_with_scan
        from knn_hy.ml.engine.kernels.words import NATIVE_PRODUCTS
        assert NATIVE_PRODUCTS is None
        compare_with_scan(range(100, 108))
    """
    output = python(code, NUMBA_CPU_NAME="generic", NUMBA_CACHE_DIR=str(tmp_path))
    assert output.count("Compiling the search engine") == 1
    kept = {path.name.split(".")[1] for path in tmp_path.iterdir()}
    assert kept == {*kernel_cache.ENTRY_POINTS, LEDGER}


def double(number):
    return 2 * number


def is_compiled_afresh():
    kernel = entry_point(double)
    assert kernel(21) == 42
    return not kernel.stats.cache_hits


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda saved: saved[:512] + bytes(512) + saved[1024:]]
)
def test_a_damaged_kernel_is_rebuilt(empty_cache, damage):
    assert is_compiled_afresh()
    (file,) = empty_cache.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert is_compiled_afresh()
    assert not is_compiled_afresh()


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()  # not even root can write inside a file
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert is_compiled_afresh()
    budget = Budget()
    for _ in range(5):
        budget.spend(COMPILING / 2)
    assert budget.is_worth_starting(0)


def test_a_read_only_install_uses_the_users_cache(tmp_path, monkeypatch):
    assert kernel_cache.read("nothing") is None  # takes the stamp from the real folder
    (tmp_path / "__pycache__").touch()
    monkeypatch.setattr(kernel_cache, "KERNELS", tmp_path)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert [is_compiled_afresh(), is_compiled_afresh()] == [True, False]
    assert list(tmp_path.glob("knn-hy/*.double.nbc"))


@pytest.mark.usefixtures("empty_cache")
def test_ctrl_c_inside_a_finaliser_still_stops_the_compile():
    class Interrupter(event.Listener):
        def on_start(self, _):
            if not sent:
                Finalised()

        def on_end(self, _):
            pass

    class Finalised:
        def __del__(self):
            sent.append(True)
            signal.raise_signal(signal.SIGINT)

    sent, kernel, handler = [], entry_point(double), signal.getsignal(signal.SIGINT)
    with event.install_listener("numba:run_pass", Interrupter()), pytest.raises(KeyboardInterrupt):
        kernel(21)
    assert not kernel.signatures
    assert signal.getsignal(signal.SIGINT) is handler
    assert kernel(21) == 42
