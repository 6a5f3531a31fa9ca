"""Terms, and the ways to walk them.

An atom is a `str`, a number is an `int` or a `float`, and `f(a, 1)` is the tuple ("f", "a", 1).
No walk here recurses, since a list of n items is a term n deep.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from itertools import count
from typing import Any, TypeAlias

from knn_hy.errors import InputError

Term: TypeAlias = Any
Compound: TypeAlias = tuple[Any, ...]

MAX_PARTS = 1_000_000
CONS = "[|]"
_ages = count()


class PrologError(InputError):
    """An error that SWI-Prolog would raise too, or the refusal of something that we lack."""


class Var:
    """A variable. Its `value` is None until it is bound."""

    __slots__ = ("age", "value")

    def __init__(self) -> None:
        self.value: Term = None
        self.age = next(_ages)


@dataclass(frozen=True)
class String:
    """Text in double quotes."""

    text: str


class Reserved(Enum):
    EMPTY = "[]"


EMPTY = Reserved.EMPTY  # the empty list, which is not the atom '[]'


def deref(term: Term) -> Term:
    """What `term` stands for, if it is a bound variable."""
    while type(term) is Var and term.value is not None:
        term = term.value
    return term


def make_list(items: Iterable[Term], tail: Term = EMPTY) -> Term:
    for item in reversed([*items]):
        tail = (CONS, item, tail)
    return tail


def split_list(term: Term) -> tuple[list[Term], Term]:
    """The items of a list, and its tail: EMPTY, unless the list is partial or no list at all."""
    items = []
    while type(term := deref(term)) is tuple and len(term) == 3 and term[0] == CONS:
        items.append(deref(term[1]))
        term = term[2]
        if len(items) > MAX_PARTS:
            raise too_large()
    return items, term


def rebuild(
    term: Term, variable: Callable[[Var], Any], compound: Callable[[list[Any]], Any] = tuple
) -> Any:
    """`term` made anew, with `variable` of each unbound variable and `compound` of each part."""
    unfinished: list[tuple[Compound, list[Any]]] = []
    source: Compound = ("root", term)
    made: list[Any] = ["root"]
    parts = 0
    while unfinished or len(made) < len(source):
        if len(made) == len(source):
            finished = compound(made)
            source, made = unfinished.pop()
            made.append(finished)
        elif type(argument := deref(source[len(made)])) is tuple:
            unfinished.append((source, made))
            source, made = argument, [argument[0]]
            if (parts := parts + 1) > MAX_PARTS:
                raise too_large()
        else:
            made.append(variable(argument) if type(argument) is Var else argument)
    return made[1]


def copy(term: Term) -> Term:
    """`term` as it stands, with new variables for those that are unbound."""
    renamed: dict[Var, Var] = {}
    return rebuild(term, lambda variable: renamed.setdefault(variable, Var()))


def variables(term: Term) -> list[Var]:
    """The unbound variables of `term` from left to right, each as often as it occurs."""
    found: list[Var] = []
    rebuild(term, found.append, compound=len)
    return found


def compare(one: Term, other: Term) -> int:
    """-1, 0 or 1, as `one` is before, identical to or after `other` in the standard order."""
    pairs = [(one, other)]
    parts = 0
    while pairs:
        one, other = map(deref, pairs.pop())
        if (first := _rank(one)) != (second := _rank(other)):
            return -1 if first < second else 1
        if type(one) is tuple and one is not other:
            pairs.extend(zip(one[:0:-1], other[:0:-1], strict=True))
            if (parts := parts + 1) > MAX_PARTS:
                raise too_large()
    return 0


def _rank(term: Term) -> tuple[Any, ...]:
    match term:
        case Var():
            return 0, term.age
        case int() | float():
            return 1, term, type(term) is int, term == 0 and str(term) != "-0.0"
        case String():
            return 2, term.text
        case Reserved():
            return (3,)
        case str():
            return 4, term
    return 5, len(term), term[0]


def too_large() -> PrologError:
    return PrologError(
        f"a term is cyclic or has over {MAX_PARTS:,} parts, which this Prolog does not support"
    )
