"""Write terms as SWI-Prolog does, with its quotes, brackets and spaces."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from knn_hy.prolog.operators import ARGUMENT_PRIORITY, CLAUSE_PRIORITY, INFIX, PREFIX
from knn_hy.prolog.terms import (
    CONS,
    EMPTY,
    MAX_PARTS,
    Compound,
    String,
    Term,
    Var,
    deref,
    split_list,
    too_large,
)

_SYMBOLS = "+-*/\\^<>=~:.?@#&$"
_ESCAPES = dict(zip("\\\a\b\f\n\r\t\v", "\\abfnrtv", strict=True))
_LARGEST_PLAIN_FLOAT = 1e15


class _Part(NamedTuple):
    """A term that is still to be written, and the highest priority that needs no brackets."""

    term: Term
    priority: int
    is_operand: bool = False


class _Prefix(str):
    """A prefix operator, which must not touch a bracket."""


class _Infix(str):
    """An infix operator, which has a space on both sides if it needs one on its left."""


class _Unquoted(str):
    """A string without its quotes, which gets no space before it."""


@dataclass(frozen=True)
class Writer:
    """One style: that of `write`, of `writeq` if `quoted`, and of answers if `spaced` too."""

    quoted: bool = False
    spaced: bool = False
    names: Mapping[Var, str] = field(default_factory=dict)

    def text(self, term: Term, priority: int | None = None) -> str:
        """`term` as text: by itself, or as an operand of at most this `priority`."""
        pending: list[_Part | str] = [_Part(term, priority or CLAUSE_PRIORITY, bool(priority))]
        pieces: list[str] = []
        compounds = 0
        while pending:
            part = pending.pop()
            if isinstance(part, _Part):
                term = deref(part.term)
                pending += reversed([*self._parts(term, part.priority, part.is_operand)])
                if (compounds := compounds + (type(term) is tuple)) > MAX_PARTS:
                    raise too_large()
            elif pieces and part and _would_fuse(pieces[-1], part):
                pieces += [" ", part, " "] if type(part) is _Infix else [" ", part]
            elif part:
                pieces.append(part)
        return "".join(pieces)

    def _parts(self, term: Term, priority: int, is_operand: bool) -> Iterator[_Part | str]:
        if type(term) is tuple:
            yield from self._compound(term, priority)
        elif type(term) is str and is_operand and (term in INFIX or term in PREFIX or term == "."):
            yield from ("(", self._atomic(term), ")")
        else:
            yield self._atomic(term)

    def _compound(self, term: Compound, priority: int) -> Iterator[_Part | str]:
        name, *arguments = term
        operator = {1: PREFIX, 2: INFIX}.get(len(arguments), {}).get(name)
        if name == CONS and len(arguments) == 2:
            items, tail = split_list(term)
            yield from ("[", *self._separated(items))
            yield from ("]",) if tail is EMPTY else ("|", _Part(tail, ARGUMENT_PRIORITY), "]")
        elif name == "{}" and len(arguments) == 1:
            yield from ("{", _Part(arguments[0], CLAUSE_PRIORITY), "}")
        elif name == "$VAR" and [type(n := deref(arguments[0]))] == [int] * len(arguments):
            yield numbered_name(n)
        elif operator:
            *left, right = map(_Part, arguments, operator.operands, (True, True))
            if name in (",", "|"):
                mark = name + " " * self.spaced
            else:
                mark = _Infix(name) if left else _Prefix(name)
            inside: list[_Part | str] = [*left, mark, right]
            yield from ("(", *inside, ")") if operator.priority > priority else inside
        else:
            yield from (f"{self._atomic(name)}(", *self._separated(arguments), ")")

    def _separated(self, terms: list[Term]) -> Iterator[_Part | str]:
        for index, term in enumerate(terms):
            if index:
                yield ", " if self.spaced else ","
            yield _Part(term, ARGUMENT_PRIORITY)

    def _atomic(self, term: Term) -> str:
        match term:
            case Var():
                return self.names.get(term) or f"_{term.age}"
            case int():
                return f"{Decimal(term):f}"  # `str` stops at 4,300 digits
            case float():
                return _float(term)
            case String():
                return self._in_quotes(term.text, '"') if self.quoted else _Unquoted(term.text)
            case str():
                return self._in_quotes(term, "'") if self.quoted and not _is_bare(term) else term
        return "[]"

    def _in_quotes(self, text: str, quote: str) -> str:
        def escaped(letter: str) -> str:
            if letter == quote or letter in _ESCAPES:
                return "\\" + _ESCAPES.get(letter, quote)
            if letter.isprintable():
                return letter
            if not self.spaced:
                return f"\\x{ord(letter):X}\\"
            return f"\\u{ord(letter):04X}" if letter <= "\uffff" else f"\\U{ord(letter):08X}"

        return quote + "".join(map(escaped, text)) + quote


write, writeq = Writer().text, Writer(quoted=True).text


def numbered_name(number: int) -> str:
    """A, B, ... Z, A1, B1, ..."""
    lap, place = divmod(number, 26)
    return f"{chr(ord('A') + place)}{lap or ''}"


def _float(number: float) -> str:
    """The shortest digits that read back, always with a point among them."""
    digits = Decimal(repr(number)).normalize()
    is_plain = "e" not in repr(number) and abs(number) < _LARGEST_PLAIN_FLOAT
    if is_plain or (abs(number) > 1 and number % 1):
        return repr(number)
    mantissa, exponent = f"{digits:e}".split("e")
    return f"{mantissa}{'' if '.' in mantissa else '.0'}e{exponent}"


def _is_bare(atom: str) -> bool:
    if atom.isidentifier():
        return atom[0] != "_" and not atom[0].isupper()
    if atom in ("", ".") or atom.startswith("/*"):
        return False
    return atom in ("!", ";", "{}") or all(map(is_symbol, atom))


def is_symbol(letter: str) -> bool:
    return letter in _SYMBOLS if letter.isascii() else unicodedata.category(letter)[0] == "S"


def _would_fuse(before: str, after: str) -> bool:
    """Whether two pieces would read as something else without a space between them."""
    last, first = before[-1], after[0]
    if type(after) is _Unquoted:
        return False
    if type(before) is _Prefix and (first in "({" or (before == "-" and first.isdigit())):
        return True
    return f"_{last}{first}".isidentifier() or (is_symbol(last) and is_symbol(first))
