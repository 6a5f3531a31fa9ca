"""Tests of type and of sameness, type specifiers, and conversions."""

from collections.abc import Callable
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any

from knn_hy.lisp import equality
from knn_hy.lisp.conditions import CONDITION_TYPES, LispError, absent, is_of_type
from knn_hy.lisp.environment import running
from knn_hy.lisp.equality import STRINGS, HashTable, eql
from knn_hy.lisp.library.arguments import (
    Test,
    any_function,
    as_function,
    as_symbol,
    is_symbol,
    items,
    list_items,
    string_of,
    wrong_type,
)
from knn_hy.lisp.library.numbers import as_float, is_number
from knn_hy.lisp.printer import brief
from knn_hy.lisp.streams import Stream
from knn_hy.lisp.values import (
    FIXNUMS,
    NIL,
    Array,
    Char,
    Cons,
    Structure,
    Symbol,
    Vector,
    character,
    is_hy_list,
    is_keyword,
    is_nil,
    linked,
    primary,
    symbol,
)
from knn_hy.lisp.words import defun, is_standard


@defun("eq", predicate=True)
def eq(a: Any, b: Any) -> bool:
    """Whether `a` and `b` are one object. Equal small integers are."""
    is_boxed = type(a) in (float, Fraction) or (type(a) is int and a not in FIXNUMS)
    return a is b or (not is_boxed and eql(a, b))


defun("eql", predicate=True)(eql)
defun("equal", predicate=True)(equality.equal)
defun("equalp", predicate=True)(equality.equalp)


def is_pair(value: Any) -> bool:
    if type(value) is Cons or value is NIL:
        return value is not NIL
    return bool(value) if is_hy_list(value) else hasattr(value, "cdr")


def is_list(value: Any) -> bool:
    return is_pair(value) or is_nil(value) or is_hy_list(value)


def is_vector(value: Any) -> bool:
    is_numpy_vector = getattr(value, "ndim", None) == 1
    return isinstance(value, list | tuple) or type(value) in STRINGS or is_numpy_vector


def _is_integer(value: Any) -> bool:
    return type(value) is int or (is_number(value) and isinstance(value, Integral))


def _is_float(value: Any) -> bool:
    return isinstance(value, float)


def _is_string(value: Any) -> bool:
    return type(value) in STRINGS


_TYPES: dict[str, Test] = {
    "t": lambda value: True,
    "nil": lambda value: False,
    "null": is_nil,
    "boolean": lambda value: value is True or is_nil(value),
    "symbol": is_symbol,
    "keyword": is_keyword,
    "cons": is_pair,
    "atom": lambda value: not is_pair(value),
    "list": is_list,
    "number": is_number,
    "real": is_number,
    "rational": lambda value: is_number(value) and isinstance(value, Rational),
    "ratio": lambda value: type(value) is Fraction,
    "integer": _is_integer,
    "fixnum": lambda value: _is_integer(value) and int(value) in FIXNUMS,
    "bignum": lambda value: _is_integer(value) and int(value) not in FIXNUMS,
    "bit": lambda value: _is_integer(value) and value in (0, 1),
    "unsigned-byte": lambda value: _is_integer(value) and value >= 0,
    "signed-byte": _is_integer,
    "float": _is_float,
    "double-float": _is_float,
    "long-float": _is_float,
    "single-float": lambda value: False,
    "short-float": lambda value: False,
    "character": lambda value: type(value) is Char,
    "base-char": lambda value: type(value) is Char and value.isascii(),
    "string": _is_string,
    "vector": is_vector,
    "simple-vector": lambda value: type(value) is Vector and value.spare is None,
    "array": lambda value: type(value) is Array or is_vector(value),
    "sequence": lambda value: is_list(value) or is_vector(value),
    "function": lambda value: callable(value) and not isinstance(value, str),
    "hash-table": lambda value: type(value) is HashTable,
    "stream": lambda value: isinstance(value, Stream),
    "structure-object": lambda value: type(value) is Structure,
}
_RANGED_TYPES = ("integer", "rational", "real", "float", "double-float")


def _define_predicate(name: str, kind: str) -> None:
    def predicate(value: Any) -> bool:
        return test(value)

    test, predicate.__doc__ = _TYPES[kind], f"Whether `value` is of the type {kind}."
    defun(name, predicate=True)(predicate)


for _kind in """cons list symbol keyword number integer float rational string character vector
array function""".split():
    _define_predicate(f"{_kind}p", _kind)
_define_predicate("atom", "atom")
_define_predicate("hash-table-p", "hash-table")


def type_name(kind: Any) -> str:
    """The name that starts the type specifier `kind`, in lower case."""
    name = as_symbol(kind.car if type(kind) is Cons else kind)
    return "t" if name is True else "nil" if name is NIL else str(name)


def type_test(kind: Any) -> Test:
    """A test of whether a value is of the type that `kind` specifies."""
    name = type_name(kind)
    if type(kind) is Cons:
        return _compound_test(name, list_items(kind.cdr))
    if name in _TYPES:
        return _TYPES[name]
    if name in CONDITION_TYPES:
        return lambda value: isinstance(value, LispError) and is_of_type(value, name)
    if is_standard(name) or is_keyword(kind):
        raise absent(f"type {name.upper()}")

    def is_structure(value: Any) -> bool:
        if name not in running.get().structures:
            raise LispError(f"there is no type {name.upper()}")
        return type(value) is Structure and name in value.kind.lineage

    return is_structure


def _compound_test(name: str, arguments: list[Any]) -> Test:
    match name, arguments:
        case "or" | "and" | "not", _:
            tests, combine = [*map(type_test, arguments)], all if name == "and" else any
            return lambda value: combine(test(value) for test in tests) is (name != "not")
        case "member" | "eql", _:
            return lambda value: any(eql(value, each) for each in arguments)
        case "satisfies", [predicate]:
            return lambda value: not is_nil(as_function(predicate)(value))
        case "mod", [int(limit)]:
            return _compound_test("integer", [0, limit - 1])
        case "unsigned-byte", [int(bits)]:
            return lambda value: _TYPES[name](value) and value.bit_length() <= bits
        case "signed-byte", [int(bits)]:
            return lambda value: _is_integer(value) and max(value, ~value).bit_length() < bits
        case _, ([] | [_] | [_, _]) if name in _RANGED_TYPES:
            low, high, *_ = [*arguments, "*", "*"]
            return lambda value: _TYPES[name](value) and _below(low, value) and _below(value, high)
        case "vector", ([] | [_] | [_, _]):
            element, size, *_ = [*arguments, "*", "*"]
            return _vector_test(element, size)
        case "string", ([] | [_]):
            return lambda value: _is_string(value) and arguments in ([], ["*"], [len(str(value))])
    raise absent(f"type ({name.upper()} ...)")


def _below(low: Any, high: Any) -> bool:
    """Whether `low` is at most `high`. A bound may be * for none, or in a list to exclude it."""
    if "*" in (low, high):
        return True
    if Cons in (type(low), type(high)):
        return bool(getattr(low, "car", low) < getattr(high, "car", high))
    return bool(low <= high)


def _vector_test(element: Any, size: Any) -> Test:
    if type_name(element) not in ("*", "t", "symbol", "character"):
        raise absent(f"type (VECTOR {brief(element)})")

    def test(value: Any) -> bool:
        holds_those = element == "*" or (element == "character") == _is_string(value)
        return is_vector(value) and holds_those and size in ("*", len(items(value)))

    return test


def declared_type_check(kind: Any) -> Callable[[Any], Any] | None:
    """What passes on a value that is declared to be a `kind`. Others are taken on trust."""
    name = kind if type(kind) is Symbol else ""
    test = _TYPES.get("float" if name.endswith("-float") else name)

    def check(result: Any) -> Any:
        if test and not test(primary(result)):
            raise wrong_type(primary(result), f"of its declared type, {name.upper()}")
        return result

    return check if test else None


@defun("typep", predicate=True)
def typep(value: Any, kind: Any) -> bool:
    """Whether `value` is of the type `kind`."""
    return bool(type_test(kind)(value))


_SEQUENCE_MAKERS: dict[str, Callable[[list[Any]], Any]] = {
    "vector": Vector,
    "list": linked,
    "string": string_of,
    "simple-vector": Vector,
    "cons": linked,
    "null": linked,
}


def sequence_of_type(kind: Any, values: list[Any]) -> Any:
    test, name = type_test(kind), type_name(kind)
    if name not in _SEQUENCE_MAKERS:
        raise wrong_type(kind, "a type of sequence")
    is_text = type(kind) is Cons and kind.cdr.car == "character"
    if not test(sequence := _SEQUENCE_MAKERS["string" if is_text else name](values)):
        raise wrong_type(sequence, f"of the type {brief(kind)}")
    return sequence


@defun("character")
def designated_character(designator: Any) -> Char:
    """The character that a string or a symbol of one letter stands for."""
    text = getattr(designator, "name", designator)
    if not isinstance(text, str) or len(str(text)) != 1:
        raise wrong_type(designator, "one character")
    return character(str(text))


@defun("coerce")
def coerce(value: Any, kind: Any) -> Any:
    """`value` as a 'list, 'vector, 'string, 'float, 'character or 'function."""
    name = type_name(kind)
    if typep(value, kind) and not is_hy_list(value):
        return value
    if name.endswith("float"):
        return as_float(value)
    if name == "character":
        return designated_character(value)
    if name == "function":
        return any_function(symbol("eval"))(value) if type(value) is Cons else any_function(value)
    if name not in _SEQUENCE_MAKERS:
        raise wrong_type(value, f"convertible to {brief(kind)}")
    return sequence_of_type(kind, [*items(value)])
