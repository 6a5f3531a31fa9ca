"""The lab's procedures for Python. Each checks its input and calls the Hy port.

An instance is a dict, an `Example`, or text such as "[emp=yes, buy=car]".
Attributes match by name. An example is `(number, label, attributes)`.
"""

from collections.abc import Iterable
from typing import Any

from knn_hy.api.checks import lab as guard
from knn_hy.api.checks.values import plain
from knn_hy.api.experiment import compare_learners as compare_learners
from knn_hy.api.models import Examples, Instance
from knn_hy.api.models import Undecided as Undecided
from knn_hy.api.models import id3 as id3
from knn_hy.api.models import lgg as lgg
from knn_hy.api.models import naive_bayes as naive_bayes
from knn_hy.api.models import search as search
from knn_hy.port import lab as port
from knn_hy.port.examples import Example as Example
from knn_hy.textfiles import FilePath, bundled


def read_examples(file: FilePath, predicate: str = "example") -> list[Example]:
    """The `example(Number, Class, [name=value, ...])` facts in a Prolog `file`.

    Give another `predicate`, such as "test", to read those facts instead.
    """
    return _plain_examples(guard.read_examples(file, predicate))


def loans() -> list[Example]:
    """The lab's twelve loan applications."""
    return read_examples(bundled("loandata.pl"))


def dist(x: Instance, y: Instance) -> int:
    """The number of attributes on which `x` and `y` differ."""
    return guard.dist(port.dist, x, y)


def neighbors(instance: Instance, k: int, examples: Examples) -> list[tuple[int, Any]]:
    """The `k` nearest `examples` as (distance, class). Equal distances keep their order."""
    return _plain_pairs(guard.nearest(port.neighbors, instance, k, examples))


def sum(neighbors: Iterable[tuple[float, Any]]) -> list[tuple[int, Any]]:
    """(count, class) for each class among `neighbors`, in order of appearance."""
    return _plain_pairs(guard.votes(port.sum, neighbors))


def sumw(neighbors: Iterable[tuple[float, Any]]) -> list[tuple[float, Any]]:
    """As `sum`, with each vote weighted by 1/D². If any match exactly, they alone vote."""
    return _plain_pairs(guard.votes(port.sumw, neighbors))


def knn(instance: Instance, k: int, examples: Examples) -> Any:
    """The majority class among the `k` nearest `examples`. The nearest class wins a tie."""
    return plain(guard.nearest(port.knn, instance, k, examples))


def knnw(instance: Instance, k: int, examples: Examples) -> Any:
    """As `knn`, with the votes of `sumw`."""
    return plain(guard.nearest(port.knnw, instance, k, examples))


def hold_out(number: Any, examples: Examples) -> tuple[Example, list[Example]]:
    """Example `number`, and the other `examples` to train on."""
    example, others = guard.hold_out(port.hold_out, number, examples)
    return _plain_examples([example])[0], _plain_examples(others)


def without(numbers: Iterable[Any], examples: Examples) -> list[Example]:
    """`examples`, less those with these `numbers`."""
    return _plain_examples(guard.without(port.without, numbers, examples))


def repetitions(examples: Examples) -> list[tuple[Any, Any]]:
    """The (later, earlier) numbers of each two `examples` that have the same attributes."""
    return _plain_pairs(guard.repetitions(port.repetitions, examples))


def remove_repetitions(examples: Examples) -> list[Example]:
    """`examples`, less each that a later one repeats, class included."""
    return _plain_examples(guard.repetitions(port.remove_repetitions, examples))


def _plain_pairs(pairs: Iterable[tuple[Any, ...]]) -> list[tuple[Any, Any]]:
    return [(plain(first), plain(second)) for first, second in pairs]


def _plain_examples(examples: Iterable[Example]) -> list[Example]:
    return [*map(guard.plain_example, examples)]
