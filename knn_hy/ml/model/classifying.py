"""The fitted classifier."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Integers, Metric
from knn_hy.ml.model.discriminant import Discriminant
from knn_hy.ml.model.encoding import LearntMap
from knn_hy.ml.model.fitted import Model, Queries
from knn_hy.ml.model.relevance import Weighting, relevance_of_words, relevance_to_classes
from knn_hy.ml.model.sparse import is_mostly_zeros
from knn_hy.ml.model.voters import Voters
from knn_hy.ml.model.voting import Ballot
from knn_hy.ml.model.weighing import class_sizes


class Classifier(Model):
    """The neighbours vote, and the class with the most votes wins."""

    @property
    def classes(self) -> NDArray[Any]:
        assert self.examples.classes is not None
        return self.examples.classes

    def predict(self, rows: Queries) -> NDArray[Any]:
        return self.classes.take(self.winners(rows))

    def winners(self, rows: Queries) -> Integers:
        """Each row's class, by its position in `classes`."""
        winners = np.empty(self.count(rows), dtype=np.intp)

        def record(_: Self, voters: Voters) -> None:
            ballot = self.ballot(voters)
            winners[voters.queries] = ballot.winners(ballot.tally(self.settings.weights))[0]

        self.consult(rows, [self.settings.n_neighbors], record)
        return winners

    def shares(self, rows: Queries, nearest: Floats | None = None) -> Floats:
        """Each class's share of the vote, by (row, class). The winner's is always the largest."""
        k, weighting = self.settings.n_neighbors, self.settings.weights
        shares: Floats = self.by_k(rows, [k], [weighting], nearest)[0, 0]
        return shares

    def by_k(
        self, rows: Queries, ks: list[int], weightings: Sequence[str], nearest: Floats | None = None
    ) -> Floats:
        """`shares` by (weighting, k, row, class), for the ascending `ks`, from one search."""
        shares = np.empty((len(weightings), len(ks), self.count(rows), len(self.classes)))

        def record(_: Self, voters: Voters) -> None:
            ballot = self.ballot(voters)
            for of_weighting, weighting in zip(shares, weightings, strict=True):
                of_weighting[:, voters.queries] = ballot.shares(weighting)

        self.consult(rows, ks, record, nearest=nearest)
        return shares

    def ballot(self, voters: Voters) -> Ballot:
        return Ballot(voters, self._labels, self._class_sizes)

    def _learn(self, teachers: Integers | None) -> tuple[LearntMap | None, None]:
        if self.settings.adjust:
            raise InputError("adjust is for regression: a class has no trend to be corrected by.")
        metric = self.encoding.metric
        if teachers is None or not isinstance(metric, Metric):
            return None, None
        points, labels = self.encoding.points[teachers], self.examples.targets[teachers]
        if self.settings.learn == "discriminant":
            return Discriminant(points, labels, metric), None
        if self.settings.metric == "cosine" and is_mostly_zeros(points):
            return Weighting(relevance_of_words(points, labels), metric), None
        return Weighting(relevance_to_classes(points, labels, metric), metric), None

    @cached_property
    def _labels(self) -> Integers:
        """In as few bytes as will do, since every neighbour looks its label up."""
        return self.examples.targets.astype(np.min_scalar_type(len(self.classes)))

    @cached_property
    def _class_sizes(self) -> Floats:
        return class_sizes(self.examples)
