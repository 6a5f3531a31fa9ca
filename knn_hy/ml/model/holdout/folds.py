"""Split the rows into those that a model knows and those that it is tested on."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model.examples import Examples
from knn_hy.ml.settings import is_whole

PERIODS = 5
LEAST_PAST_KEPT = 0.5


class Split(NamedTuple):
    known: Integers
    held_out: Integers


def shuffled_folds(labels: Integers | None, count: int, folds: int, seed: int) -> Integers:
    """Each row's fold, as scikit-learn's `StratifiedKFold` gives it with a shuffle.

    Where there are no `labels`, or no class could be in every fold, it is as `KFold` gives it.
    """
    generator = np.random.RandomState(seed)
    assigned = np.empty(count, dtype=np.intp)
    if labels is None or np.bincount(labels).max() < folds:
        assigned[generator.permutation(count)] = np.sort(np.arange(count) % folds)
        return assigned
    _, firsts, codes = np.unique(labels, return_index=True, return_inverse=True)
    by_class = firsts[codes].argsort(kind="stable")  # classes in the order that they first appear
    ends = np.flatnonzero(np.diff(codes[by_class])) + 1
    dealt = np.arange(count) % folds
    for rows, share in zip(np.split(by_class, ends), np.split(dealt, ends), strict=True):
        assigned[rows] = generator.permutation(np.sort(share))
    return assigned


def shuffled_splits(examples: Examples, folds: int, seed: int) -> Iterator[Split]:
    """Groups are dealt out as rows would be, each under the class of its first row."""
    labels = None if examples.classes is None else examples.targets
    if examples.groups is None:
        assigned = shuffled_folds(labels, len(examples), checked_folds(folds), seed)
    else:
        _, firsts, members = np.unique(examples.groups, return_index=True, return_inverse=True)
        labels = None if labels is None else labels[firsts]
        assigned = shuffled_folds(labels, len(firsts), checked_folds(folds), seed)[members]
    for fold in np.unique(assigned):
        yield Split(np.flatnonzero(assigned != fold), np.flatnonzero(assigned == fold))


def forward_splits(times: Floats, groups: Integers | None, folds: int) -> Iterator[Split]:
    """Cut the rows into `folds` + 1 periods, and test each but the first on all before it.

    Rows of one time stay in one period, and no group is both known and held out.
    """
    ordered = np.sort(times)
    step = max(1, len(times) // (folds + 1))
    starts = np.unique(ordered[len(times) - step :: -step][:folds])
    if ordered[0] < ordered[-1] and not (starts > ordered[0]).any():
        starts = ordered[ordered > ordered[0]][:1]
    starts = starts[starts > ordered[0]]
    for start, end in zip(starts, [*starts[1:], np.inf], strict=False):
        split = Split(
            np.flatnonzero(times < start), np.flatnonzero((times >= start) & (times < end))
        )
        parts = [split] if groups is None else _with_groups_apart(split, groups)
        yield from (part for part in parts if len(part.known) and len(part.held_out))


def _with_groups_apart(split: Split, groups: Integers) -> list[Split]:
    """Where the same subjects go on from period to period, half are held out at a time."""

    def apart(held_out: Integers) -> Split:
        return Split(split.known[~np.isin(groups[split.known], groups[held_out])], held_out)

    whole = apart(split.held_out)
    if len(whole.known) >= LEAST_PAST_KEPT * len(split.known):
        return [whole]
    halves = np.unique(groups[split.held_out], return_inverse=True)[1] % 2
    return [apart(split.held_out[halves == half]) for half in (0, 1)]


def checked_folds(folds: object) -> int:
    if not is_whole(folds) or folds < 2:
        raise InputError("The number of folds must be a whole number of 2 or more.")
    return int(folds)


def given_splits(
    splitter: Any, examples: Examples, places: Integers | None = None
) -> Iterator[Split]:
    """From a scikit-learn splitter, or from pairs of training and test positions.

    Where the positions count rows that were left out, `places` has each row's position among the
    examples, or -1.
    """
    rows, targets, groups = examples.rows, examples.targets, examples.groups
    is_ready_made = not hasattr(splitter, "split") or hasattr(splitter, "test_fold")
    positions = places if places is not None and is_ready_made else np.arange(len(rows))
    problem = "Give a number of folds, a scikit-learn splitter, or (train, test) positions."
    if isinstance(splitter, str) or not (
        hasattr(splitter, "split") or isinstance(splitter, Iterable)
    ):
        raise InputError(problem)
    try:
        pairs = splitter.split(rows, targets, groups) if hasattr(splitter, "split") else splitter
        for known, held_out in pairs:
            parts = (positions[np.asarray(part)] for part in (known, held_out))
            split = Split(*(part[part >= 0] for part in parts))
            if np.isin(split.held_out, split.known).any():
                raise InputError("A split trains on some of the rows that it tests.")
            if len(split.held_out):
                yield split
    except (TypeError, IndexError):
        raise InputError(problem) from None
    except ValueError as error:
        raise InputError(str(error)) from None
