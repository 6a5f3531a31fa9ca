"""`explain`: the neighbours behind one prediction, and the columns behind their distances."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.commands.output import check_picture
from knn_hy.ml.commands.training import Trainer, prepare
from knn_hy.ml.display import Block, Grid, Report, counted, listed
from knn_hy.ml.files import Dataset, Source
from knn_hy.ml.files.queries import load_queries
from knn_hy.ml.files.table import find_column
from knn_hy.ml.model import Explanation
from knn_hy.ml.model import explain as explained
from knn_hy.ml.reading import ColumnName
from knn_hy.ml.schema.spellings import text_of
from knn_hy.ml.settings import is_whole
from knn_hy.textfiles import FilePath

MOST_SHOWN = 15  # neighbours, and columns


@dataclass(repr=False, eq=False)
class Reasons(Report):
    """The classifier's `explanation` of a `query`, with each voter's line in the training file."""

    explanation: Explanation
    query: pd.Series
    data: Dataset
    settings: dict[str, Any]
    notes: list[str]

    @property
    def prediction(self) -> Any:
        return self.explanation.prediction

    @property
    def lines(self) -> list[int]:
        return [int(self.data.lines[voter.row]) for voter in self.explanation.neighbors]

    def as_dict(self) -> dict[str, Any]:
        why = self.explanation
        voters = zip(why.neighbors, self.lines, strict=True)
        return {
            "label": self.data.label,
            "query": {
                name: None if pd.isna(value) else value
                for name, value in self.query.to_dict().items()
            },
            "prediction": why.prediction,
            "share": why.share,
            "votes": {text_of(label): total for label, total in why.votes.items()},
            "neighbors": [{"line": line} | voter._asdict() for voter, line in voters],
            "column_shares": why.column_shares,
            "settings": self.settings,
            "notes": self.notes,
        }

    def blocks(self) -> list[Block]:
        votes = [f"{total:.4g} for {label}" for label, total in self.explanation.votes.items()]
        headline = [
            f"Prediction: {self.prediction}, with {self.explanation.share:.0%} of the vote",
            f"Votes: {listed(votes)}",
        ]
        return [headline, *self._neighbours(), *self._columns()]

    def _neighbours(self) -> list[Block]:
        voters = self.explanation.neighbors
        rows = [
            [
                voter.label,
                line,
                f"{voter.distance:.4g}",
                f"{voter.vote:.4g}",
                _chief(voter.column_shares),
            ]
            for voter, line in zip(voters[:MOST_SHOWN], self.lines, strict=False)
        ]
        header = [self.data.label, "line", "distance", "vote", "differs most in"]
        more = counted(len(voters) - len(rows), "more neighbour")
        rest = [f"and {more}, out to {voters[-1].distance:.4g}"] if len(voters) > len(rows) else []
        return [Grid(header, rows), rest]

    def _columns(self) -> list[Block]:
        shares = self.explanation.column_shares
        if not shares:  # a function as the metric keeps its workings to itself
            return []
        nearest = self.data.X.iloc[self.explanation.neighbors[0].row]
        names = sorted(self.data.features, key=lambda name: -shares[name])
        rows = [
            [name, _shown(self.query[name]), _shown(nearest[name]), f"{shares[name]:.0%}"]
            for name in names[:MOST_SHOWN]
        ]
        if rest := names[MOST_SHOWN:]:
            together = sum(shares[name] for name in rest)
            rows.append([f"({len(rest):,} more)", "", "", f"{together:.0%}"])
        return [Grid(["column", "query", "nearest", "share of the distances"], rows)]


def _chief(shares: dict[Hashable, float]) -> str:
    name = max(shares, key=shares.__getitem__, default=None)
    return f"{name} {shares[name]:4.0%}" if shares.get(name) else ""


def _shown(value: Any) -> str:
    return "?" if pd.isna(value) else text_of(value)


def explain(
    data: Trainer,
    query: Source | Sequence[Any] | dict[str, Any],
    label: ColumnName | None = None,
    *,
    row: int = 0,
    query_sheet: str | None = None,
    plot: FilePath | None = None,
    axes: Sequence[ColumnName] | None = None,
    **options: Any,
) -> Reasons:
    """Explain a point, given as a list or a dict, or the `row` of a file, counted from 0.

    `options` are as for `predict`. `plot` names a picture of the decision regions over the two
    columns in `axes`, by default the first two features.
    """
    check_picture(plot, [data, query])
    training = prepare(data, label, options)
    data = training.data
    queries = load_queries(query, data, query_sheet)
    if not is_whole(row) or not 0 <= row < len(queries.X):
        raise InputError(
            f"there is no such row: {queries.source} has {counted(len(queries.X), 'row')}"
        )
    fitted, point = training.fitted(), queries.X.iloc[[row]]
    if plot is not None:
        from knn_hy.ml.estimators.tuned import estimator_of
        from knn_hy.ml.plots import plot_regions

        columns = (
            [find_column([*data.schema.roles], axis) for axis in axes]
            if axes
            else data.features[:2]
        )
        plot_regions(data.X, data.y, columns, point, estimator_of(fitted.model), file=Path(plot))
    explanation = explained(fitted.model, queries.rows[[row]])[0]
    notes = fitted.notes + queries.notes
    return Reasons(explanation, point.astype(object).iloc[0], data, fitted.settings, notes)
