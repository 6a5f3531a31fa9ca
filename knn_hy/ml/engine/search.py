"""The engine's front door."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine.metric import Metric, Receiver, RowFunction
from knn_hy.ml.engine.scan import scan


class Search:
    """Finds the nearest of `rows`."""

    def __init__(self, rows: NDArray[Any], metric: Metric | RowFunction) -> None:
        self.rows = rows
        self.metric = metric

    def run(
        self,
        queries: NDArray[Any],
        k: int,
        margin: float | None,
        n_jobs: int | None,
        receive: Receiver,
    ) -> None:
        """Hand every query's neighbours to `receive`, in pieces of bounded size."""
        rows = np.asfortranarray(self.rows) if isinstance(self.metric, Metric) else self.rows
        scan(rows, self.metric, queries, k, margin, receive)
