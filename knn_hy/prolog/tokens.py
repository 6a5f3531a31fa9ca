"""Cut Prolog text into tokens. Nothing is refused here, so that half a query is no error."""

import re
from collections.abc import Iterator
from typing import NamedTuple

SYMBOLS = r"+\-*/\\^<>=~:.?@#&$"
_ESCAPE = r"\\(?:x[0-9a-fA-F]+\\?|[0-7]+\\?|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|c\s*|\n[ \t]*|.)"
ESCAPE = re.compile(_ESCAPE, re.DOTALL)
_LETTER = r"(?:\w|[^\x00-\x7f\s])"

_PROLOG = rf"""
      (?P<blank>    \s+ | %[^\n]* | /\*.*?\*/ )
    | (?P<unclosed> /\*.* )
    | (?P<end>      \.(?=\s|%|\Z) )
    | (?P<mark>     [()\[\]{{}},|] )
    | (?P<code>     0'(?:{_ESCAPE}|''|.) )
    | (?P<number>   (?>0x[0-9a-fA-F]+ | 0o[0-7]+ | 0b[01]+ | [0-9]+(?:_[0-9]+)+
                       | [0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?) (?!{_LETTER}) )
    | (?P<word>     {_LETTER}++ )
    | (?P<quoted>   (?P<quote>['"`])
                    (?:(?!(?P=quote))[^\\\n]|(?P=quote){{2}}|{_ESCAPE})*+ (?P=quote) )
    | (?P<symbol>   [{SYMBOLS}]+ | [!;] )
    | (?P<stray>    . )
"""
# Data is often written by scripts, and never loaded into a Prolog that would complain.
_SLIPS_IN_DATA = r"""
      (?P<equals>   =(?=[-+?]) )
    | (?P<tight>    (?<=\))\.(?=[a-z]\w*\(|/\*|\x1a) )
    | (?P<dos>      \x1a )
    |
"""
_SLIPS = {"equals": "symbol", "tight": "end", "dos": "blank"}


class Token(NamedTuple):
    kind: str
    text: str
    start: int


def tokens(text: str, start: int = 0, is_data: bool = False) -> Iterator[Token]:
    """The tokens of `text`, less layout and comments."""
    pattern = re.compile(_SLIPS_IN_DATA * is_data + _PROLOG, re.VERBOSE | re.DOTALL)
    for match in pattern.finditer(text, start):
        kind = str(match.lastgroup)
        if (kind := _SLIPS.get(kind, kind)) != "blank":
            yield Token(kind, match[0], match.start())


def clauses(text: str, is_data: bool = False) -> Iterator[list[Token]]:
    """The tokens of each clause, with its full stop if it has one."""
    clause = []
    for token in tokens(text, is_data=is_data):
        clause.append(token)
        if token.kind == "end":
            yield clause
            clause = []
    if clause:
        yield clause


def query_end(text: str, start: int = 0) -> int | None:
    """Where the query at `start` ends: past its full stop, and any comment beside that."""
    for token in tokens(text, start):
        if token.kind == "end":
            comment = re.compile(r"[ \t]*%.*").match(text, token.start + 1)
            return comment.end() if comment else token.start + 1
    return None
