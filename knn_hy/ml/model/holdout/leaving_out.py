"""Leave-one-out in one search, with the answers that a new fit for each row would give.

Without a row, the scales and the means that fill missing values move a little, by amounts that
have a closed form. So it is enough to search a little beyond the k-th neighbour and to measure
what is found anew, wherever nothing farther out could have come nearer.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats, Integers, Metric
from knn_hy.ml.model import Classifier, Fitted
from knn_hy.ml.model.averaging import averages
from knn_hy.ml.model.neighbors import Neighbors, Request
from knn_hy.ml.model.voters import WIDEST_TIE, in_pieces

MARGINS = (0.003, 0.05, 0.5)  # each is tried on the rows that the one before left in doubt
LEAST_VARIANCE_LEFT = 1e-3  # below this share, the closed form loses too many digits
VALUES_AT_ONCE = 1 << 18


class _Changes(NamedTuple):
    """By (group, column): how its absence stretches a column and moves the column's mean."""

    stretch: Floats
    shift: Floats
    is_unknown: NDArray[np.bool_]  # by group


def left_out(model: Fitted) -> tuple[Floats, Integers]:
    """Each training row's shares or estimate without its group, and the rows that need a fit."""
    examples, settings = model.examples, model.settings
    model.checked_k(settings.n_neighbors, leaving_out=True)
    shape = (len(examples), len(model.classes)) if isinstance(model, Classifier) else len(examples)
    answers, waiting = np.zeros(shape), np.ones(len(examples), dtype=bool)
    missing = np.isnan(examples.rows) & ~model.encoding.categorical
    is_scaled = settings.scale is not None and not model.encoding.categorical.all()
    if not model.learns and not is_scaled and not missing.any():
        answers = model.shares(None) if isinstance(model, Classifier) else model.predict(None)
        return answers, np.empty(0, dtype=np.intp)
    if not _has_closed_form(model):
        return answers, np.flatnonzero(waiting)

    groups = np.arange(len(examples)) if examples.groups is None else examples.groups
    changes = _changes(model, groups, missing)
    needed = (changes.stretch.max(axis=1) / changes.stretch.min(axis=1) - 1)[groups]
    needed[changes.is_unknown[groups]] = np.inf
    for margin in MARGINS:
        receive = partial(_settle, model, groups, changes, missing, margin, answers, waiting)
        request = Request(
            settings.n_neighbors, margin, model.n_jobs, receive, listed=settings.ties != "fair"
        )
        model.finder.find_own(np.flatnonzero(waiting & (needed < margin)), examples.groups, request)
    return answers, np.flatnonzero(waiting)


def _has_closed_form(model: Fitted) -> bool:
    settings = model.settings
    is_plain = settings.metric in ("euclidean", "manhattan", "chebyshev")
    is_weighted = model.examples.weights is not None
    return is_plain and settings.scale != "rank" and not model.learns and not is_weighted


def _changes(model: Fitted, groups: Integers, missing: NDArray[np.bool_]) -> _Changes:
    points, scale = model.encoding.points, model.settings.scale
    shape = (groups.max() + 1, points.shape[1])
    stretch, shift, is_unknown = np.ones(shape), np.zeros(shape), np.zeros(shape[0], dtype=bool)
    for column in np.flatnonzero(~model.encoding.categorical):
        present = ~missing[:, column]
        owners, values = groups[present], points[present, column]
        if not len(values):
            continue
        values = values - values.mean()
        count, total, squares = (
            part.sum() - np.bincount(owners, part, shape[0])
            for part in (np.ones(len(values)), values, values * values)
        )
        is_unknown |= count < 1
        mean = total / count.clip(min=1)
        shift[:, column] = mean * (not present.all())
        if scale == "standard" and values.any():
            share = (squares / count.clip(min=1) - mean * mean) / values.var()
            is_unknown |= share < LEAST_VARIANCE_LEFT
            stretch[:, column] = share.clip(min=LEAST_VARIANCE_LEFT) ** -0.5
        elif scale == "range":
            for holders in (owners[values == end] for end in (values.min(), values.max())):
                is_unknown[holders[0]] |= (holders == holders[0]).all()
    return _Changes(stretch, shift, is_unknown)


def _settle(
    model: Fitted,
    groups: Integers,
    changes: _Changes,
    missing: NDArray[np.bool_],
    margin: float,
    answers: Floats,
    waiting: NDArray[np.bool_],
    found: Neighbors,
) -> None:
    """Enter the answers that the neighbours `found` within `margin` are enough for."""
    metric, points, k = model.encoding.metric, model.encoding.points, model.settings.n_neighbors
    assert isinstance(metric, Metric)
    step = max(1, VALUES_AT_ONCE // (found.rows.shape[1] * points.shape[1]))
    for start in range(0, len(found.queries), step):
        near = found.part(slice(start, start + step))
        own = near.queries
        stretch, shift = changes.stretch[groups[own]], changes.shift[groups[own]]
        differences = points[near.rows] - points[own, None]
        if shift.any():
            differences += (1.0 * missing[near.rows] - missing[own, None]) * shift[:, None]
        distances = metric.lengths((differences * stretch[:, None]).T).T
        distances[np.isinf(near.distances)] = np.inf
        unseen_beyond = near.distances[:, k - 1] * (1 + margin) - metric.lengths(shift.T.copy())
        near = _in_order(near._replace(distances=distances))
        reach = near.distances[:, k - 1] * (1 + WIDEST_TIE)
        near = near.part((reach <= stretch.min(axis=1) * unseen_beyond) | (reach == 0))
        if len(near.queries):
            _answer(model, near, answers)
            waiting[near.queries] = False


def _in_order(near: Neighbors) -> Neighbors:
    order = np.lexsort((near.rows, near.distances))
    lines = (None if each is None else np.take_along_axis(each, order, 1) for each in near[1:])
    return Neighbors._make([near.queries, *lines])


def _answer(model: Fitted, near: Neighbors, answers: Floats) -> None:
    settings = model.settings
    for voters in in_pieces(near, [settings.n_neighbors], model.rules, answers[0].size):
        if isinstance(model, Classifier):
            answers[voters.queries] = model.ballot(voters).shares(settings.weights)[0]
        else:
            answers[voters.queries] = averages(voters, settings.weights)[0]
