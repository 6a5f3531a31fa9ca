"""Put rows in k-d order, and bound a query's distance from the boxes around them."""

import numpy as np

from knn_hy.ml.engine.kernels.compiling import borrowed, entry_point, inlined, kernel
from knn_hy.ml.engine.kernels.layout import CHEBYSHEV, EUCLIDEAN, FANOUT, Columns, Tree
from knn_hy.ml.engine.kernels.vectors import larger, load, repeated, smaller, store
from knn_hy.ml.engine.metric import Floats, Integers

SAMPLED_PAIRS = 32


@entry_point
def split_leaves(
    rows: Floats, costs: Floats, tree: Tree, spreads: Floats, first: int, last: int, finest: int
) -> None:
    """Split the leaves from `first` to `last` at each multiple of `finest`, a power of two.

    The widest splits come first, so each node of the tree is a run of leaves.
    """
    rows, costs, tree, spreads = borrowed((rows, costs, tree, spreads))
    half = finest
    while 2 * half < last - first:
        half *= 2
    while half >= finest:
        for middle in range(first + half, last, 2 * half):
            order = tree.order[(middle - half) * tree.leaf_size : (middle + half) * tree.leaf_size]
            column = _widest_column(rows, costs, order, spreads)
            _partition_rows(rows, column, order, half * tree.leaf_size)
            tree.split_columns[middle] = column
            tree.split_values[middle] = rows[order[half * tree.leaf_size], column]
        half //= 2


@kernel
def _widest_column(rows: Floats, costs: Floats, order: Integers, spreads: Floats) -> int:
    for column in range(len(spreads)):
        spreads[column] = 0.0
    stride = len(order) // (2 * SAMPLED_PAIRS)
    for pair in range(SAMPLED_PAIRS):
        one, other = rows[order[pair * stride]], rows[order[-1 - pair * stride]]
        for column in range(len(spreads)):
            spreads[column] += gap(one[column], other[column], costs[column])
    widest = 0
    for column in range(len(spreads)):
        if spreads[column] > spreads[widest]:
            widest = column
    return widest


@inlined
def gap(one: float, other: float, cost: float) -> float:
    """How far apart two values of a column are."""
    return cost * (one != other) if cost > 0 else abs(one - other)


@kernel
def _partition_rows(rows: Floats, column: int, order: Integers, rank: int) -> None:
    """Move the `rank` rows that are lowest in `column` to the front.

    For the while, each row number carries the leading bits of its value. Such keys are all
    different, so equal values cannot slow the selection.
    """
    row_bits = 1
    while row_bits < len(rows):
        row_bits = 2 * row_bits + 1
    reference = rows[order[0], column]
    for place in range(len(order)):
        bits = np.float64(rows[order[place], column] - reference).view(np.int64)
        order[place] |= (bits ^ (bits >> 63 & 0x7FFF_FFFF_FFFF_FFFF)) & ~row_bits
    _select(order, rank)
    for place in range(len(order)):
        order[place] &= row_bits


@inlined
def _select(keys: Integers, rank: int) -> None:
    """Quickselect, with no branch in its inner loop."""
    while len(keys) > 1:
        one, two, three = keys[len(keys) // 5], keys[len(keys) // 2], keys[len(keys) * 4 // 5]
        pivot = max(min(one, two), min(max(one, two), three))
        below = np.uintp(0)
        for place in range(len(keys)):
            key = keys[place]
            keys[place] = keys[below]
            keys[below] = key
            below += np.uintp(key < pivot)
        count = np.intp(below)
        if count == 0:  # only among the last few keys can the pivot be the smallest
            for place in range(len(keys)):
                if keys[place] == pivot:
                    keys[place], keys[0] = keys[0], pivot
            count += 1
        if rank < count:
            keys = keys[:count]
        else:
            keys, rank = keys[count:], rank - int(count)


@entry_point
def find_homes(tree: Tree, queries: Floats, homes: Integers) -> None:
    """The leaf whose cell holds each query. A level at a time, so that the loads overlap."""
    leaves = len(tree.split_columns)
    widest = 1
    while 2 * widest < leaves:
        widest *= 2
    for start in range(0, len(queries), 64):
        half = widest
        while half:
            for query in range(start, min(start + 64, len(queries))):
                middle = np.uintp(min(homes[query] + half, leaves - 1))
                beyond = queries[query, tree.split_columns[middle]] >= tree.split_values[middle]
                homes[query] += half * (beyond & (homes[query] + half < leaves))
            half //= 2


@inlined
def bound_boxes(columns: Columns, boxes: Floats, query: Floats, totals: Floats) -> None:
    """For each of a node's children, a total that no row in its box falls below.

    No term exceeds the row's own, and both are summed in the same order. Rounding keeps order,
    so the bound needs no allowance for it.
    """
    zero = repeated(0.0, FANOUT)
    total = zero
    for column in range(len(query)):
        value = repeated(query[column], FANOUT)
        lowest = load(boxes, 2 * column * FANOUT, FANOUT)
        highest = load(boxes, (2 * column + 1) * FANOUT, FANOUT)
        gaps = larger(lowest, value) - smaller(highest, value)
        cost = columns.mismatch_costs[column]
        if cost > 0:
            gaps = smaller(gaps, repeated(1.0, FANOUT)) * repeated(cost, FANOUT)
        if columns.norm == EUCLIDEAN:
            total = total + gaps * gaps
        elif columns.norm == CHEBYSHEV:
            total = larger(total, gaps)
        else:
            total = total + gaps
    store(totals, 0, total)
