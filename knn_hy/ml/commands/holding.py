"""Which rows of a file belong together or come in order, and how to say so."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.display import counted, listed
from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.files import Dataset
from knn_hy.ml.model import Examples
from knn_hy.ml.model.examples import group_codes
from knn_hy.ml.model.holdout.groups import joined
from knn_hy.ml.model.holdout.time_order import if_in_order

FEWEST_SUBJECTS = 3
LARGEST_SUBJECT = 0.8  # as a share of the rows


@dataclass(frozen=True)
class Holding:
    """What held-out rows respect: the `groups` of `subjects`, and the `times` of a `date`."""

    subjects: str | None = None
    groups: Integers | None = None
    date: str | None = None
    times: Floats | None = None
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
            self.subjects and f"keeping together {self._subjects()}",
            self.copies and f"keeping {copies} with the original rows",
        ]
        return [rule for rule in rules if rule]

    def _subjects(self) -> str:
        assert self.groups is not None
        return f"the rows of each {self.subjects} ({counted(len(np.unique(self.groups)), 'group')})"


def holding_of(data: Dataset, examples: Examples, groups: Any, shuffle: bool) -> Holding:
    """What the user has named counts first. With `shuffle`, nothing else is looked for."""
    if shuffle and data.times is not None:
        raise InputError("choose one of --time and --shuffle")
    if groups is not None and data.groups is not None:
        raise InputError("give either a group column or groups")
    subjects, date, times = data.group_column, data.time_column, data.times
    if groups is not None:
        subjects, groups = "group", group_codes(groups, len(data))
    elif data.groups is not None or shuffle:
        groups = data.groups
    else:
        subjects, groups = _subjects(data, examples)
    if times is None and not shuffle:
        dated = (
            (name, if_in_order(_as_numbers(dates))) for name, dates in data.date_columns.items()
        )
        date, times = next((each for each in dated if each[1] is not None), (None, None))
    return Holding(subjects, groups, date, times)


def _subjects(data: Dataset, examples: Examples) -> tuple[str | None, Integers | None]:
    """The id columns that repeat, for as long as linking rows by them all leaves enough groups."""
    names, groups = [], None
    for name, ids in data.id_columns.items():
        own = group_codes(ids, len(ids))
        if own.max() + 1 == len(own):
            continue
        linked = own if groups is None else joined(groups, own)
        if _can_be_held_out(linked, examples):
            names.append(name)
            groups = linked
    return listed(names).replace(", ", " and ") or None, groups


def _can_be_held_out(groups: Integers, examples: Examples) -> bool:
    sizes = np.bincount(groups)
    if len(sizes) < FEWEST_SUBJECTS or sizes.max() > LARGEST_SUBJECT * len(groups):
        return False
    if examples.classes is None:
        return True
    # An id that numbers the classes would leave no row of a held-out class to learn from.
    return len(np.unique(examples.targets * len(sizes) + groups)) > len(examples.classes)


def _as_numbers(dates: pd.Series) -> Floats:
    numbers = dates if dates.dtype == float else (dates - dates.min()).dt.total_seconds()
    return np.asarray(numbers, dtype=np.float64)
