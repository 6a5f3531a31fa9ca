"""Print values as SBCL does: on one line, or filled to a width and cut to a length."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any

import hy

from knn_hy.lisp.conditions import LispError, Unsupported
from knn_hy.lisp.equality import HashTable
from knn_hy.lisp.reader import CHARACTER_NAMES, PREFIXES, upcase
from knn_hy.lisp.values import (
    NIL,
    Array,
    Char,
    Cons,
    Printed,
    String,
    Structure,
    Symbol,
    Vector,
    Word,
    is_nil,
)
from knn_hy.terminal import printable

RIGHT_MARGIN = 80
_SHORTHANDS = {head: prefix for prefix, head in reversed(PREFIXES.items())}
_NAMES_OF_CHARACTERS = {named: name for name, named in CHARACTER_NAMES.items()}
_HY_BRACKETS: dict[type, tuple[str, str]] = {list: ("[", "]"), tuple: ("#(", ")"), set: ("#{", "}")}
_LOOKS_NUMERIC = re.compile(r"(?=.*\d)[-+\d.^_](?:[-+\d./^_]|(?<![A-Z])[A-Z](?![A-Z]))*(?<![-+])")
_NEEDS_BARS = frozenset(" \t\n\r\f()'\"`,;|\\#")
# Where SBCL takes a list for code, and so writes an empty list as () rather than NIL.
_EMPTY_LIST_AT = dict.fromkeys(["defun", "defmacro"], 2) | dict.fromkeys(
    "lambda let let* flet labels do do* dolist dotimes destructuring-bind".split(), 1
)


@dataclass
class _Group:
    """A bracketed value, whose parts may go on several lines."""

    opening: str
    parts: "list[str | _Group]"
    closing: str
    comma: str = ""
    flat: str = field(init=False)

    def __post_init__(self) -> None:
        self.flat = self.opening + f"{self.comma} ".join(map(str, self.parts)) + self.closing

    def __str__(self) -> str:
        return self.flat


@dataclass(frozen=True)
class Printer:
    """`escape` is `prin1` rather than `princ`. `as_hy` spells Python's atoms as Hy does."""

    escape: bool = True
    length: int | None = None
    as_hy: bool = False

    def text(self, value: Any, width: int | None = None, column: int = 0) -> str:
        outline = self._outline(value)
        return str(outline) if width is None else _filled(outline, column, width)

    def _outline(self, value: Any) -> str | _Group:
        kind = type(value)
        if kind is Cons:
            return self._list(value)
        if kind is Vector and value.holds_bits:
            return f"#*{''.join(map(str, value))}"
        if kind is Vector:
            return self._in_lisp()._group("#(", value, ")")
        if kind is Array:
            return self._rows(f"#{len(value.dimensions)}A", value.items, value.dimensions)
        if kind is Structure:
            slots = zip(value.kind.slots, value.values, strict=True)
            pairs = [_Group(f":{slot.name} ", [self._outline(held)], "") for slot, held in slots]
            return _Group("#S(", [self._outline(value.kind.name), *pairs], ")")
        if kind is dict:
            entries = [self._group("", entry, "") for entry in [*value.items()][: self.length]]
            return _Group("{", [*entries, *self._omitted(value)], "}")
        if kind in _HY_BRACKETS:
            opening, closing = _HY_BRACKETS[kind]
            return self._group(opening, [*value], closing)
        if isinstance(value, list) and hasattr(value, "item_repr"):  # such as Prolog's lists
            parts = [*map(value.item_repr, value[: self.length]), *self._omitted(value)]
            return _Group("[", parts, "]", ",")
        return self._atom(value)

    def _in_lisp(self) -> "Printer":
        return Printer(self.escape, self.length) if self.as_hy else self

    def _group(self, opening: str, items: Sequence[Any], closing: str) -> _Group:
        parts = [self._outline(item) for item in items[: self.length]]
        return _Group(opening, [*parts, *self._omitted(items)], closing)

    def _omitted(self, items: Sequence[Any]) -> list[str]:
        left = 0 if self.length is None else len(items) - self.length
        return [f"... {left} more"] if left > 0 else []

    def _list(self, cons: Cons) -> _Group:
        items, end = cons.split()
        head = items[0] if type(items[0]) is Symbol else ""
        if head in _SHORTHANDS and len(items) == 2 and end is NIL:
            return self._in_lisp()._group(_SHORTHANDS[head], items[1:], "")
        group = self._in_lisp()._group("(", items, ")")
        parts, place = group.parts, _EMPTY_LIST_AT.get(head)
        if end is not NIL:
            return _Group("(", [*parts, _Group(". ", [self._in_lisp()._outline(end)], "")], ")")
        if place and parts[place : place + 1] == ["NIL"]:
            return _Group("(", [*parts[:place], "()", *parts[place + 1 :]], ")")
        return group

    def _rows(self, prefix: str, items: list[Any], dimensions: tuple[int, ...]) -> _Group:
        if len(dimensions) < 2:
            brackets = "()" if dimensions else ("", "")
            return self._in_lisp()._group(prefix + brackets[0], items, brackets[1])
        size, rows = math.prod(dimensions[1:]), range(dimensions[0])
        parts = [
            self._rows("", items[row * size : (row + 1) * size], dimensions[1:])
            for row in rows[: self.length]
        ]
        return _Group(f"{prefix}(", [*parts, *self._omitted(rows)], ")")

    def _atom(self, value: Any) -> str:
        kind = type(value)
        if kind is int:
            return integer_text(value)
        if kind is Fraction:
            return f"{integer_text(value.numerator)}/{integer_text(value.denominator)}"
        if self.as_hy and (value is None or kind in (bool, float, str)):
            return str(hy.repr(value))
        if value is True or is_nil(value):
            return "T" if value else "NIL"
        if isinstance(value, float):
            return _float_text(float(value))
        if kind is Symbol:
            return value.home + _symbol_text(value.name) if self.escape else str(value.name)
        if kind is Word:
            return printable(value)
        if kind in (String, str, Char) and not self.escape:
            return str(value)
        if kind is Char:
            return f"#\\{_character_name(value)}"
        if kind in (String, str):
            return '"' + str(value).replace("\\", "\\\\").replace('"', '\\"') + '"'
        return self._other(value)

    def _other(self, value: Any) -> str:
        if isinstance(value, LispError):
            return f"#<{value.kind.upper()}>" if self.escape else _report(value)
        if type(value) is HashTable:
            return f"#<HASH-TABLE :TEST {value.test.upper()} :COUNT {len(value)}>"
        if type(value) is hy.models.Symbol and not self.as_hy:
            return printable(value.upper())
        if isinstance(value, bytes | hy.models.Object):
            return str(hy.repr(value))
        if callable(value) and not isinstance(value, type) and hasattr(value, "__name__"):
            return f"#<FUNCTION {function_name(value.__name__).upper()}>"
        if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
            return self._atom(value.item())
        return "\n".join(map(printable, repr(value).split("\n")))


def lisp_repr(value: object, width: int | None = None, length: int | None = None) -> str:
    """`value` as text, in lines of `width` columns, with at most `length` items to a list."""
    return Printer(length=length).text(value, width)


Printed.notation = lisp_repr


def brief(value: object, width: int = 70) -> str:
    """`value` in part of one line, for a message or a trace."""
    for length in (20, 3, 2, 1):
        try:
            text = lisp_repr(value, length=length)
        except (RecursionError, Unsupported):
            return "#<a circular value>"
        if len(text) <= width:
            return printable(text)
    return printable(text[:width]) + "..."


def function_name(python_name: str) -> str:
    """The name as it was written. The compiler numbers each function, after a `#`."""
    name, numbered, _ = python_name.rpartition("#")
    return name if numbered else str(hy.unmangle(python_name))


def integer_text(number: int) -> str:
    """By way of Decimal where `str` would refuse, beyond 4,300 digits."""
    return str(number if number.bit_length() < 10_000 else Decimal(number))


def _float_text(number: float) -> str:
    """The shortest digits that read back, with an exponent where Lisp would use one."""
    if not math.isfinite(number):
        return str(hy.repr(number))
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    sign, (first, *rest), _ = (exact := Decimal(repr(number)).normalize()).as_tuple()
    return f"{'-' * sign}{first}.{''.join(map(str, rest)) or 0}e{exact.adjusted()}"


def _symbol_text(name: str) -> str:
    has_package = ":" in name.removeprefix("PPCRE:")
    is_plain = name.strip(".") and name == upcase(name) and _NEEDS_BARS.isdisjoint(name)
    if is_plain and not has_package and not _LOOKS_NUMERIC.fullmatch(name):
        return name.replace("PPCRE:", "CL-PPCRE:")
    return "|" + name.replace("\\", "\\\\").replace("|", "\\|") + "|"


def _character_name(char: str) -> str:
    if " " <= char <= "~":
        return char
    name = _NAMES_OF_CHARACTERS.get(char) or unicodedata.name(char, "").replace(" ", "_")
    if not name:
        raise Unsupported(f"the character with code {ord(char)} has no name here")
    return name


def _report(condition: LispError) -> str:
    if condition.report is None:
        raise Unsupported(f"SBCL's wording of this error is not here to print: {condition}")
    return condition.report


def _filled(outline: str | _Group, column: int, width: int, closers: int = 0) -> str:
    """Lines with as many parts as fit, each under the first. `closers` follow the last part."""
    if isinstance(outline, str) or column + len(outline.flat) + closers <= width:
        return str(outline)
    indent = column = column + len(outline.opening)
    pieces = [outline.opening]
    for part, after in _with_what_follows(outline, closers):
        if len(pieces) > 1:
            fits = "\n" not in pieces[-1] and column + 1 + len(str(part)) + after <= width
            pieces.append(f"{outline.comma} " if fits else f"{outline.comma}\n{' ' * indent}")
            column = column + 1 if fits else indent
        pieces.append(_filled(part, column, width, after))
        column += len(pieces[-1]) + len(outline.comma)
    return "".join([*pieces, outline.closing])


def _with_what_follows(group: _Group, closers: int) -> Iterable[tuple[str | _Group, int]]:
    """Each part, with how many columns must fit after it on its line."""
    space, last = 1, len(group.closing) + closers
    return zip(group.parts, [space] * (len(group.parts) - 1) + [last], strict=False)
