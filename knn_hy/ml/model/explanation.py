"""Why a query got its answer."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats, Integers, Metric, Norm
from knn_hy.ml.model.classifying import Classifier
from knn_hy.ml.model.fitted import Model
from knn_hy.ml.model.influence import Influence, influences
from knn_hy.ml.model.regressing import Regressor
from knn_hy.ml.model.voters import Voters


class Neighbor(NamedTuple):
    """A training row that votes. `row` counts from 0, and in regression `label` is its target.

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

    `column_shares` is each column's part of the distances to all the voters together. `filled`
    names the columns whose missing number was filled in, by the voter's row and under None for
    the query. `flag` is empty unless the query is far from training, or mostly missing.

    In regression there are no `votes`, but a `range`, and the voters' targets as `adjusted` to
    the query.
    """

    prediction: Any
    neighbors: list[Neighbor]
    column_shares: dict[Hashable, float]
    filled: dict[int | None, list[Hashable]]
    flag: str
    _find_influences: Callable[[], list[Influence]] = field(compare=False, repr=False)
    votes: dict[Any, float] = field(default_factory=dict)
    range: tuple[float, float] | None = None
    adjusted: list[float] | None = None

    @property
    def share(self) -> float | None:
        """The prediction's share of the vote."""
        return self.votes[self.prediction] / sum(self.votes.values()) if self.votes else None

    @cached_property
    def influences(self) -> list[Influence]:
        """What the answer depends on, the greatest first. It is worked out when first asked for."""
        return self._find_influences()


def explain(model: Classifier | Regressor, rows: Floats) -> list[Explanation]:
    parts: dict[int, dict[str, Any]] = {}
    nearest = np.empty(len(rows))

    def record(_: Model, voters: Voters) -> None:
        if isinstance(model, Classifier):
            answers = _votes(model, voters)
        else:
            answers = _adjusted(model, voters, rows)
        points = model.space.encode(rows[voters.queries])
        votes = voters.votes(model.settings.weights)
        votes = np.ones(voters.rows.shape) if votes is None else votes
        voting = (voters.ranks < voters.ks[0]) & (votes > 0)
        for line, (query, answer) in enumerate(zip(voters.queries.tolist(), answers, strict=True)):
            chosen = (line, voting[line])
            near = voters.rows[chosen]
            parts[query] = answer | _neighbours(
                model, points[line], near, voters.distances[chosen], votes[chosen]
            )
            parts[query]["filled"] = _filled(model, rows[query], near)
            if "adjusted" in answer:
                parts[query]["adjusted"] = answer["adjusted"][voting[line]].tolist()

    model.consult(rows, [model.settings.n_neighbors], record, listed=True, nearest=nearest)
    if isinstance(model, Regressor):
        for query, (value, *ends) in enumerate(np.transpose(model.estimates(rows)).tolist()):
            parts[query] |= {"prediction": value, "range": tuple(ends)}
    probe = partial(_probe, model)
    return [
        Explanation(
            **parts[query],
            flag=flag,
            _find_influences=partial(influences, model.examples, rows[query].copy(), probe),
        )
        for query, flag in enumerate(model.flags(rows, nearest))
    ]


def _votes(model: Classifier, voters: Voters) -> list[dict[str, Any]]:
    ballot, classes = model.ballot(voters), model.classes.tolist()
    tally, answers = ballot.tally(model.settings.weights), []
    for winner, totals in zip(ballot.winners(tally)[0].tolist(), tally[0].T, strict=True):
        ranking = [winner, *(-totals).argsort(kind="stable")[: np.count_nonzero(totals)].tolist()]
        votes = {classes[code]: float(totals[code]) for code in ranking}
        answers.append({"prediction": classes[winner], "votes": votes})
    return answers


def _adjusted(model: Regressor, voters: Voters, rows: Floats) -> list[dict[str, Any]]:
    assert voters.neighbors.amounts is not None
    at_queries = voters.neighbors.amounts + model.trend_at(rows[voters.queries])[:, None]
    return [{"adjusted": values} for values in at_queries]


def _neighbours(
    model: Model, point: Floats, near: Integers, distances: Floats, votes: NDArray[Any]
) -> dict[str, Any]:
    examples = model.examples
    targets = examples.targets[near]
    labels = targets if examples.classes is None else examples.classes[targets]
    terms = _terms(model, point, near)
    terms = np.vstack([terms, terms.sum(axis=0)])
    totals = terms.sum(axis=1, keepdims=True)
    lines = (terms / np.where(totals > 0, totals, 1.0)).tolist()
    *shares, overall = (dict(zip(examples.schema.names, line, strict=False)) for line in lines)
    fields = near.tolist(), distances.tolist(), labels.tolist(), votes.astype(float).tolist()
    return {"neighbors": list(map(Neighbor, *fields, shares)), "column_shares": overall}


def _terms(model: Model, point: Floats, near: Integers) -> Floats:
    """What each column adds to each row's distance. Under Chebyshev only the largest counts."""
    space = model.space
    if not isinstance(space.metric, Metric):
        return np.empty((len(near), 0))
    terms = space.metric.terms((space.points[near] - point).T).T
    if space.metric.norm is Norm.CHEBYSHEV:
        terms *= terms == terms.max(axis=1, keepdims=True)
    firsts = space.sources.searchsorted(model.encoding.sources)
    return np.add.reduceat(terms, firsts, axis=1)


def _filled(model: Model, row: Floats, near: Integers) -> dict[int | None, list[Hashable]]:
    missing = np.isnan(np.vstack([row, model.examples.rows[near]])) & ~model.encoding.categorical
    names, owners = model.examples.schema.names, [None, *near.tolist()]
    return {
        owners[line]: [names[column] for column in np.flatnonzero(missing[line])]
        for line in np.flatnonzero(missing.any(axis=1))
    }


def _probe(model: Classifier | Regressor, rows: Floats) -> tuple[Floats, NDArray[Any] | None]:
    """The first of `rows` is the query itself."""
    if isinstance(model, Regressor):
        return model.predict(rows), None
    shares = model.shares(rows)
    winners = shares.argmax(axis=1)
    return shares[:, winners[0]], model.classes.astype(object)[winners]
