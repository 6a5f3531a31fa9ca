"""Lisp's values. Numbers and functions are Python's own, and T is Python's True."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import count
from typing import Any, ClassVar, NamedTuple

from hy.models import Symbol as HySymbol

from knn_hy.lisp.conditions import Unsupported

LONGEST_LIST = 10_000_000
FIXNUMS = range(-(2**62), 2**62)  # the integers that SBCL holds in one word


class Printed:
    """A value whose `repr` is its Lisp notation, which the printer supplies."""

    __slots__ = ()
    notation: ClassVar[Callable[[Any], str]]

    def __repr__(self) -> str:
        return Printed.notation(self)


class Nil(Printed):
    """The empty list, and the only false value. `NIL` is the only one."""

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
MAY_BE_NIL = frozenset({type(None), bool, list})


def is_nil(value: object) -> bool:
    """Whether Lisp calls `value` NIL. Python's None, False and [] count."""
    return value is NIL or (type(value) in MAY_BE_NIL and not value)


class Cons(Printed):
    """A pair. A chain of pairs that ends in NIL is a list, and to Python a sequence."""

    __slots__ = ("car", "cdr")

    def __init__(self, car: Any, cdr: Any) -> None:
        self.car = car
        self.cdr = cdr

    def split(self) -> tuple[list[Any], Any]:
        """The cars along the chain, and what ends it: NIL, or the value after the dot."""
        cars, rest = [], self
        for _ in range(LONGEST_LIST):
            cars.append(rest.car)
            rest = rest.cdr
            if type(rest) is not Cons:
                return cars, NIL if is_nil(rest) else rest
        raise Unsupported(f"this list is circular, or has over {LONGEST_LIST:,} items")

    def __iter__(self) -> Iterator[Any]:
        """The items of a list. Hy code can unpack `(3 . 1)` as two items."""
        cars, end = self.split()
        return iter(cars if end is NIL else [*cars, end])

    def __len__(self) -> int:
        return len([*iter(self)])

    def __getitem__(self, index: int | slice) -> Any:
        return [*iter(self)][index]

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return type(other) is Cons and self.split() == other.split()

    def __hash__(self) -> int:
        return hash(tuple(self))


Sequence.register(Cons)


def linked(items: Iterable[Any], end: Any = NIL) -> Any:
    """A Lisp list of `items`, whose last cdr is `end`."""
    for item in reversed([*items]):
        end = Cons(item, end)
    return end


def relinked(cells: list[Cons]) -> Any:
    """A list made of these very `cells`, in this order."""
    rest: Any = NIL
    for cell in reversed(cells):
        cell.cdr, rest = rest, cell
    return rest


class Symbol(str):
    """A name. Python sees it as Hy spells it, so `'manhattan` serves for "manhattan"."""

    name: str
    home: str  # "" for most, ":" for a keyword, and "#:" for one that is not interned

    @classmethod
    def named(cls, name: str, home: str) -> "Symbol":
        symbol = cls(home + name.swapcase())
        symbol.name, symbol.home = name, home
        return symbol

    def __reduce__(self) -> tuple[Any, ...]:
        return (keyword if self.home == ":" else intern), (self.name,)


SYMBOLS: dict[str, Any] = {"NIL": NIL, "T": True}


def intern(name: str) -> Any:
    """The one symbol with this `name`, which is in capitals unless it was written in bars."""
    if name not in SYMBOLS:
        SYMBOLS[name] = Symbol.named(name, "")
    return SYMBOLS[name]


@cache
def symbol(spelling: str) -> Any:
    """The symbol that the reader makes of `spelling`."""
    return intern(spelling.upper())


@cache
def keyword(name: str) -> Symbol:
    return Symbol.named(name, ":")


_serial_numbers = count(1)


def gensym(prefix: str = "G") -> Symbol:
    """A new symbol that is no other."""
    return Symbol.named(f"{prefix}{next(_serial_numbers)}", "#:")


def is_keyword(value: object) -> bool:
    return type(value) is Symbol and value.home == ":"


class Word(str):
    """A label from a data file: a symbol that keeps its spelling, and `eql` to the plain one."""

    __slots__ = ()
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Symbol | HySymbol):
            return self.lower() == str(other).lower()
        return super().__eq__(other) is True

    def __ne__(self, other: object) -> bool:
        return not self == other


class Char(str):
    """A character. `character` makes each only once."""

    __slots__ = ()


character = cache(Char)


class Vector(Printed, list[Any]):
    """A Python list of the active items. With a fill pointer, `spare` has the rest, last first."""

    spare: list[Any] | None = None
    holds_bits = False  # as an array of the element type BIT does, which prints as #*011


def is_hy_list(value: object) -> bool:
    return isinstance(value, list) and type(value) is not Vector


class String(str):
    """A string with an identity of its own. Once Lisp changes it, `characters` holds its text."""

    characters: Vector | None = None

    def __str__(self) -> str:
        return str.__str__(self) if self.characters is None else "".join(self.characters)

    def __len__(self) -> int:
        return str.__len__(self) if self.characters is None else len(self.characters)

    def __radd__(self, other: str) -> str:
        return other + str(self)


def _on_current_text(method: Any) -> Any:
    return lambda string, *arguments, **options: method(str(string), *arguments, **options)


for _name, _method in vars(str).items():  # so that Hy sees what Lisp has changed
    _is_operator = _name.strip("_") in "add contains eq format getitem hash iter mul ne".split()
    if (_is_operator or _name[0] != "_") and not isinstance(_method, staticmethod):
        setattr(String, _name, _on_current_text(_method))


class Array(Printed):
    """An array of any rank but one. Its `items` run row by row."""

    def __init__(self, dimensions: tuple[int, ...], items: list[Any]) -> None:
        self.dimensions = dimensions
        self.items = items


class StructureType(NamedTuple):
    name: Symbol
    slots: tuple[Symbol, ...]
    lineage: tuple[Symbol, ...]  # its own name, and those of the structures that it includes


class Structure(Printed):
    __slots__ = ("kind", "values")

    def __init__(self, kind: StructureType, values: list[Any]) -> None:
        self.kind = kind
        self.values = values


class Values(tuple[Any, ...]):
    """What a call returns in place of a single value. It is never stored."""

    __slots__ = ()


def primary(result: Any) -> Any:
    """The first value of a call, or NIL if it has none."""
    if type(result) is Values:
        return result[0] if result else NIL
    return result


def all_values(result: Any) -> tuple[Any, ...]:
    return result if type(result) is Values else (result,)


_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[ed][-+]?\d+)?", re.ASCII | re.IGNORECASE)
_LONGEST_INTEGER = 300


def number_or_word(text: str) -> int | float | Word:
    """The number that a field of a data file spells, or else its text. Nothing is evaluated."""
    if not _NUMBER.fullmatch(text):
        return Word(text)
    if text.lstrip("+-").isdigit() and len(text) <= _LONGEST_INTEGER:
        return int(text)
    return float(text.lower().replace("d", "e"))
