"""Compare queries with a leaf's sketch, and pass on the rows that it cannot rule out."""

import numpy as np

from knn_hy.ml.engine.kernels.compiling import borrowed, inlined, keep_apart, kernel, pasted
from knn_hy.ml.engine.kernels.estimates import ROUNDING, SCORED, Reading, round_query, score, sum_up
from knn_hy.ml.engine.kernels.layout import EUCLIDEAN, GROUP, Index, Pools, Scratch, Singles
from knn_hy.ml.engine.kernels.pools import COUNTED, bound_kth, prune, tighten
from knn_hy.ml.engine.kernels.sketching import add_codes, rows_of, squared_offset
from knn_hy.ml.engine.kernels.vectors import (
    any_negative,
    at_most,
    load,
    lowest_bit,
    repeated,
    smaller,
    store,
)
from knn_hy.ml.engine.metric import Floats, Integers

ABOVE_ALL = 2.0  # no score is as high, but the infinite ones of padding are higher


@kernel
def screen_leaf(
    index: Index, queries: Floats, members: Integers, leaf: int, pools: Pools, scratch: Scratch
) -> None:
    """Add the leaf's candidates to the pool of each query in `members`."""
    keep_apart()
    index, queries, members, pools, scratch = borrowed((index, queries, members, pools, scratch))
    columns = index.columns
    for start in range(0, len(members), GROUP):
        group = members[start : start + GROUP]
        _round_group(index, leaf, group, scratch)
        rounded = scratch.words[: 1 if len(group) == 1 else GROUP]
        sum_up(columns, index.sketches.words[leaf], rounded, scratch.sums)
        for place in range(len(group)):
            query = group[place]
            _collect(index, leaf, query, place, pools, scratch)
            if pools.counts[query] >= pools.prune_at[query]:
                prune(index.rows, columns.norm, columns.mismatch_costs, queries, query, pools)


@pasted
def _round_group(index: Index, leaf: int, group: Integers, scratch: Scratch) -> None:
    columns, sketches = index.columns, index.sketches
    centre, radius = sketches.centres[leaf], sketches.radii[leaf]
    if columns.norm == EUCLIDEAN:  # in a loop of their own, these long sums overlap
        for place in range(len(group)):
            scratch.readings[place, 0] = squared_offset(scratch.numbers[group[place]], centre)
    for place in range(len(group)):
        query, words, saved = group[place], scratch.words[place], scratch.readings[place]
        reading = round_query(columns, scratch.numbers[query], centre, radius, saved[0], words)
        add_codes(columns, scratch.codes[query], words)
        saved[0], saved[1], saved[2], saved[3], saved[4], saved[5], saved[6] = reading


@pasted
def _collect(
    index: Index, leaf: int, query: int, place: int, pools: Pools, scratch: Scratch
) -> None:
    saved, scores, order = scratch.readings[place], scratch.scores, rows_of(index.tree, leaf)
    reading = Reading(saved[0], saved[1], saved[2], saved[3], saved[4], saved[5], saved[6])
    floor, scale, slack, slack_per_square, by_square, _, _ = reading
    squares = index.sketches.squares[leaf]
    terms = squares, index.sketches.sizes[leaf], scratch.sums[0, place], scratch.sums[1, place]
    if pools.radii[query] == np.inf and len(order) >= pools.k:
        # A first radius, from the upper bounds, saves taking in the whole leaf.
        by_upper_square = by_square + slack_per_square / scale
        for start in range(0, len(scores), SCORED):
            store(scores, start, score(reading, by_upper_square, 0.0, terms, start))
        kth = bound_kth(_group_minima(scores, pools.k), pools.k)
        tighten(pools, query, floor + scale * kth + slack)
    # With the radius's own score taken off, a row is a candidate if its sign bit says so. That
    # is one more term to round, so both bounds widen by its share.
    limit = max(-ABOVE_ALL, min((pools.radii[query] - floor) / scale, ABOVE_ALL))
    blur = ROUNDING * abs(limit) * scale
    floor, slack = floor + limit * scale - blur, slack + 2 * blur
    count = np.uintp(pools.counts[query])
    for start in range(0, len(scores), SCORED):
        some = score(reading, by_square, -limit, terms, start)
        if not any_negative(some):
            continue
        store(scores, start, some)
        hits = at_most(some, repeated(np.float32(0), SCORED))
        while hits:
            row = np.uintp(start + lowest_bit(hits))
            hits &= hits - 1
            lower = floor + scale * scores[row]
            pools.lower[query, count] = lower
            pools.upper[query, count] = lower + slack + slack_per_square * squares[row]
            pools.rows[query, count] = order[row]
            count += np.uintp(1)
    pools.counts[query] = count


@inlined
def _group_minima(scores: Singles, k: int) -> Singles:
    """The lowest score of each of at least 3k groups. Their k-th is nearly the k-th of all."""
    groups = len(scores)
    while groups >= 2 * max(COUNTED, 3 * k):
        groups //= 2
    for group in range(0, groups, COUNTED):
        lowest = repeated(np.float32(ABOVE_ALL), COUNTED)
        for start in range(group, len(scores), groups):
            lowest = smaller(lowest, load(scores, start, COUNTED))
        store(scores, group, lowest)
    return scores[:groups]
