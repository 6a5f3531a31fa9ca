"""Count mismatches in tables of equally weighted categories, with one bit for each row.

For each value of each column, a bitmap marks the rows that differ from it. A query's bitmaps
are added up bit by bit, as in a hardware adder, for a block of 256 rows at once. The counts are
exact, and each count has one distance.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine.kernels.compiling import borrowed, entry_point, inlined, kernel
from knn_hy.ml.engine.kernels.layout import Results
from knn_hy.ml.engine.kernels.vectors import all_set, count_bits, load, lowest_bit, repeated, store
from knn_hy.ml.engine.metric import Floats, Integers

Bits = NDArray[np.int64]

WORDS = 4
BLOCK = 64 * WORDS
ADDED = 8  # bitmaps that are added at once
DIGITS = 8
LARGEST_COUNT = 2**DIGITS - 1
EVERY_ROW = 1  # the bitmap of an unseen value; that of a padding column, 0, is empty
# Each count's binary digits, with every digit repeated across a word.
SPREAD_DIGITS = -(np.arange(LARGEST_COUNT + 1)[:, None] >> np.arange(DIGITS) & 1)


class Bitmaps(NamedTuple):
    rows: int
    bits: Bits  # (block, bitmap, word)
    starts: Integers  # each column's first bitmap, and then the end of the last
    distances: Floats  # by count of mismatches


class Tallies(NamedTuple):
    """For each query of a batch, the nearest rows so far, in training order."""

    k: int
    keep_ties: bool
    picks: NDArray[np.uint32]  # (query, padded column): where its bitmaps are in a block
    rows: Integers  # (query, candidate)
    counts: NDArray[np.uint8]
    sizes: Integers
    histograms: Integers  # (query, count)
    kth: Integers  # the k-th smallest count so far
    within: Integers  # how many candidates have that count or less
    limits: Integers  # the largest count that is still wanted; -1 for none
    digits: Bits  # (digit, word) of the block in hand, and last the rows within the limit


@entry_point
def fill_bitmaps(bitmaps: Bitmaps, rows: Floats, first: int, last: int) -> None:
    """Mark the rows from `first` to `last`, in bitmaps that start with every bit set."""
    for row in range(first, last):
        block, word, others = bitmaps.bits[row // BLOCK], row % BLOCK // 64, ~(1 << row % 64)
        for column in range(rows.shape[1]):
            block[np.uintp(bitmaps.starts[column] + int(rows[row, column])), word] &= others


@entry_point
def search_bitmaps(
    bitmaps: Bitmaps, queries: Floats, tallies: Tallies, results: Results, stop: NDArray[np.bool_]
) -> None:
    bitmaps, queries, tallies, results, stop = borrowed((bitmaps, queries, tallies, results, stop))
    for start in range(0, len(queries), len(tallies.sizes)):
        batch = queries[start : start + len(tallies.sizes)]
        for query in range(len(batch)):
            _begin(bitmaps, batch[query], query, tallies)
        for block in range(len(bitmaps.bits)):
            if stop[0]:
                return
            for query in range(len(batch)):
                limit = tallies.limits[query]
                if limit >= 0 and _count(
                    bitmaps.bits[block], tallies.picks[query], limit, tallies.digits
                ):
                    _admit(block * BLOCK, bitmaps.rows, limit, query, tallies)
        for query in range(len(batch)):
            _report(bitmaps.distances, query, tallies, results, start + query)


@inlined
def _begin(bitmaps: Bitmaps, point: Floats, query: int, tallies: Tallies) -> None:
    picks, starts = tallies.picks[query], bitmaps.starts
    for column in range(len(point)):
        seen = 0 <= point[column] < starts[column + 1] - starts[column]
        picks[column] = WORDS * (starts[column] + int(point[column]) if seen else EVERY_ROW)
    for count in range(len(point) + 1):
        tallies.histograms[query, count] = 0
    # The first block shows how near k rows can be, which saves admitting all of its rows.
    low, high = 0, len(point)
    while low < high and bitmaps.rows >= BLOCK:
        middle = (low + high) // 2
        enough = _count(bitmaps.bits[0], picks, middle, tallies.digits) >= tallies.k
        low, high = (low, middle) if enough else (middle + 1, high)
    tallies.kth[query] = tallies.limits[query] = high
    tallies.sizes[query] = tallies.within[query] = 0


@inlined
def _add(digit: Any, one: Any, other: Any) -> tuple[Any, Any]:
    """A full adder: the new digit and the carry."""
    odd = one ^ other
    return digit ^ odd, one & other | digit & odd


@inlined
def _add_two(block: Bits, picks: NDArray[np.uint32], column: int, ones: Any) -> tuple[Any, Any]:
    one, other = picks[np.uintp(column)], picks[np.uintp(column + 1)]
    return _add(ones, load(block, one, WORDS), load(block, other, WORDS))


@inlined
def _add_four(
    block: Bits, picks: NDArray[np.uint32], column: int, ones: Any, twos: Any
) -> tuple[Any, Any, Any]:
    ones, first = _add_two(block, picks, column, ones)
    ones, second = _add_two(block, picks, column + 2, ones)
    twos, carry = _add(twos, first, second)
    return ones, twos, carry


@inlined
def _count(block: Bits, picks: NDArray[np.uint32], limit: int, digits: Bits) -> int:
    """How many of the block's rows have at most `limit` mismatches.

    The counters start at `LARGEST_COUNT - limit`, so that every other row overflows.
    """
    start = SPREAD_DIGITS[np.uintp(LARGEST_COUNT - limit)]
    by_1, by_2 = repeated(start[0], WORDS), repeated(start[1], WORDS)
    by_4, by_8 = repeated(start[2], WORDS), repeated(start[3], WORDS)
    by_16, by_32 = repeated(start[4], WORDS), repeated(start[5], WORDS)
    by_64, by_128 = repeated(start[6], WORDS), repeated(start[7], WORDS)
    beyond = by_1 ^ by_1
    for column in range(0, len(picks), ADDED):
        by_1, by_2, first = _add_four(block, picks, column, by_1, by_2)
        by_1, by_2, second = _add_four(block, picks, column + 4, by_1, by_2)
        by_4, carry = _add(by_4, first, second)
        by_8, carry = by_8 ^ carry, by_8 & carry
        by_16, carry = by_16 ^ carry, by_16 & carry
        if limit >= 32:  # otherwise these digits start full, and pass every carry on
            by_32, carry = by_32 ^ carry, by_32 & carry
            by_64, carry = by_64 ^ carry, by_64 & carry
            by_128, carry = by_128 ^ carry, by_128 & carry
        beyond = beyond | carry
    if all_set(beyond):
        return 0
    for place, digit in enumerate((by_1, by_2, by_4, by_8, by_16, by_32, by_64, by_128, beyond)):
        store(digits, place * WORDS, digit)
    within = 0
    for word in range(WORDS):
        within += count_bits(~digits[DIGITS, word])
    return within


@inlined
def _admit(first_row: int, rows: int, limit: int, query: int, tallies: Tallies) -> None:
    """Take in the rows that `_count` has just found, unless nearer ones have made them idle."""
    digits, histogram = tallies.digits, tallies.histograms[query]
    for word in range(WORDS):
        hits = ~digits[DIGITS, word]
        while hits:
            bit = lowest_bit(hits)
            hits &= hits - 1
            row, count = first_row + 64 * word + bit, limit - LARGEST_COUNT
            for place in range(DIGITS):
                count += (digits[place, word] >> bit & 1) << place
            if count > tallies.limits[query] or row >= rows:
                continue
            size, kth, within = tallies.sizes[query], tallies.kth[query], tallies.within[query] + 1
            if size == tallies.rows.shape[1]:
                size = _drop_beyond(kth, tallies.counts[query], tallies.rows[query])
            tallies.rows[query, size], tallies.counts[query, size] = row, count
            histogram[count] += 1
            while within - histogram[kth] >= tallies.k:
                within -= histogram[kth]
                kth -= 1
            tallies.sizes[query], tallies.kth[query], tallies.within[query] = size + 1, kth, within
            tallies.limits[query] = kth - (within >= tallies.k and not tallies.keep_ties)
            if within > tallies.rows.shape[1] * 3 // 4:  # too many ties for this much room
                tallies.sizes[query], tallies.limits[query] = 0, -1


@kernel
def _drop_beyond(kth: int, counts: NDArray[np.uint8], rows: Integers) -> int:
    kept = 0
    for place in range(len(rows)):
        counts[kept], rows[kept] = counts[place], rows[place]
        kept += counts[kept] <= kth
    return kept


@inlined
def _report(distances: Floats, query: int, tallies: Tallies, results: Results, line: int) -> None:
    """A counting sort, which keeps equal distances in training order."""
    wanted = tallies.within[query] if tallies.keep_ties else tallies.k
    if tallies.sizes[query] == 0 or wanted > results.rows.shape[1]:
        return
    places, nearer, kth = tallies.histograms[query], 0, tallies.kth[query]
    for count in range(kth + 1):
        places[count], nearer = nearer, nearer + places[count]
    for candidate in range(tallies.sizes[query]):
        count = tallies.counts[query, candidate]
        if count <= kth and places[count] < wanted:
            results.distances[line, places[count]] = distances[count]
            results.rows[line, places[count]] = tallies.rows[query, candidate]
            places[count] += 1
    results.counts[line] = wanted
