"""Clauses, kept by predicate, in a form that is quick to use with new variables each time."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any, TypeAlias

from knn_hy.prolog.errors import wrong_type
from knn_hy.prolog.terms import Compound, Term, Var, deref, rebuild
from knn_hy.prolog.writer import writeq

# A term as it is stored: a `Slot` for each variable, and a list for each compound that holds one.
# A compound with no variables stays a tuple, and is never copied.
Pattern: TypeAlias = Any
Indicator: TypeAlias = tuple[str, int]

_CONTROL = (",", ";", "->")


class Slot(int):
    """The number of a variable within its clause."""


class Clause:
    """`head :- body`, and the file that it came from, if any."""

    __slots__ = ("body", "head", "keys", "size", "source")

    def __init__(self, head: Compound, body: Term, source: object = None) -> None:
        slots: dict[Var, Slot] = {}

        def slot(variable: Var) -> Slot:
            return slots.setdefault(variable, Slot(len(slots)))

        _, self.head, self.body = rebuild((":-", head, as_body(body)), slot, _shared_if_ground)
        self.size, self.keys, self.source = len(slots), _keys(head), source


class Predicate:
    """Clauses in order, and the same again by their first argument."""

    def __init__(self, is_dynamic: bool, source: object = None) -> None:
        self.is_dynamic, self.source = is_dynamic, source
        self.clauses: dict[Clause, None] = {}
        self._by_first: dict[Hashable, dict[Clause, None]] = defaultdict(dict)

    def add(self, clause: Clause, at_front: bool = False) -> None:
        first = clause.keys[0]
        if at_front:
            self.clauses = {clause: None} | self.clauses
            self._by_first[first] = {clause: None} | self._by_first[first]
        else:
            self.clauses[clause] = self._by_first[first][clause] = None

    def remove(self, clause: Clause) -> bool:
        if clause in self.clauses:
            del self.clauses[clause], self._by_first[clause.keys[0]][clause]
        return True

    def candidates(self, goal: Compound) -> Iterator[Clause]:
        """The clauses that might match `goal`, as they stand at the moment of the call.

        Like SWI-Prolog, it looks at the other arguments only if the first is unbound.
        """
        first = _key(goal[1]) if len(goal) > 1 else None
        if first is None:
            keys = enumerate(_keys(goal))
            known = [(place, key) for place, key in keys if key is not None and self._varies(place)]
            return (
                clause
                for clause in [*self.clauses]
                if all(clause.keys[place] in (key, None) for place, key in known)
            )
        if self._by_first.get(None):
            return (clause for clause in [*self.clauses] if clause.keys[0] in (first, None))
        return iter([*self._by_first.get(first, ())])

    def _varies(self, place: int) -> bool:
        keys = (clause.keys[place] for clause in self.clauses if clause.keys[place] is not None)
        one = next(keys, None)
        return any(key != one for key in keys)


def build(pattern: Pattern, frame: list[Term]) -> Term:
    """The term for `pattern`. `frame` holds the variables of this use of its clause."""
    if type(pattern) is list:
        return tuple([build(part, frame) for part in pattern])
    if type(pattern) is not Slot:
        return pattern
    if frame[pattern] is None:
        frame[pattern] = Var()
    return frame[pattern]


def as_goal(term: Term) -> Compound:
    """A callable `term` as a tuple, even if it is an atom."""
    term = deref(term)
    if type(term) is str:
        return (term,)
    if type(term) is not tuple:
        raise wrong_type("callable", term)
    return term


def as_body(term: Term) -> Term:
    """`term` with call(G) for each goal G that is still unbound, so that it cannot cut."""
    term = deref(term)
    if type(term) is Var:
        return ("call", term)
    if (goal := as_goal(term))[0] in _CONTROL and len(goal) == 3:
        return (goal[0], as_body(goal[1]), as_body(goal[2]))
    return term


def head_and_body(clause: Term) -> tuple[Compound, Term]:
    match deref(clause):
        case (":-", head, body):
            return as_goal(head), body
    return as_goal(clause), "true"


def indicator(goal: Compound) -> Indicator:
    return goal[0], len(goal) - 1


def shown(name: Indicator) -> str:
    return f"{writeq(name[0])}/{name[1]}"


def _shared_if_ground(parts: list[Pattern]) -> Pattern:
    return parts if any(type(part) in (Slot, list) for part in parts) else tuple(parts)


def _keys(goal: Compound) -> list[Hashable]:
    return [*map(_key, goal[1:])] or [None]


def _key(term: Term) -> Hashable:
    """What two terms must share to unify, or None for a variable."""
    term = deref(term)
    if type(term) is tuple:
        return indicator(term)
    return None if type(term) is Var else term
