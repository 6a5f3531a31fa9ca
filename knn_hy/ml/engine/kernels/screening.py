"""Compare queries with a leaf's sketch, and pass on the rows that it cannot rule out.

A row's total (its distance, or for the Euclidean norm the square) is estimated as
`base + scale × score`. The true total is at most `below` under that and `above` over it.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from knn_hy.ml.engine.kernels import words
from knn_hy.ml.engine.kernels.compiling import borrowed, inlined, keep_apart, kernel, pasted
from knn_hy.ml.engine.kernels.layout import (
    CHEBYSHEV,
    EUCLIDEAN,
    GROUP,
    MANHATTAN,
    Columns,
    Index,
    Pools,
    Scratch,
    Singles,
    Words,
)
from knn_hy.ml.engine.kernels.pools import COUNTED, bound_kth, prune, tighten
from knn_hy.ml.engine.kernels.sketching import (
    add_codes,
    round_clipped_offset,
    round_offset,
    rows_of,
    squared_offset,
)
from knn_hy.ml.engine.kernels.vectors import (
    as_floats,
    at_most,
    load,
    lowest_bit,
    multiply_add,
    repeated,
    smaller,
    store,
)
from knn_hy.ml.engine.kernels.words import STRIP
from knn_hy.ml.engine.metric import Floats, Integers

# Scores lie between -1 and 1, and take under ten float32 roundings of 2**-24 each. This allows
# for those, and for the far smaller roundings of the exact float64 total.
ROUNDING = 2.0**-20
BITS = 64


@kernel
def screen_leaf(
    index: Index, queries: Floats, members: Integers, leaf: int, pools: Pools, scratch: Scratch
) -> None:
    """Add the leaf's candidates to the pool of each query in `members`."""
    keep_apart()
    index, queries, members, pools, scratch = borrowed((index, queries, members, pools, scratch))
    columns, leaf_words = index.columns, index.sketches.words[leaf]
    centre, radius = index.sketches.centres[leaf], index.sketches.radii[leaf]
    for start in range(0, len(members), GROUP):
        group = members[start : start + GROUP]
        if columns.norm == EUCLIDEAN:  # in a loop of their own, these long sums overlap
            for place in range(len(group)):
                scratch.readings[place, 0] = squared_offset(scratch.numbers[group[place]], centre)
        for place in range(len(group)):
            _place_query(columns, centre, radius, group[place], place, scratch)
        _compare(columns, leaf_words, scratch.words, scratch.sums)
        for place in range(len(group)):
            query = group[place]
            _collect(index, leaf, query, place, pools, scratch)
            if pools.counts[query] >= pools.prune_at[query]:
                prune(index.rows, columns.norm, columns.mismatch_costs, queries, query, pools)


@inlined
def _place_query(
    columns: Columns, centre: Floats, radius: float, query: int, place: int, scratch: Scratch
) -> None:
    """Round a query as seen from the leaf's centre, and note how to read its sums."""
    numbers, levels, width = scratch.numbers[query], columns.levels, len(columns.numeric)
    step, query_words, reading = radius / levels, scratch.words[place], scratch.readings[place]
    if columns.norm == EUCLIDEAN:
        # |r - q|² = |r|² + |q|² - 2 r·q, and only the product is rounded. Each side moves by at
        # most √width / 2 of its own steps, which is weighed by the length of the other side.
        base = reading[0]
        length = max(math.sqrt(base), radius)
        round_offset(numbers, centre, levels / length, query_words)
        per_sum = -2 * step * (length / levels)
        below = above = step * length * (2 * math.sqrt(width) + width / levels)
        scale = (radius + length) ** 2
    else:
        # Every row lies in the cube that the query is clipped to, so in each column the clipped
        # part adds to all the differences alike. Each side moves by half a step a column.
        base = round_clipped_offset(numbers, centre, radius, levels / radius, query_words)
        per_sum = step
        below = above = step * width
        scale = base + 2 * radius * (width + 1)
        if columns.norm == CHEBYSHEV:
            base, below, above = 0.0, step, step + base
    add_codes(columns, scratch.codes[query], query_words)
    scale += columns.cost_total
    reading[0], reading[1], reading[2] = base, scale, per_sum
    reading[3] = below + ROUNDING * scale
    reading[4] = above + ROUNDING * scale + columns.cost_shortfall


def _comparison(fold: Callable[..., Any], finish: Callable[..., Any]) -> Callable[..., None]:
    """A kernel that folds some words of a leaf's rows against a group of queries.

    Each word of the rows is loaded once for all four queries, whose totals stay in registers.
    """

    def compare(
        leaf: Words, first: int, last: int, group: Words, costs: Words, sums: Words
    ) -> None:
        for strip in range(len(leaf)):
            one = two = three = four = repeated(np.int32(0), STRIP)
            strip_words = leaf[strip]
            for signed_word in range(first, last):
                word = np.uintp(signed_word)
                rows, cost = (
                    load(strip_words, signed_word * STRIP, STRIP),
                    repeated(costs[word], STRIP),
                )
                one = fold(one, rows, repeated(group[0, word], STRIP), cost)
                two = fold(two, rows, repeated(group[1, word], STRIP), cost)
                three = fold(three, rows, repeated(group[2, word], STRIP), cost)
                four = fold(four, rows, repeated(group[3, word], STRIP), cost)
            store(sums[0], strip * STRIP, finish(one))
            store(sums[1], strip * STRIP, finish(two))
            store(sums[2], strip * STRIP, finish(three))
            store(sums[3], strip * STRIP, finish(four))

    compare.__qualname__ += f"_{fold.__name__}"
    return kernel(compare)


_products = _comparison(words.add_products, words.unchanged)
_gaps = _comparison(words.add_gaps, words.unchanged)
_widest_gaps = _comparison(words.keep_widest_gaps, words.larger_half)
_mismatches = _comparison(words.add_mismatches, words.byte_sums)


@pasted
def _compare(columns: Columns, leaf: Words, group: Words, sums: Words) -> None:
    first, middle, last = np.intp(0), columns.numeric_words, len(columns.word_costs)
    if middle < last:
        _mismatches(leaf, middle, last, group, columns.word_costs, sums[1])
    if middle == 0:
        return
    if columns.norm == EUCLIDEAN:
        _products(leaf, first, middle, group, columns.word_costs, sums[0])
    elif columns.norm == MANHATTAN:
        _gaps(leaf, first, middle, group, columns.word_costs, sums[0])
    else:
        _widest_gaps(leaf, first, middle, group, columns.word_costs, sums[0])


@pasted
def _collect(
    index: Index, leaf: int, query: int, place: int, pools: Pools, scratch: Scratch
) -> None:
    reading, scores = scratch.readings[place], scratch.scores
    base, scale, per_sum, below, above = reading[0], reading[1], reading[2], reading[3], reading[4]
    per_total, radius = 1 / scale, index.sketches.radii[leaf]
    # The first is never 0, so that the infinite squares of a short leaf give infinite scores.
    by_square = min(max(radius * radius * per_total, 1e-12), 1.0)
    factors = by_square, per_sum * per_total, index.columns.cost_unit * per_total
    parts = index.sketches.squares[leaf], scratch.sums[0, place], scratch.sums[1, place]
    order = rows_of(index.tree, leaf)
    if pools.radii[query] == np.inf and len(order) >= pools.k:
        for start in range(0, len(scores), BITS):
            store(scores, start, _score(parts, factors, start))
        kth = bound_kth(_group_minima(scores, pools.k), pools.k, -base * per_total, 1.01)
        tighten(pools, query, base + scale * kth + above)
    limit = min((pools.radii[query] + below - base) * per_total, 2.0)
    limits = repeated(np.float32(limit), BITS)
    count = np.uintp(pools.counts[query])
    for start in range(0, len(scores), BITS):
        score = _score(parts, factors, start)
        hits = at_most(score, limits)
        if hits:
            store(scores, start, score)
        while hits:
            row = np.uintp(start + lowest_bit(hits))
            hits &= hits - 1
            estimate = base + scale * scores[row]
            pools.lower[query, count] = estimate - below
            pools.upper[query, count] = estimate + above
            pools.rows[query, count] = order[row]
            count += np.uintp(1)
    pools.counts[query] = count


@inlined
def _score(parts: tuple[Singles, Words, Words], factors: tuple[float, ...], start: int) -> Any:
    squares, sums, mismatches = parts
    score = load(squares, start, BITS) * repeated(np.float32(factors[0]), BITS)
    by_sum = repeated(np.float32(factors[1]), BITS)
    score = multiply_add(as_floats(load(sums, start, BITS)), by_sum, score)
    if factors[2] > 0:
        by_mismatch = repeated(np.float32(factors[2]), BITS)
        score = multiply_add(as_floats(load(mismatches, start, BITS)), by_mismatch, score)
    return score


@inlined
def _group_minima(scores: Singles, k: int) -> Singles:
    """The lowest score of each of at least 3k groups. Their k-th is nearly the k-th of all."""
    groups = len(scores)
    while groups >= 2 * max(COUNTED, 3 * k):
        groups //= 2
    for group in range(0, groups, COUNTED):
        lowest = repeated(np.float32(np.inf), COUNTED)
        for start in range(group, len(scores), groups):
            lowest = smaller(lowest, load(scores, start, COUNTED))
        store(scores, group, lowest)
    return scores[:groups]
