"""Answer for a file's own rows, each time with a model that has not seen them."""

from collections.abc import Iterable, Sequence
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.commands.progress import progress
from knn_hy.ml.commands.training import Training
from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model import Classifier, Examples
from knn_hy.ml.model.holdout.folds import (
    Split,
    checked_folds,
    forward_splits,
    given_splits,
    shuffled_splits,
)
from knn_hy.ml.model.holdout.leaving_out import left_out

MAX_FITS = 50_000
MAX_TUNED_FITS = 1_000
MOST_SHARES = 100_000_000  # rows × classes; of more, only the winners are kept


class HeldOut(NamedTuple):
    """The answers for the rows at `positions`: numbers, or classes by their position.

    In regression, `means` has the mean target of the rows that each was predicted from.
    """

    positions: Integers
    answers: NDArray[Any]
    shares: Floats | None
    means: Floats | None


def hold_out(training: Training, folds: Any, places: Integers | None) -> tuple[HeldOut, str, str]:
    """The answers, the method, and how it held rows out. With no `folds`, by leave-one-out.

    `places` are as `given_splits` takes them.
    """
    if not isinstance(folds, Number | None):
        name = type(folds).__name__ if hasattr(folds, "split") else "the given splits"
        splits = given_splits(folds, training.examples, places)
        return _over(training, splits, None), f"by {name}", "as the splits say"
    examples, rules = training.together, ", ".join(training.rules())
    count = None if folds is None else checked_folds(folds)
    if examples.times is not None:
        return _going_forward(training, examples.times, count), "by testing on later rows", rules
    is_grouped = examples.groups is not None
    units = len(examples) if examples.groups is None else len(np.unique(examples.groups))
    if units < 2:
        raise InputError("all the rows are in one group, so none can be held out")
    if count is None or count >= units:
        method = f"by leave-one-{'group-' * is_grouped}out"
        return _leaving_out(training), method, rules or "one at a time"
    _check_fits(training, count)
    found = _over(training, shuffled_splits(examples, count, training.seed), count)
    method = f"by {'grouped ' * is_grouped}{count}-fold cross-validation"
    return found, method, rules or "at random"


def _going_forward(training: Training, times: Floats, count: int | None) -> HeldOut:
    if count is None:
        raise InputError(
            f"leave-one-out would train on the future, by the order of {training.holding.date}: "
            "use --folds, or --shuffle if the order does not matter"
        )
    count = min(count, len(times) - 1)
    _check_fits(training, count)
    fewest = training.settings.n_neighbors if training.settings else 1
    splits = forward_splits(times, training.together.groups, count)
    return _over(training, (split for split in splits if len(split.known) >= fewest), count)


def _leaving_out(training: Training) -> HeldOut:
    examples = training.together
    positions = waiting = np.arange(len(examples))
    groups = positions if examples.groups is None else examples.groups
    settled = []
    if training.settings and _keeps_shares(examples):
        answers, waiting = left_out(training.fit(examples))
        done = np.delete(positions, waiting)
        totals, sizes = np.bincount(groups, examples.targets), np.bincount(groups)
        means = (totals.sum() - totals) / (len(groups) - sizes)
        settled = [_found(examples, done, answers[done], means[groups[done]])]
    owners = np.unique(groups[waiting])
    _check_fits(training, len(owners))
    splits = (Split(positions[groups != each], positions[groups == each]) for each in owners)
    return _over(training, splits, len(owners), settled)


def _over(
    training: Training, splits: Iterable[Split], count: int | None, found: Iterable[HeldOut] = ()
) -> HeldOut:
    examples, parts = training.together, [*found]
    for fits, (known, held_out) in enumerate(progress(splits, "Evaluating", count), 1):
        _check_fits(training, fits)
        model, rows = training.fit(examples.take(known)), examples.rows[held_out]
        if isinstance(model, Classifier) and not _keeps_shares(examples):
            parts.append(HeldOut(held_out, model.winners(rows), None, None))
        else:
            answers = model.shares(rows) if isinstance(model, Classifier) else model.predict(rows)
            means = np.full(len(rows), model.examples.targets.mean())
            parts.append(_found(examples, held_out, answers, means))
    if not sum(len(part.positions) for part in parts):
        raise InputError("that leaves no rows to test, with enough others to train on")
    places = np.concatenate([part.positions for part in parts]).argsort(kind="stable").argsort()
    return HeldOut._make(
        None if pieces[0] is None else _merged(pieces, places)
        for pieces in zip(*parts, strict=True)
    )


def _merged(pieces: Sequence[NDArray[Any]], places: Integers) -> NDArray[Any]:
    """The lines of all the pieces, each at its place, with no copy on the way."""
    merged = np.empty_like(pieces[0], shape=(len(places), *pieces[0].shape[1:]), order="C")
    for piece in pieces:
        merged[places[: len(piece)]], places = piece, places[len(piece) :]
    return merged


def _found(examples: Examples, positions: Integers, answers: Floats, means: Floats) -> HeldOut:
    if examples.classes is None:
        return HeldOut(positions, answers, None, means)
    return HeldOut(positions, answers.argmax(axis=1), answers, None)


def _keeps_shares(examples: Examples) -> bool:
    return examples.classes is None or len(examples) * len(examples.classes) <= MOST_SHARES


def _check_fits(training: Training, count: int) -> None:
    if count > (most := MAX_FITS if training.settings else MAX_TUNED_FITS):
        raise InputError(f"that needs {count:,} fits, and the limit is {most:,}: use fewer --folds")
