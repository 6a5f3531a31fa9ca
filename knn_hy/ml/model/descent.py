"""Weigh the columns for regression, by gradient descent on the error of the neighbours' average."""

import numpy as np

from knn_hy.ml.engine import Floats, Found, Integers, Metric, Norm, Search
from knn_hy.ml.model.blocks import on_one_core
from knn_hy.ml.model.relevance import Weighting

MOST_ROWS = 3000
MOST_QUERIES = 600
MOST_DIFFERENCES = 2_000_000  # queries × neighbours × columns
NEIGHBOURS = 30
DEEPEST_SEARCH = 200
SEARCHES = 4
STEPS_PER_SEARCH = 8
STEP = 0.25  # in the logarithm of a weight
MOMENTUM = 0.6
MEMORY = 0.9  # of the gradient's size
PULL_TO_EQUAL = 2.0  # per query, so that a small table cannot move the weights far
STEEPNESS = 3  # a neighbour counts as 1/d³ here
SOFTENING = 0.1  # of the mean distance, added to each so that no neighbour counts alone


@on_one_core()
def relevance_to_numbers(
    points: Floats, targets: Floats, groups: Integers, metric: Metric, n_jobs: int | None
) -> Floats:
    """A weight for each column, the largest being 1. The rows come in random order.

    Each row is predicted from its neighbours in other `groups`. Those are searched for anew as
    the weights move.
    """
    points, targets, groups = points[:MOST_ROWS], targets[:MOST_ROWS], groups[:MOST_ROWS]
    width = points.shape[1]
    queries = min(len(points), MOST_QUERIES, max(50, MOST_DIFFERENCES // (NEIGHBOURS * width)))
    if not np.ptp(targets) or not np.ptp(groups) or not np.ptp(points, axis=0).any():
        return np.ones(width)
    targets = (targets - targets.mean()) / np.ptp(targets)
    power = 2 if metric.norm is Norm.EUCLIDEAN else 1
    logs, velocity, size = np.zeros((3, width))
    for step in range(SEARCHES * STEPS_PER_SEARCH):
        if step % STEPS_PER_SEARCH == 0:
            weighting = Weighting(np.exp(logs - logs.max()), metric)
            near, usable = _neighbours(weighting, points, groups, queries, n_jobs)
            terms, values = points.take(near, axis=0), targets[near]
            terms -= points[:queries, None]
            metric.terms(terms.T)
            terms /= terms.max() or 1.0
        slope = _slope(terms, np.exp(power * logs), power, usable, values, targets[:queries])
        slope += PULL_TO_EQUAL / queries * (logs - logs.mean())
        velocity += (1 - MOMENTUM) * (slope - velocity)
        size += (1 - MEMORY) * (slope * slope - size)
        usual = size / (1 - MEMORY ** (step + 1))
        logs -= STEP * velocity / (np.sqrt(usual) + 0.3 * np.sqrt(usual.mean()) + 1e-9)
    logs[np.ptp(points, axis=0) == 0] = -np.inf
    weights: Floats = np.exp(logs - logs.max())
    return weights


def _neighbours(
    weighting: Weighting, points: Floats, groups: Integers, queries: int, n_jobs: int | None
) -> tuple[Integers, Floats]:
    """The nearest rows to each of the first `queries`, and 1 for each that is of another group."""
    depth = min(len(points), DEEPEST_SEARCH, NEIGHBOURS + int(np.bincount(groups).max()))
    near = np.empty((queries, depth), dtype=np.intp)

    def record(found: Found) -> None:
        near[found.queries] = found.rows

    weighted = weighting.apply(points)
    Search(weighted, weighting.metric).run(weighted[:queries], depth, None, n_jobs, record)
    is_own = groups[near] == groups[:queries, None]
    near = np.take_along_axis(near, is_own.argsort(kind="stable")[:, :NEIGHBOURS], axis=1)
    return near, (groups[near] != groups[:queries, None]).astype(np.float64)


def _slope(
    terms: Floats, weights: Floats, power: int, usable: Floats, values: Floats, truth: Floats
) -> Floats:
    """How the logarithm of the squared error changes with that of each column's weight."""
    distances = terms @ weights
    distances += SOFTENING * distances.mean(axis=1, keepdims=True) + 1e-12
    votes = usable * distances ** (-STEEPNESS / power)
    votes /= votes.sum(axis=1, keepdims=True) + 1e-300
    estimates = (votes * values).sum(axis=1)
    misses = estimates - truth
    by_distance = misses[:, None] * votes * (estimates[:, None] - values) / distances
    by_distance += SOFTENING * by_distance.mean(axis=1, keepdims=True)
    by_weight = by_distance.ravel() @ terms.reshape(-1, len(weights))
    slope: Floats = 2 * STEEPNESS * weights * by_weight / (misses @ misses + 1e-12)
    return slope
