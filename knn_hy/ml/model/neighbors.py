"""Ask the engine for neighbours: in chunks, with copies counted, or leaving each row out."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats, Found, Integers, Metric, Search
from knn_hy.ml.model.copies import Thinned, has_crowds, thin
from knn_hy.ml.model.encoding import Encoding
from knn_hy.ml.model.learning import LearntEncoding
from knn_hy.ml.model.table import Table, by_position

VALUES_AT_ONCE = 1 << 19


class Neighbors(NamedTuple):
    """As the engine's `Found`, with the number of rows that each neighbour stands for."""

    queries: Integers
    distances: Floats
    rows: Integers
    copies: Integers | None


class Finder:
    """The searches over one training table."""

    def __init__(self, encoding: Encoding | LearntEncoding, labels: Integers) -> None:
        self.encoding = encoding
        self.labels = labels.astype(np.min_scalar_type(labels.max()))
        self.whole = Search(encoding.rows, encoding.metric)
        self._thinned: tuple[Search, Thinned] | None = None

    def find(
        self,
        table: Table | None,
        k: int,
        margin: float | None,
        n_jobs: int | None,
        receive: Callable[[Neighbors], None],
    ) -> None:
        """Hand over the neighbours of each row of `table`, in pieces, in any order and thread.

        With no table, each training row is a query and is not its own neighbour. `margin` is
        the engine's.
        """
        if table is None and isinstance(self.encoding, LearntEncoding):
            for fold, encoding in self.encoding.folds():
                lots = [(fold, encoding.rows[fold])]
                Finder(encoding, self.labels)._search(lots, True, k, margin, n_jobs, receive)
        else:
            self._search(self.chunks(table), table is None, k, margin, n_jobs, receive)

    def _search(
        self,
        lots: Iterable[tuple[int | Integers, NDArray[Any]]],
        leaving_out: bool,
        k: int,
        margin: float | None,
        n_jobs: int | None,
        receive: Callable[[Neighbors], None],
    ) -> None:
        """Each lot of queries comes with its first row's number, or with the numbers of all."""
        wanted = k + leaving_out
        search, thinned = self._search_for(wanted)

        def relay(numbers: int | Integers, found: Found) -> None:
            queries, distances, rows = found
            queries = queries + numbers if isinstance(numbers, int) else numbers[queries]
            rows = thinned.rows[rows] if thinned else rows
            counted = thinned if margin is not None else None
            if leaving_out:
                selves = counted.stand_ins[queries] if counted else queries
                distances, rows = _without(selves, distances, rows, keep_ties=margin is not None)
            receive(Neighbors(queries, distances, rows, counted.copies[rows] if counted else None))

        for numbers, queries in lots:
            search.run(queries, wanted, margin, n_jobs, partial(relay, numbers))

    def chunks(self, table: Table | None) -> Iterator[tuple[int, NDArray[Any]]]:
        """The encoded queries, a bounded number at a time, each lot with its first row's number."""
        rows = self.encoding.rows
        # A large table needs large lots, for enough queries to be near each other.
        step = max(1, max(VALUES_AT_ONCE, rows.size // 4) // (rows.shape[1] + 2))
        for start in range(0, len(rows if table is None else table), step):
            if table is None:
                yield start, rows[start : start + step]
            else:
                part = table if len(table) <= step else by_position(table)[start : start + step]
                yield start, self.encoding.encode(part, start)

    def _search_for(self, wanted: int) -> tuple[Search, Thinned | None]:
        if not self._crowded:
            return self.whole, None
        current = self._thinned
        if current is None or current[1].limit < wanted:
            thinned = thin(self.encoding.rows, self.labels, wanted)
            search = Search(self.encoding.rows[thinned.rows], self.encoding.metric)
            current = self._thinned = search, thinned
        return current

    @cached_property
    def _crowded(self) -> bool:
        built_in = isinstance(self.encoding.metric, Metric)
        return built_in and has_crowds(self.encoding.rows, self.labels)


def _without(
    selves: Integers, distances: Floats, rows: Integers, *, keep_ties: bool
) -> tuple[Floats, Integers]:
    """Drop from each line the query's own row, or the last neighbour if that is not there."""
    if keep_ties:
        distances = np.column_stack([distances, np.full(len(selves), np.inf)])
        rows = np.column_stack([rows, selves])
    is_self = rows == selves[:, None]
    is_self[:, -1] = True
    before = np.arange(rows.shape[1] - 1) < is_self.argmax(axis=1)[:, None]
    return (
        np.where(before, distances[:, :-1], distances[:, 1:]),
        np.where(before, rows[:, :-1], rows[:, 1:]),
    )
