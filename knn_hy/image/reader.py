"""Hy's reader, taught the Common Lisp spellings that Hy would otherwise reject."""

import re
from collections.abc import Callable
from typing import Any

import hy
from hy.models import Dict, Expression, Float, FString, Keyword, List, Set, String, Symbol, Tuple

from knn_hy.lisp.values import number_or_word

_CHARACTER_NAMES = {"space": " ", "tab": "\t", "newline": "\n"}
_HY_BINDERS = "setv setx import require del global lfor gfor sfor dfor match".split()


class LispReader(hy.HyReader):  # type: ignore[misc]
    r"""Also reads `#'car`, `#\,`, `#| comments |#`, `1.5d0` and `1/2`."""

    def __init__(self) -> None:
        super().__init__()
        self.reader_macros["'"] = lambda *_: Expression([Symbol("function"), self.parse_one_form()])
        self.reader_table["#"] = LispReader._after_hash

    def _after_hash(self, key: str) -> Any:
        if self.peek_and_getc("\\"):
            name = self.getc() + self.read_ident()
            if len(character := _CHARACTER_NAMES.get(name.lower(), name)) != 1:
                raise ValueError(f"#\\{name} is not a character")
            return String(character)
        if self.peek_and_getc("|"):
            for character in self.chars():
                if character == "|" and self.peek_and_getc("#"):
                    return None
        return self.tag_dispatch(key)

    def read_default(self, key: str) -> Any:
        # A digit starts no string prefix, so the rest of the token can be taken here.
        if key.isdigit() or (key in "+-" and self.peekc().isdigit()):
            key += self.read_ident()
            if ratio := re.fullmatch(r"([-+]?\d+)/(\d+)", key):
                return Float(int(ratio[1]) / int(ratio[2]))
            if isinstance(number := number_or_word(key), float):
                return Float(number)
        return super().read_default(key)


def parts(form: Any) -> list[Any]:
    """`form` and everything inside it."""
    found = [form]
    for item in found:
        if isinstance(item, hy.models.Sequence):
            found.extend(item)
    return found


def fold_case(form: Any, is_defined: Callable[[str], bool]) -> Any:
    """`form` with its names in lower case, as if case did not matter, unless it is plainly Hy.

    A name that is defined as it is spelled, such as `True` or `N`, is left alone.
    """

    def fold(item: Any) -> Any:
        if isinstance(item, Symbol) and not is_defined(item):
            return Symbol("N" if str(item) == "n" else item.lower(), from_parser=True).replace(item)
        if isinstance(item, Keyword) and item.name.isupper() and len(item.name) > 1:
            return Keyword(item.name.lower()).replace(item)
        if isinstance(item, Expression | Tuple) and item[:1] != Expression([Symbol(".")]):
            return type(item)(map(fold, item)).replace(item)
        return item

    return form if any(map(_is_only_hy, parts(form))) else fold(form)


def _is_only_hy(item: Any) -> bool:
    return isinstance(item, List | Dict | Set | FString) or (
        isinstance(item, Symbol) and str(item) in _HY_BINDERS
    )
