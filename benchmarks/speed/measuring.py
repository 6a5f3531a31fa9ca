"""Clocks, memory, wrong neighbours and tables."""

import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

Work = Callable[[], object]

PAUSE = 0.1  # seconds for the previous contestant's threads to stop spinning
LONG = 1.0  # seconds; work that takes longer is timed at most three times
VERY_LONG = 2.5  # and this, once


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(contestants: dict[str, Work], rounds: int) -> dict[str, float]:
    """The median seconds of each, from runs that take turns."""
    times: dict[str, list[float]] = {name: [] for name in contestants}
    for _ in range(rounds):
        for name, work in contestants.items():
            quickest = min(times[name], default=0.0)
            if quickest < LONG or (quickest < VERY_LONG and len(times[name]) < 3):
                time.sleep(PAUSE)
                times[name].append(seconds(work))
    return {name: statistics.median(taken) for name, taken in times.items()}


def peak_bytes(work: Work) -> int:
    """knn-hy's kernels allocate nothing themselves, so tracemalloc sees all of its memory."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def judge(train: Any, queries: Any) -> Callable[[Any], int]:
    """A function that counts the queries whose rows are not the nearest. Ties may go either way."""
    distances = cdist(queries, train)

    def count_wrong(rows: Any) -> int:
        k = rows.shape[1]
        right = np.sort(np.partition(distances, k)[:, :k])
        found = np.sort(np.take_along_axis(distances, rows[: len(queries)].astype(np.intp), 1))
        return int((found > right * (1 + 1e-12)).any(axis=1).sum())

    return count_wrong


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    line(*columns)
    print("|---" + "|--:" * (len(columns) - 1) + "|")


def line(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def ms(taken: float) -> str:
    return f"{taken * 1000:,.0f}" if taken >= 0.00995 else f"{taken * 1000:.2f}"


def ratio(theirs: float, ours: float, target: float) -> str:
    check(theirs / ours >= target, f"{theirs / ours:.2f}× is under the target of {target}×")
    return f"{theirs / ours:.1f}×"


def check(met: bool, shortfall: str) -> None:
    """Say so beside the tables, so that they can go into the docs as they are."""
    if not met:
        print(f"In the next line, {shortfall}.", file=sys.stderr)
