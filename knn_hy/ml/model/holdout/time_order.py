"""Tell whether rows run in the order of their dates."""

from dataclasses import replace

import numpy as np
import pandas as pd

from knn_hy.ml.engine import Floats
from knn_hy.ml.model.examples import Examples

FEWEST_DATED_ROWS = 10
COMMONEST_DATE = 0.5  # as a share of the rows
IN_ORDER = 0.99  # the correlation between a row's place in the file and its place in time
SHORTEST_RUN = 5  # dates, on average, where the order starts again for each stock or store


def if_in_order(dates: Floats) -> Floats | None:
    """The times of rows that run by `dates`, either way. A missing date is the one above."""
    if np.count_nonzero(~np.isnan(dates)) < FEWEST_DATED_ROWS:
        return None
    times = np.asarray(pd.Series(dates).ffill().bfill(), dtype=np.float64)
    if np.unique(times, return_counts=True)[1].max() > COMMONEST_DATE * len(times):
        return None
    return times if _is_one_run(times) or _is_long_runs(times) else None


def _is_one_run(times: Floats) -> bool:
    orders = (keys.argsort(kind="stable") for keys in (times, -times))
    return any(np.corrcoef(order, np.arange(len(times)))[0, 1] > IN_ORDER for order in orders)


def _is_long_runs(times: Floats) -> bool:
    steps = np.diff(times)
    back, on = sorted(int(np.count_nonzero(way * steps > 0)) for way in (-1, 1))
    dates, runs = on + back + 1, back + 1
    return dates >= max(FEWEST_DATED_ROWS, SHORTEST_RUN * runs)


def with_times(examples: Examples) -> Examples:
    """The same examples, timed by the first of their features that is a date and in order."""
    columns = zip(examples.schema.fields, examples.rows.T, strict=True)
    found = (if_in_order(values) for field, values in columns if field.kind == "time")
    return replace(examples, times=next((times for times in found if times is not None), None))
