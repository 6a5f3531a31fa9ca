"""Find the features that settle the label alone, and so may have leaked it."""

from collections.abc import Hashable

import numpy as np

from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model.examples import Examples

FEWEST_ROWS = 30
MOST_ROWS = 5000
MOST_COLUMNS = 1000
ERRORS_LEFT = 0.01  # as a share of those that guessing the commonest label makes
MOSTLY_REPEATS = 0.5


def giveaways(examples: Examples) -> list[Hashable]:
    """A column settles the label if its equal values, or its neighbouring numbers, share one."""
    if len(examples) < FEWEST_ROWS or examples.rows.shape[1] > MOST_COLUMNS:
        return []
    if len(examples) > MOST_ROWS:
        examples = examples.take(np.random.default_rng(0).choice(len(examples), MOST_ROWS, False))
    settles = _settles_number if examples.classes is None else _settles_class
    columns = zip(examples.schema.names, examples.rows.T, examples.schema.categorical, strict=True)
    return [name for name, values, is_code in columns if settles(values, is_code, examples.targets)]


def _settles_class(values: Floats, categorical: bool, labels: Integers) -> bool:
    sizes = np.bincount(labels)
    allowed = ERRORS_LEFT * (len(labels) - sizes.max())
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    pairs, together = np.unique(codes * len(sizes) + labels, return_counts=True)
    commonest = np.zeros(len(counts), dtype=np.intp)
    np.maximum.at(commonest, pairs // len(sizes), together)
    errors = len(labels) - commonest.sum()
    if errors + np.count_nonzero(counts == 1) <= allowed:  # a lone value proves nothing
        return True
    extra_changes = np.count_nonzero(np.diff(pairs % len(sizes))) - (np.count_nonzero(sizes) - 1)
    return not categorical and bool(errors + extra_changes <= allowed)


def _settles_number(values: Floats, categorical: bool, targets: Floats) -> bool:
    """Equal values have equal targets, or the target only rises or only falls with the column."""
    order = values.argsort(kind="stable")
    steps, is_repeat = np.sign(np.diff(targets[order])), np.diff(values[order]) == 0
    allowed = ERRORS_LEFT * (len(targets) - np.unique(targets, return_counts=True)[1].max())
    errors = np.count_nonzero(steps[is_repeat])
    if is_repeat.mean() > MOSTLY_REPEATS:
        return bool(errors <= allowed)
    against = min(np.count_nonzero(steps[~is_repeat] == way) for way in (-1, 1))
    return not categorical and bool(errors + against <= allowed)
