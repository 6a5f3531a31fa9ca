"""Which rows teach what a model learns from the labels."""

from collections.abc import Iterator

import numpy as np

from knn_hy.ml.engine import Integers
from knn_hy.ml.model.examples import Examples

FOLDS = 5
MOST_TEACHERS = 20_000


def teachers_among(examples: Examples, shuffled: Integers | None = None) -> Integers:
    """All the rows or, of very many, a fixed sample."""
    teachers = examples.counted(_shuffled(len(examples)) if shuffled is None else shuffled)
    return teachers[:MOST_TEACHERS]


def teaching_folds(examples: Examples) -> Iterator[tuple[Integers, Integers]]:
    """Each fifth of the rows, with its teachers from the other four. A group stays whole.

    Leaving a row out of the vote is not enough: a map that has seen its label has already
    moved it towards its class, and with many columns even noise then scores well.
    """
    order = _shuffled(len(examples))
    groups = np.arange(len(order)) if examples.groups is None else examples.groups[order]
    _, firsts, members = np.unique(groups, return_index=True, return_inverse=True)
    # Dealing them out by target gives each fold its share of every class.
    folds = (examples.targets[order[firsts]].argsort(kind="stable").argsort() % FOLDS)[members]
    for fold in range(min(FOLDS, len(firsts))):
        yield order[folds == fold], teachers_among(examples, order[folds != fold])


def _shuffled(count: int) -> Integers:
    return np.random.RandomState(0).permutation(count)
