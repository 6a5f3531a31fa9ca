"""`predict`: a label for every row of a query file."""

from dataclasses import dataclass
from os import PathLike
from typing import Any

import pandas as pd

from knn_hy.ml.commands.output import as_csv, as_texts, check_destination, write_whole
from knn_hy.ml.commands.training import prepare, settings_of, vote
from knn_hy.ml.display import Block, Grid, Report, counted
from knn_hy.ml.files import Dataset, Source
from knn_hy.ml.files.queries import load_queries
from knn_hy.ml.files.table import distinct_names
from knn_hy.ml.reading import ColumnName
from knn_hy.textfiles import FilePath

ROWS_SHOWN = 20
COLUMNS_SHOWN = 6


@dataclass(repr=False, eq=False)
class Predictions(Report):
    """Each query's label and that label's share of the vote, in the order of the queries."""

    labels: list[Any]
    shares: list[float]
    queries: pd.DataFrame
    settings: dict[str, Any]
    notes: list[str]

    @property
    def frame(self) -> pd.DataFrame:
        """The query rows as they were written, then `prediction` and `share`."""
        *_, label, share = distinct_names([*self.queries.columns, "prediction", "share"])
        answers = pd.DataFrame({label: self.labels, share: self.shares}).round({share: 4})
        return pd.concat([self.queries, answers], axis="columns")

    def as_csv(self) -> str:
        return as_csv(self.frame)

    def blocks(self) -> list[Block]:
        top = self.frame.head(ROWS_SHOWN)
        names = [*top.columns[:-2][:COLUMNS_SHOWN], *top.columns[-2:]]
        rows = list(zip(*(as_texts(top[name]) for name in names), strict=True))
        is_cut = len(top) < len(self.labels) or len(names) < top.shape[1]
        rest = f"{counted(len(self.labels), 'row')} of {top.shape[1]} columns in all: see .frame"
        return [Grid(names, rows, left=0), [rest] if is_cut else []]


def predict(
    data: Source,
    queries: Source,
    label: ColumnName | None = None,
    *,
    output: FilePath | None = None,
    query_sheet: str | None = None,
    **options: Any,
) -> Predictions:
    """Classify `queries`: a file, a DataFrame, or rows as lists or dicts. `output` names a CSV.

    `options` are `k`, `seed`, and the keywords of `KNNClassifier` and `load_dataset`. With no
    model option, the model is tuned on the training rows.
    """
    if output is not None:
        paths = [given.path if isinstance(given, Dataset) else given for given in (data, queries)]
        check_destination(output, [path for path in paths if isinstance(path, str | PathLike)])
    training = prepare(data, label, options)
    asked = load_queries(queries, training.data, query_sheet)
    model = training.fit()
    labels, shares = vote(model, asked.X)
    notes = training.notes(model) + asked.notes
    result = Predictions(
        labels.tolist(), shares.tolist(), asked.table.cells, settings_of(model), notes
    )
    if output is not None:
        write_whole(output, result.as_csv())
        notes.append(f"Wrote {counted(len(labels), 'row')} to {output}.")
    return result
