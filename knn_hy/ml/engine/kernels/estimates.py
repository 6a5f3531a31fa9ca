"""Estimate, within proven bounds, a query's total to each row of a leaf.

A total is a distance, or for the Euclidean norm its square. Query and rows are rounded to whole
numbers, whose sums are exact. A float32 score is made from each sum, and the total is at least
`floor + scale × score`, and at most that plus `slack + slack_per_square × the row's square`.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from knn_hy.ml.engine.kernels import words
from knn_hy.ml.engine.kernels.compiling import inlined, kernel, pasted
from knn_hy.ml.engine.kernels.layout import CHEBYSHEV, EUCLIDEAN, MANHATTAN, Columns, Singles, Words
from knn_hy.ml.engine.kernels.sketching import SMALLEST_SQUARE, round_clipped_offset, round_offset
from knn_hy.ml.engine.kernels.vectors import as_floats, load, multiply_add, repeated, store
from knn_hy.ml.engine.kernels.words import STRIP
from knn_hy.ml.engine.metric import Floats

# A score takes about ten float32 roundings, each of 2**-24 of its terms' sizes at most. This
# allows for them, and for the far smaller roundings of the exact float64 total.
ROUNDING = 2.0**-19
# The scale keeps scores between -1 and 1. Terms below this may underflow.
NEGLIGIBLE = 1e-30
SCORED = 64  # rows that are scored at once


Terms = tuple[Singles, Singles, Words, Words]  # a leaf's squares and sizes, a query's two sums


class Reading(NamedTuple):
    """How one query's sums are read. The last three fields multiply the terms of a score."""

    floor: float
    scale: float
    slack: float
    slack_per_square: float
    by_square: float
    by_sum: float
    by_mismatch: float


@inlined
def round_query(
    columns: Columns, numbers: Floats, centre: Floats, radius: float, square: float, rounded: Words
) -> Reading:
    """Round a query's offset from the leaf's centre. Only the Euclidean norm uses its `square`."""
    levels, width = columns.levels, len(columns.numeric)
    if columns.norm == EUCLIDEAN:
        # |r - q|² = |r|² + |q|² - 2 r·q, and only the product is rounded. Rounding moves r and q
        # by at most `drift` of their lengths, so twice the product by 2 |r| |q| (2 + drift) drift,
        # and 2 |r| |q| is at most |r|² + |q|².
        length = math.sqrt(max(square, SMALLEST_SQUARE))
        round_offset(numbers, centre, levels / length, rounded)
        drift = math.sqrt(width) / (2 * levels)
        share = (2 + drift) * drift + ROUNDING
        base, error, excess = square, share * square + 4 * SMALLEST_SQUARE, 0.0
        per_sum, scale = -2 * radius * length / (levels * levels), (radius + length) ** 2
    else:
        # Every row lies in the cube that the query is clipped to, so in each column the clipped
        # part adds to all the differences alike. Row and query move by half a step a column.
        base = round_clipped_offset(numbers, centre, radius, levels / radius, rounded)
        per_sum, scale, share = radius / levels, base + 2 * radius * (width + 1), 0.0
        error, excess = per_sum * width + ROUNDING * scale, 0.0
        if columns.norm == CHEBYSHEV:  # the clipped parts may or may not add to the largest
            base, error, excess = 0.0, per_sum + ROUNDING * 2 * radius, base * (1 + ROUNDING)
    scale += columns.cost_total
    error += ROUNDING * columns.cost_total + 4 * NEGLIGIBLE * scale
    per_total = 1 / scale
    square_total = radius * radius if share else 0.0
    return Reading(
        base - error,
        scale,
        2 * error + excess + columns.cost_shortfall,
        2 * share * square_total,
        # Never 0, so that the infinite squares of a short leaf give infinite scores.
        max((1 - share) * square_total * per_total, NEGLIGIBLE),
        per_sum * per_total,
        columns.cost_unit * per_total,
    )


@inlined
def score(reading: Reading, by_square: float, offset: float, terms: Terms, start: int) -> Any:
    """The scores of `SCORED` rows from `start`, plus `offset`."""
    squares, sizes, sums, mismatches = terms
    factors, offsets = repeated(np.float32(by_square), SCORED), repeated(np.float32(offset), SCORED)
    scores = multiply_add(load(squares, start, SCORED), factors, offsets)
    by_sum = load(sizes, start, SCORED) * repeated(np.float32(reading.by_sum), SCORED)
    scores = multiply_add(as_floats(load(sums, start, SCORED)), by_sum, scores)
    if reading.by_mismatch > 0:
        by_mismatch = repeated(np.float32(reading.by_mismatch), SCORED)
        scores = multiply_add(as_floats(load(mismatches, start, SCORED)), by_mismatch, scores)
    return scores


def _comparison(fold: Callable[..., Any], finish: Callable[..., Any]) -> Callable[..., None]:
    """A kernel that folds a span of a leaf's words against a group of queries.

    Each word of the rows is loaded once for all four queries, whose totals stay in registers.
    """

    def compare(leaf: Words, span: range, group: Words, costs: Words, sums: Words) -> None:
        for strip in range(len(leaf)):
            one = two = three = four = repeated(np.int32(0), STRIP)
            for position in span:
                word, rows = np.uintp(position), load(leaf[strip], position * STRIP, STRIP)
                cost = repeated(costs[word], STRIP)
                one = fold(one, rows, repeated(group[0, word], STRIP), cost)
                if len(group) > 1:
                    two = fold(two, rows, repeated(group[1, word], STRIP), cost)
                    three = fold(three, rows, repeated(group[2, word], STRIP), cost)
                    four = fold(four, rows, repeated(group[3, word], STRIP), cost)
            store(sums[0], strip * STRIP, finish(one))
            if len(group) > 1:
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
def sum_up(columns: Columns, leaf: Words, group: Words, sums: Words) -> None:
    """Fill `sums` for one rounded query or four: the numeric sums, then the mismatches."""
    costs, numeric = columns.word_costs, range(columns.numeric_words)
    if columns.cost_unit > 0:
        _mismatches(leaf, range(columns.numeric_words, len(costs)), group, costs, sums[1])
    if columns.norm == EUCLIDEAN:
        _products(leaf, numeric, group, costs, sums[0])
    elif columns.norm == MANHATTAN:
        _gaps(leaf, numeric, group, costs, sums[0])
    else:
        _widest_gaps(leaf, numeric, group, costs, sums[0])
