"""Try each candidate on rows that it has not learnt from, and keep the best."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from knn_hy.ml.engine import Integers
from knn_hy.ml.model import Examples, Settings
from knn_hy.ml.model.holdout.folds import PERIODS, Split, forward_splits, shuffled_splits
from knn_hy.ml.tuning.candidates import candidates
from knn_hy.ml.tuning.sample import tuning_rows
from knn_hy.ml.tuning.trials import Trial, run_trials

LARGE_GROUP = 100  # rows; folds are then cheaper than leaving out one group at a time
GROUP_FOLDS = 10
HANDICAP_OF_NO_SCALE = 1.1  # it trusts the columns' units, so it must win clearly


class Choice(NamedTuple):
    """The best `settings`, and the error for each k under the others of them.

    `rows_used` counts the rows behind both, and `method` says how those were held out.
    """

    settings: Settings
    errors: dict[int, float]
    rows_used: int
    method: str


def choose_settings(
    examples: Examples,
    seed: int | np.random.RandomState = 0,
    n_jobs: int | None = None,
    *,
    class_weight: Any = None,
    splits: Iterable[Split] | None = None,
    unscaled: bool = False,
) -> Choice:
    """Rows are held out as `splits` say, or else by their times and groups, or one at a time."""
    generator = seed if isinstance(seed, np.random.RandomState) else np.random.RandomState(seed)
    rows = tuning_rows(examples, generator)
    sample = examples if len(rows) == len(examples) else examples.take(rows)
    if sample.groups is not None and not np.ptp(
        sample.groups
    ):  # no other group is left to learn from
        sample = replace(sample, groups=None)
    if splits is None:
        method, plan = _plan(sample)
    else:
        method, plan = "cross-validation", _within(rows, splits)
    tried = candidates(sample, len(examples), class_weight, unscaled)
    trials = (trial for each in tried for trial in run_trials(sample, each, plan, n_jobs))
    best = min(trials, key=_handicapped_loss, default=None)
    if best is None:  # a lone row has no other to be tried against
        return Choice(tried[0], {}, len(rows), method)
    return Choice(best.settings, best.errors, len(rows), method)


def _handicapped_loss(trial: Trial) -> float:
    return trial.loss * (HANDICAP_OF_NO_SCALE if trial.settings.scale is None else 1)


def _plan(sample: Examples) -> tuple[str, list[Split] | None]:
    if sample.times is not None and (
        splits := [*forward_splits(sample.times, sample.groups, PERIODS)]
    ):
        return "testing on later rows", splits
    if sample.groups is None:
        return "leave-one-out", None
    sizes = np.bincount(sample.groups)
    if sizes.max() <= LARGE_GROUP:
        return "leave-one-out", None
    return "cross-validation", list(shuffled_splits(sample, GROUP_FOLDS, 0))


def _within(rows: Integers, splits: Iterable[Split]) -> list[Split]:
    """The splits of all the rows, as splits of those among them that are in `rows`."""
    parts = (Split(*(np.flatnonzero(np.isin(rows, part)) for part in split)) for split in splits)
    return [split for split in parts if len(split.known) and len(split.held_out)]
