"""Find copies by the way that rows repeat, where the values are too common to show them."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model.holdout.groups import first_rows

FEWEST_SETS = 20  # of equal rows, for their sizes to show a pattern
NEARLY_ALL = 0.95
MOST_TIMES = 100  # that a table is taken to have been repeated
MOST_CLASSES = 100
STRETCH = 30  # rows that come again in the same order
FEWEST_LONE_ROWS = 8  # that chance must give a class, for their absence to count
LONE_ROWS_LEFT = 0.5  # by oversampling, as a share of those that chance would give

Mask = NDArray[np.bool_]


def is_replicated_design(sets: Integers, with_labels: Integers) -> bool:
    """Whether the features come a fixed number of times, and the labels do not follow suit."""
    return _common_multiple(np.bincount(sets)) > _common_multiple(np.bincount(with_labels))


def repeated_stretches(sets: Integers) -> Integers | None:
    """Groups of copies, where a stretch of varied rows comes again, as when exports overlap.

    `sets` has the same code for equal rows.
    """
    if len(sets) <= STRETCH:
        return None
    stretches = sliding_window_view(sets, STRETCH)
    mixers = np.random.default_rng(0).integers(1 << 63, size=STRETCH)
    kinds = pd.factorize(np.einsum("ij,j->i", stretches, mixers))[0]
    firsts = first_rows(kinds)[kinds]
    again = np.flatnonzero(firsts != np.arange(len(firsts)))
    different = np.count_nonzero(np.diff(np.sort(stretches[again])), axis=1) + 1
    again = again[different >= FEWEST_SETS]
    originals = np.arange(len(sets))
    for offset in range(STRETCH):
        originals[again + offset] = firsts[again] + offset
    while (originals[originals] != originals).any():  # a copy of a copy
        originals = originals[originals]
    return np.asarray(pd.factorize(originals)[0]) if len(again) else None


def rows_per_original(
    rows: Floats, firsts: Integers, sizes: Integers, labels: Integers | None
) -> Integers:
    """For each set of equal rows with one label, how many of its rows stand for one original.

    `firsts` has a position in `rows` for each set, and `labels` its class, if any.
    """
    times = np.full(len(sizes), _times_repeated(sizes))
    if labels is None or labels.max() >= MOST_CLASSES:
        return times
    most_varied = labels == np.bincount(labels).argmax()
    for label in np.unique(labels):
        own = labels == label
        if (multiple := _common_multiple(sizes[own])) > 1:
            times[own] = multiple
        elif _is_oversampled(rows, firsts, sizes, own, most_varied):
            times[own] = sizes[own]
    return times


def _times_repeated(sizes: Integers) -> int:
    return max(_common_multiple(sizes), 2 if _has_too_many_pairs(sizes) else 1)


def _common_multiple(sizes: Integers) -> int:
    """The largest number that nearly all the sizes are multiples of, as when a file is doubled."""
    if len(sizes) < FEWEST_SETS:
        return 1
    tried = range(min(MOST_TIMES, int(np.median(sizes))), 1, -1)
    return next((times for times in tried if np.mean(sizes % times == 0) >= NEARLY_ALL), 1)


def _has_too_many_pairs(sizes: Integers) -> bool:
    """As when part of a file is there twice: chance that makes many pairs makes triples too.

    Whatever the odds of each row, independent draws give at least 2 pairs² / (3 lone) triples.
    Under half of that, by more than a standard deviation, is too few.
    """
    lone, pairs, triples = (np.count_nonzero(sizes == size) for size in (1, 2, 3))
    fewest = 2 * pairs**2 / (3 * (lone + 1))
    return bool(pairs >= FEWEST_SETS and triples < fewest / 2 - fewest**0.5)


def _is_oversampled(
    rows: Floats, firsts: Integers, sizes: Integers, own: Mask, other: Mask
) -> bool:
    """Whether a class has far fewer lone rows than the `other`, and than its columns explain.

    Columns that go together make for fewer, and the other class shows by how much.
    """
    lone, other_lone = (int(np.count_nonzero(sizes[sets] == 1)) for sets in (own, other))
    if lone / own.sum() >= LONE_ROWS_LEFT * other_lone / other.sum():
        return False
    allowance = other_lone / max(other_lone, _lone_by_chance(rows[firsts[other]], sizes[other]))
    expected = allowance * _lone_by_chance(rows[firsts[own]], sizes[own])
    return bool(expected >= FEWEST_LONE_ROWS and lone < LONE_ROWS_LEFT * expected)


def _lone_by_chance(distinct: Floats, sizes: Integers) -> float:
    """How many of these rows would come just once, if each column were drawn by itself."""
    expected = np.full(len(sizes), float(sizes.sum()))
    for column in distinct.T:
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        expected *= np.bincount(codes, sizes)[codes] / sizes.sum()
    expected = expected.clip(min=1e-9)
    return float((expected * np.exp(-expected) / -np.expm1(-expected)).sum())
