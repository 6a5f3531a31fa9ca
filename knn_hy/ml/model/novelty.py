"""Flag the queries that the training rows say little about."""

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats
from knn_hy.ml.model.examples import Examples
from knn_hy.ml.model.neighbors import Finder, Neighbors, Request
from knn_hy.ml.schema import UNSEEN

FAR = "far from training"
MOSTLY_MISSING = "mostly missing"

# A value is out of range when it lies beyond training's by both of these.
DEVIATIONS_BEYOND = 3
RANGES_BEYOND = 0.5
COLUMNS_PER_RANGE = 10  # in a wide table some value always strays, so it must stray farther

# A query is alone when its nearest row is farther away than both of these allow.
SHARE_OF_PAIR_DISTANCE = 0.5  # of the median distance between two training rows
TIMES_THE_LONELIEST = 2  # of how far the loneliest hundredth of them are from their nearest
LONELIEST = 0.99
SAMPLE = 300
PAST_COPIES = 10  # neighbours


def flags_of(examples: Examples, rows: Floats, alone: NDArray[np.bool_]) -> NDArray[np.object_]:
    """For each row one of the two flags, or the empty string."""
    flags = np.full(len(rows), "", dtype=object)
    flags[alone | _out_of_range(examples, rows)] = FAR
    flags[_mostly_missing(examples, rows)] = MOSTLY_MISSING
    return flags


def near_enough(finder: Finder, examples: Examples) -> float:
    """A query with a training row within this distance is never alone."""
    ones, others = np.random.RandomState(0).randint(len(examples), size=(2, SAMPLE))
    distances = finder.between(ones, others)
    apart = distances[distances > 0]
    return SHARE_OF_PAIR_DISTANCE * float(np.median(apart)) if len(apart) else 0.0


def too_lonely(finder: Finder, examples: Examples) -> float:
    """A query with no training row within this distance is lonelier than they are themselves."""
    sample = np.arange(0, len(examples), 1 + len(examples) // SAMPLE)
    nearest = np.zeros(len(examples))

    def record(found: Neighbors) -> None:
        is_other = np.isfinite(found.distances) & (found.distances > 0)  # and so no copy
        least = found.distances.min(axis=1, where=is_other, initial=np.inf)
        nearest[found.queries] = np.where(is_other.any(axis=1), least, 0.0)

    finder.find_own(sample, examples.groups, Request(PAST_COPIES, None, 1, record))
    return TIMES_THE_LONELIEST * float(np.quantile(nearest[sample], LONELIEST))


def _out_of_range(examples: Examples, rows: Floats) -> NDArray[np.bool_]:
    """This catches a wrong unit even where ranks or a light weight hide it from the distance."""
    lowest, highest, _, deviation = examples.summary
    span = highest - lowest
    varies = (span > 0) & ~examples.schema.categorical
    ranges = RANGES_BEYOND * max(1.0, np.sqrt(varies.sum() / COLUMNS_PER_RANGE))
    room = np.where(varies, np.maximum(DEVIATIONS_BEYOND * deviation, ranges * span), np.inf)
    return np.asarray(((rows < lowest - room) | (rows > highest + room)).any(axis=1))


def _mostly_missing(examples: Examples, rows: Floats) -> NDArray[np.bool_]:
    """Of the columns that training mostly has. A category that it never saw says as little."""
    unknown = np.isnan(rows) | (rows == UNSEEN) & examples.schema.categorical
    if not unknown.any():
        return np.zeros(len(rows), dtype=bool)
    usual = examples.mostly_present
    return np.asarray(2 * unknown[:, usual].sum(axis=1) > usual.sum())
