"""Tell rows that were copied from rows that are alike by chance."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model.crowds import row_hashes
from knn_hy.ml.model.examples import Examples
from knn_hy.ml.model.holdout.groups import first_rows, joined
from knn_hy.ml.model.holdout.repeats import (
    is_replicated_design,
    repeated_stretches,
    rows_per_original,
)

RARE = 0.5  # a row is rare if chance would put fewer than this many like it in the table
BEYOND_CHANCE = 3  # times as many rare rows must repeat as chance explains
OWN_INFORMATION = 0.7  # how much of what a column says is taken to be new, given the others
MOST_DISAGREEING = 0.2  # a copy has its original's label
MANY_VALUES = 20  # in a column of measurements
TELLING_MEASUREMENTS = 3  # rows that agree in so many are copies, whatever their dates


def with_copies_together(examples: Examples, dates: Sequence[Floats] = ()) -> Examples:
    """The same examples, with each copy in the group of its original."""
    copies = find_copies(examples, dates)
    if copies is None:
        return examples
    groups = copies if examples.groups is None else joined(examples.groups, copies)
    return replace(examples, groups=groups)


def find_copies(examples: Examples, dates: Sequence[Floats] = ()) -> Integers | None:
    """A group for each row, shared with its copies; or None if no row is a copy.

    `dates` are columns that are no features, and may still tell equal rows apart.
    """
    rows = np.ascontiguousarray(examples.rows + 0.0)  # -0.0 becomes 0.0
    sets, hashes = pd.factorize(row_hashes(rows, np.zeros(len(rows), dtype=np.intp)))
    if len(hashes) == len(rows):
        return None
    dates = [*dates] if examples.times is None else [*dates, examples.times]
    if dates and not _has_telling_measurements(rows):
        for column in dates:
            sets = _divided(sets, column)
    with_labels = _divided(sets, examples.targets)
    found = [_rare_copies(examples, sets)]
    if not is_replicated_design(sets, with_labels):
        found += [_repeated_copies(examples, with_labels), repeated_stretches(with_labels)]
    groups = [each for each in found if each is not None]
    return reduce(joined, groups) if groups else None


def _has_telling_measurements(rows: Floats) -> bool:
    varied = (column for column in rows.T if len(pd.unique(column)) > MANY_VALUES)
    return len([*islice(varied, TELLING_MEASUREMENTS)]) == TELLING_MEASUREMENTS


def _divided(sets: Integers, values: NDArray[Any]) -> Integers:
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    return np.asarray(pd.factorize(sets * len(distinct) + codes)[0])


def _repeated_copies(examples: Examples, sets: Integers) -> Integers | None:
    """Equal rows are dealt out among their originals, so those alike by chance stay apart."""
    sizes, firsts = np.bincount(sets), first_rows(sets)
    labels = None if examples.classes is None else examples.targets[firsts]
    originals = (sizes // rows_per_original(examples.rows, firsts, sizes, labels)).clip(min=1)
    if (originals == sizes).all():
        return None
    turns = pd.Series(sets).groupby(sets).cumcount().to_numpy()
    return _divided(sets, turns % originals[sets])


def _rare_copies(examples: Examples, sets: Integers) -> Integers | None:
    """The rows whose values are too rare to have met by chance.

    They must be the larger part of those that repeat, and equal rows must mostly have equal labels.
    """
    rows, sizes, firsts = examples.rows, np.bincount(sets), first_rows(sets)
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
