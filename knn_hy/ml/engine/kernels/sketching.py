"""Round the rows of each leaf to 16-bit numbers and 8-bit codes."""

import math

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

# Below this, squares underflow. No radius is smaller, so the error bounds cover that too.
SMALLEST_RADIUS = 1e-145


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
            prefetch(rows[order[min(place + 8, len(order) - 1)]], 0)
            unpack(columns, rows[order[place]], numbers[place], codes[place])
        _measure_extent(rows, order, extents[leaf, 0], extents[leaf, 1])
        _find_centre(numbers[: len(order)], centre)
        largest = SMALLEST_RADIUS**2
        for place in range(len(order)):
            squares[place] = squared_offset(numbers[place], centre)
            largest = max(largest, squares[place])
        radius = sketches.radii[leaf] = math.sqrt(largest)
        per_square = (columns.norm == EUCLIDEAN) / largest
        for place in range(len(order)):
            round_offset(numbers[place], centre, columns.levels / radius, words)
            add_codes(columns, codes[place], words)
            sketches.squares[leaf, place] = squares[place] * per_square
            strip = sketches.words[leaf, place // STRIP]
            for word in range(len(strip)):
                strip[word, place % STRIP] = words[word]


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


@kernel
def _measure_extent(rows: Floats, order: Integers, lowest: Floats, highest: Floats) -> None:
    for place in range(len(order)):
        row = rows[order[place]]
        for column in range(len(row)):
            value = row[column]
            lowest[column] = value if value < lowest[column] else lowest[column]
            highest[column] = value if value > highest[column] else highest[column]


@kernel
def _find_centre(numbers: Floats, centre: Floats) -> None:
    """The mean, added up in `centre`, which starts as zeros."""
    share = repeated(1 / len(numbers), LANES)
    for place in range(len(numbers)):
        for start in range(0, len(centre), LANES):
            part = load(numbers[place], start, LANES) * share
            store(centre, start, load(centre, start, LANES) + part)
