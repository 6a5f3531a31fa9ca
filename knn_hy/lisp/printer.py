"""Print values the Lisp way: on one line, or wrapped to a width and cut to a length."""

import math
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

import hy
from hy.models import Symbol

from knn_hy.lisp.values import NIL, Cons, Vector, Word
from knn_hy.prolog.values import Terms, prolog_repr
from knn_hy.terminal import printable

_MAX_DEPTH = 40  # also stops a list that holds itself


class _Group(NamedTuple):
    """A bracketed value, whose parts may go on several lines."""

    opening: str
    parts: list["str | _Group"]
    closing: str
    comma: str = ""

    def __str__(self) -> str:
        return self.opening + f"{self.comma} ".join(map(str, self.parts)) + self.closing


def lisp_repr(value: object, width: int | None = None, length: int | None = None) -> str:
    """`value` as text, in lines of `width` columns, with at most `length` items to a list."""
    outline = _outline(value, length, 0)
    return str(outline) if width is None else _wrap(outline, 0, width)


def _outline(value: Any, length: int | None, depth: int) -> str | _Group:
    def group(opening: str, items: Iterable[Any], closing: str) -> _Group:
        parts = [_outline(item, length, depth + 1) for item in islice(items, length)]
        return _Group(opening, parts + _omitted(items, length), closing)

    if depth > _MAX_DEPTH:
        return "..."
    kind = type(value)
    if kind is Cons:
        cars, end = value.split()
        return group("(", cars if end is NIL else [*cars, Word("."), end], ")")
    if kind in (Vector, tuple):
        return group("#(", value, ")")
    if kind is list:
        return group("[", value, "]")
    if kind is set:
        return group("#{", value, "}")
    if kind is dict:
        return group("{", [_Entry(*entry) for entry in value.items()], "}")
    if kind is _Entry:
        return group("", value, "")
    if kind is Terms:
        return _Group("[", [*map(prolog_repr, value[:length]), *_omitted(value, length)], "]", ",")
    return _atom(value)


class _Entry(NamedTuple):
    key: object
    value: object


def _omitted(items: Any, length: int | None) -> list[Any]:
    return [f"... {len(items) - length} more"] if length and len(items) > length else []


def _atom(value: Any) -> str:
    if value is True:
        return "T"
    if value is NIL or value is False or value is None:
        return "NIL"
    if isinstance(value, float):
        return _float(float(value))
    if isinstance(value, Symbol):
        return printable(value.upper())
    if isinstance(value, Word):
        return printable(value)
    if isinstance(value, str | bytes | hy.models.Object):
        return str(hy.repr(value))
    if callable(value) and not isinstance(value, type) and hasattr(value, "__name__"):
        return f"#<FUNCTION {hy.unmangle(value.__name__).upper()}>"
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        return _atom(value.item())
    return "\n".join(map(printable, repr(value).split("\n")))


def _float(number: float) -> str:
    """The shortest digits that read back, with an exponent where Lisp would use one."""
    if not math.isfinite(number):
        return str(hy.repr(number))
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    digits = repr(abs(number)).partition("e")[0].replace(".", "").strip("0")
    mantissa, exponent = f"{number:.{max(len(digits) - 1, 1)}e}".split("e")
    return f"{mantissa}e{int(exponent)}"


def _wrap(outline: str | _Group, column: int, width: int) -> str:
    """Fill lines with as many parts as fit, each new line under the first part."""
    flat = str(outline)
    if isinstance(outline, str) or column + len(flat) <= width:
        return flat
    indent = column + len(outline.opening)
    room = width - max(len(outline.closing), len(outline.comma))
    pieces: list[str] = []
    for part in outline.parts:
        text = _wrap(part, indent, room)
        if not pieces:
            column = indent
        elif "\n" not in pieces[-1] + text and column + 1 + len(text) <= room:
            pieces.append(f"{outline.comma} ")
            column += 1
        else:
            pieces.append(f"{outline.comma}\n{' ' * indent}")
            column = indent
        pieces.append(text)
        column += len(text) + len(outline.comma)
    return outline.opening + "".join(pieces) + outline.closing
