"""The result of `evaluate` where the label is a measurement."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from knn_hy.ml.commands.scored import Scored
from knn_hy.ml.display import Block, Grid, counted, rounded
from knn_hy.ml.engine import Floats
from knn_hy.ml.measures import root_mean_square

WORTHWHILE = 0.99  # of the baseline's RMSE


@dataclass(repr=False, eq=False)
class RegressionEvaluation(Scored):
    """The baseline answers each row with `means`: the mean target of its training rows.

    On a test file, `ranges` has the two ends of each prediction's range.
    """

    means: Floats
    ranges: Floats | None = None

    @property
    def rmse(self) -> float:
        return root_mean_square(self._misses)

    @property
    def mae(self) -> float:
        return float(np.abs(self._misses).mean())

    @property
    def r2(self) -> float | None:
        """The share of the variance that is explained. None if the truth does not vary."""
        return self._explained(self.rmse)

    @property
    def baseline(self) -> float:
        """The baseline's RMSE."""
        return root_mean_square(self.means - self._truth)

    @property
    def baseline_mae(self) -> float:
        return float(np.abs(self.means - self._truth).mean())

    @property
    def beats_baseline(self) -> bool:
        return self.rmse < WORTHWHILE * self.baseline

    @property
    def coverage(self) -> float | None:
        """The share of the rows whose range holds the truth."""
        if self.ranges is None:
            return None
        low, high = self.ranges.T
        return float(np.mean((low <= self._truth) & (self._truth <= high)))

    def as_dict(self) -> dict[str, Any]:
        return self._fields("rmse mae r2 baseline baseline_mae beats_baseline coverage")

    def blocks(self) -> list[Block]:
        scored = counted(self.rows, "row")
        headline = [
            not self.beats_baseline and "No better than the baseline, which ignores the features.",
            f"RMSE {rounded(self.rmse)} in {self.label} ({scored}), {self.method}",
            f"Baseline {rounded(self.baseline)} (always the training mean)",
            self.coverage is not None
            and f"The ranges held {self.coverage:.1%} of the true values.",
            self.held_out,
        ]
        scores = [("model", self.rmse, self.mae), ("baseline", self.baseline, self.baseline_mae)]
        rows = [
            [name, rounded(rmse), rounded(mae), "-" if r2 is None else f"{r2:.3f}"]
            for name, rmse, mae in scores
            for r2 in [self._explained(rmse)]
        ]
        return [[line for line in headline if line], Grid(["", "RMSE", "MAE", "R2"], rows)]

    def _explained(self, rmse: float) -> float | None:
        if not np.ptp(self._truth):
            return None
        ratio = rmse / root_mean_square(self._truth - self._truth.mean())
        return 1 - ratio * ratio

    @cached_property
    def _truth(self) -> Floats:
        return np.array(self.truth, dtype=np.float64)

    @cached_property
    def _misses(self) -> Floats:
        return np.array(self.predictions, dtype=np.float64) - self._truth
