"""Build the tree and its sketches, on several cores."""

from functools import partial

import numpy as np

from knn_hy.ml.engine.kernels.layout import (
    FANOUT,
    LANES,
    Columns,
    Index,
    Sketches,
    Tree,
    aligned_zeros,
    highest_codes,
    padded,
)
from knn_hy.ml.engine.kernels.sketching import sketch_leaves
from knn_hy.ml.engine.kernels.tree import split_leaves
from knn_hy.ml.engine.kernels.words import STRIP
from knn_hy.ml.engine.metric import Floats, Integers, Metric, Norm
from knn_hy.ml.engine.threads import run_all

VALUES_PER_TASK = 1 << 21
WORTH_THREADS = 1 << 18


def build_tree(rows: Floats, metric: Metric, workers: int) -> Index:
    index = _blank_index(rows, metric)
    leaves, width = len(index.sketches.radii), rows.shape[1]
    extents = np.empty((leaves, 2, width))
    extents[:, 0], extents[:, 1] = np.inf, -np.inf
    _arrange(index, extents, 1, leaves)  # no leaves: compile where Ctrl-C can stop it

    workers = workers if len(rows) * (width + 8) > WORTH_THREADS and workers > 1 else 0
    task_leaves = min(VALUES_PER_TASK // (index.tree.leaf_size * width), leaves // (workers or 1))
    span = 1 << (leaves - 1).bit_length()
    while span > max(1, task_leaves):  # the top of the tree, a level at a time
        halve = partial(_split, index, span, span // 2)
        run_all(halve, range(0, leaves, span), workers if span < leaves else 0)
        span //= 2
    run_all(partial(_arrange, index, extents, span), range(0, leaves, span), workers)
    boxes, level_starts = _stack_boxes(extents)
    return index._replace(tree=index.tree._replace(boxes=boxes, level_starts=level_starts))


def _blank_index(rows: Floats, metric: Metric) -> Index:
    columns, leaf_size = _describe_columns(rows, metric), _leaf_size(*rows.shape)
    leaves = -(-len(rows) // leaf_size)
    tree = Tree(
        leaf_size=leaf_size,
        order=np.arange(len(rows)),
        split_columns=np.zeros(leaves, np.intp),
        split_values=np.zeros(leaves),
        boxes=np.empty((0, rows.shape[1], 2, FANOUT)),
        level_starts=np.empty(0, np.intp),
    )
    sketches = Sketches(
        centres=aligned_zeros((leaves, padded(len(columns.numeric), LANES)), np.float64),
        radii=np.empty(leaves),
        squares=aligned_zeros((leaves, leaf_size), np.float32),
        sizes=aligned_zeros((leaves, leaf_size), np.float32),
        words=aligned_zeros((leaves, leaf_size // STRIP, len(columns.word_costs), STRIP), np.int32),
    )
    sketches.squares[-1] = np.inf
    return Index(rows, columns, tree, sketches)


def _leaf_size(count: int, width: int) -> int:
    """Small leaves rule more rows out, but each has its price.

    Few are ruled out unless the rows are enough to split most columns once or more.
    """
    if width < 12 or count > 16 << width:
        return 256
    return 1024 if 48 <= width < 128 else 512  # wider still, it would not stay in the cache


def _split(index: Index, span: int, finest: int, first: int) -> None:
    last = min(first + span, len(index.sketches.radii))
    costs = index.columns.mismatch_costs
    split_leaves(index.rows, costs, index.tree, np.empty_like(costs), first, last, finest)


def _arrange(index: Index, extents: Floats, span: int, first: int) -> None:
    """Order and sketch one node's leaves."""
    _split(index, span, 1, first)
    leaf_size, numeric_width = index.tree.leaf_size, index.sketches.centres.shape[1]
    space = (
        aligned_zeros((leaf_size, numeric_width), np.float64),
        np.empty(leaf_size),
        np.zeros(len(index.columns.word_costs) + LANES, np.int32),
        np.zeros((leaf_size, padded(len(index.columns.categorical), 4)), np.uint8),
    )
    sketch_leaves(index, extents, space, first, min(first + span, len(extents)))


def _describe_columns(rows: Floats, metric: Metric) -> Columns:
    costs = metric.mismatch_costs
    numeric, categorical = np.flatnonzero(costs == 0), np.flatnonzero(costs)
    terms = costs[categorical] ** (2 if metric.norm is Norm.EUCLIDEAN else 1)
    total = shortfall = float(terms.sum())
    if metric.norm is Norm.CHEBYSHEV or total < 1e-290:  # the sketch leaves categories out
        categorical, terms, total = categorical[:0], terms[:0], 0.0
    numeric_words, categorical_words = -(-len(numeric) // 2), -(-len(categorical) // 4)
    word_costs = np.zeros(numeric_words + categorical_words, np.int32)
    unit = 0.0
    if len(categorical):
        # Each byte of a word adds up its own share of the columns, and must stay within 255.
        dearest = max(1, 255 // categorical_words)
        units = np.floor(terms / terms.max() * dearest)
        word_costs[numeric_words:].view(np.uint8)[: len(units)] = units
        unit = float(terms.max()) / dearest
        # Codes that share a low byte look equal, and a sum that reaches 255 stops there.
        reliable = (highest_codes(rows)[categorical] < 255) & (categorical_words <= 255)
        shortfall = max(0.0, total - unit * float(units[reliable].sum()))
    # Differences of rounded numbers fit in 16 bits, and their sums and products in 32.
    levels = float(min(2**14 - 1, 2**30 // max(1, len(numeric))))
    return Columns(
        int(metric.norm), costs, numeric, categorical, numeric_words, levels,
        word_costs, unit, total, shortfall,
    )  # fmt: skip


def _stack_boxes(extents: Floats) -> tuple[Floats, Integers]:
    """The boxes of the leaves and of every level above them, with siblings side by side."""
    levels: list[Floats] = []
    while len(extents) > 1 or not levels:
        families = extents[np.arange(padded(len(extents), FANOUT)).clip(max=len(extents) - 1)]
        families = families.reshape(-1, FANOUT, *extents.shape[1:])
        levels.append(families.transpose(0, 3, 2, 1))
        extents = np.stack([families[:, :, 0].min(axis=1), families[:, :, 1].max(axis=1)], axis=1)
    starts = np.cumsum([0, *map(len, levels[:-1])])
    return np.ascontiguousarray(np.concatenate(levels)), starts
