"""The experiment that the lab leaves to its reader: all six learners, side by side."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from knn_hy.api import models
from knn_hy.api.checks import lab as guard
from knn_hy.errors import InputError
from knn_hy.port import lab as port
from knn_hy.port.examples import Example
from knn_hy.port.tables import Text
from knn_hy.prolog.values import Terms, prolog_repr
from knn_hy.terminal import aligned

_K = 3
_LEARNERS: dict[str, Callable[[Any, Terms], Any]] = {
    "naive-bayes": lambda x, examples: models.naive_bayes(examples).predict(x),
    "id3": lambda x, examples: models.id3(examples).predict(x),
    "lgg": lambda x, examples: models.lgg(examples).predict(x),
    "search": lambda x, examples: models.search(examples).predict(x),
    f"knn, k = {_K}": lambda x, examples: port.knn(x, _K, examples),
    "knnw, k = all": lambda x, examples: port.knnw(x, len(examples), examples),
}


def compare_learners(number: Any, examples: models.Examples) -> str:
    """A table of each learner's class for example `number`, held out, and its leave-one-out score.

    Both are given for all the `examples`, and again without their repetitions.
    """
    everything = guard.training_examples(examples)
    held_out, _ = guard.hold_out(port.hold_out, number, everything)
    test = everything[everything.index(held_out)]
    distinct = port.remove_repetitions(everything)
    if len(distinct) <= _K:
        raise InputError(f"the comparison needs more than {_K} different examples")
    rows: list[list[object]] = [
        ["learner", "examples", f"example {number}", "right", "wrong", "undecided"]
    ]
    for kept, title in ((everything, "all {}"), (distinct, "{} distinct")):
        for name, classify in _LEARNERS.items():
            answer = classify(test.attributes, _others(test, kept))
            scores = Counter(_outcome(classify(e.attributes, _others(e, kept)), e) for e in kept)
            shown = answer.reason if isinstance(answer, models.Undecided) else prolog_repr(answer)
            rows.append([name, title.format(len(kept)), shown, *(scores[o] for o in rows[0][3:])])
    return Text(aligned(rows, left=3))


def _others(example: Example, examples: Terms) -> Terms:
    return Terms(other for other in examples if other is not example)


def _outcome(answer: Any, example: Example) -> object:
    if isinstance(answer, models.Undecided):
        return "undecided"
    return "right" if answer == example.label else "wrong"
