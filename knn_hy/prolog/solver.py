"""Unification and backtracking, after chapter 11 of Norvig's "Paradigms of AI Programming".

As there, variables are bound in place, and a trail says what to undo. The goals and choices
that remain are data, not Python's stack, so recursion can go as deep as memory allows.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from knn_hy.prolog.database import Clause, Pattern, Predicate, Slot, as_goal, build
from knn_hy.prolog.errors import BadArgument, brief
from knn_hy.prolog.terms import (
    MAX_PARTS,
    Compound,
    PrologError,
    Term,
    Var,
    compare,
    deref,
    too_large,
)

# What is left to prove: DONE, or (goal, how many choices a cut in it keeps, the goals after it).
Goals: TypeAlias = tuple[Any, ...]
DONE: Goals = ()
FAILED = None

# A built-in is given its arguments. It answers True or False, or gives a goal to prove in its
# place, or an iterator of goals to try in turn. A goal may be a built-in with no arguments.
Builtin: TypeAlias = Callable[..., Any]

MAX_OBJECTS = 1_200_000  # about 100 MB
_STEPS_BETWEEN_CHECKS = 1000


class Choice(NamedTuple):
    """A place to come back to: an option that is not yet tried, and any after it."""

    trail_size: int
    attempt: Callable[[Any], Goals | None]
    option: Any
    others: Iterator[Any]


class Solver:
    """Proves one query. `definition` finds the predicate or built-in that a goal calls."""

    def __init__(self, definition: Callable[[Compound], Predicate | Builtin]) -> None:
        self._definition = definition
        self._trail: list[Var] = []
        self._choices: list[Choice] = []

    def prove(self, query: Term) -> Iterator[bool]:
        """Bind the variables of `query` to each answer in turn, and say if more may follow."""
        goals: Goals | None = (("call", query), 0, DONE)
        most_objects = sys.getallocatedblocks() + MAX_OBJECTS
        for step in count(1):
            if goals:
                goals = self._step(*goals)
            elif goals is DONE:
                yield bool(self._choices)
                goals = FAILED
            elif self._choices:
                goals = self._backtrack()
            else:
                return
            if step % _STEPS_BETWEEN_CHECKS == 0 and sys.getallocatedblocks() > most_objects:
                raise PrologError("Stack limit exceeded; the recursion may have no end")

    def _step(self, goal: Term, kept: int, rest: Goals) -> Goals | None:
        """What is left to prove after one step of `goal`."""
        height = len(self._choices)
        match goal:
            case (",", first, second):
                return first, kept, (second, kept, rest)
            case "true":
                return rest
            case "!":
                del self._choices[kept:]
                return rest
            case ("=", one, other):
                return rest if self.unify(one, other) else FAILED
            case ("->", _, _):
                return (";", goal, "fail"), kept, rest
            case (";", ("->", condition, then), otherwise):
                commit = ("!", height, (then, kept, rest))
                return self._either((condition, height + 1, commit), (otherwise, kept, rest))
            case (";", left, right):
                return self._either((left, kept, rest), (right, kept, rest))
        if callable(goal):
            return self._follow(goal(), rest)
        goal = as_goal(goal)
        definition = self._definition(goal)
        if isinstance(definition, Predicate):
            resolve = partial(self._resolve, goal, height, rest)
            return self._choose(resolve, definition.candidates(goal))
        try:
            return self._follow(definition(*map(deref, goal[1:])), rest)
        except BadArgument as error:
            is_helper = goal[0].startswith("$")
            raise PrologError(f"{error}{'' if is_helper else f', in {brief(goal)}'}") from None

    def _resolve(self, goal: Compound, kept: int, rest: Goals, clause: Clause) -> Goals | None:
        """Replace `goal` by the body of `clause`, if it unifies with the head."""
        frame: list[Term] = [None] * clause.size
        if not self._match(clause.head, goal, frame):
            return FAILED
        return build(clause.body, frame), kept, rest

    def _follow(self, outcome: Any, rest: Goals) -> Goals | None:
        """Go on as a built-in says."""
        if type(outcome) is bool:
            return rest if outcome else FAILED
        height = len(self._choices)
        if type(outcome) in (tuple, str):
            return outcome, height, rest
        return self._choose(lambda goal: (goal, height, rest), outcome)

    def _either(self, first: Goals, second: Goals) -> Goals:
        self._choices.append(Choice(len(self._trail), tuple, second, iter(())))
        return first

    def _choose(
        self, attempt: Callable[[Any], Goals | None], options: Iterator[Any], first: Any = None
    ) -> Goals | None:
        """Attempt the first option, and leave a choice only if there is another."""
        if first is None and (first := next(options, None)) is None:
            return FAILED
        if (second := next(options, None)) is not None:
            self._choices.append(Choice(len(self._trail), attempt, second, options))
        return attempt(first)

    def _backtrack(self) -> Goals | None:
        choice = self._choices.pop()
        while len(self._trail) > choice.trail_size:
            self._trail.pop().value = None
        return self._choose(choice.attempt, choice.others, choice.option)

    def unify(self, one: Term, other: Term) -> bool:
        """Bind variables to make two terms the same. Backtracking undoes a failed attempt."""
        pairs = [(one, other)]
        parts = 0
        while pairs:
            one, other = map(deref, pairs.pop())
            if one is other:
                continue
            if type(other) is Var and (type(one) is not Var or one.age < other.age):
                self._bind(other, one)
            elif type(one) is Var:
                self._bind(one, other)
            elif type(one) is type(other) is tuple:
                if one[0] != other[0] or len(one) != len(other):
                    return False
                pairs.extend(zip(one[:0:-1], other[:0:-1], strict=True))
                if (parts := parts + 1) > MAX_PARTS:
                    raise too_large()
            elif one != other or compare(one, other):  # to Python, 1 == 1.0
                return False
        return True

    def _match(self, pattern: Pattern, term: Term, frame: list[Term]) -> bool:
        """As `unify` with `build(pattern, frame)`, but it builds only what `term` lacks."""
        term = deref(term)
        if type(pattern) is Slot and frame[pattern] is None:
            frame[pattern] = term
            return True
        if type(pattern) is not list or type(term) is not tuple:
            return self.unify(build(pattern, frame), term)
        if pattern[0] != term[0] or len(pattern) != len(term):
            return False
        for place in range(1, len(term)):  # noqa: SIM110 (`all` would recurse on C's stack)
            if not self._match(pattern[place], term[place], frame):
                return False
        return True

    def _bind(self, variable: Var, value: Term) -> None:
        variable.value = value
        if self._choices:
            self._trail.append(variable)
        else:
            self._trail.clear()  # with nowhere to go back to, there is nothing to undo
