"""Lisp's values: cons cells, the empty list, vectors and bare words."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from hy.models import Symbol

from knn_hy.errors import InputError

_LONGEST_LIST = 10_000_000


class _PrintedAsLisp:
    __slots__ = ()

    def __repr__(self) -> str:
        from knn_hy.lisp.printer import lisp_repr  # the printer imports this module

        return lisp_repr(self)


class Nil(_PrintedAsLisp):
    """The empty list, which is also false. `NIL` is the only one."""

    @property
    def car(self) -> "Nil":
        return self

    cdr = car

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    def __len__(self) -> int:
        return 0

    def __eq__(self, other: object) -> bool:
        return is_nil(other)

    def __hash__(self) -> int:
        return 0

    def __reduce__(self) -> str:
        return "NIL"


NIL = Nil()


def is_nil(value: object) -> bool:
    """Whether Lisp would call `value` NIL. Python's None and False count."""
    return value is NIL or value is None or value is False


class Cons(_PrintedAsLisp):
    """A pair. A chain of pairs that ends in NIL is a list."""

    __slots__ = ("car", "cdr")

    def __init__(self, car: Any, cdr: Any) -> None:
        self.car = car
        self.cdr = cdr

    def split(self) -> tuple[list[Any], Any]:
        """The cars along the chain, and what ends it: NIL, or the value after the dot."""
        cars, rest = [], self
        for _ in range(_LONGEST_LIST):
            cars.append(rest.car)
            rest = rest.cdr
            if type(rest) is not Cons:
                return cars, NIL if is_nil(rest) else rest
        raise InputError(f"this list is circular, or has over {_LONGEST_LIST:,} items")

    def __iter__(self) -> Iterator[Any]:
        """The items of a list. Hy code can unpack `(3 . 1)` as two items."""
        cars, end = self.split()
        return iter(cars if end is NIL else [*cars, end])

    def __len__(self) -> int:
        return len([*iter(self)])

    def __getitem__(self, index: int | slice) -> Any:
        return [*self][index]

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        mine: Any = self
        while type(mine) is Cons and type(other) is Cons:
            if not equal(mine.car, other.car):
                return False
            mine, other = mine.cdr, other.cdr
        return type(mine) is not Cons and type(other) is not Cons and equal(mine, other)

    def __hash__(self) -> int:
        return hash(tuple(self))


class Vector(_PrintedAsLisp, list[Any]):
    """A Python list that prints as `#(1 1 2)`."""

    __slots__ = ()


class Word(str):
    """Text from a data file. It prints bare, and equals the symbol of its name."""

    __slots__ = ()
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Symbol):
            return self.lower() == str(other).lower()
        return super().__eq__(other) is True

    def __ne__(self, other: object) -> bool:
        return not self == other


def equal(one: Any, other: Any) -> bool:
    """Whether two values are alike, part for part."""
    return bool(other == one if type(one) is Symbol else one == other)


def linked(items: Iterable[Any], end: Any = NIL) -> Any:
    """A Lisp list of `items`, whose last cdr is `end`."""
    for item in reversed(items if type(items) is list else [*items]):
        end = Cons(item, end)
    return end


_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[ed][-+]?\d+)?", re.ASCII | re.IGNORECASE)
_LONGEST_INTEGER = 300


def number_or_word(text: str) -> int | float | Word:
    """The number that `text` spells, or else the text itself. Nothing is evaluated."""
    if not _NUMBER.fullmatch(text):
        return Word(text)
    if text.lstrip("+-").isdigit() and len(text) <= _LONGEST_INTEGER:
        return int(text)
    return float(text.lower().replace("d", "e"))
