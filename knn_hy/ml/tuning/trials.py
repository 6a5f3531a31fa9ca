"""Score one distance, at every k and under each weighting of the votes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.holdout.folds import Split
from knn_hy.ml.model import Classifier, Examples, Settings, fit_model
from knn_hy.ml.model.weighing import row_weights

WEIGHTINGS = ("uniform", "inverse_square")
KS = (1, 2, 3, 4, 5, 7, 9, 11, 13, 15, 19, 23, 29, 39, 49)
# A rare class shows in the vote only if k is large enough to take in several of its rows.
LARGE_KS = (75, 111, 165, 249)
RARE_VOTERS = 15

# What a factor of e in k must gain, as a share of the score. A few neighbours explain better.
PRICE_OF_K = 0.01


class Trial(NamedTuple):
    """A distance and a weighting at their best k, with that k's loss and every k's error."""

    settings: Settings
    loss: float
    errors: dict[int, float]


def run_trials(
    sample: Examples, settings: Settings, splits: list[Split] | None, n_jobs: int | None
) -> Iterator[Trial]:
    """With no `splits`, each row is left out in turn, with its group."""
    whole = fit_model(sample, settings, n_jobs) if splits is None else None
    weights = row_weights(sample, settings.class_weight)
    weights = np.ones(len(sample)) if weights is None else weights
    if whole is not None:
        most = whole.most_k(leaving_out=True)
    else:
        splits = [split for split in splits or [] if weights[split.known].any()]
        sizes = (weights > 0) * (1 if sample.counts is None else sample.counts)
        most = min((sizes[split.known].sum() for split in splits), default=0)
    ks = [k for k in _ks_for(sample, settings) if k <= most]
    if not ks:
        return
    if whole is not None:
        totals = _scored(whole, None, sample.targets, weights, ks) / weights.sum()
    else:
        totals = _over_splits(sample, settings, splits or [], weights, ks, n_jobs)
    for weighting, losses, errors in zip(WEIGHTINGS, *totals, strict=True):
        # Rounded, so that the plainer setting wins what is really a tie.
        priced = (losses * (1 + PRICE_OF_K * np.log(ks))).round(9)
        best = replace(settings, n_neighbors=ks[priced.argmin()], weights=weighting)
        yield Trial(best, float(priced.min()), dict(zip(ks, errors.tolist(), strict=True)))


def _ks_for(sample: Examples, settings: Settings) -> list[int]:
    if settings.class_weight is None:
        return [*KS]
    sizes = np.bincount(sample.targets, sample.counts)
    rarest = sizes[sizes > 0].min() / sizes.sum()
    return [*KS, *(k for k in LARGE_KS if k * rarest <= RARE_VOTERS)]


def _over_splits(
    sample: Examples,
    settings: Settings,
    splits: list[Split],
    weights: Floats,
    ks: list[int],
    n_jobs: int | None,
) -> Floats:
    totals = np.zeros((2, len(WEIGHTINGS), len(ks)))
    for known, held_out in splits:
        model = fit_model(sample.take(known), settings, n_jobs)
        truth = sample.targets[held_out]
        totals += _scored(model, sample.rows[held_out], truth, weights[held_out], ks)
    return totals / (sum(float(weights[split.held_out].sum()) for split in splits) or 1.0)


def _scored(
    model: Classifier, rows: Floats | None, truth: Integers, weights: Floats, ks: list[int]
) -> Floats:
    """The summed loss and the summed error, each by (weighting, k).

    The loss is the Brier score of the shares of the vote. It is far steadier than the error.
    """
    answers = model.by_k(rows, ks, WEIGHTINGS)
    errors = answers.argmax(axis=3) != truth
    answers[:, :, np.arange(len(truth)), truth] -= 1
    totals: Floats = np.array([np.einsum("wkrc,wkrc->wkr", answers, answers), errors]) @ weights
    return totals
