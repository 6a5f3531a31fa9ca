"""Weigh each column by how much it tells about the label."""

import numpy as np

from knn_hy.ml.engine import Floats, Integers, Metric

MOST_BINS = 10
LEAST_KEPT = 0.1


class Weighting:
    """A map that multiplies each column's difference or mismatch by its weight."""

    def __init__(self, weights: Floats, metric: Metric) -> None:
        self.weights = weights
        self.metric = Metric(metric.norm, metric.mismatch_costs * weights)
        self.sources = np.arange(len(weights))
        self._factors = np.where(metric.mismatch_costs > 0, self.metric.mismatch_costs > 0, weights)

    def apply(self, rows: Floats) -> Floats:
        return rows * self._factors


def relevance_to_classes(rows: Floats, labels: Integers, metric: Metric) -> Floats:
    """The root of each column's mutual information with the label, the largest being 1.

    The root keeps weak columns in play: one that says little alone may say more beside another.
    """
    categorical = metric.mismatch_costs > 0
    binned = np.empty(rows.shape, dtype=np.intp)
    binned[:, categorical] = rows[:, categorical]
    binned[:, ~categorical] = _bins(rows[:, ~categorical])
    return _roots(_information(binned, labels))


def relevance_of_words(rows: Floats, labels: Integers) -> Floats:
    """The same for a table that is mostly zeros, by whether each value is 0 or not."""
    width, sizes = rows.shape[1], np.bincount(labels)
    owners, columns = np.divmod(np.flatnonzero(rows != 0), width)
    present = np.bincount(labels[owners] * width + columns, minlength=len(sizes) * width)
    present = present.reshape(-1, width)
    shares = np.array([present, sizes[:, None] - present]) / len(rows)  # by (value, class, column)
    independent = shares.sum(axis=0) * shares.sum(axis=1, keepdims=True)
    ratios = np.divide(shares, independent, out=np.ones_like(shares), where=shares > 0)
    information = (shares * np.log(ratios)).sum(axis=(0, 1)).round(12)
    return _roots(_beyond_chance(information, int(np.count_nonzero(sizes)) - 1, len(rows)))


def _roots(information: Floats) -> Floats:
    roots = np.sqrt(information)
    return roots / roots.max() if roots.any() else np.ones_like(roots)


def _beyond_chance(information: Floats, freedom: Integers | int, rows: int) -> Floats:
    return np.maximum(information - freedom / (2 * rows), LEAST_KEPT * information)


def _bins(rows: Floats) -> Integers:
    """Cut each column into bins of about equal count, as many as the rows can fill."""
    count = int(np.clip(np.sqrt(len(rows) / 5), 2, MOST_BINS))
    edges = np.sort(rows, axis=0)[np.arange(1, count) * len(rows) // count]
    bins = np.zeros_like(rows, dtype=np.int8)
    for edge in edges:
        # A value on an edge gets a bin to itself if it is a common one, such as the 0 of a count.
        common = (rows == edge).sum(axis=0) * count >= len(rows)
        bins += rows >= edge
        bins += (rows > edge) & common
    return bins.astype(np.intp)


def _information(binned: Integers, labels: Integers) -> Floats:
    """Each column's mutual information with the labels, less what chance alone would give."""
    of_labels, classes = _entropy(labels[:, None])
    of_columns, bins = _entropy(binned)
    of_both, _ = _entropy(binned * (labels.max() + 1) + labels[:, None])
    information = (of_labels + of_columns - of_both).round(12)
    return _beyond_chance(information, (bins - 1) * (classes - 1), len(labels))


def _entropy(codes: Integers) -> tuple[Floats, Integers]:
    """Each column's entropy, and how many different codes it holds."""
    height, width = codes.shape
    cells, counts = np.unique(codes * width + np.arange(width), return_counts=True)
    columns, shares = cells % width, counts / height
    entropy = np.bincount(columns, -shares * np.log(shares)).astype(np.float64)
    return entropy, np.bincount(columns)
