"""The article's functions for Python. Each checks its input and calls the Hy port.

A row is a list, tuple or numpy array of numbers whose last entry is its label.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any

from knn_hy.api.checks import article as guard
from knn_hy.api.checks import datafile
from knn_hy.api.checks.values import items_of, plain, whole_number
from knn_hy.lisp.randomness import RandomState as RandomState
from knn_hy.port import article as port
from knn_hy.port import draw, tables
from knn_hy.port.tables import ChiSquared as ChiSquared
from knn_hy.textfiles import FilePath, bundled

Row = Iterable[Any]
Table = list[tuple[tuple[Any, Any], int]]


def read_data(file: FilePath, label: int | None = None) -> list[list[Any]]:
    """The rows of a `file` of numbers, each with its label last. A header or title is skipped.

    `label` is the label's column in the file, counted from 0, if it is not the last.
    """
    return _plain_rows(datafile.read_data(port.read_data, file, label))


def distance(x: Row, y: Row) -> float:
    """The Euclidean distance between two rows, leaving out the last entry, which is the label.

    One of the two may come without its label.
    """
    return guard.distance(port.distance, x, y)


def read_label(x: Row) -> Any:
    """The label of row `x`: its last entry."""
    return plain(guard.read_label(port.read_label, x))


def process(x: Row, train: Iterable[Row]) -> list[Any]:
    """The labels of the rows in `train`, nearest to `x` first. Equal distances keep row order."""
    return [*map(plain, guard.process(port.process, x, train))]


def classify(x: Row, train: Iterable[Row], k: int) -> Any:
    """The commonest label among the `k` rows of `train` nearest to `x`, which needs no label.

    As in the article, a tied vote goes to the label whose nearest row is farthest.
    """
    return plain(guard.classify(port.classify, x, train, k))


def make_table(sent: Iterable[tuple[Any, Any]]) -> Table:
    """Each distinct (true, predicted) pair in `sent` with its count, the newest pair first."""
    expected = "make_table takes (true, predicted) pairs"
    pairs = [tuple(map(plain, items_of(pair, expected))) for pair in items_of(sent, expected)]
    return [(entry.car, entry.cdr) for entry in guard.make_table(port.make_table, pairs)]


def sample(
    data: Iterable[Row], size: int, state: RandomState | int | None = None
) -> list[list[Any]]:
    """`size` rows drawn from `data` with replacement, as the article draws them.

    By default the draw is that of a fresh SBCL, so `sample(wine(), 45)` gives the article's
    training rows. `state` is a seed, or a `RandomState` that goes on from call to call.
    """
    if not isinstance(state, RandomState):
        state = RandomState() if state is None else RandomState(whole_number(state, "the seed"))
    return _plain_rows(guard.sample(partial(draw.sample, random=state.random), data, size))


def show_table(table: Table) -> str:
    """A result of `make_table` as text: true class by predicted class, totals and accuracy."""
    return guard.show_table(tables.show_table, table)


def chisq_test(table: Table | Iterable[Iterable[int]]) -> ChiSquared:
    """R's chi-squared test of a result of `make_table`, or of a matrix of counts.

    A class that is never predicted is left out. Yates' correction applies on 2 by 2.
    """
    return guard.chisq_test(tables.chisq_test, table)


def wine() -> list[list[Any]]:
    """The 178 wines of Forina et al.: 13 measurements, then the cultivar, 1 to 3."""
    return read_data(bundled("wine.csv"))


def iris() -> list[list[Any]]:
    """Fisher's 150 irises: 4 measurements, then the species."""
    return read_data(bundled("iris.csv"))


def _plain_rows(rows: Iterable[Row]) -> list[list[Any]]:
    return [[*map(plain, items_of(row, "a row is a sequence"))] for row in rows]
