"""Tell which columns behave as a subject's number does."""

import numpy as np
import pandas as pd

from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model.examples import Examples

MOST_ROWS = 20_000
MOST_COLUMNS = 100  # of features, and of classes
FEWEST_RUNS = 10
ROWS_PER_SUBJECT = 2  # at least, on average
MOSTLY = 0.9


def leak_through(groups: Integers, examples: Examples) -> float:
    """How closely the label and the features follow `groups`: up to 1 for each, 0 by chance."""
    rows = groups.argsort(kind="stable")[:MOST_ROWS]
    groups, targets = pd.factorize(groups[rows])[0], examples.targets[rows]
    if examples.classes is None:
        labels = [targets]
    else:
        labels = [1.0 * (targets == code) for code in np.unique(targets)[:MOST_COLUMNS]]
    features = list(examples.rows[rows, :MOST_COLUMNS].T)
    return sum(
        float(np.mean([_explained(values, groups) for values in columns]))
        for columns in (labels, features)
    )


def _explained(values: Floats, groups: Integers) -> float:
    """The share of the variance that lies between the groups, adjusted for their number."""
    present = ~np.isnan(values)
    values, groups = values[present], pd.factorize(groups[present])[0]
    sizes = np.bincount(groups)
    if len(sizes) == len(values) or not values.var():
        return 0.0
    within = values - (np.bincount(groups, values) / sizes)[groups]
    return float(1 - within @ within / (len(values) - len(sizes)) / values.var(ddof=1))


def comes_in_runs(codes: Integers) -> bool:
    """Whether there are many values, each on a few rows that follow one another."""
    runs = 1 + np.count_nonzero(np.diff(codes))
    return bool(
        FEWEST_RUNS <= runs <= len(codes) / ROWS_PER_SUBJECT and codes.max() + 1 >= MOSTLY * runs
    )


def starts_again_in_each_run(times: Floats, codes: Integers) -> bool:
    """As the years of a panel do: on through each run of `codes`, and then back."""
    steps, is_within = np.diff(times), np.diff(codes) == 0
    on, back = (np.count_nonzero(way * steps[is_within] > 0) for way in (1, -1))
    returns = steps[~is_within] * np.sign(on - back) < 0
    return bool(max(on, back) > MOSTLY * (on + back) and returns.mean() > 0.5)


def could_name_subjects(examples: Examples, column: int) -> bool:
    """Whether a feature has whole numbers or categories that repeat, in every class."""
    values = examples.rows[:, column]
    if (values % 1 > 0).any():
        return False
    classes = np.zeros(len(values)) if examples.classes is None else examples.targets
    by_class = pd.Series(values).groupby(classes)
    return bool((by_class.size() >= ROWS_PER_SUBJECT * by_class.nunique()).all())
