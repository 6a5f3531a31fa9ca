"""What a distance is, and what a search hands back."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
RowFunction = Callable[[Any, Any], float]


class Norm(IntEnum):
    """How the columns' differences combine into a distance."""

    EUCLIDEAN = 0
    MANHATTAN = 1
    CHEBYSHEV = 2


class Metric(NamedTuple):
    """A norm, and for each column the cost of a mismatch.

    A column that costs 0 holds numbers. Any other holds category codes: whole numbers from 0 in
    the training rows, and from -1 in the queries.
    """

    norm: Norm
    mismatch_costs: Floats

    def terms(self, differences: Floats) -> Floats:
        """Turn differences, columns first, into each column's term of the norm, in place."""
        for column in self.mismatch_costs.nonzero()[0]:
            mismatched = differences[column] != 0
            np.multiply(mismatched, self.mismatch_costs[column], out=differences[column])
        if self.norm is Norm.EUCLIDEAN:
            return np.multiply(differences, differences, out=differences)
        return np.abs(differences, out=differences)

    def lengths(self, differences: Floats) -> Floats:
        """The distances that `differences` make, summed from the first column to the last."""
        terms = self.terms(differences)
        combine = np.maximum if self.norm is Norm.CHEBYSHEV else np.add
        # numpy reduces an outer axis in order, but a lone run of numbers pairwise.
        lone = terms.size == len(terms)
        totals: Floats = combine.accumulate(terms)[-1] if lone else combine.reduce(terms)
        return np.sqrt(totals, out=totals) if self.norm is Norm.EUCLIDEAN else totals


class Found(NamedTuple):
    """The neighbours of some of the queries, a line for each, by distance and then by row.

    Lines that are shorter than the longest end in infinite distances, to any row.
    """

    queries: Integers
    distances: Floats
    rows: Integers

    def shifted(self, first: int) -> "Found":
        """The same, for a run of queries whose numbers start at `first`."""
        return Found(self.queries + first, self.distances, self.rows)


Receiver = Callable[[Found], None]


def shifted(receive: Receiver, first: int) -> Receiver:
    """The receiver for a run of queries whose numbers start at `first`."""
    return lambda found: receive(found.shifted(first))


def read_only(matrix: Floats) -> Floats:
    """numba compiles anew for each kind of array, and a memory-mapped model's are read-only."""
    view = np.ascontiguousarray(matrix).view()
    view.flags.writeable = False
    return view
