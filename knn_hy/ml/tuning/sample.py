"""Choose the rows to tune on, so that the cost stays bounded whatever the data."""

from math import isqrt

import numpy as np

from knn_hy.ml.engine import Integers
from knn_hy.ml.model import Examples
from knn_hy.ml.tuning.candidates import is_like_text

MOST_ROWS = 5000
FEWEST_ROWS = 200
MOST_DIFFERENCES = 2_000_000_000  # rows × rows × columns, in one search
MOST_CLASSES = 100


def tuning_rows(examples: Examples, generator: np.random.RandomState) -> Integers:
    """The positions of all the rows or, if they are too many, of a sample, in their own order.

    Of very many classes, whole ones are drawn: a few rows of each would leave none a neighbour
    of its own kind.
    """
    rows, labels, columns = np.arange(len(examples)), examples.targets, examples.rows.shape[1]
    sizes = np.bincount(labels) if examples.classes is not None else np.zeros(0)
    if np.count_nonzero(sizes) > MOST_CLASSES:
        drawn = generator.choice(len(sizes), MOST_CLASSES, replace=False, p=sizes / len(labels))
        rows = rows[np.isin(labels, drawn)]
    if is_like_text(examples):  # only the values that are not 0 are compared
        columns = 1
    most = min(MOST_ROWS, max(FEWEST_ROWS, isqrt(MOST_DIFFERENCES // columns)))
    return rows if len(rows) <= most else np.sort(generator.choice(rows, most, replace=False))
