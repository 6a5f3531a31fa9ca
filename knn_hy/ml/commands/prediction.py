"""`predict`: an answer for every row of a query file."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knn_hy.ml.commands.columns import laid_out
from knn_hy.ml.commands.output import as_csv, as_texts, check_output, for_spreadsheets
from knn_hy.ml.commands.training import Trainer, prepare, votes
from knn_hy.ml.display import Block, Grid, Report, counted
from knn_hy.ml.files import Source
from knn_hy.ml.files.queries import load_queries
from knn_hy.ml.files.table import check_size
from knn_hy.ml.reading import ColumnName
from knn_hy.ml.schema.spellings import text_of
from knn_hy.outfiles import write_whole
from knn_hy.textfiles import FilePath

ROWS_SHOWN = 20
COLUMNS_SHOWN = 6  # of the queries, and as many again of the answers
SHARE_DIGITS = 4


@dataclass(repr=False, eq=False)
class Predictions(Report):
    """Each query's label and that label's share of the vote, in the order of the queries.

    `frame` has the query rows as they were written, then `prediction` and `share`. Where they were
    asked for, `probabilities` has the share of every class. Both keep a DataFrame's index.
    """

    labels: list[Any]
    shares: list[float]
    probabilities: pd.DataFrame | None
    queries: pd.DataFrame
    frame: pd.DataFrame
    settings: dict[str, Any]
    notes: list[str]

    def as_csv(self) -> str:
        return as_csv(self.frame)

    def blocks(self) -> list[Block]:
        top = self.frame.head(ROWS_SHOWN)
        asked = [name for name in top if name in self.queries]
        answers = [name for name in top if name not in self.queries]
        names = [*asked[:COLUMNS_SHOWN], *answers[:COLUMNS_SHOWN]]
        rows = list(zip(*(as_texts(top[name]) for name in names), strict=True))
        is_cut = len(top) < len(self.labels) or len(names) < top.shape[1]
        rest = f"{counted(len(self.labels), 'row')} of {top.shape[1]} columns in all: see .frame"
        return [Grid(names, rows, left=0), [rest] if is_cut else []]


def predict(
    data: Trainer,
    queries: Source,
    label: ColumnName | None = None,
    *,
    output: FilePath | None = None,
    probabilities: bool = False,
    columns: ColumnName | Iterable[ColumnName] | None = None,
    query_sheet: str | None = None,
    **options: Any,
) -> Predictions:
    """Classify `queries`: a file, a table, or rows as lists or dicts. `output` names a CSV.

    `data` is training rows or a fitted model. `probabilities` adds a column for each class, and
    `columns` picks those to write. `options` are `k`, `seed`, and the keywords of `KNNClassifier`
    and `load_dataset`. With no model option, the model is tuned on the training rows.
    """
    check_output(output, [data, queries], "CSV")
    training = prepare(data, label, options)
    asked = load_queries(queries, training.data, query_sheet)
    fitted = training.fitted()
    classes = [] if fitted.classes_ is None else fitted.classes_.tolist()
    if probabilities:
        check_size(len(asked.rows), len(classes))
    winners, shares, by_class = [], [], []
    for labels, all_shares in votes(fitted.model, asked.rows):
        winners.append(labels)
        shares.append(all_shares.max(axis=1))
        by_class += [all_shares] * bool(probabilities)

    labels, share = np.concatenate(winners), np.concatenate(shares)
    answers = [("prediction", labels), ("share", share.round(SHARE_DIGITS))]
    table = None
    if probabilities:
        table = pd.DataFrame(np.concatenate(by_class), asked.table.index, classes)
        answers += zip(map(text_of, classes), table.to_numpy().round(SHARE_DIGITS).T, strict=True)
    cells = asked.table.cells
    frame = laid_out(cells, answers, columns, training.data.label)
    if asked.table.index is not None:
        frame, cells = frame.set_axis(asked.table.index), cells.set_axis(asked.table.index)
    notes = fitted.notes + asked.notes
    result = Predictions(
        labels.tolist(), share.tolist(), table, cells, frame, fitted.settings, notes
    )
    if output is not None:
        write_whole(output, for_spreadsheets(result.as_csv()))
        notes.append(f"Wrote {counted(len(labels), 'row')} to {output}.")
    return result
