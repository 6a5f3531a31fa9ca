"""Characters and strings."""

import operator
import re
import sys
from collections.abc import Callable
from itertools import pairwise, takewhile
from typing import Any

from knn_hy.lisp.conditions import LispError, Unsupported
from knn_hy.lisp.library.arguments import (
    as_character,
    as_count,
    as_radix,
    as_text,
    is_symbol,
    items,
    span,
    wrong_type,
)
from knn_hy.lisp.library.control import symbol_name
from knn_hy.lisp.printer import brief, lisp_repr
from knn_hy.lisp.reader import upcase
from knn_hy.lisp.values import NIL, Char, String, Values, character, is_nil, linked
from knn_hy.lisp.words import defun, many_values

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_BLANKS = " \t\n\r\f"

Order = Callable[[Any, Any], bool]


def _define_character_order(name: str, holds: Order, order: str) -> None:
    def compare(char: Any, *others: Any) -> bool:
        return all(holds(a, b) for a, b in pairwise([*map(as_character, (char, *others))]))

    compare.__doc__ = f"Whether each character {order} the next."
    defun(name, predicate=True)(compare)


_define_character_order("char=", operator.eq, "is")
_define_character_order("char<", operator.lt, "comes before")
_define_character_order("char>", operator.gt, "comes after")
_define_character_order("char<=", operator.le, "does not come after")
_define_character_order("char>=", operator.ge, "does not come before")


@defun("char-code")
def char_code(char: Any) -> int:
    """The Unicode number of `char`."""
    return ord(as_character(char))


@defun("code-char")
def code_char(code: Any) -> Char:
    """The character with this Unicode number."""
    if as_count(code) > sys.maxunicode:
        raise wrong_type(code, "the code of a character")
    return character(chr(code))


@defun("digit-char-p")
def digit_char_p(char: Any, radix: Any = 10) -> Any:
    """The value of `char` as a digit, or NIL."""
    value = int(char) if as_character(char).isdecimal() else _DIGITS.find(char.lower())
    return value if 0 <= value < as_radix(radix) else NIL


@defun("alpha-char-p", predicate=True)
def alpha_char_p(char: Any) -> bool:
    """Whether `char` is a letter."""
    return as_character(char).isalpha()


@defun("string")
def string(designator: Any) -> str:
    """A string, the name of a symbol, or a character, as a string."""
    if is_symbol(designator):
        return symbol_name(designator)
    if type(designator) is Char:
        return String(designator)
    as_text(designator)
    return designator  # type: ignore[no-any-return]


def _three_parts(designator: Any, start: Any, end: Any) -> tuple[str, str, str]:
    text = str(string(designator))
    indices = span(len(text), start, end)
    return text[: indices.start], text[indices.start : indices.stop], text[indices.stop :]


def downcase(text: str) -> str:
    return "".join(each.lower() if each.lower().upper() == each else each for each in text)


@defun("string-upcase")
def string_upcase(string: Any, *, start: Any = 0, end: Any = NIL) -> String:
    """`string` in capitals."""
    before, text, after = _three_parts(string, start, end)
    return String(before + upcase(text) + after)


@defun("string-downcase")
def string_downcase(string: Any, *, start: Any = 0, end: Any = NIL) -> String:
    """`string` in small letters."""
    before, text, after = _three_parts(string, start, end)
    return String(before + downcase(text) + after)


@defun("string-trim")
def string_trim(characters: Any, designator: Any) -> String:
    """The string, without any of `characters` at either end."""
    unwanted = "".join(each for each in items(characters) if type(each) is Char)
    return String(str(string(designator)).strip(unwanted))


def _define_string_order(name: str, holds: Order, summary: str) -> None:
    def compare(
        one: Any, other: Any, *, start1: Any = 0, end1: Any = NIL, start2: Any = 0, end2: Any = NIL
    ) -> Any:
        first, second = _three_parts(one, start1, end1)[1], _three_parts(other, start2, end2)[1]
        if not holds(first, second):
            return NIL
        if holds("", ""):  # a test of sameness has no place to give
            return True
        return start1 + len([*takewhile(bool, map(operator.eq, first, second))])

    compare.__doc__ = summary
    defun(name)(compare)


def _is_same_but_for_case(one: str, other: str) -> bool:
    return downcase(one) == downcase(other)


_define_string_order("string=", operator.eq, "Whether the two strings are the same.")
_define_string_order("string-equal", _is_same_but_for_case, "Whether they are, but for case.")
_define_string_order("string/=", operator.ne, "Where the two strings first differ, or NIL.")
_define_string_order("string<", operator.lt, "Where they differ, if `one` comes first, or NIL.")
_define_string_order("string>", operator.gt, "Where they differ, if `one` comes last, or NIL.")


@defun("parse-integer")
@many_values
def parse_integer(
    string: Any, *, start: Any = 0, end: Any = NIL, radix: Any = 10, junk_allowed: Any = NIL
) -> Values:
    """The integer that `string` spells, and the index at which reading stopped."""
    before, text, _ = _three_parts(as_text(string), start, end)
    pattern = f"[{_BLANKS}]*([-+]?)([{_DIGITS[: as_radix(radix)]}]*)([{_BLANKS}]*)"
    found: Any = re.match(pattern, text, re.IGNORECASE | re.ASCII)
    number = int(found[1] + found[2], radix) if found[2] else NIL
    if not is_nil(junk_allowed):
        return Values((number, len(before) + found.end(2)))
    if number is NIL or found.end() < len(text):
        is_junk = found.end() < len(text)
        report = f"junk in string {lisp_repr(string)}" if is_junk else None
        raise LispError(f"{brief(string)} does not spell an integer", "parse-error", report)
    return Values((number, len(before) + len(text)))


@defun("ppcre:split")
def split(pattern: Any, string: Any) -> Any:
    """The pieces of `string` between matches of `pattern`, less any empty ones at the end."""
    regex = re.escape(pattern) if type(pattern) is Char else as_text(pattern)
    text, pieces, start = as_text(string), [], 0
    if "[:" in regex:
        raise Unsupported("named classes of characters, such as [:alpha:], are not here")
    try:
        matches = [*re.finditer(regex, text)]
    except re.error as error:
        raise Unsupported(
            f"the regular expression {brief(pattern)} is not taken: {error}"
        ) from None
    for match in matches:
        if match.end() > start:
            pieces.append(text[start : match.start()])
            start = match.end()
    pieces.append(text[start:])
    while pieces and not pieces[-1]:
        pieces.pop()
    return linked(map(String, pieces))
