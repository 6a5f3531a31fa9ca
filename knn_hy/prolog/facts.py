"""Read `example(Number, Class, [name=value, ...])` facts from Prolog text, without running it."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from knn_hy.errors import InputError
from knn_hy.lisp.values import Word, number_or_word

_TOKEN = re.compile(
    r"""
      (?P<blank>  \s+ | %[^\n]* | /\*.*?\*/ | \x1a )
    | (?P<quoted> '(?:[^'\\\n]|''|\\.)*+' | "(?:[^"\\\n]|""|\\.)*+" )
    | (?P<open>   /\* | ['"] )
    | (?P<code>   0'(?:\\.|''|.) )
    | (?P<number> [-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?(?!\w) )
    | (?P<name>   \w+(?:-\w+)* )
    | (?P<end>    \.(?=\s|%|/\*|\Z|[a-z]\w*\() )
    | (?P<mark>   :- | --> | . )
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = {"n": "\n", "t": "\t", "\n": ""}


class Fact(NamedTuple):
    """An example, and the line on which it starts."""

    number: Any
    label: Any
    attributes: dict[str, Any]
    line: int


class _Token(NamedTuple):
    kind: str
    text: str
    line: int
    column: int


def parse_examples(text: str, source_name: str, predicate: str = "example") -> list[Fact]:
    """The facts of `predicate` in `text`. Comments, directives and other clauses are skipped."""
    facts = []
    for clause in _clauses(_tokens(text, source_name)):
        texts = [token.text for token in clause]
        if texts[:2] == [predicate, "("] and not _is_rule(texts):
            facts.append(_Parser(clause, source_name).fact())
        elif stray := _swallowed(clause, predicate):
            raise _error(source_name, stray, f"expected a full stop before {predicate}")
        elif sum(map(_nesting, texts)):
            raise _error(source_name, clause[0], "the brackets of this clause do not match")
    if not facts:
        raise InputError(f"{source_name} has no {predicate}(Number, Class, [name=value]) facts")
    return facts


def parse_attributes(text: str) -> dict[str, Any]:
    """The instance that `text` spells, such as `[emp=yes, buy=car]`. The brackets are optional."""
    source_name = f"the instance {text!r}"
    bracketed = text if text.lstrip().startswith("[") else f"[{text}]"
    parser = _Parser([*_tokens(bracketed, source_name)], source_name)
    attributes = parser.attributes()
    parser.expect("")
    return attributes


def _error(source_name: str, token: _Token, problem: str) -> InputError:
    return InputError(f"{source_name}, line {token.line}, column {token.column}: {problem}")


def _tokens(text: str, source_name: str) -> Iterator[_Token]:
    line, line_start = 1, 0
    for match in _TOKEN.finditer(text):
        token = _Token(str(match.lastgroup), match[0], line, match.start() - line_start + 1)
        if token.kind == "open":
            raise _error(source_name, token, f"this {token.text} is never closed")
        if token.kind != "blank":
            yield token
        if "\n" in token.text:
            line += token.text.count("\n")
            line_start = match.start() + token.text.rindex("\n") + 1


def _clauses(tokens: Iterator[_Token]) -> Iterator[list[_Token]]:
    clause = []
    for token in tokens:
        clause.append(token)
        if token.kind == "end":
            yield clause
            clause = []
    yield clause


def _nesting(text: str) -> int:
    return (text in ("(", "[")) - (text in (")", "]"))


def _is_rule(texts: list[str]) -> bool:
    """Whether `:-` follows the head of this clause at once."""
    depths = accumulate(map(_nesting, texts[1:]))
    head_end = next((index for index, depth in enumerate(depths, 2) if depth == 0), 0)
    return texts[head_end : head_end + 1] == [":-"]


def _swallowed(clause: list[_Token], predicate: str) -> _Token | None:
    """A fact that stray text or a missing full stop has joined to the clause before it."""
    depth, in_body = 0, False
    for previous, token, following in zip(clause, clause[1:], clause[2:], strict=False):
        depth += _nesting(previous.text)
        in_body |= previous.text in (":-", "-->")
        is_goal = in_body and previous.kind == "mark" and _nesting(previous.text) >= 0
        if depth <= 0 and (token.text, following.text) == (predicate, "(") and not is_goal:
            return token
    return None


class _Parser:
    def __init__(self, tokens: list[_Token], source_name: str) -> None:
        last = tokens[-1]
        beyond = _Token("mark", "", last.line, last.column + len(last.text))
        self.tokens = [beyond, *reversed(tokens)]
        self.source_name = source_name

    def fact(self) -> Fact:
        line = self.tokens.pop().line
        self.expect("(")
        number = self.value()
        self.expect(",")
        label = self.value()
        self.expect(",")
        attributes = self.attributes()
        self.expect(")")
        self.expect(".")
        return Fact(number, label, attributes, line)

    def attributes(self) -> dict[str, Any]:
        attributes: dict[str, Any] = {}
        self.expect("[")
        while True:
            token, name = self.tokens[-1], Word(self.value())
            if name in attributes:
                raise _error(self.source_name, token, f"{name!r} is given twice")
            self.expect("=")
            attributes[name] = self.value()
            if self.expect(",", "]") == "]":
                return attributes

    def value(self) -> Any:
        token = self.tokens.pop()
        if token.kind == "number":
            return number_or_word(token.text)
        if token.kind == "quoted":
            escape = rf"\\(.)|{token.text[0] * 2}"
            return Word(re.sub(escape, _unescaped, token.text[1:-1], flags=re.DOTALL))
        if token.kind == "name" or token.text in ("?", "+", "-"):
            return Word(token.text)
        raise self.unexpected(token, "a name or a number")

    def expect(self, *texts: str) -> str:
        token = self.tokens.pop()
        if token.text not in texts:
            raise self.unexpected(token, " or ".join(map(_described, texts)))
        return token.text

    def unexpected(self, token: _Token, expected: str) -> InputError:
        problem = f"expected {expected}, found {_described(token.text)}"
        return _error(self.source_name, token, problem)


def _described(text: str) -> str:
    return repr(text[:40]) if text else "the end"


def _unescaped(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[1], match[1]) if match[1] else match[0][0]
