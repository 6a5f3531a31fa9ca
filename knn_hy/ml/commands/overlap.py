"""Say which rows of a test file are not new: those of known subjects, and copies."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.ml.commands.given_rows import labelled
from knn_hy.ml.commands.training import Training
from knn_hy.ml.display import counted
from knn_hy.ml.engine import Integers
from knn_hy.ml.files import Dataset
from knn_hy.ml.files.queries import Queries
from knn_hy.ml.files.table import Table
from knn_hy.ml.model import Examples
from knn_hy.ml.model.holdout.copies import find_copies
from knn_hy.ml.schema.spellings import name_key, text_of

Mask = NDArray[np.bool_]


def overlap(training: Training, known: Examples, queries: Queries, scored: Mask) -> str:
    """A line for the report, or nothing if all the `scored` rows are new."""
    found = {
        f"the {name} of a training row": np.isin(theirs, ours[ours >= 0])[scored]
        for name, ours, theirs in _ids(training, queries)
    }
    found["a copy in training"] = _copies(training.data, known, queries, scored)
    parts = [f"{rows.sum():,} with {what}" for what, rows in found.items() if rows.any()]
    if not parts:
        return ""
    return (
        f"The score may not hold on new rows: it counts {counted(int(scored.sum()), 'row')}, "
        f"{' and '.join(parts)}."
    )


def _ids(training: Training, queries: Queries) -> Iterator[tuple[str, Integers, Integers]]:
    """The subjects' columns, and ids that never repeat, unless both files just count rows."""
    data = training.data
    if data.table is None or training.saved:
        return
    unique = [name for name, ids in data.id_columns.items() if ids.dropna().is_unique]
    for name in dict.fromkeys([*training.holding.subjects, *unique]):
        if (both := _in_both(name, data, queries)) and not all(map(_counts_rows, both)):
            codes = _codes(*both)
            yield name, codes[: len(both[0])], codes[len(both[0]) :]


def _copies(data: Dataset, known: Examples, queries: Queries, scored: Mask) -> Mask:
    assert queries.y is not None
    truth = queries.y[scored]
    if known.classes is None:
        targets = truth.to_numpy(dtype=np.float64)
    else:
        targets = pd.Index(known.classes, dtype=object).get_indexer(pd.Index(truth, dtype=object))
        targets[targets < 0] = len(known.classes)
    rows = np.vstack([known.rows, queries.rows[scored]])
    together = replace(known, rows=rows, targets=np.r_[known.targets, targets], times=None)
    pairs = filter(None, (_in_both(name, data, queries) for name in data.date_columns))
    dates = [_codes(ours, theirs[scored]).astype(np.float64) for ours, theirs in pairs]
    groups = find_copies(together, dates)
    if groups is None:
        return np.zeros(len(truth), dtype=bool)
    return np.isin(groups[len(known) :], groups[: len(known)])


def _in_both(name: str, data: Dataset, queries: Queries) -> tuple[pd.Series, pd.Series] | None:
    """The cells of a column in the training rows, and in the test file."""
    ours, theirs = _cells(name, data.table), _cells(name, queries.table)
    return None if ours is None or theirs is None else (ours.take(labelled(data)), theirs)


def _cells(name: str, table: Table | None) -> pd.Series | None:
    """A column, or a level of a frame's index."""
    if table is None:
        return None
    for each in table.names:
        if name_key(each) == name_key(name):
            return table.cells[each]
    if table.index is not None and name in table.index.names:
        return pd.Series(table.index.get_level_values(name))
    return None


def _codes(ours: pd.Series, theirs: pd.Series) -> Integers:
    """One code for each value of either, as a number or as text, and -1 for a blank."""
    codes, values = pd.factorize(np.r_[ours.to_numpy(object), theirs.to_numpy(object)])
    keys = [text_of(value).strip().casefold() or None for value in values]
    return np.asarray(pd.factorize(np.array([*keys, None], dtype=object))[0][codes])


def _counts_rows(cells: pd.Series) -> bool:
    numbers = np.asarray(pd.to_numeric(cells.astype(object), errors="coerce"), dtype=np.float64)
    return bool(numbers[0] in (0, 1) and (np.diff(numbers) > 0).all())
