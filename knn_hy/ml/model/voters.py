"""Which neighbours have a say at each k, and how much. Voting and averaging both start here."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model.neighbors import Neighbors

# Two distances are equal "up to rounding" if they differ by no more than the data's own
# rounding can explain. As a share of the distance, that is held between these two.
NARROWEST_TIE = 1e-12
WIDEST_TIE = 1e-6
CELLS_AT_ONCE = 1 << 18


class Rules(NamedTuple):
    """What stays the same from one query to the next.

    `weights` multiply the training rows' votes. `counts` say how many rows each is, towards k.
    """

    ties: str
    noise: float
    weights: Floats | None
    counts: Integers | None

    @property
    def margin(self) -> float | None:
        """How far beyond the k-th distance the search must look."""
        return WIDEST_TIE if self.ties == "fair" else None


class Voters:
    """The neighbours of some queries, for each k of the ascending `ks`."""

    def __init__(self, neighbors: Neighbors, ks: list[int], rules: Rules) -> None:
        self.neighbors, self.ks, self.rules = neighbors, ks, rules
        self.queries, self.distances, self.rows = neighbors[:3]

    @cached_property
    def _leaders(self) -> Integers:
        """For each neighbour, the place of the first that is as near."""
        places = np.empty(self.distances.shape, dtype=np.intp)
        places[:] = np.arange(self.distances.shape[1])
        if self.rules.ties != "fair":
            return places
        # All lines as one, which is faster. A line's first place is 0 whatever comes before it.
        flat = self.distances.ravel()
        size = np.abs(flat[:-1])
        slack = np.minimum(self.rules.noise + size * NARROWEST_TIE, size * WIDEST_TIE)
        places.ravel()[1:] *= flat[1:] > flat[:-1] + slack
        return np.maximum.accumulate(places, axis=1)

    @cached_property
    def ranks(self) -> Integers:
        """How many rows are nearer than each neighbour. It votes if that is less than k."""
        if self.rules.counts is None:
            return self._leaders
        counts = self.rules.counts.take(self.rows)
        return np.take_along_axis(counts.cumsum(axis=1) - counts, self._leaders, axis=1)

    @cached_property
    def masses(self) -> Floats | Integers | None:
        """What each neighbour weighs at any distance, or None where that is always 1."""
        copies = self.neighbors.copies
        if self.rules.weights is None:
            return copies
        weights = self.rules.weights.take(self.rows)
        return weights if copies is None else weights * copies

    def votes(self, weighting: str) -> Floats | Integers | None:
        """Each neighbour's vote if it has one, or None where that is always 1."""
        if weighting == "uniform":
            return self.masses
        lines = np.arange(len(self.queries))[:, None]
        distances = self.distances[lines, self._leaders]  # rows that tie get the very same vote
        exact = distances <= 0
        divisors = distances.clip(1e-145, 1e150)
        votes = 1 / (divisors if weighting == "distance" else divisors * divisors)
        votes = np.where(exact[:, :1], exact, votes)
        return votes if self.masses is None else votes * self.masses

    def totals(self, votes: Floats | Integers | None, boxes: Integers, box_count: int) -> Floats:
        """The sums of `votes` by (k, box, query), where each neighbour's goes in one of `boxes`."""
        count, width = self.rows.shape
        shape = (len(self.ks), box_count, count)
        size = shape[0] * box_count * count
        cells = boxes * count + np.arange(count)[:, None] if count > 1 else boxes
        if width > self.ks[0] or self.rules.counts is not None:
            # Enter each vote under the first k that includes it.
            if self.rules.counts is None:
                first_k = np.searchsorted(self.ks, np.arange(width), "right").take(self.ranks)
            else:
                first_k = np.searchsorted(self.ks, self.ranks, "right")
            cells = cells + first_k * (box_count * count)
        sums = np.bincount(cells.ravel(), None if votes is None else votes.ravel(), size)
        totals = sums[:size].reshape(shape).astype(np.float64, copy=False)
        for later in range(1, len(totals)):
            totals[later] += totals[later - 1]
        return totals


def in_pieces(neighbors: Neighbors, ks: list[int], rules: Rules, boxes: int) -> Iterator[Voters]:
    """Split the neighbours so that their totals stay small, however many `boxes` there are."""
    count, width = neighbors.distances.shape
    step = max(1, CELLS_AT_ONCE // (width + len(ks) * boxes))
    if count <= step:
        yield Voters(neighbors, ks, rules)
        return
    for start in range(0, count, step):
        yield Voters(neighbors.part(slice(start, start + step)), ks, rules)
