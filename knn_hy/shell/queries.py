"""Input that starts with `?-`."""

from collections.abc import Callable
from typing import Any

from knn_hy.api.checks.values import Current
from knn_hy.api.predicates import LabProgram
from knn_hy.prolog import toplevel
from knn_hy.prolog.terms import EMPTY, PrologError, String, Term, Var, deref, split_list
from knn_hy.prolog.terms import variables as variables_of
from knn_hy.prolog.writer import Writer


class Queries:
    """One Prolog database. `current` gives the live definition of each lab procedure by name."""

    def __init__(self, current: Current) -> None:
        self._program = LabProgram(current)

    def run(self, text: str, wants_more: Callable[[], bool] | None = None) -> None:
        """Print the answers to one query: all, or for as long as the user `wants_more`."""
        toplevel.converse(self._program, text, wants_more)

    def answers(self, text: str) -> list[dict[str, Any]]:
        """The values of the variables in each answer to one query. False is [], and true [{}].

        An atom is a str, a list is a list, `1-reject` is a tuple, and `[emp=yes]` is a dict.
        An unbound variable is None, and any other term is its text.
        """
        try:
            return [
                {name: _plain(variable) for name, variable in names.items()}
                for names, _ in toplevel.answers(self._program, text)
            ]
        except RecursionError:
            raise PrologError("an answer is cyclic, or nested too deeply") from None


def _plain(term: Term) -> Any:
    term = deref(term)
    items, tail = split_list(term)
    if tail is EMPTY:
        settings = {deref(item[1]): item[2] for item in items if _is_setting(item)}
        if items and len(settings) == len(items):
            return {name: _plain(value) for name, value in settings.items()}
        return [_plain(item) for item in items]
    match term:
        case ("-", left, right):
            return _plain(left), _plain(right)
        case tuple():
            return Writer(quoted=True, names=dict.fromkeys(variables_of(term), "_")).text(term)
        case String():
            return term.text
    return None if type(term) is Var else term


def _is_setting(term: Term) -> bool:
    return type(term) is tuple and len(term) == 3 and term[0] == "=" and type(deref(term[1])) is str
