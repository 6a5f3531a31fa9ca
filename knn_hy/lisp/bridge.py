"""Functions that cross between Lisp and Python, which differ on truth, keywords and values."""

import inspect
from contextlib import suppress
from functools import wraps
from types import FunctionType
from typing import Any, cast

from knn_hy.lisp.values import (
    NIL,
    Nil,
    String,
    Symbol,
    Values,
    Vector,
    is_keyword,
    keyword,
    primary,
)
from knn_hy.lisp.words import Function, many_values

_NEED_CONVERTING = frozenset({Symbol, String, FunctionType, Nil})


def one_valued(function: Function) -> Function:
    """`function`, giving only its first value."""
    if not hasattr(function, "many_values"):
        return function
    return lambda *arguments: primary(function(*arguments))


def for_lisp(function: Function) -> Function:
    """A Python or Hy function as Lisp calls it. Its None is no value at all."""
    if original := getattr(function, "lisp_function", None):
        return cast(Function, original)

    @many_values
    def call(*arguments: Any) -> Any:
        if _NEED_CONVERTING.isdisjoint(map(type, arguments)):
            return _inward(function(*arguments))
        positional, options = [*map(outward, arguments)], {}
        while len(positional) > 1 and is_keyword(positional[-2]):
            value, key = positional.pop(), positional.pop()
            options[_python_name(key)] = value.name.lower() if is_keyword(value) else value
        if any(each is NIL for each in arguments):
            _spell_nil(function, positional, options)
        return _inward(function(*positional, **options))

    call.__name__ = getattr(function, "__name__", "python")
    call.python_function = function  # type: ignore[attr-defined]
    return call


def for_python(function: Function) -> Function:
    """A Lisp function as Python or Hy calls it."""

    @wraps(function, updated=())
    def call(*arguments: Any, **options: Any) -> Any:
        given = [NIL if each is None or each is False else unwrapped(each) for each in arguments]
        for key, value in options.items():
            given += keyword(key.replace("_", "-").upper()), value
        return outward(primary(function(*given)))

    call.lisp_function = function  # type: ignore[attr-defined]
    return call


def is_lisp_function(value: Any) -> bool:
    """Whether `value` is a function that Python must call through `for_python`."""
    if type(value) is not FunctionType:
        return False
    return "__environment__" in value.__globals__ or hasattr(value, "many_values")


def outward(value: Any) -> Any:
    """A Lisp value as Python should get it."""
    if is_lisp_function(value):
        return getattr(value, "python_function", None) or for_python(value)
    return str(value) if type(value) is String else value


def _inward(result: Any) -> Any:
    if type(result) is int or type(result) is float:
        return result
    if result is None:
        return Values()
    if getattr(result, "shape", None) == ():  # one of numpy's numbers or booleans
        result = result.item()
    is_empty_list = isinstance(result, list) and not result and type(result) is not Vector
    return NIL if result is False or is_empty_list else unwrapped(result)


def unwrapped(value: Any) -> Any:
    """Undo `for_python`."""
    return getattr(value, "lisp_function", value) if type(value) is FunctionType else value


def _python_name(key: Symbol) -> str:
    return key.name.lower().replace("-", "_")


def _spell_nil(function: Function, positional: list[Any], options: dict[str, Any]) -> None:
    """NIL becomes False for a parameter that is a flag, and None for one whose default is that."""
    with suppress(TypeError, ValueError):  # some functions do not say what they take
        for index, (name, each) in enumerate(inspect.signature(function).parameters.items()):
            is_flag = isinstance(each.default, bool) or "bool" in str(each.annotation)
            if is_flag or each.default is None:
                by_position = each.kind is not each.KEYWORD_ONLY and index < len(positional)
                holder, place = cast(Any, (positional, index) if by_position else (options, name))
                if (by_position or name in options) and holder[place] is NIL:
                    holder[place] = False if is_flag else None
