"""`(exercise n)` states a task, and `(check n)` tries the user's function on it."""

from collections.abc import Callable, Iterable, Iterator
from math import isclose
from numbers import Real
from textwrap import fill
from typing import Any, NamedTuple

from knn_hy.api.checks.values import whole_number
from knn_hy.errors import InputError
from knn_hy.lisp.printer import lisp_repr
from knn_hy.lisp.values import Vector
from knn_hy.lisp.words import Function
from knn_hy.port.tables import Text
from knn_hy.study.scripts import script
from knn_hy.study.solutions import Case, Solutions, cases

Find = Callable[[str], Function | None]  # from a name, as Lisp spells it, to its definition

_WIDTH = 79
_TOLERANCE = 1e-6


class Exercise(NamedTuple):
    number: int
    title: str
    usage: str
    task: str
    hint: str
    then: str

    @property
    def name(self) -> str:
        return self.usage.split()[0]

    def cases(self, find: Find) -> Iterator[tuple[Case, Any]]:
        """Each input with its right result."""
        method = self.name.replace("-", "_")
        solution = getattr(Solutions(_found("classify", find)), method)
        for case in cases(method):
            try:
                expected = solution(*_fresh(case))
            except Exception as error:
                raise InputError(
                    f"classify, as it is redefined, fails on the small rows of {self.call(case)}. "
                    "Make your definitions take any rows, or save your work and (reset)"
                ) from error
            yield case, expected

    def example(self, find: Find) -> str:
        case, result = next(self.cases(find))
        return f"{self.call(case)} gives {_shown(result)}"

    def call(self, case: Case) -> str:
        return f"({self.name} {' '.join(map(_shown, case))})"


def exercises() -> list[Exercise]:
    return [Exercise(number, **entry) for number, entry in enumerate(script("exercises"), 1)]


def exercise(number: Any, find: Find) -> Text:
    """The statement of one exercise, or the list of them all if `number` is None."""
    if number is None:
        titles = "".join(f"{each.number}. {each.title}\n" for each in exercises())
        return Text(f"{titles}(exercise 1) states one, and (check 1) tests your answer.")
    chosen = _numbered(number)
    return Text(
        f"Exercise {chosen.number}. {chosen.title}\n"
        + fill(f"Define ({chosen.usage}), in Lisp or Hy. {chosen.task}", _WIDTH)
        + f"\n  {chosen.example(find)}\nThen type (check {chosen.number})."
    )


def check(number: Any, find: Find, describe: Callable[[Exception], str]) -> Text:
    """The first input on which the user's function goes wrong, or word that there is none."""
    chosen = _numbered(number)
    function = _found(chosen.name, find, f"; see (exercise {chosen.number})")
    trials = [*chosen.cases(find)]
    for case, expected in trials:
        try:
            result = function(*_fresh(case))
            fault = "" if _agrees(result, expected) else f"gave {_shown(result)}"
        except Exception as error:
            fault = f"failed: {describe(error)}"
        if fault:
            return Text(
                f"Not yet. {chosen.call(case)}\n  should give {_shown(expected)}\n  but {fault}\n"
                + fill(f"Hint: {chosen.hint}", _WIDTH)
            )
    return Text(f"{chosen.name} passes all {len(trials)} tests.\n{fill(chosen.then, _WIDTH)}")


def _numbered(number: Any) -> Exercise:
    every = exercises()
    if number is None:
        raise InputError("give the number of an exercise, as in (check 1)")
    if not 1 <= (place := whole_number(number, "an exercise's number")) <= len(every):
        raise InputError(f"there is no exercise {place}; they run from 1 to {len(every)}")
    return every[place - 1]


def _found(name: str, find: Find, advice: str = "") -> Function:
    if not callable(function := find(name)):
        raise InputError(f"there is no function {name} yet{advice}")
    return function


def _fresh(value: Any) -> Any:
    """A copy with vectors for lists. Lisp and Hy can both index those, and may change them."""
    return Vector(map(_fresh, value)) if isinstance(value, list | tuple) else value


def _shown(value: Any) -> str:
    return lisp_repr(_fresh(value) if type(value) is list else value, length=20)


def _agrees(result: Any, expected: Any) -> bool:
    if isinstance(expected, list):
        is_sequence = isinstance(result, Iterable) and hasattr(result, "__len__")
        return is_sequence and len(result) == len(expected) and all(map(_agrees, result, expected))
    is_number = isinstance(result, Real) and not isinstance(result, bool)
    return is_number and isclose(result, expected, abs_tol=_TOLERANCE)
