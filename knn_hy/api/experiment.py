"""The experiment that the lab leaves to its reader: all six learners, side by side."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from knn_hy.api import models
from knn_hy.api.checks import lab as guard
from knn_hy.errors import InputError
from knn_hy.port import lab as port
from knn_hy.port import learners
from knn_hy.port.examples import Example
from knn_hy.port.tables import Text
from knn_hy.prolog.values import prolog_repr
from knn_hy.terminal import aligned

_K = 3
_LEARNERS: dict[str, Callable[[Any, list[Example]], Any]] = {
    "naive-bayes": lambda x, examples: models.BayesTable(examples).predict(x),
    "id3": lambda x, examples: models.Tree(examples).predict(x),
    "lgg": lambda x, examples: models.Rules(examples, learners.lgg).predict(x),
    "search": lambda x, examples: models.Rules(examples, learners.search).predict(x),
    f"knn, k = {_K}": lambda x, examples: port.knn(x, _K, examples),
    "knnw, k = all": lambda x, examples: port.knnw(x, len(examples), examples),
}
_OUTCOMES = ("right", "wrong", "undecided")


def compare_learners(number: Any, examples: models.Examples) -> str:
    """A table of each learner's class for example `number`, held out, and its leave-one-out score.

    Both are given for all the `examples`, and again without their repetitions.
    """
    everything = models.prepared(examples)
    held_out, _ = guard.hold_out(port.hold_out, number, everything)
    test = everything[everything.index(held_out)]
    distinct = port.remove_repetitions(everything)
    if len(distinct) <= _K:
        raise InputError(f"the comparison needs more than {_K} different examples")
    with_all = _results(test, everything)
    with_distinct = with_all if distinct == everything else _results(test, distinct)
    rows: list[list[object]] = [
        ["learner", "examples", f"example {number}", *_OUTCOMES],
        *([name, f"all {len(everything)}", *cells] for name, cells in with_all.items()),
        *([name, f"{len(distinct)} distinct", *cells] for name, cells in with_distinct.items()),
    ]
    return Text(aligned(rows, left=3))


def _results(test: Example, examples: list[Example]) -> dict[str, list[object]]:
    """Each learner's answer for `test`, and its count of each outcome by leave-one-out."""
    results: dict[str, list[object]] = {}
    for name, classify in _LEARNERS.items():
        answer = classify(test.attributes, _others(test, examples))
        counts = Counter(
            _outcome(classify(e.attributes, _others(e, examples)), e) for e in examples
        )
        shown = answer.reason if isinstance(answer, models.Undecided) else prolog_repr(answer)
        results[name] = [shown, *(counts[outcome] for outcome in _OUTCOMES)]
    return results


def _others(example: Example, examples: list[Example]) -> list[Example]:
    return [other for other in examples if other is not example]


def _outcome(answer: Any, example: Example) -> str:
    if isinstance(answer, models.Undecided):
        return "undecided"
    return "right" if answer == example.label else "wrong"
