"""Share queries out among threads that run the kernels."""

import numpy as np

from knn_hy.ml.engine.indexing import padded
from knn_hy.ml.engine.kernels.layout import FANOUT, GROUP, LEAF, Index, Pools, Scratch
from knn_hy.ml.engine.kernels.pools import COUNTED, SPARE
from knn_hy.ml.engine.kernels.tree import find_homes
from knn_hy.ml.engine.kernels.walk import search
from knn_hy.ml.engine.metric import Floats, Found, Integers, Receiver
from knn_hy.ml.engine.threads import run_all

BATCH = 256
CANDIDATES_AT_ONCE = 1 << 17
NEIGHBORS_AT_ONCE = 1 << 17
WORTH_THREADS = 1 << 25  # values compared, if the tree ruled nothing out
QUERY_COST = 1 << 14  # in the same unit, what a query costs even in a tiny table


def query_index(
    index: Index, queries: Floats, k: int, margin: float | None, workers: int, receive: Receiver
) -> None:
    homes = np.zeros(len(queries), np.intp)
    find_homes(index.tree, queries, homes)
    stop = np.zeros(1, dtype=bool)

    def answer(chosen: Integers) -> Integers:
        """Hand on what is found, and return the queries that need more room for their ties."""
        found = (
            np.empty((len(chosen), width)),
            np.empty((len(chosen), width), np.intp),
            np.zeros(len(chosen), np.intp),
        )
        pools, scratch = _workspace(index, len(chosen), k, margin, width)
        points = queries.take(chosen, axis=0)
        widest = search(index, points, homes.take(chosen), pools, scratch, found, stop)
        distances, rows, counts = found
        done = slice(None) if np.count_nonzero(counts) == len(chosen) else counts > 0
        if widest:
            receive(Found(chosen[done], distances[done, :widest], rows[done, :widest]))
        return chosen[counts == 0]

    waiting = _by_home(homes)
    width = k if margin is None else k + k // 2 + SPARE
    if not search.signatures:  # type: ignore[attr-defined]
        answer(waiting[:0])  # compile in this thread, where Ctrl-C can stop it
    while len(waiting):
        threaded = len(waiting) * (index.rows.size + QUERY_COST) > WORTH_THREADS
        threads = workers if threaded else 0
        tasks = _share_out(waiting, threads, width)
        left = run_all(answer, tasks, threads, lambda: stop.fill(True))
        waiting = np.concatenate(left)
        width = min(8 * width, len(index.rows))


def _by_home(homes: Integers) -> Integers:
    """Queries in the order of their leaves. Both go in one key, as plain sorts are fastest."""
    if len(homes) == 1:
        return np.zeros(1, np.intp)
    keys = homes << 32 | np.arange(len(homes))
    keys.sort()
    return keys & 0xFFFF_FFFF


def _share_out(queries: Integers, threads: int, width: int) -> list[Integers]:
    """Tasks of bounded size, with several for each thread so that all finish together."""
    even_share = -(-len(queries) // (4 * threads or 1))
    size = max(1, min(padded(even_share, GROUP), NEIGHBORS_AT_ONCE // width))
    return [queries[start : start + size] for start in range(0, len(queries), size)]


def _workspace(
    index: Index, queries: int, k: int, margin: float | None, width: int
) -> tuple[Pools, Scratch]:
    room = 2 * width + 2 * SPARE
    capacity = room + LEAF + COUNTED | 8  # not a power of two, which would crowd the cache
    batch = max(1, min(queries, BATCH, max(GROUP, CANDIDATES_AT_ONCE // capacity)))
    pools = Pools(
        k=k,
        margin=-1.0 if margin is None else margin,
        room=room,
        lower=np.empty((batch, capacity)),
        upper=np.empty((batch, capacity)),
        rows=np.empty((batch, capacity), np.intp),
        radii=np.empty(batch),
        counts=np.empty(batch, np.intp),
        prune_at=np.empty(batch, np.intp),
        settle_at=np.empty(batch, np.intp),
    )
    levels, numeric_width = len(index.tree.level_starts) + 1, index.sketches.centres.shape[1]
    scratch = Scratch(
        numbers=np.zeros((batch, numeric_width)),
        codes=np.zeros((batch, padded(len(index.columns.categorical), 4)), np.uint8),
        rounded=np.empty(numeric_width, np.int16),
        words=np.zeros((GROUP, len(index.columns.word_costs)), np.int32),
        readings=np.empty((GROUP, 5)),
        sums=np.zeros((2, GROUP, LEAF), np.int32),
        scores=np.empty(LEAF, np.float32),
        box_totals=np.empty((levels, batch, FANOUT)),
        active=np.empty((levels, batch), np.intp),
        active_counts=np.empty(levels, np.intp),
    )
    return pools, scratch
