"""`predict`: an answer for every row of a query file."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.commands.answering import answered, notes_on_flags
from knn_hy.ml.commands.columns import laid_out
from knn_hy.ml.commands.output import as_csv, as_texts, check_output, for_spreadsheets
from knn_hy.ml.commands.training import Trainer, prepare
from knn_hy.ml.display import Block, Grid, Report, counted
from knn_hy.ml.files import Source
from knn_hy.ml.files.queries import load_queries
from knn_hy.ml.files.table import check_size
from knn_hy.ml.reading import ColumnName, several
from knn_hy.ml.schema.spellings import text_of
from knn_hy.outfiles import write_whole
from knn_hy.textfiles import FilePath

ROWS_SHOWN = 20
COLUMNS_SHOWN = 6  # of the queries, and as many again of the answers
SHARE_DIGITS = 4
NUMBER_DIGITS = 7  # after the first of the targets' range


@dataclass(repr=False, eq=False)
class Predictions(Report):
    """Each query's label and that label's share of the vote, in the order of the queries.

    For a measurement, `labels` has numbers, and `ranges` takes the place of `shares`. `flags` says
    which queries are far from training or mostly missing.

    `frame` has the query rows as they were written, then the answers. Where they were asked for,
    `probabilities` has the share of every class. Both keep a DataFrame's index.
    """

    labels: list[Any]
    shares: list[float] | None
    ranges: list[tuple[float, float]] | None
    flags: list[str]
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
        names = [*asked[:COLUMNS_SHOWN], *answers[:-1][: COLUMNS_SHOWN - 1], *answers[-1:]]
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
    """Answer `queries`: a file, a table, or rows as lists or dicts. `output` names a CSV.

    `data` is training rows or a fitted model. `probabilities` adds a column for each class, and
    `columns` picks those to write. `options` are `k`, `seed`, and the keywords of the estimators
    and `load_dataset`. With no model option, the model is tuned on the training rows.
    """
    check_output(output, [data, queries], "CSV")
    training = prepare(data, label, options)
    asked = load_queries(queries, training.data, query_sheet)
    fitted = training.fitted()
    classes = fitted.classes_
    if probabilities:
        if classes is None:
            raise InputError(f"{training.data.label} is a measurement: it has no probabilities")
        check_size(len(asked.rows), len(classes))
    found = answered(fitted.model, asked.rows, with_shares=bool(probabilities))
    table = None
    if classes is None:
        digits = NUMBER_DIGITS - math.floor(math.log10(np.ptp(fitted.model.examples.targets) or 1))
        numbers = np.vstack([found.predictions, found.details.T]).round(digits)
        answers = list(zip(("prediction", "low", "high"), numbers, strict=True))
    else:
        answers = [("prediction", found.predictions), ("share", found.details.round(SHARE_DIGITS))]
    if classes is not None and found.shares is not None:
        table = pd.DataFrame(found.shares, asked.table.index, classes.tolist())
        names = map(text_of, classes.tolist())
        answers += zip(names, found.shares.round(SHARE_DIGITS).T, strict=True)
    if any(found.flags) or ("flag" in several(columns) and "flag" not in asked.table.cells):
        answers.append(("flag", found.flags))
    cells = asked.table.cells
    frame = laid_out(cells, answers, columns, training.data.label)
    if asked.table.index is not None:
        frame, cells = frame.set_axis(asked.table.index), cells.set_axis(asked.table.index)
    notes = (
        fitted.notes + asked.notes + notes_on_flags(found.flags, asked.table.lines, asked.source)
    )
    details = found.details.tolist()
    shares, ranges = (None, [*map(tuple, details)]) if classes is None else (details, None)
    labels, flags = found.predictions.tolist(), found.flags.tolist()
    result = Predictions(labels, shares, ranges, flags, table, cells, frame, fitted.settings, notes)
    if output is not None:
        write_whole(output, for_spreadsheets(result.as_csv()))
        notes.append(f"Wrote {counted(len(labels), 'row')} to {output}.")
    return result
