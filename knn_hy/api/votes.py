"""`why` for Python, where the definitions are always our own."""

from collections.abc import Iterable
from functools import partial

from knn_hy.api import article, lab
from knn_hy.api import why as accounts
from knn_hy.api.article import Row
from knn_hy.api.models import Examples, Instance
from knn_hy.api.why import Why


def why(x: Row, train: Iterable[Row], k: int) -> Why:
    """How `classify(x, train, k)` decides, as text: the nearest rows, the votes, and the columns
    that made the distances. Its `answer` is the label.
    """
    return accounts.why(partial(getattr, article), "classify", x, train, k)


def why_knn(instance: Instance, k: int, examples: Examples, weighted: bool = False) -> Why:
    """How `knn` decides, or `knnw` if `weighted`, as text. Its `answer` is the class."""
    return accounts.why(partial(getattr, lab), "knnw" if weighted else "knn", instance, k, examples)
