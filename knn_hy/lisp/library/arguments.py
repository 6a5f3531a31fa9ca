"""What the library's words make of their arguments: functions, lists, ranges, keys and tests.

Hy's values count too. A Python list is both a list and a vector, and a tuple is a vector.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from numbers import Integral
from operator import attrgetter
from types import FunctionType
from typing import Any

from knn_hy.lisp.bridge import one_valued
from knn_hy.lisp.conditions import LispError, Unsupported
from knn_hy.lisp.environment import running
from knn_hy.lisp.equality import SPELLED_SYMBOLS, STRINGS, eql
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import (
    LONGEST_LIST,
    NIL,
    Char,
    Cons,
    String,
    Symbol,
    Vector,
    character,
    is_hy_list,
    is_nil,
    linked,
    symbol,
)
from knn_hy.lisp.words import FUNCTIONS, Function, is_built_in, refuse_absent

LARGEST_ARRAY = 50_000_000
TEST_KEYS = "key test test-not"

Test = Callable[..., bool]


def wrong_type(value: Any, expected: str) -> LispError:
    return LispError(f"{brief(value)} is not {expected}", "type-error")


def is_symbol(value: Any) -> bool:
    return type(value) is Symbol or type(value) in SPELLED_SYMBOLS or value is True or is_nil(value)


def as_symbol(value: Any) -> Any:
    if not is_symbol(value):
        raise wrong_type(value, "a symbol")
    return symbol(str(value)) if type(value) in SPELLED_SYMBOLS else value


def any_function(designator: Any) -> Function:
    """`designator` if it is a function, or else the global function that this symbol names."""
    if type(designator) is FunctionType or (
        callable(designator) and not isinstance(designator, str)
    ):
        return designator
    if not isinstance(designator, str) or not is_symbol(designator):
        raise wrong_type(designator, "a function")
    if (name := as_symbol(designator)) in FUNCTIONS:
        return FUNCTIONS[name].function
    refuse_absent(name)
    if is_built_in(name) or running.get()[name].macro:
        raise LispError(f"{name.name} is a macro, not a function", "undefined-function")
    return running.get()[name].defined_function()


def as_function(designator: Any) -> Function:
    """As `any_function`, for a caller that wants just one value of it."""
    if type(designator) is FunctionType and not hasattr(designator, "many_values"):
        return designator
    return one_valued(any_function(designator))


def as_integer(value: Any) -> int:
    if type(value) is int:
        return value
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise wrong_type(value, "an integer")
    return int(value)


def as_count(value: Any) -> int:
    if (count := as_integer(value)) < 0:
        raise wrong_type(value, "0 or more")
    return count


def as_radix(value: Any) -> int:
    if not 2 <= (radix := as_integer(value)) <= 36:
        raise wrong_type(value, "a radix, from 2 to 36")
    return radix


def as_size(value: Any) -> int:
    if (size := as_count(value)) > LARGEST_ARRAY:
        raise Unsupported(f"{size:,} items is over the limit of {LARGEST_ARRAY:,}")
    return size


def as_character(value: Any) -> Char:
    if type(value) is not Char:
        raise wrong_type(value, "a character")
    return value


def as_text(value: Any) -> str:
    if type(value) not in STRINGS:
        raise wrong_type(value, "a string")
    return str(value)


def as_tail(value: Any) -> Any:
    return linked(value) if is_hy_list(value) else value


def as_list(value: Any) -> Any:
    """`value` as cells. Anything with a `car` and a `cdr` serves as a pair."""
    if type(value) is Cons or value is NIL:
        return value
    if is_nil(value) or is_hy_list(value):
        return linked(value or ())
    if not hasattr(value, "cdr"):
        raise wrong_type(value, "a list")
    return Cons(value.car, as_tail(value.cdr))


def split_list(value: Any) -> tuple[list[Any], Any]:
    """The items of a list, and what ends it."""
    chain = as_list(value)
    return ([], NIL) if chain is NIL else chain.split()


def list_items(value: Any) -> list[Any]:
    """The items of a proper list."""
    cars, end = split_list(value)
    if end is not NIL:
        raise wrong_type(value, "a proper list")
    return cars


def tails(value: Any) -> Iterator[Cons]:
    """Each pair of a list as it is reached, so the list may grow meanwhile, or be circular."""
    rest = as_list(value)
    for _ in range(LONGEST_LIST):
        if rest is NIL:
            return
        yield rest
        rest = rest.cdr if type(rest.cdr) is Cons else as_list(rest.cdr)
    list_items(value)  # says what is wrong with it


def list_walk(value: Any) -> Iterator[Any]:
    return map(attrgetter("car"), tails(value))


def walk(sequence: Any) -> Iterable[Any]:
    """As `items`, for a caller that may stop early."""
    return list_walk(sequence) if type(sequence) is Cons else items(sequence)


def items(sequence: Any) -> list[Any]:
    """The items of a list, a vector or a string. Do not change the result: it may be no copy."""
    if isinstance(sequence, list):
        return sequence
    if type(sequence) is Cons or is_nil(sequence):
        return list_items(sequence)
    if type(sequence) in STRINGS:
        return storage(sequence) if type(sequence) is String else [*map(character, sequence)]
    if isinstance(sequence, tuple | range):
        return [*sequence]
    if getattr(sequence, "ndim", 0):  # numpy's or pandas'
        return sequence.tolist()  # type: ignore[no-any-return]
    raise wrong_type(sequence, "a sequence")


def storage(vector: Any) -> list[Any]:
    """The Python list through which a vector or a string is changed."""
    if type(vector) is String:
        if vector.characters is None:
            vector.characters = Vector(map(character, str(vector)))
        return vector.characters
    if not isinstance(vector, list):
        raise wrong_type(vector, "a vector that can be changed")
    return vector


def overwrite(sequence: Any, start: int, values: list[Any]) -> Any:
    """Put `values` into `sequence` itself, from `start` on."""
    if type(sequence) is Cons or sequence is NIL:
        for cell, value in zip(cells(sequence)[start:], values, strict=False):
            cell.car = value
    else:
        checked = map(as_character, values) if type(sequence) is String else values
        storage(sequence)[start : start + len(values)] = checked
    return sequence


def cells(chain: Any) -> list[Cons]:
    """The pairs that a proper list is made of."""
    found, rest = [], as_list(chain)
    for _ in range(LONGEST_LIST):
        if type(rest) is not Cons:
            break
        found.append(rest)
        rest = rest.cdr
    return found if rest is NIL else [*tails(chain)]


def string_of(characters: list[Any]) -> String:
    return String("".join(map(as_character, characters)))


def like(sequence: Any, values: list[Any]) -> Any:
    """A new sequence of `values`, of the same kind as `sequence`."""
    if type(sequence) is list:
        return [*values]
    if type(sequence) in STRINGS:
        return string_of(values)
    is_list = type(sequence) is Cons or is_nil(sequence) or is_hy_list(sequence)
    if is_list:
        return linked(values)
    vector = Vector(values)
    vector.holds_bits = getattr(sequence, "holds_bits", False)
    return vector


def span(length: int, start: Any = 0, end: Any = NIL) -> range:
    """The indices from `start` up to `end`, which must lie in a sequence of this `length`."""
    first, last = as_count(start), length if is_nil(end) else as_count(end)
    if not first <= last <= length:
        message = f"{first} to {last} is outside a sequence of length {length}"
        raise LispError(message, "type-error")
    return range(first, last)


def keyed(key: Any, values: list[Any]) -> list[Any]:
    if is_nil(key):
        return values
    function = as_function(key)
    return [function(value) for value in values]


def comparison(test: Any = None, test_not: Any = None) -> Test:
    """The function of two items that `:test` or `:test-not` asks for."""
    if test is None and test_not is None:
        return eql
    if test is not None and test_not is not None:
        raise LispError("give :TEST or :TEST-NOT, not both", "program-error")
    function, wanted = as_function(test_not if test is None else test), test is not None
    if wanted and (predicate := getattr(function, "predicate", None)):
        return predicate  # type: ignore[no-any-return]
    return lambda a, b: is_nil(function(a, b)) is not wanted


def same_as(item: Any, key: Any = NIL, test: Any = None, test_not: Any = None) -> Test:
    """A test of whether something, by its `key`, matches `item`."""
    same = comparison(test, test_not)
    if is_nil(key):
        return partial(same, item)
    part = as_function(key)
    return lambda other: same(item, part(other))


def satisfying(predicate: Any, key: Any = NIL, wanted: bool = True) -> Test:
    """A test of whether `predicate`, of something's `key`, is as `wanted`."""
    function = as_function(predicate)
    if is_nil(key):
        return lambda other: is_nil(function(other)) is not wanted
    part = as_function(key)
    return lambda other: is_nil(function(part(other))) is not wanted
