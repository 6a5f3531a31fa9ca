"""The standard errors, in SWI-Prolog's words, and the checks that raise them."""

from knn_hy.prolog.terms import EMPTY, PrologError, Term, Var, deref, split_list
from knn_hy.prolog.writer import writeq

_LONGEST_CULPRIT = 60


class BadArgument(PrologError):
    """A built-in cannot use what it is given. The solver adds the goal to the message."""


def unbound() -> PrologError:
    return BadArgument("Arguments are not sufficiently instantiated")


def wrong_type(expected: str, culprit: Term, kind: str = "Type") -> PrologError:
    """The error for a `culprit` that should have been of the `expected` type."""
    if type(deref(culprit)) is Var:
        return unbound()
    return BadArgument(f"{kind} error: `{expected}' expected, found `{brief(culprit)}'")


def brief(term: Term) -> str:
    text = writeq(term)
    return text if len(text) <= _LONGEST_CULPRIT else f"{text[:_LONGEST_CULPRIT]}..."


def integer(term: Term) -> int:
    if type(term) is not int:
        raise wrong_type("integer", term)
    return term


def natural(term: Term) -> int:
    if integer(term) < 0:
        raise wrong_type("not_less_than_zero", term, "Domain")
    return int(term)


def proper_list(term: Term) -> list[Term]:
    items, tail = split_list(term)
    if tail is not EMPTY:
        raise wrong_type("list", tail if type(tail) is Var else term)
    return items
