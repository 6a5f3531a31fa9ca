"""From neighbours to votes: who votes, how much, and who wins a tie."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model.neighbors import Neighbors

# Two distances are equal "up to rounding" if they differ by no more than the data's own
# rounding can explain. As a share of the distance, that is held between these two.
NARROWEST_TIE = 1e-12
WIDEST_TIE = 1e-6
EQUAL_VOTES = 1 - 1e-10
CELLS_AT_ONCE = 1 << 18


class Rules(NamedTuple):
    """What stays the same from one vote to the next."""

    ties: str
    noise: float
    labels: Integers
    class_sizes: Integers

    @property
    def margin(self) -> float | None:
        """How far beyond the k-th distance the search must look."""
        return WIDEST_TIE if self.ties == "fair" else None


class Ballot:
    """The votes of some queries' neighbours, for each k of the ascending `ks`."""

    def __init__(self, neighbors: Neighbors, ks: list[int], rules: Rules) -> None:
        self.queries, self.distances, self.rows, self.copies = neighbors
        self.classes = rules.labels.take(self.rows).astype(np.intp)
        self.ks = ks
        self.rules = rules

    @cached_property
    def ranks(self) -> Integers:
        """How many rows are nearer than each neighbour. It votes if that is less than k."""
        return self._ranks(self.distances)

    def _ranks(self, distances: Floats) -> Integers:
        ranks = np.empty(distances.shape, dtype=np.intp)
        ranks[:] = np.arange(distances.shape[1])
        if self.rules.ties != "fair":
            return ranks
        # All lines as one, which is faster. A line's first rank is 0 whatever comes before it.
        flat = distances.ravel()
        size = np.abs(flat[:-1])
        slack = np.minimum(self.rules.noise + size * NARROWEST_TIE, size * WIDEST_TIE)
        ranks.ravel()[1:] *= flat[1:] > flat[:-1] + slack
        return np.maximum.accumulate(ranks, axis=1)

    def votes(self, weighting: str) -> Floats | Integers | None:
        """Each neighbour's vote if it has one, or None where that is always 1."""
        if weighting == "uniform":
            return self.copies
        lines = np.arange(len(self.queries))[:, None]
        distances = self.distances[lines, self.ranks]  # rows that tie get the very same vote
        exact = distances <= 0
        divisors = distances.clip(1e-145, 1e150)
        votes = 1 / (divisors if weighting == "distance" else divisors * divisors)
        votes = np.where(exact[:, :1], exact, votes)
        return votes if self.copies is None else votes * self.copies

    def tally(self, weighting: str) -> Floats:
        """The votes by (k, class, query)."""
        count, width = self.classes.shape
        shape = (len(self.ks), len(self.rules.class_sizes), count)
        size = shape[0] * shape[1] * count
        cells = self.classes * count + np.arange(count)[:, None] if count > 1 else self.classes
        if width > self.ks[0]:  # enter each vote under the first k that includes it
            first_k = np.searchsorted(self.ks, np.arange(width), side="right")
            cells = cells + (first_k * (shape[1] * count)).take(self.ranks)
        votes = self.votes(weighting)
        sums = np.bincount(cells.ravel(), None if votes is None else votes.ravel(), size)
        tally = sums[:size].reshape(shape).astype(np.float64, copy=False)
        for later in range(1, len(tally)):
            tally[later] += tally[later - 1]
        return tally

    def winners(self, tally: Floats) -> Integers:
        """The winning class by (k, query)."""
        return self._decide(tally)[0]

    def shares(self, weighting: str) -> Floats:
        """The shares of the vote by (k, query, class). The winner's is always the largest."""
        shares = self.tally(weighting)
        winners, tied = self._decide(shares)
        shares /= shares.sum(axis=1, keepdims=True)
        if tied is not None:
            steps, lines = tied
            close, chosen = shares[steps, :, lines], winners[tied]
            raised = np.nextafter(close.max(axis=1), 1.0)
            missed = close.argmax(axis=1) != chosen
            shares[steps[missed], chosen[missed], lines[missed]] = raised[missed]
        return shares.transpose(0, 2, 1)

    def _decide(self, tally: Floats) -> tuple[Integers, tuple[Integers, ...] | None]:
        """The winners, and where the vote was tied, if anywhere."""
        leading = tally >= np.maximum.reduce(tally, axis=1, keepdims=True) * EQUAL_VOTES
        winners: Integers = leading.argmax(axis=1)
        if np.count_nonzero(leading) == winners.size:
            return winners, None
        steps, lines = tied = (np.add.reduce(leading, axis=1) > 1).nonzero()
        if self.rules.ties == "fair":  # most ties are settled by a neighbour that is nearest alone
            winners[tied] = nearest = self.classes[lines, 0]
            first, second = self.distances[lines, 0], self.distances[lines, 1]
            settled = leading[steps, nearest, lines] & (second > first + abs(first) * WIDEST_TIE)
            steps, lines = steps[~settled], lines[~settled]
        if len(lines) and self.rules.ties != "smallest":
            ks = np.array(self.ks)[steps]
            winners[steps, lines] = self._break_ties(leading[steps, :, lines], lines, ks)
        return winners, tied

    def _break_ties(self, leading: NDArray[np.bool_], lines: Integers, ks: Integers) -> Integers:
        """Go outwards through the voters of the leading classes until one class is left.

        Under "fair", the classes with the most voters at the nearest distance stay. Under
        "article" the class that is met drops out, since the one that is first seen last wins.
        """
        fair = self.rules.ties == "fair"
        ranks = self._ranks(self.distances.take(lines, axis=0))
        copies = None if self.copies is None else self.copies.take(lines, axis=0)
        cells = self.classes.take(lines, axis=0)
        cells += np.arange(0, leading.size, leading.shape[1])[:, None]
        waiting = (ranks < ks[:, None]) & leading.take(cells)
        while np.count_nonzero(waiting):
            met = waiting & (ranks == ranks[np.arange(len(lines)), waiting.argmax(axis=1), None])
            counts = np.bincount(cells[met], None if copies is None else copies[met], leading.size)
            counts = counts.reshape(leading.shape)
            leading &= counts == (counts.max(axis=1, keepdims=True) if fair else 0)
            if np.count_nonzero(leading) == len(lines):
                break
            waiting &= ~met & leading.take(cells) & (leading.sum(axis=1, keepdims=True) > 1)
        # A complete dead heat goes to the commoner class, and then to the smallest label.
        winners: Integers = (leading * self.rules.class_sizes).argmax(axis=1)
        return winners


def ballots(neighbors: Neighbors, ks: list[int], rules: Rules) -> Iterator[Ballot]:
    """Split the neighbours so that a tally stays small, however many classes there are."""
    count, width = neighbors.distances.shape
    step = max(1, CELLS_AT_ONCE // (len(ks) * (width // 4 + len(rules.class_sizes))))
    if count <= step:
        yield Ballot(neighbors, ks, rules)
        return
    queries, distances, rows, copies = neighbors
    for start in range(0, count, step):
        part = slice(start, start + step)
        part_copies = None if copies is None else copies[part]
        yield Ballot(Neighbors(queries[part], distances[part], rows[part], part_copies), ks, rules)
