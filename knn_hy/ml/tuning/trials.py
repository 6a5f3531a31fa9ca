"""The settings that are tried, and how each is scored."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from knn_hy.ml.engine import Integers, Metric
from knn_hy.ml.model import KNNClassifier
from knn_hy.ml.model.discriminant import coordinates
from knn_hy.ml.model.encoding import Encoding
from knn_hy.ml.model.table import Table

# Few and unlike each other: every further one is another chance to win by luck.
DISTANCES: tuple[dict[str, Any], ...] = (
    {"metric": "manhattan", "scale": "standard", "learn": None},
    {"metric": "euclidean", "scale": "range", "learn": None},
    {"metric": "manhattan", "scale": "standard", "learn": "relevance"},
    {"metric": "manhattan", "scale": "rank", "learn": "relevance"},
    {"metric": "euclidean", "scale": "standard", "learn": "discriminant"},
)
WEIGHTINGS = ("uniform", "inverse_square")
KS = (1, 2, 3, 4, 5, 7, 9, 11, 13, 15, 19, 23, 29, 39, 49)

# What a factor of e in k must gain, as a share of the score. A few neighbours explain better.
PRICE_OF_K = 0.01

WIDEST_MAP = 300
MOST_ADDED_VALUES = 30_000_000


class Trial(NamedTuple):
    """A distance and a weighting at their best k, with that k's loss and every k's error."""

    params: dict[str, Any]
    loss: float
    errors: dict[int, float]


def run_trials(
    sample: Table, labels: Integers, all_rows: int, n_jobs: int | None
) -> Iterator[Trial]:
    """Score each distance by leave-one-out on `sample`, which stands for `all_rows` rows.

    The Brier score judges the shares of the vote. It is far steadier than a count of errors.
    """
    ks = [k for k in KS if k < len(labels)]
    for distance in _worth_trying(sample, all_rows):
        model = KNNClassifier(1, n_jobs=n_jobs, **distance).fit(sample, labels)
        truth = model.classes_.searchsorted(labels)
        by_weighting = model.votes_by_k(None, ks, WEIGHTINGS)
        for weights, shares in zip(WEIGHTINGS, by_weighting, strict=True):
            errors = (shares.argmax(axis=2) != truth).mean(axis=1)
            shares[:, np.arange(len(truth)), truth] -= 1
            briers = np.einsum("krc,krc->k", shares, shares) / len(truth)
            # Rounded, so that the plainer setting wins what is really a tie.
            losses = (briers * (1 + PRICE_OF_K * np.log(ks))).round(9)
            params = {"n_neighbors": ks[losses.argmin()], "weights": weights, **distance}
            yield Trial(params, float(losses.min()), dict(zip(ks, errors.tolist(), strict=True)))


def _worth_trying(sample: Table, all_rows: int) -> Iterator[dict[str, Any]]:
    encoding = Encoding(sample, "euclidean", None, None)
    assert isinstance(encoding.metric, Metric)
    has_numbers = len(encoding.categories) < sample.shape[1]
    # The map costs the square of its width, and gives each category a column in every row.
    width = len(coordinates(encoding.rows, encoding.metric)[0])
    affordable = width <= WIDEST_MAP and (width - sample.shape[1]) * all_rows <= MOST_ADDED_VALUES
    for distance in DISTANCES:
        repeats_another = distance["scale"] != "standard" and not has_numbers
        if not repeats_another and (affordable or distance["learn"] != "discriminant"):
            yield distance
