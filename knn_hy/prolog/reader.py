"""Read terms from text: queries, programs and data alike."""

import math
import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from knn_hy.prolog.operators import CLAUSE_PRIORITY, INFIX, PREFIX, Operator
from knn_hy.prolog.terms import EMPTY, PrologError, String, Term, Var, make_list
from knn_hy.prolog.tokens import ESCAPE, Token, clauses

MAX_NESTING = 100
MAX_DIGITS = 100_000
_CHARACTERS = dict(zip("abefnrstv\\'\"`", "\a\b\x1b\f\n\r \t\v\\'\"`", strict=True))
_RATIONAL_OR_INFINITE = re.compile(r"\d+(r\d+|Inf|NaN)")


class Sentence(NamedTuple):
    """A term that ended in a full stop, its named variables, and the line on which it starts."""

    term: Term
    names: dict[str, Var]
    line: int


class Reader:
    """Reads `text`, which errors call `source`.

    If the text `is_data`, what could only be a slip is forgiven: `x=-1`, `3rd`, `public=yes`.
    """

    def __init__(self, text: str, source: str, is_data: bool = False) -> None:
        self._text, self._source, self._is_data = text, source, is_data
        self._line, self._counted_to = 1, 0

    def __iter__(self) -> Iterator[Sentence]:
        return map(self.sentence, clauses(self._text, self._is_data))

    def sentence(self, clause: list[Token]) -> Sentence:
        """The term that the tokens of one clause spell. Give the clauses in order."""
        first, last = clause[0], clause[-1]
        self._line += self._text.count("\n", self._counted_to, first.start)
        self._counted_to = first.start
        self._tokens = [Token("end", "", last.start + len(last.text)), *reversed(clause)]
        self._names: dict[str, Var] = {}
        self._nesting = 0
        term = self._term(ends=())
        if not (stop := self._tokens.pop()).text or stop.kind != "end":
            raise self._unexpected(stop, "a full stop")
        return Sentence(term, self._names, self._line)

    def error(self, token: Token, problem: str) -> PrologError:
        line = self._text.count("\n", 0, token.start) + 1
        column = token.start - self._text.rfind("\n", 0, token.start)
        return PrologError(f"{self._source}, line {line}, column {column}: {problem}")

    def _term(self, ends: tuple[str, ...]) -> Term:
        """Operands and operators as far as one of `ends`, grouped by the shunting-yard method."""
        operands: list[tuple[Term, int]] = []  # each with its priority
        waiting: list[tuple[Operator, Token]] = []
        has_operand = False

        def group(priority: int) -> None:
            while waiting and waiting[-1][0].priority <= priority:
                operator, token = waiting.pop()
                terms, priorities = zip(*operands[-len(operator.operands) :], strict=True)
                if any(map(int.__gt__, priorities, operator.operands)):
                    raise self.error(token, "operator priority clash; add brackets")
                operands[-len(terms) :] = [((operator.name, *terms), operator.priority)]

        def prefix_as_atom(priority: int) -> bool:
            """Take the last operator as an atom if it has no operand, as in `- = X`."""
            is_prefix = waiting and len(waiting[-1][0].operands) == 1
            if not is_prefix or waiting[-1][0].priority >= priority:
                return False
            operands.append((waiting.pop()[0].name, 0))
            return True

        while (token := self._tokens[-1]).kind != "end" and token.text not in ends:
            if token.text in (")", "]", "}"):
                break
            self._tokens.pop()
            infix = INFIX.get(token.text)
            if not has_operand and self._starts_operand(token):
                operands.append((self._operand(token), 0))
                has_operand = True
            elif not has_operand and self._is_prefix(token):
                waiting.append((PREFIX[token.text], token))
            elif infix and (has_operand or prefix_as_atom(infix.priority)):
                group(infix.operands[0])
                waiting.append((infix, token))
                has_operand = False
            elif has_operand:
                raise self._missing_operator(token, ends)
            else:
                operands.append((self._operand(token), 0))
                has_operand = True
        if not has_operand and not prefix_as_atom(CLAUSE_PRIORITY + 1):
            raise self._unexpected(token, "a term")
        group(CLAUSE_PRIORITY)
        return operands[0][0]

    def _starts_operand(self, token: Token) -> bool:
        """Whether `token`, even if it names an operator, begins `f(` or `-1`."""
        return self._is_functor(token) or self._is_sign(token)

    def _is_prefix(self, token: Token) -> bool:
        is_a_name = self._is_data and (token.kind, self._tokens[-1].kind) == ("word", "symbol")
        return token.text in PREFIX and not is_a_name

    def _is_functor(self, token: Token) -> bool:
        return self._tokens[-1].text == "(" and token.kind != "mark" and self._touches(token)

    def _is_sign(self, token: Token) -> bool:
        is_sign = token.text == "-" or (token.text == "+" and self._is_data)
        return is_sign and self._tokens[-1].kind in ("number", "code") and self._touches(token)

    def _touches(self, token: Token) -> bool:
        return self._tokens[-1].start == token.start + len(token.text)

    def _operand(self, token: Token) -> Term:
        if token.text == "{" and self._tokens[-1].text == "}":
            token = Token("symbol", "{}", self._tokens.pop().start - 1)
        if token.text in ("(", "[", "{"):
            return self._bracketed(token)
        if self._is_sign(token):
            number = self._simple(self._tokens.pop())
            return -number if token.text == "-" else number
        simple = self._simple(token)
        if type(simple) is str and self._is_functor(token):
            arguments = self._arguments(self._tokens.pop(), ends=(",",))
            self._close(")")
            return (simple, *arguments)
        return simple

    def _bracketed(self, opening: Token) -> Term:
        closing = {"(": ")", "[": "]", "{": "}"}[opening.text]
        if opening.text == "[" and self._tokens[-1].text == "]":
            term: Term = EMPTY
        elif opening.text == "[":
            items, tail = self._arguments(opening, ends=(",", "|")), EMPTY
            if self._tokens[-1].text == "|":
                tail = self._inner(self._tokens.pop(), ends=(",", "|"))
            term = make_list(items, tail)
        else:
            term = self._inner(opening, ends=())
        self._close(closing)
        return ("{}", term) if opening.text == "{" else term

    def _arguments(self, opening: Token, ends: tuple[str, ...]) -> list[Term]:
        arguments = [self._inner(opening, ends)]
        while self._tokens[-1].text == ",":
            arguments.append(self._inner(self._tokens.pop(), ends))
        return arguments

    def _inner(self, opening: Token, ends: tuple[str, ...]) -> Term:
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise self.error(opening, f"brackets nest beyond the limit of {MAX_NESTING}")
        term = self._term(ends)
        self._nesting -= 1
        return term

    def _close(self, bracket: str) -> None:
        if (token := self._tokens.pop()).text != bracket:
            raise self._unexpected(token, f"'{bracket}'")

    def _simple(self, token: Token) -> Term:
        """The term that one token spells."""
        kind, text, _ = token
        if kind == "word":
            return self._word(token)
        if kind == "symbol":
            return text
        if kind == "number":
            return self._number(token)
        if kind == "code" and (character := self._unescaped(token, text[2:], "'")):
            return ord(character)
        if kind == "quoted":
            inside = self._unescaped(token, text[1:-1], text[0])
            if text[0] == "`":
                return make_list(map(ord, inside))
            return String(inside) if text[0] == '"' else inside
        raise self._unexpected(token, "a term")

    def _word(self, token: Token) -> Term:
        word = token.text
        if word == "_":
            return Var()
        if word.isidentifier():
            is_variable = word[0] == "_" or word[0].isupper()
            return self._names.setdefault(word, Var()) if is_variable else word
        if self._is_data or all(unicodedata.category(letter)[0] == "S" for letter in word):
            return word
        if _RATIONAL_OR_INFINITE.fullmatch(word):
            raise self.error(token, f"this Prolog has no rational or infinite numbers: {word}")
        raise self.error(token, f"{word[:40]} is no number or name; put it in quotes")

    def _number(self, token: Token) -> int | float:
        text = token.text
        if len(text) > MAX_DIGITS:
            raise self.error(token, f"this number is over the limit of {MAX_DIGITS:,} digits")
        if text[:2] in ("0x", "0o", "0b"):
            return int(text, 0)
        if text.replace("_", "").isdigit():
            return int(Decimal(text))  # `int` alone stops at 4,300 digits
        if math.isinf(number := float(text)):
            raise self.error(token, "this number is too large for a float")
        return number

    def _unescaped(self, token: Token, text: str, quote: str) -> str:
        def character(match: re.Match[str]) -> str:
            if match[0] == quote * 2:
                return quote
            letter, rest = match[0][1], match[0][2:].rstrip("\\")
            if letter in _CHARACTERS or letter in "c\n":
                return _CHARACTERS.get(letter, "")
            if letter in "01234567" or (letter in "xuU" and rest):
                code = int(rest, 16) if letter in "xuU" else int(letter + rest, 8)
                if code <= 0x10FFFF and unicodedata.category(chr(code)) != "Cs":
                    return chr(code)
            raise self.error(token, f"unknown escape {match[0][:12]}; a backslash is written \\\\")

        return re.sub(f"{quote * 2}|{ESCAPE.pattern}", character, text, flags=re.DOTALL)

    def _missing_operator(self, token: Token, ends: tuple[str, ...]) -> PrologError:
        if token.text.startswith(("=-", "=+", "=?")):
            return self.error(token, f"{token.text} reads as one name; put a space after the =")
        if token.text == "<=":
            return self.error(token, "there is no operator <=; Prolog writes it =<")
        is_outermost = not ends and not self._nesting
        return self._unexpected(token, "a full stop" if is_outermost else "an operator or a comma")

    def _unexpected(self, token: Token, expected: str) -> PrologError:
        if token.kind == "unclosed" or token.text in ("'", '"', "`"):
            return self.error(token, f"this {token.text[:2]} is never closed")
        found = repr(token.text[:40]) if token.text else "the end"
        return self.error(token, f"expected {expected}, found {found}")
