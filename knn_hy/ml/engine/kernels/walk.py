"""Take a batch of nearby queries through the tree together, so that each leaf is read once."""

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine.kernels.compiling import borrowed, entry_point, inlined, pasted
from knn_hy.ml.engine.kernels.layout import FANOUT, Index, Pools, Results, Scratch
from knn_hy.ml.engine.kernels.pools import OVERFLOWED, empty, narrow, settle
from knn_hy.ml.engine.kernels.screening import screen_leaf
from knn_hy.ml.engine.kernels.sketching import fetch_row, unpack
from knn_hy.ml.engine.kernels.tree import bound_boxes
from knn_hy.ml.engine.metric import Floats, Integers

LEVEL_BITS = FANOUT.bit_length() - 1


@entry_point
def search_tree(
    index: Index,
    queries: Floats,
    homes: Integers,
    pools: Pools,
    scratch: Scratch,
    results: Results,
    stop: NDArray[np.bool_],
) -> None:
    """The queries come sorted by their `homes`."""
    index, queries, homes, pools, scratch = borrowed((index, queries, homes, pools, scratch))
    (distances, rows, counts), stop = borrowed((results, stop))
    for start in range(0, len(queries), len(pools.radii)):
        part = slice(start, start + len(pools.radii))
        _visit_homes(index, queries[part], homes[part], pools, scratch)
        _walk(index, queries[part], homes[part], pools, scratch, stop)
        if stop[0]:
            return
        _report(index, queries[part], pools, distances[part], rows[part], counts[part])


@pasted
def _visit_homes(
    index: Index, queries: Floats, homes: Integers, pools: Pools, scratch: Scratch
) -> None:
    """A query's own leaf gives it a small radius to start with."""
    everyone, first = scratch.active[len(index.tree.level_starts)], 0
    for query in range(len(queries)):
        everyone[query] = query
        empty(pools, query)
        unpack(index.columns, queries[query], scratch.numbers[query], scratch.codes[query])
        if query + 1 == len(queries) or homes[query + 1] != homes[query]:
            screen_leaf(index, queries, everyone[first : query + 1], homes[query], pools, scratch)
            first = query + 1


@pasted
def _walk(
    index: Index,
    queries: Floats,
    homes: Integers,
    pools: Pools,
    scratch: Scratch,
    stop: NDArray[np.bool_],
) -> None:
    """Go depth first through the nodes that some query's radius reaches. Leaves are level 0.

    Leaves are taken in the order of `step XOR home`, which widens outwards from the batch's home.
    """
    tree = index.tree
    top, leaves, home = len(tree.level_starts), len(tree.split_columns), homes[len(homes) // 2]
    level, step = top, 0
    scratch.active_counts[top] = len(queries)
    while not stop[0]:
        node = (step ^ home) >> LEVEL_BITS * level
        if level < top:
            exists = node << LEVEL_BITS * level < leaves
            scratch.active_counts[level] = exists and _choose(level, node, homes, pools, scratch)
        members = scratch.active[level, : scratch.active_counts[level]]
        if len(members) and level > 0:
            level -= 1
            boxes = tree.boxes[tree.level_starts[level] + node]
            for query in members:
                bound_boxes(index.columns, boxes, queries[query], scratch.box_totals[level, query])
            continue
        if len(members):
            screen_leaf(index, queries, members, node, pools, scratch)
        step += 1 << LEVEL_BITS * level
        while level < top and (step >> LEVEL_BITS * level) % FANOUT == 0:
            level += 1
        if level == top:
            return


@inlined
def _choose(level: int, node: int, homes: Integers, pools: Pools, scratch: Scratch) -> int:
    """List the parent's queries that reach this node, less those that have been here already."""
    totals, chosen = scratch.box_totals[level], scratch.active[level]
    child, visited = np.uintp(node % FANOUT), node if level == 0 else -1
    count = np.uintp(0)
    for member in scratch.active[level + 1, : scratch.active_counts[level + 1]]:
        query = np.uintp(member)
        chosen[count] = query
        count += np.uintp((totals[query, child] <= pools.radii[query]) & (homes[query] != visited))
    return int(np.intp(count))


@pasted
def _report(
    index: Index, queries: Floats, pools: Pools, distances: Floats, rows: Integers, counts: Integers
) -> None:
    norm, costs = index.columns.norm, index.columns.mismatch_costs
    _shortlist(index.rows, pools, 0)
    for query in range(len(queries)):
        if query + 1 < len(queries):
            _shortlist(index.rows, pools, query + 1)
        count = pools.counts[query]
        if count:
            count = settle(index.rows, norm, costs, queries[query], query, pools, count)
        counts[query] = count if count <= distances.shape[1] else 0
        for place in range(counts[query]):
            distances[query, place] = pools.upper[query, place]
            rows[query, place] = pools.rows[query, place]


@inlined
def _shortlist(table: Floats, pools: Pools, query: int) -> None:
    """Drop what the bounds allow, and start fetching the rest a turn before they are measured."""
    if pools.radii[query] != OVERFLOWED:
        pools.counts[query] = narrow(pools, query)
    for row in pools.rows[query, : pools.counts[query]]:
        fetch_row(table[row])
