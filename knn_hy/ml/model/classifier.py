"""The scikit-learn estimator."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Found, Integers, RowFunction
from knn_hy.ml.model import options
from knn_hy.ml.model.encoding import Encoding
from knn_hy.ml.model.explanation import Explanation, explain_ballot
from knn_hy.ml.model.labels import as_labels, encode_labels
from knn_hy.ml.model.learning import LearntEncoding
from knn_hy.ml.model.neighbors import Finder, Neighbors
from knn_hy.ml.model.table import Table, align, as_table
from knn_hy.ml.model.voting import Ballot, Rules, ballots


class KNNClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Exact k-nearest-neighbour classification of tables with numbers, categories and gaps.

    A missing number is the training mean, a missing category is a category of its own, and a
    category that training never saw differs from all.

    Parameters
    ----------
    n_neighbors : int
        k, from 1 to the number of training rows.
    metric : "euclidean", "manhattan", "chebyshev", "hamming" or a function of two rows
        A categorical column differs by 0 or 1. "hamming" counts the columns that differ.
    weights : "uniform", "distance" or "inverse_square"
        A vote of 1, 1/d or 1/d². Under the last two, exact matches alone vote if there are any.
    scale : "standard", "range", "rank" or None
        Divide each numeric column by its standard deviation or range in the training rows.
        "rank" is "standard" on each value's rank among them.
    ties : "fair", "article" or "smallest"
        "fair": every row as near as the k-th votes, and the nearer class wins a tied vote.
        The others take the first k rows. A tied vote then goes to the class that is first seen
        last ("article") or to the smallest label.
    column_weights : sequence, dict by column name, or None
        Multiplies each column's difference, after scaling.
    learn : "relevance", "discriminant" or None
        Learn from the labels, after all the above: a weight for each column, or a linear map
        that draws each class together and the classes apart.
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
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.weights = weights
        self.scale = scale
        self.ties = ties
        self.column_weights = column_weights
        self.learn = learn
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """Keep a copy of the rows `X`, of shape (rows, columns), with their labels `y`."""
        if not callable(self.metric):
            options.check_choice("metric", self.metric, options.METRICS)
        options.check_choice("weights", self.weights, options.WEIGHTS)
        options.check_choice("scale", self.scale, options.SCALES)
        options.check_choice("ties", self.ties, options.TIES)
        options.check_choice("learn", self.learn, options.LEARN)
        options.check_jobs(self.n_jobs)
        table = as_table(X)
        if not len(table):
            raise InputError("There are no rows to train on.")
        y = as_labels(y, len(table))
        options.check_k(self.n_neighbors, len(table))
        encoding = Encoding(table, self.metric, self.scale, self.column_weights, self.n_jobs)
        self.classes_, labels = encode_labels(y)
        self._class_sizes = np.bincount(labels)
        self._finder = Finder(
            LearntEncoding(encoding, labels, self.learn) if self.learn else encoding, labels
        )
        self.n_samples_fit_, self.n_features_in_ = table.shape
        self.__dict__.pop("feature_names_in_", None)
        if all(isinstance(name, str) for name in encoding.names):
            self.feature_names_in_ = np.array(encoding.names, dtype=object)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The label of each row. With None, of each training row when it is left out."""
        table, count = self._queries(X)
        winners = np.empty(count, dtype=np.intp)

        def record(ballot: Ballot) -> None:
            winners[ballot.queries] = ballot.winners(ballot.tally(self.weights))[0]

        self._vote(table, [self._k(self.n_neighbors, table)], [self.weights], record)
        return self.classes_.take(winners)

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the vote, of shape (rows, classes).

        The winner of a tied vote is raised by one rounding step where `argmax` would miss it.
        """
        shares: Floats = self.votes_by_k(X, [self.n_neighbors])[0, 0]
        return shares

    def votes_by_k(self, X: Any, ks: Iterable[int], weights: Iterable[str] | None = None) -> Floats:
        """`predict_proba` for every weighting and every k, from one search.

        The shape is (weightings, ks, rows, classes). With `X=None`, each training row is
        classified by the others, on the scales that were learnt from all. What `learn` takes
        from the labels is learnt anew without the row.
        """
        table, count = self._queries(X)
        asked = [self._k(k, table) for k in ks]
        if not asked:
            raise InputError("ks must hold at least one k.")
        ascending = sorted(set(asked))
        as_asked = slice(None) if asked == ascending else np.searchsorted(ascending, asked)
        weights = self.weights if weights is None else weights
        weightings = [weights] if isinstance(weights, str) else list(weights)
        shares = np.empty((len(weightings), len(asked), count, len(self.classes_)))

        def record(ballot: Ballot) -> None:
            for by_k, weighting in zip(shares, weightings, strict=True):
                by_k[:, ballot.queries] = ballot.shares(weighting)[as_asked]

        self._vote(table, ascending, weightings, record)
        return shares

    def kneighbors(
        self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> tuple[Floats, Integers] | Integers:
        """The distances and positions of the first k training rows, each of shape (rows, k).

        Equal distances keep the training order. With `X=None`, each training row is a query and
        is not its own neighbour.
        """
        table, count = self._queries(X)
        k = self._k(self.n_neighbors if n_neighbors is None else n_neighbors, table)
        distances, rows = np.empty((count, k)), np.empty((count, k), dtype=np.intp)

        def record(found: Neighbors) -> None:
            distances[found.queries], rows[found.queries] = found.distances, found.rows

        self._finder.find(table, k, None, self.n_jobs, record)
        return (distances, rows) if return_distance else rows

    def explain(self, X: Any) -> list[Explanation]:
        """For each row, its voters, their votes, and the columns that made the distances."""
        table, count = self._queries(as_table(X))
        k, rules = self._k(self.n_neighbors, table), self._rules([self.weights])
        encoding, classes = self._finder.encoding, self.classes_.tolist()
        explanations: dict[int, Explanation] = {}

        def record(start: int, queries: NDArray[Any], found: Found) -> None:
            for ballot in ballots(Neighbors(*found, None), [k], rules):
                made = explain_ballot(ballot, self.weights, queries, encoding, classes)
                explanations.update(zip((start + ballot.queries).tolist(), made, strict=True))

        for start, queries in self._finder.chunks(table):
            receive = partial(record, start, queries)
            self._finder.whole.run(queries, k, rules.margin, self.n_jobs, receive)
        return [explanations[query] for query in range(count)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows that get their label. A label that training never saw is an error."""
        predicted = self.predict(X)
        if not len(predicted):
            raise InputError("There are no rows to score.")
        truth = np.asarray(as_labels(y, len(predicted)))
        return float(np.average(predicted == truth, weights=sample_weight))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _queries(self, X: Any) -> tuple[Table | None, int]:
        if not hasattr(self, "_finder"):
            raise NotFittedError("This KNNClassifier is not fitted yet: call fit first.")
        if X is None:
            return None, self.n_samples_fit_
        table = align(as_table(X), self._finder.encoding.given_names, self.n_features_in_)
        return table, len(table)

    def _k(self, k: Any, table: Table | None) -> int:
        return options.check_k(k, self.n_samples_fit_, leaving_one_out=table is None)

    def _rules(self, weightings: list[str]) -> Rules:
        """These options are checked again, as `set_params` can change them with no new fit."""
        options.check_choice("ties", self.ties, options.TIES)
        for weighting in weightings:
            options.check_choice("weights", weighting, options.WEIGHTS)
        return Rules(self.ties, self._finder.encoding.noise, self._finder.labels, self._class_sizes)

    def _vote(
        self,
        table: Table | None,
        ks: list[int],
        weightings: list[str],
        record: Callable[[Ballot], None],
    ) -> None:
        rules = self._rules(weightings)

        def receive(neighbors: Neighbors) -> None:
            for ballot in ballots(neighbors, ks, rules):
                record(ballot)

        self._finder.find(table, ks[-1], rules.margin, self.n_jobs, receive)
