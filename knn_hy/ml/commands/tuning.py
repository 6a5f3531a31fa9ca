"""`tune`: the settings that do best on a file, and the curve of error against k."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from knn_hy.errors import InputError
from knn_hy.ml.commands.output import check_picture
from knn_hy.ml.commands.training import as_flags, prepare, settings_of
from knn_hy.ml.display import Block, Grid, Report, listed
from knn_hy.ml.estimators import KNNClassifier
from knn_hy.ml.files import Source
from knn_hy.ml.reading import ColumnName
from knn_hy.textfiles import FilePath

LONGEST_BAR = 40


@dataclass(repr=False, eq=False)
class Tuning(Report):
    """The fitted `model`, and the leave-one-out error for each k under its other settings."""

    model: KNNClassifier
    errors: dict[int, float]
    notes: list[str]

    @property
    def settings(self) -> dict[str, Any]:
        """Keywords for `KNNClassifier`, or for another command."""
        return settings_of(self.model)

    def blocks(self) -> list[Block]:
        worst = max(self.errors.values()) or 1

        def bar(k: int, error: float) -> str:
            return "#" * round(LONGEST_BAR * error / worst) + " <- chosen" * (
                k == self.model.n_neighbors
            )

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
    check_picture(plot)
    training = prepare(data, label, options)
    if training.settings:
        raise InputError(f"tune chooses {listed([*training.settings])} itself")
    search = training.tune()
    if plot is not None:
        from knn_hy.ml.plots import plot_errors

        plot_errors(search, file=Path(plot))
    notes = [*training.data.notes]
    if search.n_samples_tuned_ < len(training.data):
        notes.append(f"Tuned on a sample of {search.n_samples_tuned_:,} rows.")
    return Tuning(search.best_estimator_, search.errors_, notes)
