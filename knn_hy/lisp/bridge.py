"""Functions that cross between Lisp and Python, which differ on truth, keywords and values."""

from functools import wraps
from typing import Any

from knn_hy.lisp.values import NIL, String, Values, is_keyword, keyword, primary
from knn_hy.lisp.words import Function, many_values


def one_valued(function: Function) -> Function:
    """`function`, giving only its first value."""
    if not hasattr(function, "many_values"):
        return function
    return lambda *arguments: primary(function(*arguments))


def for_lisp(function: Function) -> Function:
    """A Python or Hy function as Lisp calls it. Its None is no value at all."""
    if original := getattr(function, "lisp_function", None):
        return original  # type: ignore[no-any-return]

    @many_values
    def call(*arguments: Any) -> Any:
        positional, options = [*arguments], []
        while len(positional) > 1 and is_keyword(positional[-2]):
            value, key = positional.pop(), positional.pop()
            plain = value.name.lower() if is_keyword(value) else _plain(value)
            options.append((key.name.lower().replace("-", "_"), plain))
        result = function(*map(_plain, positional), **dict(options))
        if result is None:
            return Values()
        is_empty_list = isinstance(result, list) and not result and not hasattr(result, "spare")
        return NIL if result is False or is_empty_list else result

    call.__name__ = getattr(function, "__name__", "python")
    return call


def for_python(function: Function) -> Function:
    """A Lisp function as Python or Hy calls it."""

    @wraps(function, updated=())
    def call(*arguments: Any, **options: Any) -> Any:
        given = [NIL if each is None or each is False else each for each in arguments]
        for key, value in options.items():
            given += keyword(key.replace("_", "-").upper()), value
        return primary(function(*given))

    call.lisp_function = function  # type: ignore[attr-defined]
    return call


def _plain(value: Any) -> Any:
    if type(value) is String:
        return str(value)
    return one_valued(value) if callable(value) else value
