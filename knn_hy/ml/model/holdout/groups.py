"""Groups of rows that must be held out together."""

import numpy as np

from knn_hy.ml.engine import Integers


def first_rows(groups: Integers) -> Integers:
    firsts = np.empty(groups.max() + 1, dtype=np.intp)
    firsts[groups[::-1]] = np.arange(len(groups))[::-1]
    return firsts


def joined(one: Integers, other: Integers) -> Integers:
    """The smallest groups that split no group of `one` or of `other`."""
    lowest = np.arange(len(one))  # the first row that each row is known to be linked to
    while True:
        before = lowest.copy()
        for groups in (one, other):
            of_group = np.full(groups.max() + 1, len(groups))
            np.minimum.at(of_group, groups, lowest)
            np.minimum.at(lowest, lowest.copy(), of_group[groups])
            lowest = lowest[of_group[groups]]
        if np.array_equal(lowest, before):
            return np.unique(lowest, return_inverse=True)[1]
