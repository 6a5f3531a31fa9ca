"""Which rows of a file belong together or come in order, and how to say so."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from knn_hy.errors import InputError
from knn_hy.ml.commands.given_rows import groups_of_labelled
from knn_hy.ml.commands.subjects import as_numbers, find_subjects
from knn_hy.ml.display import counted
from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.files import Dataset
from knn_hy.ml.model import Examples
from knn_hy.ml.model.holdout.time_order import if_in_order


@dataclass(frozen=True)
class Holding:
    """What held-out rows respect: the `groups` of `subjects`, and the `times` of a `date`.

    `notes` name the columns that might have served so, and were not used.
    """

    subjects: Sequence[str] = ()
    groups: Integers | None = None
    date: str | None = None
    times: Floats | None = None
    notes: Sequence[str] = ()
    copies: int = 0

    def counting_copies(self, together: Examples) -> "Holding":
        """With the rows that `together` has in the group of another, only for being its copies."""
        if together.groups is None:
            return self
        before = len(together) if self.groups is None else len(np.unique(self.groups))
        return replace(self, copies=before - len(np.unique(together.groups)))

    def rules(self) -> list[str]:
        copies = f"{self.copies:,} copies" if self.copies > 1 else "1 copy"
        rules = [
            self.date and f"in the order of {self.date}, training on the past alone",
            f"keeping together {self._subjects()}" if self.subjects else "",
            self.copies and f"keeping {copies} with the original rows",
        ]
        return [rule for rule in rules if rule]

    def _subjects(self) -> str:
        assert self.groups is not None
        count = counted(len(np.unique(self.groups)), "group")
        return f"the rows of each {' and '.join(self.subjects)} ({count})"


def holding_of(data: Dataset, examples: Examples, groups: Any, shuffle: bool) -> Holding:
    """What the user has named counts first. With `shuffle`, nothing else is looked for."""
    if shuffle and data.times is not None:
        raise InputError("choose one of --time and --shuffle")
    if groups is not None and data.groups is not None:
        raise InputError("give either a group column or groups")
    date, times = data.time_column, data.times
    notes: list[str] = []
    if times is None and not shuffle:
        date, times, notes = _order_in_time(data)
    if groups is not None:
        return Holding(["group"], groups_of_labelled(groups, data), date, times, notes)
    if data.group_column:
        return Holding([data.group_column], data.groups, date, times, notes)
    if shuffle:
        return Holding()
    found = find_subjects(data, examples, is_timed=times is not None)
    return Holding(found.names, found.groups, date, times, found.notes + notes)


def dates_of(data: Dataset) -> list[Floats]:
    return [as_numbers(dates) for dates in data.date_columns.values()]


def _order_in_time(data: Dataset) -> tuple[str | None, Floats | None, list[str]]:
    """The first date that the rows run by, with their times; or else a note."""
    for name, dates in data.date_columns.items():
        if (times := if_in_order(as_numbers(dates))) is not None:
            return name, times, []
    varying = [name for name, dates in data.date_columns.items() if dates.min() < dates.max()]
    notes = [
        f"Rows were held out with no regard to {name}. If new rows will come later than these, "
        f"use --time {name}."
        for name in varying[:1]
        if name in data.schema.roles
    ]
    return None, None, notes
