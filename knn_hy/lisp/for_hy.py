"""The library as Hy code calls it: with Python's keywords, Python's truth, and one value."""

import builtins
from functools import wraps
from typing import Any

import hy

from knn_hy.lisp.library.sequences import map_
from knn_hy.lisp.values import NIL, Values, is_nil, number_or_word
from knn_hy.lisp.words import CONSTANTS, FUNCTIONS, Function


def words() -> dict[str, Any]:
    """Each function and constant, by its Hy name. But for `map`, Python's names stay Python's."""
    found: dict[str, Any] = {"t": True, "nil": NIL, **CONSTANTS}
    found |= {name: _one_valued(word.direct) for name, word in FUNCTIONS.items()}
    public = {hy.mangle(name): value for name, value in found.items() if name[0] not in "%("}
    own = {key: value for key, value in public.items() if not hasattr(builtins, key)}
    return own | {"map": map_, "read_field": read_field}


def _one_valued(function: Function) -> Function:
    if not hasattr(function, "many_values"):
        return function

    @wraps(function, updated=())
    def first_value(*arguments: Any, **options: Any) -> Any:
        result = function(*arguments, **options)
        return next(iter(result), None) if type(result) is Values else result

    return first_value


class EitherMap(map):  # type: ignore[type-arg]
    """Python's `map`, and also the article's (map 'vector f xs), which Python's would reject."""

    def __new__(cls, first: Any, *rest: Any, **options: Any) -> Any:
        if isinstance(first, str) or is_nil(first):
            return map_(first, *rest)
        return super().__new__(cls, first, *rest, **options)


def read_field(text: str) -> Any:
    """The number or the label in one field of a data file. Nothing is evaluated."""
    return number_or_word(text.strip().strip('"').strip())
