"""Checks on single values, shared by the article's guards and the lab's."""

import math
import operator
import reprlib
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from numbers import Real
from typing import Any, TypeVar

from knn_hy.errors import InputError
from knn_hy.lisp.values import Symbol, Word

T = TypeVar("T")
Port = Callable[..., T]  # the ported function that a guard stands before
Current = Callable[[str], Callable[..., Any]]  # from a name to its live, checked definition

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 60


def shown(value: object) -> str:
    """`value` for an error message, kept short."""
    return value.name if type(value) is Symbol else _brief.repr(plain(value))


def plain(value: Any) -> Any:
    """`value` as a built-in type, if it is a numpy scalar or a word from a file."""
    if type(value) is Word:
        return str(value)
    return value.item() if getattr(value, "shape", None) == () else value


def items_of(value: Any, expected: str) -> list[Any]:
    """The items of a sequence of any kind: Python's, Lisp's, numpy's or pandas'."""
    if isinstance(value, list):
        return list(value)
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, str | bytes | Mapping | Set) or not isinstance(value, Iterable):
        raise InputError(f"{expected}, not {shown(value)}")
    return list(value)


def whole_number(value: Any, name: str, least: int | None = None) -> int:
    """`value` as an int, if it is whole and at least `least`."""
    if isinstance(value, bool) or not isinstance(value, int | Real) or value % 1 != 0:
        raise InputError(f"{name} must be a whole number, not {shown(value)}")
    if least is not None and value < least:
        raise InputError(f"{name} must be at least {least}, not {shown(value)}")
    return operator.index(math.floor(value))


def neighbour_count(k: Any, available: int, things: str) -> int:
    """`k` as an int, if there are that many neighbours to be had."""
    count = whole_number(k, "k", least=1)
    if count > available:
        raise InputError(f"k is {count}, but there are only {available} {things}")
    return count


def check_comparable(value: Any, where: str) -> None:
    """Refuse a label or a category that could never equal another."""
    # NaN is unequal to itself, and pandas' NA is neither equal nor unequal.
    if value is None or not isinstance(value, Hashable) or plain(value == value) is not True:
        raise InputError(f"{where} is {shown(value)}; it must be a number or text")
