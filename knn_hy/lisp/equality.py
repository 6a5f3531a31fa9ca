"""The three kinds of sameness, and the hash tables that use them."""

from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from math import copysign
from typing import Any

from hy.models import Symbol as HySymbol

from knn_hy.lisp.values import (
    NIL,
    Array,
    Char,
    Cons,
    Nil,
    Printed,
    String,
    Structure,
    Symbol,
    Vector,
    Word,
    is_hy_list,
    is_nil,
    linked,
    symbol,
)

NUMBERS = frozenset({int, float, Fraction})
STRINGS = frozenset({String, str})
SPELLED_SYMBOLS = frozenset({Word, HySymbol})
_SAME_BY_VALUE = NUMBERS | SPELLED_SYMBOLS | {str}
_LISP_TYPES = NUMBERS | {Cons, Nil, bool, Symbol, Char, String, Vector, Array, Structure}


def eql(a: Any, b: Any) -> bool:
    """Whether `a` and `b` are one object, or the same number of the same type."""
    if a is b:
        return True
    kind = type(a)
    if kind is type(b):
        if kind is float and a == 0 == b:
            return copysign(1, a) == copysign(1, b)
        return kind in _SAME_BY_VALUE and a == b
    if kind in SPELLED_SYMBOLS or type(b) in SPELLED_SYMBOLS:
        return _unspelled(a) is _unspelled(b)
    return is_nil(a) and is_nil(b)


def _unspelled(value: Any) -> Any:
    return symbol(str(value)) if type(value) in SPELLED_SYMBOLS else value


def equal(a: Any, b: Any) -> bool:
    """As `eql`, but lists and strings are compared by their contents."""
    while type(a) is Cons and type(b) is Cons and a is not b:
        if a.car is not b.car and not equal(a.car, b.car):
            return False
        a, b = a.cdr, b.cdr
    if type(a) is type(b) is int:
        return bool(a == b)
    if Cons in (type(a), type(b)) and (is_hy_list(a) or is_hy_list(b)):
        return equal(*(linked(each) if is_hy_list(each) else each for each in (a, b)))
    if type(a) is type(b) is Vector and a.holds_bits and b.holds_bits:
        return a == b
    if type(a) in STRINGS and type(b) in STRINGS:
        return str(a) == str(b)
    if type(a) in _LISP_TYPES and type(b) in _LISP_TYPES:
        return eql(a, b)
    # Python's own values, such as tuples and dates, are compared as Python compares them.
    return eql(a, b) or (isinstance(a, Hashable) and isinstance(b, Hashable) and bool(a == b))


def equalp(a: Any, b: Any) -> bool:
    """As `equal`, but into arrays and structures too, and whatever the case or type of number."""
    return a is b or _loose_key(a) == _loose_key(b)


def _identity_key(value: Any) -> Hashable:
    """What stands for `value` in a dict. Two values are `eql` if their keys are equal."""
    kind = type(value)
    if kind is int or kind is Fraction or kind is str:
        return value  # type: ignore[no-any-return]
    if kind is float:
        return value.hex(), float
    return id(NIL if is_nil(value) else _unspelled(value)), id


def _contents_key(value: Any) -> Hashable:
    kind = type(value)
    if kind is Cons:
        cars, end = value.split()
        return (*map(_contents_key, cars), _contents_key(end), Cons)
    if isinstance(value, tuple) or (kind is Vector and value.holds_bits):
        return (*map(_contents_key, value), tuple)
    return str(value) if kind is String else _identity_key(value)


def _loose_key(value: Any) -> Hashable:
    kind = type(value)
    if kind in NUMBERS:
        return value  # type: ignore[no-any-return]
    if kind is Char:
        return value.lower()  # type: ignore[no-any-return]
    if kind in STRINGS:
        return (*map(str.lower, str(value)), Vector)
    if kind is Cons:
        cars, end = value.split()
        return (*map(_loose_key, cars), _loose_key(end), Cons)
    if isinstance(value, list | tuple):
        return (*map(_loose_key, value), Vector)
    if kind is Array:
        return _loose_key(value.items), value.dimensions, Array
    if kind is Structure:
        return _loose_key(value.values), value.kind.name, Structure
    if kind is HashTable:
        entries = ((value.key(key), _loose_key(held)) for key, held in value.items())
        return frozenset(entries), value.test
    return _identity_key(value)


KEYS: dict[str, Callable[[Any], Hashable]] = {
    "eq": _identity_key,
    "eql": _identity_key,
    "equal": _contents_key,
    "equalp": _loose_key,
}


class HashTable(Printed):
    """Entries come out in SBCL's order: as they went in, but a freed place is used again first."""

    def __init__(self, test: str = "eql") -> None:
        self.test, self.key = test, KEYS[test]
        self.clear()

    def clear(self) -> None:
        self._places: dict[Hashable, int] = {}
        self._entries: list[list[Any] | None] = []
        self._freed: list[int] = []

    def entry(self, key: Any) -> list[Any] | None:
        """The key as it was stored, and its value."""
        place = self._places.get(self.key(key))
        return None if place is None else self._entries[place]

    def remove(self, key: Any) -> bool:
        place = self._places.pop(self.key(key), None)
        if place is not None:
            self._entries[place] = None
            self._freed.append(place)
        return place is not None

    def items(self) -> Iterator[list[Any]]:
        return filter(None, self._entries)

    def __setitem__(self, key: Any, value: Any) -> None:
        free = self._freed[-1] if self._freed else len(self._entries)
        place = self._places.setdefault(self.key(key), free)
        if place == len(self._entries):
            self._entries.append([key, value])
        elif entry := self._entries[place]:
            entry[1] = value
        else:
            self._entries[self._freed.pop()] = [key, value]

    def __getitem__(self, key: Any) -> Any:
        if entry := self.entry(key):
            return entry[1]
        raise KeyError(key)

    def __iter__(self) -> Iterator[Any]:
        return (key for key, _ in self.items())

    def __len__(self) -> int:
        return len(self._places)
