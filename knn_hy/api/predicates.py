"""The lab sheet's Prolog: its database, and its six procedures, which call the live Hy."""

from collections.abc import Iterable
from functools import partial
from numbers import Integral, Real
from pathlib import Path, PureWindowsPath
from typing import Any

from knn_hy.api.checks.values import Current, items_of, shown
from knn_hy.api.facts import attributes_of, value_of
from knn_hy.port.examples import Attributes, Example
from knn_hy.prolog.errors import brief, integer, proper_list, unbound, wrong_type
from knn_hy.prolog.program import Program
from knn_hy.prolog.terms import PrologError, Term, Var, deref, make_list, split_list
from knn_hy.prolog.values import Pair
from knn_hy.textfiles import bundled, read_text

PROGRAM_FILE, DATA_FILE = "knn.pl", "loandata.pl"
_HELD_OUT = 4
# Each procedure, and those that it calls.
_PROCEDURES = {
    ("dist", 3): (),
    ("neighbors", 3): ("dist",),
    ("sum", 2): (),
    ("sumw", 2): (),
    ("knn", 3): ("dist", "neighbors", "sum"),
    ("knnw", 3): ("dist", "neighbors", "sumw"),
}


class LabProgram(Program):
    """A Prolog that starts where the sheet does, with knn.pl and loandata.pl loaded."""

    def __init__(self, current: Current) -> None:
        super().__init__(
            {
                ("dist", 3): self._dist,
                **{(name, 2): partial(self._tally, name) for name in ("sum", "sumw")},
                **{(name, 3): partial(self._ask, name) for name in ("neighbors", "knn", "knnw")},
            }
        )
        self._current = current
        self._data_file = bundled(DATA_FILE)
        self._load_our_data()

    def consult(self, name: str) -> None:
        """A file at that path comes first, then one of that name here, then ours."""
        base = PureWindowsPath(name).name  # which takes both kinds of slash
        own_name = base.lower().removesuffix(".pl") + ".pl"
        if path := self.find(name) or self.find(base):
            if not self.find(name):
                self.output.note(f"There is no {name}, so {path} is used.")
            super().consult(str(path))
            if own_name == DATA_FILE:
                self._replace_data_file(path)
        elif own_name == PROGRAM_FILE:
            self.output.note(f"{PROGRAM_FILE} is built in: its procedures call knn-hy's Hy.")
            for procedure in _PROCEDURES:
                self.predicates.pop(procedure, None)
        elif own_name == DATA_FILE:
            self._load_our_data()
            self.output.note(f"There is no {name}, so ours is used, with example 4 as test.")
            self.output.note(f"To edit it, copy {bundled(DATA_FILE)} here and rename example 4.")
        else:
            super().consult(name)

    def _load_our_data(self) -> None:
        """With the sheet's edit, and dynamic, so that `retract` can stand in for an editor."""
        path = bundled(DATA_FILE)
        text = read_text(path).replace(f"example({_HELD_OUT},", f"test({_HELD_OUT},")
        self.forget(path.resolve())
        self.load(f":- dynamic example/3, test/3. {text}", path)
        self._replace_data_file(path)

    def _replace_data_file(self, path: Path) -> None:
        """To the sheet there is one loandata.pl, so nothing is left over from another."""
        if path.resolve() != self._data_file.resolve():
            self.forget(self._data_file.resolve())
        self._data_file = path

    def _dist(self, x: Term, y: Term, distance: Term) -> Term:
        return "=", distance, _term(self._current("dist")(_instance(x), _instance(y)), {})

    def _tally(self, name: str, neighbors: Term, votes: Term) -> Term:
        pairs = [_pair(item) for item in proper_list(neighbors)]
        counted = self._current(name)([Pair(*map(value_of, pair)) for pair in pairs])
        return "=", votes, _pairs(counted, _classes(label for _, label in pairs), are_votes=True)

    def _ask(self, name: str, instance: Term, k: Term, result: Term) -> Term:
        """neighbors, knn or knnw, on whatever `example` proves at this moment."""
        self._check_unshadowed(name)
        point, count = _instance(instance), integer(k)
        example, found = ("example", Var(), Var(), Var()), Var()

        def call() -> Term:
            facts = split_list(found)[0]
            answer = self._current(name)(point, count, [*map(_example, facts)])
            convert = _pairs if name == "neighbors" else _term
            return "=", result, convert(answer, _classes(fact[2] for fact in facts))

        return ",", ("findall", example, example, found), call

    def _check_unshadowed(self, name: str) -> None:
        for helper, arity in _PROCEDURES:
            if helper in _PROCEDURES[name, 3] and (helper, arity) in self.predicates:
                raise PrologError(
                    f"{name}/3 is built in, and cannot call your {helper}/{arity}. Rename yours, "
                    f"or define {name}/3 as well, or redefine {helper} in Lisp or Hy"
                )


def _instance(term: Term) -> Attributes:
    if type(term) is Var:
        raise unbound()
    return Attributes(attributes_of(term))


def _example(fact: Term) -> Example:
    _, number, label, attributes = fact
    try:
        return Example(value_of(number), value_of(label), Attributes(attributes_of(attributes)))
    except PrologError as error:
        raise PrologError(f"example {brief(number)}: {error}") from None


def _pair(term: Term) -> tuple[Term, Term]:
    match term:
        case ("-", distance, label):
            return deref(distance), deref(label)
    raise wrong_type("pair", term)


def _classes(labels: Iterable[Term]) -> dict[Any, Term]:
    """From each class as Hy sees it back to its term, which may be compound."""
    return {value_of(label): label for label in labels}


def _pairs(pairs: Any, classes: dict[Any, Term], are_votes: bool = False) -> Term:
    """A list of Number-Class. A whole number of votes is an integer, as the sheet prints it."""
    terms = []
    for pair in items_of(pairs, "expected a list of pairs"):
        if len(parts := items_of(pair, "expected a number and a class")) != 2:
            raise PrologError(f"expected a number and a class, not {shown(pair)}")
        number = _term(parts[0], {})
        is_whole = are_votes and type(number) is float and number.is_integer()
        terms.append(("-", int(number) if is_whole else number, _term(parts[1], classes)))
    return make_list(terms)


def _term(value: Any, classes: dict[Any, Term]) -> Term:
    """What Hy or Lisp has returned, as a term."""
    if isinstance(value, str):
        return classes.get(str(value), str(value))
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real) and abs(float(value)) < float("inf"):
        return float(value)
    raise PrologError(f"expected a finite number or a class, not {shown(value)}")
