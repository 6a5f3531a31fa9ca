"""A distance that is learnt from the labels, on top of the plain encoding."""

from collections.abc import Iterator

import numpy as np

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Integers, Metric
from knn_hy.ml.model.discriminant import Discriminant
from knn_hy.ml.model.encoding import Encoding
from knn_hy.ml.model.relevance import Relevance
from knn_hy.ml.model.table import Table

FOLDS = 5
MOST_TEACHERS = 20_000

_LEARNERS: dict[str, type[Relevance | Discriminant]] = {
    "relevance": Relevance,
    "discriminant": Discriminant,
}


class LearntEncoding:
    """Stands in for `plain`, with its rows and queries passed through a learnt map.

    `sources` gives the table's column for each column of `rows`. `teachers` are the rows to learn
    from; by default all, or a fixed sample of very many.
    """

    def __init__(
        self, plain: Encoding, labels: Integers, method: str, teachers: Integers | None = None
    ) -> None:
        if not isinstance(plain.metric, Metric):
            raise InputError("With a function as the metric, learn must be None.")
        self._plain, self._labels, self._method = plain, labels, method
        teachers = (_shuffled(len(labels)) if teachers is None else teachers)[:MOST_TEACHERS]
        self._map = _LEARNERS[method](plain.rows[teachers], labels[teachers], plain.metric)
        self.names, self.given_names = plain.names, plain.given_names
        self.metric, self.sources = self._map.metric, self._map.sources
        self.rows = self._map.apply(plain.rows)
        self.noise = plain.noise  # no map stretches a distance

    def encode(self, table: Table, first_row: int = 0) -> Floats:
        return self._map.apply(self._plain.encode(table, first_row))

    def folds(self) -> Iterator[tuple[Integers, "LearntEncoding"]]:
        """Each fifth of the rows, with the encoding that the other four teach.

        Leaving a row out of the vote is not enough: a map that has seen its label has already
        moved it towards its class, and with many columns even noise then scores well.
        """
        order = _shuffled(len(self._labels))
        # Dealing the rows out by class gives each fold its share of every class.
        folds = self._labels[order].argsort(kind="stable").argsort() % FOLDS
        for fold in range(min(FOLDS, len(order))):
            others = order[folds != fold]
            yield (
                order[folds == fold],
                LearntEncoding(self._plain, self._labels, self._method, others),
            )


def _shuffled(count: int) -> Integers:
    return np.random.RandomState(0).permutation(count)
