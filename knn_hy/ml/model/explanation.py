"""Why a query got its answer."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats, Metric, Norm
from knn_hy.ml.model.encoding import Space
from knn_hy.ml.model.voting import Ballot


class Neighbor(NamedTuple):
    """A training row that votes. `row` counts from 0.

    `column_shares` is each column's part of the distance. The parts add up to 1, or are all 0
    for an exact match. With a function as the metric there are none.
    """

    row: int
    distance: float
    label: Any
    vote: float
    column_shares: dict[Hashable, float]


@dataclass(frozen=True)
class Explanation:
    """One query's answer, its voters from the nearest on, and their votes by class.

    `column_shares` is each column's part of the distances to all the voters together.
    """

    prediction: Any
    neighbors: list[Neighbor]
    votes: dict[Any, float]
    column_shares: dict[Hashable, float]

    @property
    def share(self) -> float:
        """The prediction's share of the vote."""
        return self.votes[self.prediction] / sum(self.votes.values())


def explain_ballot(
    ballot: Ballot,
    weighting: str,
    queries: NDArray[Any],
    encoding: Space,
    names: list[Hashable],
    classes: list[Any],
) -> Iterator[Explanation]:
    """An explanation for each query of a ballot that has one k."""
    tally = ballot.tally(weighting)
    all_votes = ballot.voters.votes(weighting)
    voter_counts = (ballot.voters.ranks < ballot.voters.ks[0]).sum(axis=1).tolist()
    for line, winner in enumerate(ballot.winners(tally)[0].tolist()):
        voters = (line, slice(voter_counts[line]))
        rows = ballot.voters.rows[voters]
        labels = [classes[code] for code in ballot.classes[voters].tolist()]
        votes = [1.0] * len(rows) if all_votes is None else all_votes[voters].tolist()
        terms = _terms(encoding, queries[line], rows)
        *shares, overall = _shares(np.vstack([terms, terms.sum(axis=0)]), names)
        fields = (rows.tolist(), ballot.voters.distances[voters].tolist(), labels, votes, shares)
        totals = tally[0, :, line]
        ranking = [winner, *(-totals).argsort(kind="stable")[: np.count_nonzero(totals)].tolist()]
        by_class = {classes[code]: float(totals[code]) for code in ranking}
        yield Explanation(classes[winner], list(map(Neighbor, *fields)), by_class, overall)


def _terms(encoding: Space, query: Floats, rows: NDArray[np.intp]) -> Floats:
    """What each column adds to each row's distance. Under Chebyshev only the largest counts."""
    if not isinstance(encoding.metric, Metric):
        return np.empty((len(rows), 0))
    terms = encoding.metric.terms((encoding.points[rows] - query).T).T
    if encoding.metric.norm is Norm.CHEBYSHEV:
        terms *= terms == terms.max(axis=1, keepdims=True)
    firsts = encoding.sources.searchsorted(np.arange(encoding.sources[-1] + 1))
    return np.add.reduceat(terms, firsts, axis=1)


def _shares(terms: Floats, names: list[Hashable]) -> list[dict[Hashable, float]]:
    totals = terms.sum(axis=1, keepdims=True)
    shares = terms / np.where(totals > 0, totals, 1.0)
    return [dict(zip(names, line, strict=False)) for line in shares.tolist()]
