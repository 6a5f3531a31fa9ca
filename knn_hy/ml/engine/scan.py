"""Measure every query against every row, in plain numpy. Tiny jobs need nothing more."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.engine.metric import Floats, Found, Integers, Metric, RowFunction

CACHED_VALUES = 1 << 15
DISTANCES_AT_ONCE = 1 << 17
QUICKER_TO_SORT = 1024

Pairs = tuple[Integers, Integers]  # of a query and a row, in that order
Lines = tuple[Floats, Integers]  # distances and rows, a line for each query


def scan(
    rows: NDArray[Any],
    metric: Metric | RowFunction,
    queries: NDArray[Any],
    k: int,
    margin: float | None,
) -> Iterator[Found]:
    """Search as `Search.run` describes. `rows` is fastest in column-major order."""
    step = max(1, DISTANCES_AT_ONCE // len(rows))
    for start in range(0, len(queries), step):
        batch = queries[start : start + step]
        if isinstance(metric, Metric):
            distances = _measure(rows, metric, batch)
        else:
            distances = _measure_by_function(rows, metric, batch)
        yield Found(np.arange(start, start + len(batch)), *_nearest(distances, k, margin))


def settle(
    rows: Floats, metric: Metric, queries: Floats, pairs: Pairs, k: int, margin: float | None
) -> Found:
    """As `scan`, among only these pairs, which give each query k rows or more."""
    owners, candidates = pairs
    distances = np.empty(len(owners))
    step = max(16, CACHED_VALUES // rows.shape[1])
    for start in range(0, len(owners), step):
        some = slice(start, start + step)
        differences = rows.take(candidates[some], axis=0) - queries.take(owners[some], axis=0)
        distances[some] = metric.lengths(np.ascontiguousarray(differences.T))
    return Found(np.arange(len(queries)), *_cut(*_lines(distances, owners, candidates), k, margin))


def _measure(rows: Floats, metric: Metric, queries: Floats) -> Floats:
    """All the distances, worked out in blocks that stay in the cache."""
    row_step = min(len(rows), max(512, CACHED_VALUES // rows.shape[1]))
    query_step = max(1, CACHED_VALUES // (row_step * rows.shape[1]))
    distances = np.empty((len(queries), len(rows)))
    for row in range(0, len(rows), row_step):
        columns = rows[row : row + row_step].T[:, None, :]
        for query in range(0, len(queries), query_step):
            points = queries[query : query + query_step].T[:, :, None]
            lengths = metric.lengths(np.subtract(columns, points, order="C"))
            distances[query : query + query_step, row : row + row_step] = lengths
    return distances


def _measure_by_function(rows: NDArray[Any], metric: RowFunction, queries: NDArray[Any]) -> Floats:
    listed = list(rows)
    results = [[metric(query, row) for row in listed] for query in queries]
    problem = InputError("The metric must return one finite number for each pair of rows.")
    try:
        distances = np.array(results, dtype=np.float64).reshape(len(queries), len(rows))
    except (TypeError, ValueError):
        raise problem from None
    if not np.isfinite(distances).all():
        raise problem
    return distances


def _nearest(distances: Floats, k: int, margin: float | None) -> Lines:
    if distances.size <= QUICKER_TO_SORT:
        rows = distances.argsort(kind="stable")
        distances.sort()
    else:
        distances, rows = _shortlist(distances, k, margin or 0.0)
    return _cut(distances, rows, k, margin)


def _cut(distances: Floats, rows: Integers, k: int, margin: float | None) -> Lines:
    """Of sorted lines, the part that `Search.run` hands on."""
    if margin is None:
        return distances[:, :k], rows[:, :k]
    beyond = distances > _reach(distances[:, k - 1 : k], margin)
    distances[beyond] = np.inf
    width = distances.shape[1] - np.count_nonzero(beyond.all(axis=0))
    return distances[:, :width], rows[:, :width]


def _shortlist(distances: Floats, k: int, margin: float) -> Lines:
    """The rows within reach of each query's k-th distance, in order."""
    count = len(distances[0])
    within = distances <= _reach(np.partition(distances, k - 1)[:, k - 1 : k], margin)
    places = np.flatnonzero(within)
    return _lines(distances.take(places), *np.divmod(places, count))


def _lines(distances: Floats, owners: Integers, rows: Integers) -> Lines:
    """The pairs in a line for each query, by distance and then by row."""
    counts = np.bincount(owners)
    filled = np.arange(counts.max()) < counts[:, None]
    near, near_rows = np.full(filled.shape, np.inf), np.zeros(filled.shape, np.intp)
    near[filled], near_rows[filled] = distances, rows
    order = near.argsort(kind="stable")
    order += np.arange(0, near.size, len(near[0]))[:, None]
    return near.take(order), near_rows.take(order)


def _reach(kth: Floats, margin: float) -> Floats:
    return kth + np.abs(kth) * margin
