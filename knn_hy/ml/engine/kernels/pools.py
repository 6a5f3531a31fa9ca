"""Narrow a query's candidates down to its neighbours.

Candidates come with a lower and an upper bound. The k-th smallest upper bound is a radius
within which k rows are sure to lie, so a candidate whose lower bound exceeds it is dropped
unmeasured. Only the few that remain get their exact distance.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine.kernels.compiling import inlined, kernel, pasted
from knn_hy.ml.engine.kernels.layout import CHEBYSHEV, EUCLIDEAN, Pools
from knn_hy.ml.engine.kernels.tree import gap
from knn_hy.ml.engine.kernels.vectors import at_most, count_bits, load, repeated, store
from knn_hy.ml.engine.metric import Floats, Integers

COUNTED = 16  # values that are counted at once
HALVINGS = 14
SPARE = 32  # candidates beyond 2k that show that the bounds no longer tell rows apart
OVERFLOWED = -1.0  # the radius of a query whose ties do not fit in its pool


@inlined
def empty(pools: Pools, query: int) -> None:
    pools.radii[query] = np.inf
    pools.counts[query] = 0
    _schedule(pools, query, pools.k)
    pools.settle_at[query] = min(2 * pools.k + SPARE, pools.room)


@inlined
def _schedule(pools: Pools, query: int, count: int) -> None:
    pools.prune_at[query] = min(count + count // 2 + 2, pools.room)


@inlined
def tighten(pools: Pools, query: int, total: float) -> None:
    """Shrink the radius, given that k rows lie within `total`.

    It stays a little wider: by the margin, twice over as the total may be a square, and by
    enough for different totals whose roots round to the same distance.
    """
    widened = total * (1 + 3 * max(pools.margin, 1e-14)) + 1e-300
    pools.radii[query] = min(pools.radii[query], widened)


@kernel
def bound_kth(values: NDArray[Any], k: int) -> float:
    """A value with k of `values` at or below it, and few more.

    Counting is quick and has no branches, so the value is found by trial. Infinities must follow
    the values in memory, up to a multiple of `COUNTED`.
    """
    low = high = values[0]
    for place in range(len(values)):
        low, high = min(low, values[place]), max(high, values[place])
    if len(values) <= COUNTED:
        for place in range(len(values)):
            enough = _count_at_most(values, 0, values[place]) >= k
            high = min(high, values[place] if enough else np.inf)
        return float(high)
    for _ in range(HALVINGS):
        middle, count = values.dtype.type((low + high) / 2), 0
        for start in range(0, len(values), COUNTED):
            count += _count_at_most(values, start, middle)
        low, high = (low, middle) if count >= k else (middle, high)
        if 0 <= count - k <= k >> 3:
            break
    return float(high)


@inlined
def _count_at_most(values: NDArray[Any], start: int, limit: float) -> Any:
    return count_bits(at_most(load(values, start, COUNTED), repeated(limit, COUNTED)))


@pasted
def prune(
    table: Floats, norm: int, costs: Floats, queries: Floats, query: int, pools: Pools
) -> None:
    """Drop what the bounds allow. If many rows remain, exact distances decide among them."""
    count = narrow(pools, query)
    if count >= pools.settle_at[query]:
        count = settle(table, norm, costs, queries[query], query, pools, count)
        lower, upper = pools.lower[query], pools.upper[query]
        for place in range(count):
            distance = upper[place]
            lower[place] = upper[place] = distance * distance if norm == EUCLIDEAN else distance
        tighten(pools, query, upper[pools.k - 1])
        pools.settle_at[query] = min(2 * count + SPARE, pools.room)
        if count >= pools.room:
            pools.radii[query], count = OVERFLOWED, 0
    pools.counts[query] = count
    _schedule(pools, query, count)


@inlined
def narrow(pools: Pools, query: int) -> int:
    """Tighten the radius, move the candidates within it to the front, and count them."""
    count, lower, upper = pools.counts[query], pools.lower[query], pools.upper[query]
    store(upper, count, repeated(np.inf, COUNTED))
    tighten(pools, query, bound_kth(upper[:count], pools.k))
    return _keep_within(lower, upper, pools.rows[query], count, pools.radii[query])


@inlined
def _keep_within(lower: Floats, upper: Floats, rows: Integers, count: int, radius: float) -> int:
    kept = np.uintp(0)
    for place in range(count):
        bound = lower[place]
        lower[kept], upper[kept], rows[kept] = bound, upper[place], rows[place]
        kept += np.uintp(bound <= radius)
    return int(np.intp(kept))


@inlined
def settle(
    table: Floats, norm: int, costs: Floats, point: Floats, query: int, pools: Pools, count: int
) -> int:
    """Leave the query's neighbours so far at the front, with their distances in `upper`."""
    distances, rows = pools.upper[query], pools.rows[query][:count]
    count = _measure(table, norm, costs, point, pools.radii[query], distances, rows)
    _sort(distances[:count], rows)
    kth, kept = distances[pools.k - 1], pools.k
    while pools.margin >= 0 and kept < count and distances[kept] <= kth + kth * pools.margin:
        kept += 1
    return kept


@kernel
def _measure(
    table: Floats,
    norm: int,
    costs: Floats,
    point: Floats,
    radius: float,
    distances: Floats,
    rows: Integers,
) -> int:
    """The definition: float64, left to right, nothing fused. Keeps the rows within `radius`."""
    kept = np.uintp(0)
    for place in range(len(rows)):
        row, total = table[np.uintp(rows[place])], 0.0
        for column in range(len(point)):
            term = gap(row[column], point[column], costs[column])
            if norm == EUCLIDEAN:
                total += term * term
            elif norm == CHEBYSHEV:
                total = max(total, term)
            else:
                total += term
        distances[kept] = math.sqrt(total) if norm == EUCLIDEAN else total
        rows[kept] = rows[place]
        kept += np.uintp(total <= radius)
    return int(np.intp(kept))


@kernel
def _sort(distances: Floats, rows: Integers) -> None:
    """Shell's sort, by distance and then by row. For a few neighbours it is an insertion sort."""
    stride = 1
    while stride < len(distances) // 12:
        stride = 3 * stride + 1
    while stride:
        step = np.uintp(stride)
        for start in range(stride, len(distances)):
            place = np.uintp(start)
            distance, row = distances[place], rows[place]
            while place >= step and (distances[place - step], rows[place - step]) > (distance, row):
                distances[place], rows[place] = distances[place - step], rows[place - step]
                place -= step
            distances[place], rows[place] = distance, row
        stride //= 3
