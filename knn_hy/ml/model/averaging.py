"""From voters to a number: the average of their amounts, and how widely those are spread."""

import numpy as np

from knn_hy.ml.engine import Floats
from knn_hy.ml.model.voters import Voters


def averages(voters: Voters, weighting: str) -> Floats:
    """The weighted mean of the voters' amounts, by (k, query)."""
    amounts = voters.neighbors.amounts
    assert amounts is not None
    # Differences from the nearest keep their digits, and equal amounts average to themselves.
    nearest = amounts[:, :1]
    return nearest.T + _means(voters, weighting, amounts - nearest)


def spreads(voters: Voters) -> Floats:
    """How far the voters' amounts lie from their plain mean on average, at the largest k."""
    centres = averages(voters, "uniform")[-1]
    assert voters.neighbors.amounts is not None
    spread: Floats = _means(voters, "uniform", abs(voters.neighbors.amounts - centres[:, None]))[-1]
    return spread


def _means(voters: Voters, weighting: str, values: Floats) -> Floats:
    votes = voters.votes(weighting)
    if votes is None and values.shape[1] == voters.ks[0]:  # nothing ties with the k-th
        return np.asarray(values.mean(axis=1)[None])
    if votes is not None:
        votes = votes / votes[:, :1]  # so that no product overflows
    one_box = np.zeros(values.shape, dtype=np.intp)
    sums = voters.totals(values if votes is None else values * votes, one_box, 1)
    return sums[:, 0] / voters.totals(votes, one_box, 1)[:, 0]
