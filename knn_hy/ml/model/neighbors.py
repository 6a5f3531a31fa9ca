"""The neighbour search, which knows no labels: in chunks, with crowds counted, or leaving out."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats, Found, Integers, Metric, Search
from knn_hy.ml.model.cosine import cosine_distances
from knn_hy.ml.model.crowds import Thinned, has_crowds, thin
from knn_hy.ml.model.encoding import Space
from knn_hy.ml.model.sparse import Compressed, SparseSearch

VALUES_AT_ONCE = 1 << 19
LARGE_GROUP = 100  # rows


class Neighbors(NamedTuple):
    """As the engine's `Found`, with the number of rows that each neighbour stands for.

    `amounts` has the mean amount of those rows, where the finder was given amounts.
    """

    queries: Integers
    distances: Floats
    rows: Integers
    copies: Integers | None = None
    amounts: Floats | None = None

    def part(self, lines: slice | NDArray[Any]) -> "Neighbors":
        return Neighbors._make(None if each is None else each[lines] for each in self)


class Request(NamedTuple):
    """What is asked of a search. The neighbours go to `receive` in pieces, in any order and thread.

    `margin` is the engine's. With `listed`, a neighbour never stands for its copies.
    """

    k: int
    margin: float | None
    n_jobs: int | None
    receive: Callable[[Neighbors], None]
    listed: bool = False


class _Index(NamedTuple):
    """A search over some of the training rows: those at `rows`, or all."""

    search: Search | SparseSearch
    rows: Integers | None
    thinned: Thinned | None
    amounts: Floats | None


class Finder:
    """The searches over the points of one `space`.

    Equal rows may be counted together if their `kinds` are equal too. `amounts` are numbers that
    come back with the neighbours. Only rows that `may_vote` are ever found.
    """

    def __init__(
        self,
        space: Space,
        kinds: Integers,
        *,
        amounts: Floats | None = None,
        may_vote: NDArray[np.bool_] | None = None,
        cosine: bool = False,
    ) -> None:
        self.space = space
        self._kinds, self._amounts, self._cosine = kinds, amounts, cosine
        self._may_vote = None if may_vote is None or may_vote.all() else may_vote
        self._thinned: _Index | None = None

    def find(self, rows: Floats, request: Request) -> None:
        """Search for new rows, which are encoded a bounded number at a time."""
        index = self._whole if request.listed else self._index_for(request.k)
        for start in range(0, len(rows), self._step):
            points = self.space.encode(rows[start : start + self._step], start)
            relay = partial(self._relay, index, start, request)
            self._run(index, points, request.k, request, relay)

    def find_own(self, positions: Integers, groups: Integers | None, request: Request) -> None:
        """Search for training rows, with each row, or its whole group, left out of its search."""
        if groups is not None:
            is_apart = _worth_an_index(positions, groups)
            for group in np.unique(groups[positions[is_apart]]):
                self._find_outside(groups == group, positions, request)
            positions = positions[~is_apart]
        for size, chosen in _by_group_size(positions, groups):
            wanted = request.k + size
            index = self._whole if size > 1 or request.listed else self._index_for(wanted)
            for start in range(0, len(chosen), self._step):
                own = chosen[start : start + self._step]
                relay = partial(self._relay_own, index, own, groups if size > 1 else None, request)
                self._run(index, self.space.points[own], wanted, request, relay)

    def _find_outside(
        self, group: NDArray[np.bool_], positions: Integers, request: Request
    ) -> None:
        """Search the rows outside a `group`, for those of `positions` that are in it."""
        rows = np.flatnonzero(~group if self._may_vote is None else ~group & self._may_vote)
        if not len(rows):
            return
        index = _Index(self._search_among(rows), rows, None, None)

        def relay(own: Integers, found: Found) -> None:
            near = own[found.queries], found.distances, rows[found.rows]
            request.receive(self._made(index, *near, request))

        chosen = positions[group[positions]]
        for start in range(0, len(chosen), self._step):
            own = chosen[start : start + self._step]
            self._run(index, self.space.points[own], request.k, request, partial(relay, own))

    def between(self, ones: Integers, others: Integers) -> Floats:
        """The distance from each of some training rows to its counterpart."""
        metric, pairs = self.space.metric, (self.space.points[ones], self.space.points[others])
        if not isinstance(metric, Metric):
            return np.array(list(map(metric, *pairs)), dtype=np.float64)
        distances = metric.lengths(np.subtract(*pairs).T)
        return cosine_distances(distances) if self._cosine else distances

    def _run(
        self, index: _Index, points: Any, k: int, request: Request, relay: Callable[[Found], None]
    ) -> None:
        k = min(k, len(index.search.rows))
        index.search.run(points, k, request.margin, request.n_jobs, relay)

    def _relay(self, index: _Index, start: int, request: Request, found: Found) -> None:
        rows = found.rows if index.rows is None else index.rows[found.rows]
        request.receive(self._made(index, found.queries + start, found.distances, rows, request))

    def _relay_own(
        self, index: _Index, own: Integers, groups: Integers | None, request: Request, found: Found
    ) -> None:
        own = own[found.queries]
        rows = found.rows if index.rows is None else index.rows[found.rows]
        counted = index.thinned if request.margin is not None else None
        dropped = counted.stand_ins[own] if counted else own
        barred = rows == dropped[:, None] if groups is None else groups[rows] == groups[own, None]
        neighbors = self._made(
            index, own, *_without(barred, found.distances, rows, request), request
        )
        if counted and self._amounts is not None and neighbors.amounts is not None:
            # A copy was dropped in place of the row, so it takes the row's place in the crowd.
            carriers = counted.carriers[own]
            change = (self._amounts[dropped] - self._amounts[own]) / counted.copies[carriers]
            neighbors.amounts[:] += (neighbors.rows == carriers[:, None]) * change[:, None]
        request.receive(neighbors)

    def _made(
        self, index: _Index, queries: Integers, distances: Floats, rows: Integers, request: Request
    ) -> Neighbors:
        counted = index.thinned if request.margin is not None else None
        amounts = index.amounts if counted else self._amounts
        return Neighbors(
            queries,
            cosine_distances(distances) if self._cosine else distances,
            rows,
            counted.copies[rows] if counted else None,
            None if amounts is None else amounts.take(rows),
        )

    @cached_property
    def _step(self) -> int:
        """A large table needs large lots of queries, for enough to be near each other."""
        count, width = self.space.points.shape
        return int(max(1, max(VALUES_AT_ONCE, count * width // 4) // (width + 2)))

    @cached_property
    def _whole(self) -> _Index:
        rows = None if self._may_vote is None else np.flatnonzero(self._may_vote)
        return _Index(self._search_among(rows), rows, None, None)

    def _index_for(self, wanted: int) -> _Index:
        if not self._crowded:
            return self._whole
        current = self._thinned
        if current is None or current.thinned is None or current.thinned.limit < wanted:
            thinned = thin(self.space.points[:], self._kinds, wanted)
            rows, means = thinned.rows, None
            if self._may_vote is not None:
                rows = rows[self._may_vote[rows]]
            if self._amounts is not None:
                sums = np.bincount(thinned.carriers, self._amounts, len(thinned.copies))
                means = sums / thinned.copies.clip(min=1)
            current = self._thinned = _Index(self._search_among(rows), rows, thinned, means)
        return current

    def _search_among(self, rows: Integers | None) -> Search | SparseSearch:
        points, metric = self.space.points, self.space.metric
        if rows is not None:
            points = points.only(rows) if isinstance(points, Compressed) else points[rows]
        if not SparseSearch.suits(points, metric):
            return Search(points[:], metric)
        return SparseSearch(points if isinstance(points, Compressed) else Compressed.of(points))

    @cached_property
    def _crowded(self) -> bool:
        built_in = isinstance(self.space.metric, Metric)
        return built_in and has_crowds(self.space.points, self._kinds)


def _worth_an_index(positions: Integers, groups: Integers) -> NDArray[np.bool_]:
    """Whether indexing the other rows costs less than listing the group for each of its queries."""
    sizes = np.bincount(groups)
    listed = sizes * np.bincount(groups[positions], minlength=len(sizes))
    return np.asarray(((sizes > LARGE_GROUP) & (listed > len(groups)))[groups[positions]])


def _by_group_size(positions: Integers, groups: Integers | None) -> Iterator[tuple[int, Integers]]:
    """Rows whose groups are of like size, with the largest: a search must go that much deeper."""
    if groups is None:
        yield 1, positions
        return
    sizes = np.bincount(groups)[groups[positions]]
    bands = np.where(sizes > 1, 1 + np.log2(sizes) // 3, 0)
    for band in np.unique(bands):
        yield int(sizes[bands == band].max()), positions[bands == band]


def _without(
    barred: NDArray[np.bool_], distances: Floats, rows: Integers, request: Request
) -> tuple[Floats, Integers]:
    """Close up each line over its `barred` neighbours, and cut off what is then out of reach."""
    order = barred.argsort(axis=1, kind="stable")
    order += np.arange(0, order.size, order.shape[1])[:, None]
    distances, rows = np.where(barred, np.inf, distances).take(order), rows.take(order)
    width = min(request.k, rows.shape[1])
    if request.margin is not None:
        kth = distances[:, width - 1 : width]
        within = distances <= kth + np.abs(kth) * request.margin
        width = np.count_nonzero(within.any(axis=0))
    return np.ascontiguousarray(distances[:, :width]), np.ascontiguousarray(rows[:, :width])
