"""`KNNRegressor`."""

from typing import Any, Self

from knn_hy.ml.engine import RowFunction
from knn_hy.ml.estimators.shell import Regressing, settings_for
from knn_hy.ml.model import Examples, Regressor


class KNNRegressor(Regressing):
    """Predicts a number as the average of the nearest rows' targets.

    The search, the reading of the columns and the other parameters are `KNNClassifier`'s.

    Parameters
    ----------
    ties : "fair", "article" or "smallest"
        "fair": every row as near as the k-th counts. The others take the first k rows.
    learn : "relevance" or None
        Learn a weight for each column, so that near rows have like targets.
    adjust : bool
        Correct each neighbour's target for how it differs from the query, by a trend that is
        fitted to all the rows.

    Examples
    --------
    >>> KNNRegressor(2).fit([[1], [2], [9]], [10, 20, 90]).predict([[1.4]]).tolist()
    [15.0]
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        metric: str | RowFunction = "euclidean",
        weights: str = "uniform",
        scale: str | None = "standard",
        ties: str = "fair",
        column_weights: Any = None,
        learn: str | None = None,
        adjust: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.weights = weights
        self.scale = scale
        self.ties = ties
        self.column_weights = column_weights
        self.learn = learn
        self.adjust = adjust
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Keep a copy of the rows `X`, of shape (rows, columns), with their targets `y`."""
        settings = settings_for(self, X)
        examples = Examples.of(X, y, regress=True, sample_weight=sample_weight, n_jobs=self.n_jobs)
        self.model_ = Regressor(examples, settings, self.n_jobs)
        return self
