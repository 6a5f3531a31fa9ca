"""`tune`: the settings that do best on a file, and the curve of error against k."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from knn_hy.errors import InputError
from knn_hy.ml.commands.output import check_picture
from knn_hy.ml.commands.training import as_flags, prepare
from knn_hy.ml.display import Block, Grid, Report, listed
from knn_hy.ml.files import Source
from knn_hy.ml.reading import ColumnName
from knn_hy.ml.saved.fitted import FittedModel
from knn_hy.ml.settings import OPTIONS
from knn_hy.textfiles import FilePath

LONGEST_BAR = 40


@dataclass(repr=False, eq=False)
class Tuning(Report):
    """The fitted `model`, and the leave-one-out error for each k under its other settings."""

    fitted: FittedModel
    errors: dict[int, float]
    notes: list[str]

    @property
    def settings(self) -> dict[str, Any]:
        """Keywords for `KNNClassifier`, or for another command."""
        return self.fitted.settings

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
            "notes": self.notes,
        }

    def blocks(self) -> list[Block]:
        worst = max(self.errors.values()) or 1
        chosen: int = self.settings["n_neighbors"]

        def bar(k: int, error: float) -> str:
            return "#" * round(LONGEST_BAR * error / worst) + " <- chosen" * (k == chosen)

        rows = [[f"{k:2}", f"{error:6.1%}", bar(k, error)] for k, error in self.errors.items()]
        return [
            Grid([" k", " error", "leave-one-out"], rows, left=3),
            [
                "The choice goes by the shares of the vote, so its error need not be the lowest.",
                "These rows guided it: evaluate gives a fair estimate.",
            ],
            [f"Options: {as_flags(self.settings)}"],
        ]


def tune(
    data: Source,
    label: ColumnName | None = None,
    *,
    plot: FilePath | None = None,
    **options: Any,
) -> Tuning:
    """Choose k, scaling, metric, vote weighting and what to learn of the columns, by leave-one-out.

    `options` are `seed`, `n_jobs` and the keywords of `load_dataset`. `plot` names a picture of
    the curve.
    """
    check_picture(plot, [data])
    training = prepare(data, label, options)
    if training.saved:
        raise InputError("that model is fitted already: give tune the training rows")
    if training.settings:
        given = [name for name in options if name in ("k", *OPTIONS)]
        raise InputError(f"tune chooses {listed(given)} itself")
    model, choice = training.tune(training.examples)
    if plot is not None:
        from knn_hy.ml.plots import plot_errors

        search = SimpleNamespace(errors_=choice.errors, best_params_=choice.settings.changed())
        plot_errors(search, file=Path(plot))
    notes = [*training.data.notes]
    if choice.rows_used < len(training.data):
        notes.append(f"Tuned on a sample of {choice.rows_used:,} rows.")
    return Tuning(FittedModel(model, training.data, notes), choice.errors, notes)
