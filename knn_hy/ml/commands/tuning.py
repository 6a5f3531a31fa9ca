"""`tune`: the settings that do best on a file, and the curve of error against k."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from knn_hy.errors import InputError
from knn_hy.ml.commands.output import check_picture
from knn_hy.ml.commands.training import as_flags, prepare
from knn_hy.ml.display import Block, Grid, Report, counted, listed, rounded
from knn_hy.ml.files import Source
from knn_hy.ml.model import fit_model
from knn_hy.ml.reading import ColumnName
from knn_hy.ml.saved.fitted import FittedModel
from knn_hy.ml.settings import OPTIONS
from knn_hy.ml.tuning.trials import baseline_error
from knn_hy.textfiles import FilePath

LONGEST_BAR = 40
COLUMNS_SHOWN = 15


@dataclass(repr=False, eq=False)
class Tuning(Report):
    """The fitted `model`, and the error on held-out rows for each k under its other settings."""

    fitted: FittedModel
    errors: dict[int, float]
    method: str
    notes: list[str]

    @property
    def settings(self) -> dict[str, Any]:
        """Keywords for the estimator, or for another command."""
        return self.fitted.settings

    @property
    def column_weights(self) -> dict[Hashable, float]:
        return self.fitted.column_weights

    @cached_property
    def model(self) -> Any:
        """As a scikit-learn estimator."""
        from knn_hy.ml.estimators.tuned import estimator_of

        return estimator_of(self.fitted.model)

    def as_dict(self) -> dict[str, Any]:
        data = self.fitted.data
        return {
            "rows": len(data),
            "label": data.label,
            "features": data.features,
            "settings": self.settings,
            "options": as_flags(self.settings),
            "errors": self.errors,
            "baseline": baseline_error(self.fitted.model),
            "method": self.method,
            "column_weights": self.column_weights,
            "notes": self.notes,
        }

    def blocks(self) -> list[Block]:
        model = self.fitted.model
        is_number, is_balanced = self.fitted.data.regress, "class_weight" in self.settings
        shown = rounded if is_number else "{:.1%}".format
        worst = max(self.errors.values(), default=0) or 1
        chosen: int = self.settings["n_neighbors"]

        def bar(k: int, error: float) -> str:
            return "#" * round(LONGEST_BAR * error / worst) + " <- chosen" * (k == chosen)

        rows = [[f"{k:3}", f"{shown(error):>7}", bar(k, error)] for k, error in self.errors.items()]
        measure = "RMSE" if is_number else "balanced error" if is_balanced else "error"
        basis = "a small price on k" if is_number else "the shares of the vote"
        remarks = [
            f"The baseline, which ignores the features, has {shown(baseline_error(model))}.",
            f"The choice goes by {basis}{' too' * is_number}, so its error need not be the lowest.",
            "These rows guided it: evaluate gives a fair estimate.",
        ]
        curve = Grid(["  k", f"{measure:>7}", self.method], rows, left=3)
        return [curve, remarks, *self._weights(), [f"Options: {as_flags(self.settings)}"]]

    def _weights(self) -> list[Block]:
        if not self.settings.get("learn"):
            return [["No column weights were learnt: all count alike."]]
        ranked = sorted(self.column_weights.items(), key=lambda item: -item[1])
        rows = [
            [name, f"{weight:6.2f}", "#" * round(LONGEST_BAR * weight)]
            for name, weight in ranked[:COLUMNS_SHOWN]
        ]
        more = counted(len(ranked) - len(rows), "lighter column")
        rest = [f"and {more}"] if len(ranked) > len(rows) else []
        return [Grid(["column", "weight", "learnt from the labels"], rows, left=3), rest]


def tune(
    data: Source,
    label: ColumnName | None = None,
    *,
    plot: FilePath | None = None,
    **options: Any,
) -> Tuning:
    """Choose k, scaling, metric, vote weighting and what to learn of the columns, by leave-one-out.

    `options` are `seed`, `n_jobs`, `balanced`, `shuffle`, `groups` and the keywords of
    `load_dataset`. `plot` names a picture of the curve.
    """
    check_picture(plot, [data])
    training = prepare(data, label, options)
    if training.saved:
        raise InputError("that model is fitted already: give tune the training rows")
    if training.settings:
        given = [name for name in options if name in {"k", *OPTIONS} - {"class_weight"}]
        raise InputError(f"tune chooses {listed(given)} itself")
    choice = training.choose(training.together)
    notes = training.data.notes + training.warnings()
    if rules := training.rules():
        notes.append(f"Rows were held out {', '.join(rules)}.")
    if choice.rows_used < len(training.data):
        notes.append(f"Tuned on a sample of {choice.rows_used:,} rows.")
    model = fit_model(training.together, choice.settings, training.n_jobs)
    result = Tuning(FittedModel(model, training.data, notes), choice.errors, choice.method, notes)
    if plot is not None:
        from knn_hy.ml.plots import plot_errors

        plot_errors(result, file=Path(plot))
    return result
