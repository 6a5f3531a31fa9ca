"""The arrays that the kernels share."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine.metric import Floats, Integers, Norm

Words = NDArray[np.int32]
Singles = NDArray[np.float32]

FANOUT = 8  # children of a node
LANES = 8  # numeric columns that are worked on at once; rows of them are padded with zeros
GROUP = 4  # queries that are compared with a leaf at once
EUCLIDEAN, MANHATTAN, CHEBYSHEV = map(int, Norm)


class Results(NamedTuple):
    """For each query, as many distances and rows as its count says."""

    distances: Floats
    rows: Integers
    counts: Integers

    @staticmethod
    def empty(queries: int, width: int) -> "Results":
        shape = (queries, width)
        return Results(np.empty(shape), np.empty(shape, np.intp), np.zeros(queries, np.intp))


class Columns(NamedTuple):
    """The metric, and how it is packed into words."""

    norm: int
    mismatch_costs: Floats
    numeric: Integers
    categorical: Integers
    numeric_words: int
    levels: float  # a rounded number lies between -levels and +levels
    word_costs: Words  # for each categorical word, its columns' terms as bytes, in `cost_unit`s
    cost_unit: float
    cost_total: float
    cost_shortfall: float  # the most by which the bytes can understate a row's mismatches


class Tree(NamedTuple):
    """Rows in k-d order, cut into leaves, under levels of bounding boxes."""

    leaf_size: int  # a power of two
    order: Integers  # the row at each position
    split_columns: Integers  # for each leaf, the split that parts it from the leaf before
    split_values: Floats
    boxes: Floats  # (parent, column, lowest or highest, child), from the leaves' parents upwards
    level_starts: Integers  # the first parent in `boxes`, by the children's level


class Sketches(NamedTuple):
    """A rounded copy of each leaf's rows, as offsets from the leaf's centre."""

    centres: Floats  # (leaf, padded numeric column)
    radii: Floats  # the longest offset
    squares: Singles  # (leaf, row): the offset's squared length, in radii; padding is infinite
    sizes: Singles  # (leaf, row): what `levels` stands for in the rounded row, in radii
    words: Words  # (leaf, strip, word, row of the strip): numeric words, then categorical


class Index(NamedTuple):
    rows: Floats
    columns: Columns
    tree: Tree
    sketches: Sketches


class Pools(NamedTuple):
    """For each query of a batch, the rows that may yet be among its neighbours.

    Bounds and radii are totals: for the Euclidean norm, squared distances.
    """

    k: int
    margin: float  # negative where only the first k rows are wanted
    room: int  # the most candidates that a query may hold between two leaves
    lower: Floats  # (query, candidate)
    upper: Floats
    rows: Integers
    radii: Floats  # no neighbour lies beyond
    counts: Integers
    prune_at: Integers
    settle_at: Integers


class Scratch(NamedTuple):
    """One thread's working space for a batch of queries."""

    numbers: Floats  # (query, padded numeric column)
    codes: NDArray[np.uint8]  # (query, categorical column)
    words: Words  # (member of the group, word)
    readings: Floats  # (member, field of its `Reading`)
    sums: Words  # (numeric or categorical, member, row of the leaf)
    scores: Singles  # (row of the leaf)
    box_totals: Floats  # (level, query, child)
    active: Integers  # (level, place): the queries that reach the current node
    active_counts: Integers


def padded(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


def aligned_zeros(shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """An array that starts on a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    spacious = np.zeros(size + 64, np.uint8)
    start = -spacious.ctypes.data % 64
    return spacious[start : start + size].view(dtype).reshape(shape)


def highest_codes(rows: Floats) -> Integers:
    """Each column's maximum. numpy is slow on short rows, so 64 of them are taken as one."""
    whole, width = len(rows) // 64 * 64, rows.shape[1]
    folded = rows[:whole].reshape(-1, 64 * width).max(axis=0, initial=0).reshape(64, width)
    highest: Floats = np.vstack([folded, rows[whole:]]).max(axis=0)
    return highest.clip(max=2**31).astype(np.intp)
