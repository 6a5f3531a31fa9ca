"""Groups and splits count the rows that the user gave, those with no label among them."""

from collections.abc import Sized
from typing import Any

import numpy as np
import pandas as pd

from knn_hy.ml.engine import Integers
from knn_hy.ml.files import Dataset
from knn_hy.ml.model.examples import group_codes


def labelled(data: Dataset) -> Integers:
    """The position of each of the dataset's rows among those of its table."""
    if data.table is None or len(data.table.lines) == len(data):
        return np.arange(len(data))
    return data.table.lines.searchsorted(data.lines)


def places(data: Dataset) -> Integers:
    """For each row of the table, its position in the dataset, or -1 if it has no label."""
    found = np.full(len(data if data.table is None else data.table.lines), -1)
    found[labelled(data)] = np.arange(len(data))
    return found


def groups_of_labelled(groups: Any, data: Dataset) -> Integers:
    """`groups` has a value for each row of the table, or for each labelled one."""
    if pd.api.types.is_list_like(groups) and isinstance(groups, Sized) and len(groups) == len(data):
        return group_codes(groups, len(data))
    codes: Integers = pd.factorize(group_codes(groups, len(places(data)))[labelled(data)])[0]
    return codes
