"""Share queries out among threads that run a compiled search."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine.kernels.layout import Results
from knn_hy.ml.engine.metric import Floats, Found, Integers, Receiver
from knn_hy.ml.engine.threads import run_all

Flag = NDArray[np.bool_]
Answerer = Callable[[Integers, Results, Flag], None]

NEIGHBORS_AT_ONCE = 1 << 17  # or as few as half of that, for a small table
ROOM_FOR_TIES = 48
PROBED = 32  # queries that show whether a large job needs that room
WORTH_THREADS = 1 << 25  # values compared, if nothing were ruled out
WORTH_A_TASK = 1 << 29
QUERY_COST = 1 << 14  # in the same unit, what a query costs even in a tiny table


class CompiledIndex(Protocol):
    rows: Floats

    def plan(self, queries: Floats, k: int, margin: float | None) -> tuple[Integers, Answerer]:
        """The best order for the queries, and a function that answers a run of them.

        It gives up once the flag is set. A query whose ties do not fit keeps the count 0.
        """


def query_index(
    index: CompiledIndex,
    queries: Floats,
    k: int,
    margin: float | None,
    workers: int,
    receive: Receiver,
) -> None:
    waiting, answer = index.plan(queries, k, margin)
    width = k if margin is None else k + k // 2 + ROOM_FOR_TIES
    stop = np.zeros(1, dtype=bool)

    def work(chosen: Integers) -> Integers:
        """Hand on what is found, and return the queries that need more room."""
        distances, rows, counts = results = Results.empty(len(chosen), width)
        answer(chosen, results, stop)
        count = counts[0]
        if count and (len(chosen) == 1 or (counts == count).all()):
            receive(Found(chosen, distances[:, :count], rows[:, :count]))
            return chosen[:0]
        for lines in _alike(counts):
            receive(_trimmed(chosen, results, lines))
        return chosen.compress(counts == 0)

    if margin is not None and len(waiting) > 256 * PROBED:
        probe = Results.empty(PROBED, k + 1)
        answer(waiting[:: len(waiting) // PROBED][:PROBED], probe, stop)
        width = k + 1 if (probe.counts == k).all() else width
    while len(waiting):
        if len(waiting) * (index.rows.size + QUERY_COST) > WORTH_THREADS:
            answer(waiting[:0], Results.empty(0, k), stop)  # compile where Ctrl-C can stop it
            tasks = _share_out(waiting, workers, width, index.rows.size)
            waiting = np.concatenate(run_all(work, tasks, workers, lambda: stop.fill(True)))
        elif len(waiting) > 1:
            waiting = np.concatenate(run_all(work, _share_out(waiting, 0, width, 0), 0))
        else:
            waiting = work(waiting)
        width = min(32 * width, len(index.rows))


def _share_out(queries: Integers, threads: int, width: int, values: int) -> list[Integers]:
    """Tasks of bounded size. They shrink towards the end, so that the threads finish together."""
    neighbors = min(max(NEIGHBORS_AT_ONCE // 2, values // 8), NEIGHBORS_AT_ONCE)
    smallest = largest = max(1, neighbors // width)
    tasks = []
    if threads:
        share = len(queries) // threads
        smallest = 1 + max(share // 32, min(share // 4, WORTH_A_TASK // values))
    while len(queries):
        size = min(largest, max(smallest, len(queries) // (threads + 1)))
        tasks.append(queries[:size])
        queries = queries[size:]
    return tasks


def _alike(counts: Integers) -> list[Integers]:
    """The answered lines as a short group and a long one, parted where least padding is needed."""
    shorter = np.bincount(counts).cumsum()
    cut = (shorter * np.arange(len(shorter))[::-1]).argmax()
    groups = np.flatnonzero((counts > 0) & (counts <= cut)), np.flatnonzero(counts > cut)
    return [lines for lines in groups if len(lines)]


def _trimmed(chosen: Integers, results: Results, lines: Integers) -> Found:
    counts = results.counts[lines]
    width = counts.max()
    distances, rows = results.distances[lines, :width], results.rows[lines, :width]
    if counts.min() < width:
        padding = np.arange(width) >= counts[:, None]
        np.putmask(distances, padding, np.inf)
        np.putmask(rows, padding, 0)
    return Found(chosen[lines], distances, rows)
