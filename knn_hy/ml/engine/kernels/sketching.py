"""Round the rows of each leaf to 16-bit numbers and 8-bit codes."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine.kernels.compiling import borrowed, entry_point, inlined, kernel
from knn_hy.ml.engine.kernels.layout import EUCLIDEAN, LANES, Columns, Index, Tree, Words
from knn_hy.ml.engine.kernels.vectors import (
    lane_sum,
    larger,
    load,
    multiply_add,
    prefetch,
    repeated,
    smaller,
    store,
)
from knn_hy.ml.engine.kernels.words import STRIP
from knn_hy.ml.engine.metric import Floats, Integers

SMALLEST_SQUARE = 1e-290  # shorter offsets count as this long, since their squares underflow
ROWS_AHEAD = 8
FETCHED_COLUMNS = 64


@entry_point
def sketch_leaves(
    index: Index,
    extents: Floats,
    space: tuple[Floats, Floats, Words, NDArray[np.uint8]],
    first: int,
    last: int,
) -> None:
    """Fill in these leaves' sketches, and their `extents`: (leaf, lowest or highest, column)."""
    rows, columns, tree, sketches = borrowed(index)
    numbers, squares, words, codes = borrowed(space)
    extents = borrowed(extents)
    for leaf in range(first, last):
        order, centre = rows_of(tree, leaf), sketches.centres[leaf]
        for place in range(len(order)):
            fetch_row(rows[order[min(place + ROWS_AHEAD, len(order) - 1)]])
            unpack(columns, rows[order[place]], numbers[place], codes[place])
        _measure_extent(rows, order, extents[leaf, 0], extents[leaf, 1])
        _find_centre(numbers[: len(order)], centre)
        largest = 0.0
        for place in range(len(order)):
            squares[place] = max(squared_offset(numbers[place], centre), SMALLEST_SQUARE)
            largest = max(largest, squares[place])
        radius = sketches.radii[leaf] = math.sqrt(largest)
        euclidean = columns.norm == EUCLIDEAN
        for place in range(len(order)):
            # A product allows each row a step of its own, so an outlier coarsens no other row.
            size = math.sqrt(squares[place]) if euclidean else radius
            round_offset(numbers[place], centre, columns.levels / size, words)
            add_codes(columns, codes[place], words)
            sketches.sizes[leaf, place] = size / radius
            sketches.squares[leaf, place] = squares[place] / largest if euclidean else 0.0
            strip = sketches.words[leaf, place // STRIP]
            for word in range(len(strip)):
                strip[word, np.uintp(place % STRIP)] = words[word]


@inlined
def rows_of(tree: Tree, leaf: int) -> Integers:
    return tree.order[leaf * tree.leaf_size : (leaf + 1) * tree.leaf_size]


@inlined
def unpack(columns: Columns, row: Floats, numbers: Floats, codes: NDArray[np.uint8]) -> None:
    """Part a row's numbers from its category codes, of which the low byte is kept."""
    for place in range(len(columns.numeric)):
        numbers[place] = row[np.uintp(columns.numeric[place])]
    for place in range(len(columns.categorical)):
        codes[place] = int(row[np.uintp(columns.categorical[place])]) & 255


@inlined
def add_codes(columns: Columns, codes: NDArray[np.uint8], words: Words) -> None:
    fours = codes.view(np.int32)
    for word in range(len(fours)):
        words[np.uintp(columns.numeric_words + word)] = fours[word]


@inlined
def squared_offset(numbers: Floats, centre: Floats) -> float:
    total = repeated(0.0, LANES)
    for start in range(0, len(centre), LANES):
        offset = load(numbers, start, LANES) - load(centre, start, LANES)
        total = multiply_add(offset, offset, total)
    return float(lane_sum(total))


@inlined
def round_offset(numbers: Floats, centre: Floats, per_unit: float, words: Words) -> None:
    """Store `(numbers - centre) × per_unit` as 16-bit whole numbers, two to a word."""
    halves, factor = words.view(np.int16), repeated(per_unit, LANES)
    for start in range(0, len(centre), LANES):
        store(halves, start, (load(numbers, start, LANES) - load(centre, start, LANES)) * factor)


@inlined
def round_clipped_offset(
    numbers: Floats, centre: Floats, radius: float, per_unit: float, words: Words
) -> float:
    """The same, with each offset clipped to `radius`. Returns the sum of what is clipped off."""
    halves, factor = words.view(np.int16), repeated(per_unit, LANES)
    lowest, highest = repeated(-radius, LANES), repeated(radius, LANES)
    excess = repeated(0.0, LANES)
    for start in range(0, len(centre), LANES):
        offset = load(numbers, start, LANES) - load(centre, start, LANES)
        clipped = smaller(larger(offset, lowest), highest)
        excess = excess + larger(offset - clipped, clipped - offset)
        store(halves, start, clipped * factor)
    return float(lane_sum(excess))


@inlined
def fetch_row(row: Floats) -> None:
    """Start loading a row. The CPU fetches the rest of a long one by itself."""
    for column in range(0, min(len(row), FETCHED_COLUMNS), 8):
        prefetch(row, column)
    prefetch(row, len(row) - 1)


@kernel
def _measure_extent(rows: Floats, order: Integers, lowest: Floats, highest: Floats) -> None:
    whole = len(lowest) - len(lowest) % LANES
    for place in range(len(order)):
        row = rows[order[place]]
        for start in range(0, whole, LANES):
            values = load(row, start, LANES)
            store(lowest, start, smaller(values, load(lowest, start, LANES)))
            store(highest, start, larger(values, load(highest, start, LANES)))
    for column in range(whole, len(lowest)):
        low, high = np.inf, -np.inf
        for number in order:
            low, high = min(low, rows[number, column]), max(high, rows[number, column])
        lowest[column], highest[column] = low, high


@kernel
def _find_centre(numbers: Floats, centre: Floats) -> None:
    """In each column the median of three medians of three, which an outlier does not move."""
    ninth = len(numbers) // 9
    for start in range(0, len(centre), LANES):
        one = _middle_of_three(numbers, start, 0, ninth)
        two = _middle_of_three(numbers, start, 3 * ninth, ninth)
        store(centre, start, _middle(one, two, _middle_of_three(numbers, start, 6 * ninth, ninth)))


@inlined
def _middle_of_three(numbers: Floats, start: int, first: int, stride: int) -> Any:
    one, two, three = numbers[first], numbers[first + stride], numbers[first + 2 * stride]
    return _middle(load(one, start, LANES), load(two, start, LANES), load(three, start, LANES))


@inlined
def _middle(one: Any, two: Any, three: Any) -> Any:
    return larger(smaller(one, two), smaller(larger(one, two), three))
