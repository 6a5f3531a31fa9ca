"""The fitted regressor."""

import copy
import math
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple, Self

import numpy as np

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Integers, Metric
from knn_hy.ml.model.averaging import averages, spreads
from knn_hy.ml.model.descent import relevance_to_numbers
from knn_hy.ml.model.encoding import LearntMap
from knn_hy.ml.model.examples import LARGEST, Examples
from knn_hy.ml.model.fitted import Model, Queries
from knn_hy.ml.model.holdout.copies import with_copies_together
from knn_hy.ml.model.holdout.folds import PERIODS, forward_splits
from knn_hy.ml.model.relevance import Weighting
from knn_hy.ml.model.teaching import teaching_folds
from knn_hy.ml.model.trend import Trend
from knn_hy.ml.model.voters import Voters

COVERAGE = 0.9
MOST_TRIAL_ROWS = 2000
FEWEST_FOR_A_SPREAD = 10  # neighbours
LEAST_SPREAD = 0.5  # as a share of the usual error, added since neighbours can agree by luck


class Estimates(NamedTuple):
    values: Floats
    low: Floats
    high: Floats


class Regressor(Model):
    """The answer is the average of the neighbours' targets, each corrected by any trend."""

    _trend: Trend | None

    def predict(self, rows: Queries) -> Floats:
        values: Floats = self.by_k(rows, [self.settings.n_neighbors], [self.settings.weights])[0, 0]
        return values

    def by_k(self, rows: Queries, ks: list[int], weightings: Sequence[str]) -> Floats:
        """`predict` by (weighting, k, row), for the ascending `ks`, from one search."""
        values = np.empty((len(weightings), len(ks), self.count(rows)))

        def record(model: Self, voters: Voters) -> None:
            amounts = np.array([averages(voters, weighting) for weighting in weightings])
            values[:, :, voters.queries] = model._finished(amounts, rows, voters)

        self.consult(rows, ks, record)
        return values

    def estimates(
        self, rows: Queries, coverage: float = COVERAGE, nearest: Floats | None = None
    ) -> Estimates:
        """Each prediction, with a range that holds the truth for that share of new rows.

        The range is wider where the neighbours disagree, by the factor that held-out training
        rows needed. This is known as conformal prediction.
        """
        if not isinstance(coverage, float) or not 0 < coverage < 1:
            raise InputError(f"coverage must be a number between 0 and 1, not {coverage!r}.")
        self._calibrate_ranges()
        factors, least = self.learnt["range_factors"], self.learnt["least_spread"]
        factor = factors[min(len(factors), math.ceil(coverage * (len(factors) + 1))) - 1]
        values, spread = self._with_spreads(rows, nearest=nearest)
        reach = factor * (spread + least)
        return Estimates(values, np.maximum(values - reach, self._floor), values + reach)

    def calibrate(self) -> None:
        super().calibrate()
        self._calibrate_ranges()

    def _calibrate_ranges(self) -> None:
        if "range_factors" in self.learnt:
            return
        misses, spread = self._held_out_misses()
        least = LEAST_SPREAD * misses.mean(keepdims=True)
        factors = np.sort(misses / (spread + least)) if least else np.zeros(1)
        self.learnt |= {"range_factors": factors, "least_spread": least}

    def trend_at(self, rows: Floats) -> Floats:
        """What has been taken from the neighbours' targets, and is given back at a query."""
        return np.zeros(len(rows)) if self._trend is None else self._trend.at(rows)

    def _finished(self, amounts: Floats, rows: Queries, voters: Voters) -> Floats:
        """Targets at the queries of `voters`, from amounts by (..., query)."""
        if self._trend is None:
            return amounts
        asked = (self.examples.rows if rows is None else rows)[voters.queries]
        return np.maximum(amounts + self._trend.at(asked), self._floor)

    def _with_spreads(self, rows: Queries, **options: Any) -> Floats:
        k = self.settings.n_neighbors
        wider = max(k, min(FEWEST_FOR_A_SPREAD, self.most_k(rows is None)))
        found = np.empty((2, self.count(rows)))

        def record(model: Self, voters: Voters) -> None:
            values = model._finished(averages(voters, self.settings.weights)[0], rows, voters)
            found[:, voters.queries] = values, spreads(voters)

        self.consult(rows, sorted({k, wider}), record, **options)
        return found

    def _held_out_misses(self) -> tuple[Floats, Floats]:
        """The error and the spread for some training rows, each taken as if it were new."""
        model = copy.copy(self)
        model.examples = examples = self._together
        if examples.times is not None and (found := model._misses_going_forward(examples.times)):
            return found
        if (most := model.most_k(leaving_out=True)) < 1:
            return np.abs(examples.targets - examples.targets.mean()), np.zeros(len(examples))
        model = model.revised(self.n_jobs, n_neighbors=min(most, self.settings.n_neighbors))
        # Taking whole folds in turn spares a large table the learning for the later ones.
        folds = (examples.counted(positions) for positions, _ in teaching_folds(examples))
        tried = np.fromiter(islice(chain.from_iterable(folds), MOST_TRIAL_ROWS), np.intp)
        values, spread = model._with_spreads(None, only=tried)[:, tried]
        return np.abs(values - examples.targets[tried]), spread

    def _misses_going_forward(self, times: Floats) -> tuple[Floats, Floats] | None:
        examples, found = self.examples, []
        for known, held_out in forward_splits(times, examples.groups, PERIODS):
            if len(examples.counted(known)) >= self.settings.n_neighbors:
                tried = held_out[:: 1 + len(held_out) * PERIODS // MOST_TRIAL_ROWS]
                model = Regressor(examples.take(known), self.settings, self.n_jobs)
                values, spread = model._with_spreads(examples.rows[tried])
                found.append([np.abs(values - examples.targets[tried]), spread])
        return tuple(np.hstack(found)) if found else None

    def _learn(self, teachers: Integers | None) -> tuple[LearntMap | None, Floats]:
        examples, settings, metric = self.examples, self.settings, self.encoding.metric
        if settings.learn == "discriminant":
            raise InputError("learn='discriminant' is for classes: regression has 'relevance'.")
        if np.abs(examples.targets).max() > LARGEST:
            raise InputError(f"A number to predict must lie within ±{LARGEST:g}.")
        self._trend, amounts = None, examples.targets
        if teachers is not None and settings.adjust:
            self._trend = Trend(self._together, teachers, self.encoding.column_weights.nonzero()[0])
            amounts = amounts - self._trend.at(examples.rows)
        if teachers is None or not settings.learn or not isinstance(metric, Metric):
            return None, amounts
        if "relevance" not in self.learnt:
            together = self._together.groups
            groups = teachers if together is None else together[teachers]
            self.learnt["relevance"] = relevance_to_numbers(
                self.encoding.points[teachers], amounts[teachers], groups, metric, self.n_jobs
            )
        return Weighting(self.learnt["relevance"], metric), amounts

    @cached_property
    def _together(self) -> Examples:
        """A copy would make any trend, weights or range look right, so it joins its original."""
        return with_copies_together(self.examples)

    @cached_property
    def _floor(self) -> float:
        """A target that is never negative in training, such as a price, stays so."""
        return 0.0 if self.examples.targets.min() >= 0 else -math.inf
