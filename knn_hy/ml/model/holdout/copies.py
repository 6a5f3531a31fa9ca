"""Tell rows that were copied from rows that are alike by chance."""

from dataclasses import replace

import numpy as np
import pandas as pd

from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model.crowds import row_hashes
from knn_hy.ml.model.examples import Examples
from knn_hy.ml.model.holdout.groups import joined

RARE = 0.5  # a row is rare if chance would put fewer than this many like it in the table
BEYOND_CHANCE = 3  # times as many rare rows must repeat as chance explains
OWN_INFORMATION = 0.7  # how much of what a column says is taken to be new, given the others
MOST_DISAGREEING = 0.2  # a copy has its original's label


def with_copies_together(examples: Examples) -> Examples:
    """The same examples, with each copy in the group of its original."""
    copies = find_copies(examples)
    if copies is None:
        return examples
    groups = copies if examples.groups is None else joined(examples.groups, copies)
    return replace(examples, groups=groups)


def find_copies(examples: Examples) -> Integers | None:
    """A group for each row, shared with its copies; or None if no row is a copy.

    Equal rows are copies if their values are too rare to have met by chance, such rows are the
    larger part of those that repeat, and equal rows mostly have equal labels.
    """
    rows = np.ascontiguousarray(examples.rows + 0.0)  # -0.0 becomes 0.0
    sets, hashes = pd.factorize(row_hashes(rows, np.zeros(len(rows), dtype=np.intp)))
    if len(hashes) == len(rows):
        return None
    sizes = np.bincount(sets)
    firsts = np.empty(len(sizes), dtype=np.intp)
    firsts[sets[::-1]] = np.arange(len(rows))[::-1]
    repeated = sizes > 1
    disagreeing = np.bincount(sets, examples.targets != examples.targets[firsts[sets]]) > 0
    if disagreeing.sum() > MOST_DISAGREEING * repeated.sum():
        return None
    expected = _expected_by_chance(rows[firsts])
    rare = expected < RARE
    copied = rare & repeated
    by_chance = -np.expm1(-expected[rare]).sum()
    if copied.sum() <= max(BEYOND_CHANCE * by_chance, repeated.sum() / 2):
        return None
    groups: Integers = pd.factorize(np.where(copied[sets], firsts[sets], np.arange(len(rows))))[0]
    return groups


def _expected_by_chance(distinct: Floats) -> Floats:
    """For each of these different rows, how many more like it chance would give.

    Take the other rows that agree with it on the first few columns, and let each later column
    agree as often as it does over the whole table. The number of first columns that gives the
    most counts, since columns that go together make equal rows likelier.
    """
    count = len(distinct)
    expected = np.full(count, count - 1.0)
    prefixes = np.zeros(count, dtype=np.intp)
    is_shared = True
    for column in distinct.T:
        codes, values = pd.factorize(column, use_na_sentinel=False)
        expected *= ((np.bincount(codes)[codes] - 1) / max(count - 1, 1)) ** OWN_INFORMATION
        if is_shared:
            prefixes = pd.factorize(prefixes * len(values) + codes)[0]
            others = np.bincount(prefixes)[prefixes] - 1
            np.maximum(expected, others, out=expected)
            is_shared = bool(others.any())
        elif expected.max() < 1e-3 / count:
            break
    return expected
