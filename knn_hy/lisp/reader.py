"""Turn text into Lisp forms. Nothing is evaluated, so `#.` is refused."""

import math
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import Any

from knn_hy.lisp.conditions import LispError, Unsupported, absent
from knn_hy.lisp.values import (
    NIL,
    Array,
    Cons,
    String,
    Symbol,
    Vector,
    character,
    intern,
    keyword,
    linked,
    symbol,
)

DEEPEST_FORM = 250
LONGEST_NUMBER = 100_000

QUOTE, FUNCTION = symbol("quote"), symbol("function")
BACKQUOTE, COMMA, COMMA_AT = symbol("%backquote"), symbol("%comma"), symbol("%comma-at")
PREFIXES = {"'": QUOTE, "#'": FUNCTION, "`": BACKQUOTE, ",": COMMA, ",@": COMMA_AT, ",.": COMMA_AT}
CHARACTER_NAMES = {
    "Nul": "\0",
    "Bel": "\a",
    "Backspace": "\b",
    "Tab": "\t",
    "Newline": "\n",
    "Page": "\f",
    "Return": "\r",
    "Esc": "\x1b",
    "Rubout": "\x7f",
}
_NAMED = {name.upper(): named for name, named in CHARACTER_NAMES.items()}
_NAMED |= {"SPACE": " ", "LINEFEED": "\n", "NULL": "\0", "ESCAPE": "\x1b"}
_PACKAGES = {"CL": "", "COMMON-LISP": "", "CL-USER": "", "PPCRE": "PPCRE:", "CL-PPCRE": "PPCRE:"}
_RADIXES = {"b": 2, "o": 8, "x": 16}

_BLANKS = re.compile(r"(?:[ \t\n\r\f]+|;[^\n]*)*+")
_COMMENT_MARK = re.compile(r"#\||\|#")
_PREFIX = re.compile(r"#?'|`|,[@.]?")
_DISPATCH = re.compile(r"#([0-9]{0,4})(.?)", re.DOTALL)
_STRING = re.compile(r'"((?:[^"\\]+|\\.)*+)"', re.DOTALL)
_TOKEN = re.compile(r"""(?:[^ \t\n\r\f()'"`,;|\\]+|\\.|\|(?:[^|\\]|\\.)*+\|)*+""", re.DOTALL)
_TOKEN_PART = re.compile(r"([^|\\]+)|(\\.)|\|((?:[^|\\]|\\.)*+)\|", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_RATIONAL = re.compile(r"([-+]?\d+)(?:\.|/(\d+))?", re.ASCII)
_FLOAT = re.compile(r"([-+]?(?:\d++(?:\.\d*+)?|\.\d++))(?:[edfsl]([-+]?\d++))?", re.ASCII | re.I)
_DOT, _CLOSE = object(), object()


class Reader:
    """Reads one form after another from `text`, and notes the line on which each list starts."""

    def __init__(self, text: str, position: int = 0, line: int = 1) -> None:
        self.text, self.position = text, position
        self.lines: dict[int, int] = {}  # by the id of the list
        self._line, self._counted = line, position
        self._depth = self._backquotes = 0

    @property
    def line(self) -> int:
        self._line += self.text.count("\n", self._counted, self.position)
        self._counted = self.position
        return self._line

    def at_end(self) -> bool:
        """Skip blanks and comments, and say whether nothing is left."""
        while self._take(_BLANKS) and self.text.startswith("#|", self.position):
            self._skip_block_comment()
        return self.position >= len(self.text)

    def read(self) -> Any:
        form = self._next()
        if form is _CLOSE:
            raise _malformed("there is a ) too many")
        if form is _DOT:
            raise _malformed("a dot belongs just before the last item of a list")
        return form

    def _next(self) -> Any:
        if self.at_end():
            raise _unfinished()
        self._depth += 1
        try:
            if self._depth > DEEPEST_FORM:
                raise Unsupported(f"the form is nested more than {DEEPEST_FORM} deep")
            return self._form(self.text[self.position])
        finally:
            self._depth -= 1

    def _form(self, first: str) -> Any:
        if first in "()":
            self.position += 1
            return self._list() if first == "(" else _CLOSE
        if first == '"':
            if not (string := self._take(_STRING)):
                raise _unfinished()
            return String(_ESCAPE.sub(r"\1", string[1]))
        if prefix := self._take(_PREFIX):
            return self._prefixed(PREFIXES[prefix[0]])
        if first == "#":
            return self._after_hash(*self._take(_DISPATCH).groups())
        return _atom(self._token())

    def _list(self) -> Any:
        items: list[Any] = []
        line, end = self.line, NIL
        while (item := self._next()) is not _CLOSE:
            if item is _DOT:
                end = self.read()
                if not items or self._next() is not _CLOSE:
                    raise _malformed("a dot belongs just before the last item of a list")
                break
            items.append(item)
        form = linked(items, end)
        self.lines[id(form)] = line
        return form

    def _prefixed(self, head: Symbol) -> Any:
        step = (head is BACKQUOTE) - (head in (COMMA, COMMA_AT))
        self._backquotes += step
        if self._backquotes < 0:
            raise _malformed("a comma belongs inside a backquote")
        form = self.read()
        self._backquotes -= step
        return linked([head, form])

    def _after_hash(self, number: str, letter: str) -> Any:
        if letter == "(" and not number:
            return Vector(_items(self._list()))
        if letter == "\\":
            self.position -= 1
            return _character(self._token()[1:])
        if letter == ":":
            return Symbol.named(_name(self._token()), "#:")
        if letter in ("a", "A") and number:
            return _array(int(number), self.read())
        if radix := int(number or 0) if letter in ("r", "R") else _RADIXES.get(letter.lower()):
            digits = self._token()
            try:
                return int(digits, radix)
            except ValueError:
                raise _malformed(f"{digits[:40]} is not an integer in base {radix}") from None
        raise absent(f"#{number}{letter} syntax") if letter else _unfinished()

    def _token(self) -> str:
        token: str = self._take(_TOKEN)[0]
        if self.text.startswith(("|", "\\"), self.position):
            raise _unfinished()
        return token

    def _skip_block_comment(self) -> None:
        depth = 0
        for mark in _COMMENT_MARK.finditer(self.text, self.position):
            depth += 1 if mark[0] == "#|" else -1
            if not depth:
                self.position = mark.end()
                return
        raise _unfinished()

    def _take(self, pattern: re.Pattern[str]) -> Any:
        if match := pattern.match(self.text, self.position):
            self.position = match.end()
        return match


def _atom(token: str) -> Any:
    if _RATIONAL.fullmatch(token) or _FLOAT.fullmatch(token):
        return _number(token)
    if not token.strip("."):
        if token != ".":
            raise _malformed("there are too many dots")
        return _DOT
    if token.startswith(("[", "{")) or (token.endswith(("]", "}")) and "\\" not in token):
        raise Unsupported("brackets and braces are Hy's, and this form is Lisp")
    package, colon, rest = token.partition(":")
    if not colon or "|" in package or "\\" in package:
        return intern(_name(token))
    if not package:
        return keyword(_name(rest))
    if package.upper() not in _PACKAGES:
        raise Unsupported(f"there are no packages here, so there is no {token.upper()}")
    return intern(_PACKAGES[package.upper()] + _name(rest.removeprefix(":")))


def _name(token: str) -> str:
    """Capitals, but for what is escaped."""
    return "".join(
        upcase(plain) or _ESCAPE.sub(r"\1", escaped or barred)
        for plain, escaped, barred in _TOKEN_PART.findall(token)
    )


def upcase(text: str) -> str:
    """Lisp changes a letter's case only if the change can be undone, so ß stays."""
    if text.isascii():
        return text.upper()
    return "".join(each.upper() if each.upper().lower() == each else each for each in text)


def _number(token: str) -> int | Fraction | float:
    if len(token) > LONGEST_NUMBER:
        raise Unsupported(f"a number may have at most {LONGEST_NUMBER:,} digits")
    if rational := _RATIONAL.fullmatch(token):
        # By way of Decimal, since `int` stops at 4,300 digits.
        top, bottom = int(Decimal(rational[1])), int(Decimal(rational[2] or 1))
        if not bottom:
            raise _malformed(f"{token} divides by zero")
        return Fraction(top, bottom) if top % bottom else top // bottom
    mantissa, exponent = _FLOAT.findall(token)[0]
    number = float(f"{mantissa}e{exponent or 0}")
    if math.isinf(number) or (not number and mantissa.strip("+-.0")):
        raise _malformed(f"{token} is out of the range of floats")
    return number


def _character(name: str) -> str:
    try:
        found = name if len(name) == 1 else _NAMED.get(name.upper())
        return character(found or unicodedata.lookup(name.replace("_", " ")))
    except (KeyError, UnicodeError):
        raise _malformed(f"#\\{name[:40]} is not a character") from None


def _array(rank: int, contents: Any) -> Array | Vector:
    level, dimensions = [contents], []
    for _ in range(rank):
        rows = [_items(row) for row in level]
        if len(set(map(len, rows))) > 1:
            raise _malformed("the rows of an array must have one length")
        dimensions.append(len(rows[0]) if rows else 0)
        level = [item for row in rows for item in row]
    return Vector(level) if rank == 1 else Array(tuple(dimensions), level)


def _items(form: Any) -> list[Any]:
    if form is NIL or type(form) is Vector or (type(form) is Cons and form.split()[1] is NIL):
        return [*form]
    raise _malformed("an array is written with proper lists")


def _malformed(message: str) -> LispError:
    return LispError(message, "reader-error")


def _unfinished() -> LispError:
    return LispError("the input ends in the middle of a form", "end-of-file")
