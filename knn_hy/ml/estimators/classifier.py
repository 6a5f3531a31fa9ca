"""`KNNClassifier`."""

from typing import Any, Self

from knn_hy.ml.engine import RowFunction
from knn_hy.ml.estimators.shell import Classifying, settings_for
from knn_hy.ml.model import Classifier, Examples


class KNNClassifier(Classifying):
    """Exact k-nearest-neighbour classification of tables with numbers and categories.

    A missing number is the training mean, a missing category is a category of its own, and a
    category that training never saw differs from all.

    Parameters
    ----------
    n_neighbors : int
        k, from 1 to the number of training rows.
    metric : "euclidean", "manhattan", "chebyshev", "hamming", "cosine" or a function of two rows
        A categorical column differs by 0 or 1. "hamming" counts the columns that differ.
    weights : "uniform", "distance" or "inverse_square"
        A vote of 1, 1/d or 1/d². Under the last two, exact matches alone vote if there are any.
    scale : "standard", "range", "rank" or None
        Divide each numeric column by its standard deviation or range in the training rows.
        "rank" is "standard" on each value's rank among them. A sparse matrix is never scaled.
    ties : "fair", "article" or "smallest"
        "fair": every row as near as the k-th votes, and the nearer class wins a tied vote.
        The others take the first k rows. A tied vote then goes to the class that is first seen
        last ("article") or to the smallest label.
    column_weights : sequence, dict by column name, or None
        Multiplies each column's difference, after scaling.
    learn : "relevance", "discriminant" or None
        Learn from the labels, after all the above: a weight for each column, or a linear map
        that draws each class together and the classes apart.
    class_weight : "balanced", dict by class, or None
        Multiplies the votes of each class. "balanced" gives every class the same total.
    n_jobs : int or None
        The most threads to use. None and -1 mean one for each core.

    Examples
    --------
    >>> model = KNNClassifier(1).fit([[1.0, "red"], [9.0, "blue"]], ["small", "large"])
    >>> model.predict([[2.0, "red"]]).tolist()
    ['small']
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
        class_weight: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.weights = weights
        self.scale = scale
        self.ties = ties
        self.column_weights = column_weights
        self.learn = learn
        self.class_weight = class_weight
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Keep a copy of the rows `X`, of shape (rows, columns), with their labels `y`.

        `sample_weight` multiplies each row's vote. Whole numbers from 1 are counts of rows.
        """
        settings = settings_for(self, X)
        examples = Examples.of(X, y, sample_weight=sample_weight, n_jobs=self.n_jobs)
        self.model_ = Classifier(examples, settings, self.n_jobs)
        return self
