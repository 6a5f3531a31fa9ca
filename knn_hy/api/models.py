"""The models of the lab's last section: checked, printable, and able to say "I cannot tell"."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from knn_hy.api.checks import lab as guard
from knn_hy.api.checks.values import plain
from knn_hy.port import learners as port
from knn_hy.port.examples import Attributes, Example
from knn_hy.prolog.values import prolog_repr
from knn_hy.terminal import aligned

Instance = Mapping[str, Any] | Example | str
Examples = Iterable[tuple[Any, Any, Mapping[str, Any]]]


@dataclass(frozen=True, repr=False)
class Undecided:
    """What a model answers in place of a guess."""

    reason: str

    def __repr__(self) -> str:
        return f"undecided: {self.reason}"


class Model(ABC):
    """What a learner makes of its examples. Print it to read it."""

    def __init__(self, examples: list[Example]) -> None:
        """`examples` are those that `prepared` gives."""
        self._examples = examples

    def predict(self, instance: Instance) -> Any:
        """The class of `instance`, or an `Undecided` that says why there is none."""
        return plain(self._decide(guard.instance_for(self._examples, instance)))

    @abstractmethod
    def _decide(self, instance: Attributes) -> Any: ...


class BayesTable(Model):
    """Naive Bayes: how often each value goes with each class."""

    def __init__(self, examples: list[Example]) -> None:
        super().__init__(examples)
        self.totals, self.counts = port.naive_bayes(self._examples)

    def probabilities(self, instance: Instance) -> dict[Any, float]:
        """The probability of each class. All are 0 if no class has been seen with these values."""
        scores = port.bayes_scores(
            self.totals, self.counts, guard.instance_for(self._examples, instance)
        )
        total = sum(scores.values()) or 1
        return {plain(label): float(score / total) for label, score in scores.items()}

    def _decide(self, instance: Attributes) -> Any:
        scores = port.bayes_scores(self.totals, self.counts, instance)
        return _best(scores) if any(scores.values()) else Undecided("every class scores 0")

    def __repr__(self) -> str:
        totals = self.totals
        header = ["", *map(prolog_repr, totals)]
        priors = ["prior", *(f"{count}/{totals.total()}" for count in totals.values())]
        rows = (
            [_condition(*condition), *(f"{counts[label]}/{totals[label]}" for label in totals)]
            for condition, counts in self.counts.items()
        )
        return aligned([header, priors, *rows])


class Tree(Model):
    """A decision tree. `root` is class counts, or (attribute, {value: subtree})."""

    def __init__(self, examples: list[Example]) -> None:
        super().__init__(examples)
        self.root = port.id3(self._examples)

    def _decide(self, instance: Attributes) -> Any:
        node = self.root
        while not isinstance(node, Counter):
            name, branches = node
            if instance[name] not in branches:
                return Undecided(f"no branch for {_condition(name, instance[name])}")
            node = branches[instance[name]]
        return _best(node)

    def __repr__(self) -> str:
        return _leaf(self.root) if isinstance(self.root, Counter) else "\n".join(_lines(*self.root))


class Rules(Model):
    """If-then rules. `rules` is a list of (class, {attribute: value})."""

    def __init__(self, examples: list[Example], learn: "port.RuleLearner") -> None:
        super().__init__(examples)
        self.rules = learn(self._examples)

    def _decide(self, instance: Attributes) -> Any:
        labels = {label: 1 for label, conditions in self.rules if port.covers(conditions, instance)}
        return _best(labels, "rules disagree") if labels else Undecided("no rule covers it")

    def __repr__(self) -> str:
        return "\n".join(
            f"if {' and '.join(_condition(*pair) for pair in conditions.items()) or 'true'}"
            f" then {prolog_repr(label)}"
            for label, conditions in self.rules
        )


def prepared(examples: Examples) -> list[Example]:
    """Checked `examples`, in Python's own types, which the learners compare much faster."""
    return [*map(guard.plain_example, guard.training_examples(examples))]


def naive_bayes(examples: Examples) -> BayesTable:
    """Unsmoothed Naive Bayes, learnt from `examples`."""
    return BayesTable(prepared(examples))


def id3(examples: Examples) -> Tree:
    """The decision tree that splits `examples` by information gain."""
    return Tree(prepared(examples))


def lgg(examples: Examples) -> Rules:
    """Rules built bottom up from `examples`, by least general generalisation."""
    return Rules(prepared(examples), port.lgg)


def search(examples: Examples) -> Rules:
    """Rules built top down from `examples`, by general-to-specific covering search."""
    return Rules(prepared(examples), port.search)


def _best(scores: Mapping[Any, Fraction | int], if_tied: str = "a tie") -> Any:
    top = max(scores.values())
    best = [label for label, score in scores.items() if score == top]
    if len(best) > 1:
        return Undecided(f"{if_tied} ({', '.join(map(prolog_repr, best))})")
    return best[0]


def _condition(name: str, value: object) -> str:
    return f"{prolog_repr(name)}={prolog_repr(value)}"


def _leaf(counts: Counter[Any]) -> str:
    return ", ".join(f"{prolog_repr(label)} ({count})" for label, count in counts.most_common())


def _lines(name: str, branches: dict[Any, Any]) -> Iterator[str]:
    for value, subtree in branches.items():
        if isinstance(subtree, Counter):
            yield f"{_condition(name, value)}: {_leaf(subtree)}"
        else:
            yield _condition(name, value)
            yield from (f"|  {line}" for line in _lines(*subtree))
