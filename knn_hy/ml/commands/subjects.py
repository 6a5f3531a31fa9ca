"""Find the columns that name a file's subjects: ids that repeat, or the first key of a panel."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from knn_hy.ml.commands.given_rows import labelled
from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.files import Dataset
from knn_hy.ml.files.table import words_of
from knn_hy.ml.model import Examples
from knn_hy.ml.model.examples import group_codes
from knn_hy.ml.model.holdout.groups import joined
from knn_hy.ml.model.holdout.subjects import (
    MOSTLY,
    comes_in_runs,
    leak_through,
    starts_again_in_each_run,
)

FEWEST_SUBJECTS = 3
LARGEST_SUBJECT = 0.8  # as a share of the rows
COLUMNS_SEARCHED = 100
FIRST_ROWS = 1000  # which rule out most columns cheaply

_TIME_WORDS = {"year", "yr", "quarter", "month", "week", "day", "time", "period", "wave", "visit"}


class Subjects(NamedTuple):
    """The `groups` that the columns in `names` make, and `notes` on columns that were not used."""

    names: list[str]
    groups: Integers | None
    notes: list[str]


def find_subjects(data: Dataset, examples: Examples, is_timed: bool) -> Subjects:
    by_id = _by_ids(data, examples)
    if by_id.names:
        return by_id
    in_runs = dict(_columns_in_runs(data))
    for name, codes in in_runs.items():
        is_panel = not is_timed and any(
            starts_again_in_each_run(times, codes) for times in _time_columns(data)
        )
        if is_panel and _can_be_held_out(codes, examples):
            return Subjects([name], codes, by_id.notes)
    notes = [
        f"{name} comes in runs, as a subject's number would. If it is one, use --group {name}."
        for name in [*in_runs][:1]
    ]
    return Subjects([], None, by_id.notes + notes)


def _by_ids(data: Dataset, examples: Examples) -> Subjects:
    """The id that leaks most, with each other one that still leaves enough groups."""
    every = {name: group_codes(ids, len(ids)) for name, ids in data.id_columns.items()}
    repeating = {name: codes for name, codes in every.items() if codes.max() + 1 < len(codes)}
    ranked = list(repeating)
    if len(ranked) > 1:
        ranked.sort(key=lambda name: -leak_through(repeating[name], examples))
    used, groups = set(), None
    for name in ranked:
        linked = repeating[name] if groups is None else joined(groups, repeating[name])
        if _can_be_held_out(linked, examples):
            used.add(name)
            groups = linked
    notes = [
        f"{name} repeats, but keeping its rows together{' as well' * bool(used)} would leave too "
        f"little to learn from. To hold rows out by it, use --group {name}."
        for name in repeating
        if name not in used
    ]
    return Subjects([name for name in repeating if name in used], groups, notes)


def _can_be_held_out(groups: Integers, examples: Examples) -> bool:
    sizes = np.bincount(groups)
    if len(sizes) < FEWEST_SUBJECTS or sizes.max() > LARGEST_SUBJECT * len(groups):
        return False
    if examples.classes is None:
        return True
    # An id that numbers the classes would leave no row of a held-out class to learn from.
    return len(np.unique(examples.targets * len(sizes) + groups)) > len(examples.classes)


def _columns_in_runs(data: Dataset) -> Iterator[tuple[str, Integers]]:
    """Those that are left out count too: the other columns may still tell their subjects apart."""
    spoken_for = {data.label, data.time_column, *data.id_columns, *data.date_columns}
    for name, cells in _columns(data):
        if name in spoken_for or _is_named_as_a_time(name) or not _starts_in_runs(cells):
            continue
        codes = group_codes(cells.take(labelled(data)), len(data))
        if comes_in_runs(codes):
            yield name, codes


def _starts_in_runs(cells: pd.Series) -> bool:
    first = cells.iloc[:FIRST_ROWS]
    if first.dtype.kind == "f" and (np.modf(first.dropna().to_numpy(float))[0] != 0).any():
        return False
    codes = pd.factorize(first, use_na_sentinel=False)[0]
    runs = 1 + np.count_nonzero(np.diff(codes))
    return bool(MOSTLY * runs <= codes.max() + 1 < MOSTLY * len(codes))


def _time_columns(data: Dataset) -> Iterator[Floats]:
    yield from map(as_numbers, data.date_columns.values())
    for name, cells in _columns(data):
        if name != data.label and _is_named_as_a_time(name):
            numbers = pd.to_numeric(cells.take(labelled(data)).astype(object), errors="coerce")
            yield np.asarray(numbers, dtype=np.float64)


def _columns(data: Dataset) -> Iterator[tuple[str, pd.Series]]:
    if data.table is not None:
        yield from ((name, data.table.cells[name]) for name in data.table.names[:COLUMNS_SEARCHED])


def _is_named_as_a_time(name: str) -> bool:
    return any(word.removesuffix("s") in _TIME_WORDS for word in words_of(name))


def as_numbers(dates: pd.Series) -> Floats:
    numbers = dates if dates.dtype == float else (dates - dates.min()).dt.total_seconds()
    return np.asarray(numbers, dtype=np.float64)
