"""Score one distance, at every k and under each weighting of the votes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model import Examples, Fitted, Settings, fit_model
from knn_hy.ml.model.holdout.folds import Split
from knn_hy.ml.model.weighing import row_weights

VOTES = ("uniform", "inverse_square")
AVERAGES = ("uniform", "distance", "inverse_square")
KS = (1, 2, 3, 4, 5, 7, 9, 11, 13, 15, 19, 23, 29, 39, 49)
# A rare class shows in the vote only if k is large enough to take in several of its rows.
LARGE_KS = (75, 111, 165, 249)
RARE_VOTERS = 15

# What a factor of e in k must gain, as a share of the score. A few neighbours explain better.
PRICE_OF_K = 0.01
DIGITS = 10

# A model, the rows that it is asked about, and where those are in the sample.
_Round = tuple[Fitted, Floats | None, Integers | slice]


class Trial(NamedTuple):
    """A distance and a weighting at their best k, with that k's loss and every k's error."""

    settings: Settings
    loss: float
    errors: dict[int, float]


def run_trials(
    sample: Examples, settings: Settings, splits: list[Split] | None, n_jobs: int | None
) -> Iterator[Trial]:
    """With no `splits`, each row is left out in turn, with its group."""
    weights = row_weights(sample, settings.class_weight)
    weights = np.ones(len(sample)) if weights is None else weights
    if splits is None:
        # Left-out rows get maps and trends of their own, so none is learnt from all the rows.
        model = fit_model(sample, replace(settings, learn=None, adjust=False), n_jobs)
        model.settings = settings
        ks = _ks_for(sample, settings, model.most_k(leaving_out=True))
        rounds: Iterable[_Round] = [(model, None, slice(None))]
    else:
        sizes = (weights > 0) * (1 if sample.counts is None else sample.counts)
        splits = [split for split in splits if sizes[split.known].any()]
        ks = _ks_for(sample, settings, min((sizes[known].sum() for known, _ in splits), default=0))
        rounds = (
            (fit_model(sample.take(known), settings, n_jobs), sample.rows[held_out], held_out)
            for known, held_out in splits
        )
    if not ks:
        return
    weightings = AVERAGES if sample.classes is None else VOTES
    unit = float(np.ptp(sample.targets[weights > 0])) or 1.0
    totals, tested = np.zeros((2, len(weightings), len(ks))), 0.0
    for model, rows, held_out in rounds:
        costs = _costs(model.by_k(rows, ks, weightings), sample.targets[held_out], unit)
        totals += costs @ weights[held_out]
        tested += weights[held_out].sum()
    losses, errors = totals / (tested or 1.0)
    if sample.classes is None:
        errors = np.sqrt(errors) * unit
    for weighting, loss, error in zip(weightings, losses, errors, strict=True):
        # Rounded, so that the plainer setting wins what is really a tie.
        priced = (loss * (1 + PRICE_OF_K * np.log(ks))).round(DIGITS)
        best = replace(settings, n_neighbors=ks[priced.argmin()], weights=weighting)
        yield Trial(best, float(priced.min()), dict(zip(ks, error.tolist(), strict=True)))


def baseline_error(model: Fitted) -> float:
    """The error, as the trials count it, of always giving the same answer."""
    targets, weights = model.examples.targets, model.row_weights
    if model.examples.classes is None:
        misses = targets - np.average(targets, weights=weights)
        return float(np.sqrt(np.average(misses * misses, weights=weights)))
    sizes = np.bincount(targets, weights)
    return float(1 - sizes.max() / sizes.sum())


def _ks_for(sample: Examples, settings: Settings, most: int) -> list[int]:
    ks = [*KS]
    if settings.class_weight is not None:
        sizes = np.bincount(sample.targets, sample.counts)
        rarest = sizes[sizes > 0].min() / sizes.sum()
        ks += [k for k in LARGE_KS if k * rarest <= RARE_VOTERS]
    return [k for k in ks if k <= most]


def _costs(answers: Floats, truth: NDArray[Any], unit: float) -> Floats:
    """The loss and the error, each by (weighting, k, row). For a number both are its square.

    For a class the loss is the Brier score of the shares, which is far steadier than the error.
    """
    if truth.dtype.kind == "f":
        return np.array([np.square((answers - truth) / unit)] * 2)
    errors = answers.argmax(axis=3) != truth
    answers[:, :, np.arange(len(truth)), truth] -= 1
    return np.array([np.einsum("wkrc,wkrc->wkr", answers, answers), errors])
