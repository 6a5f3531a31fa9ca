"""Scan Lisp or Hy text without reading it, so that nothing runs and half a form is no error."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
      (?P<space>    \s+ )
    | (?P<comment>  ;[^\n]* | \#\|.*?\|\# )
    | (?P<string>   [bfr]{0,2}"(?:[^"\\]|\\.)*+"
                  | \#\[(?P<tag>[^\[\]\s]*)\[.*?\](?P=tag)\] | \#\\.\w* )
    | (?P<unclosed> (?: [bfr]{0,2}" | \#\[ | \#\| ) .* )
    | (?P<open>     \#?[({] | \[ )
    | (?P<close>    [)\]}] )
    | (?P<prefix>   \#?' | ` | [~,]@? | \#\*\*? | \#_ | \#\^ )
    | (?P<number>   [-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[edED][-+]?\d+|/\d+)? (?![^\s()\[\]{};]) )
    | (?P<keyword>  :[^\s()\[\]{};"'`~]* )
    | (?P<symbol>   \|[^\s|=)][^|\n]*\| | [^\s()\[\]{};"'`~]+ )
    """,
    re.VERBOSE | re.DOTALL,
)

# Words that take a body, which is indented by two rather than lined up with an argument.
BODY_WORDS = """defclass defmacro defn defparameter defun defvar do do* dolist dotimes except
finally fn for lambda let let* match progn try unless when while with with-open-file block case
defconstant defstruct destructuring-bind ecase flet handler-case labels multiple-value-bind prog1
unwind-protect with-output-to-string""".split()
SPECIAL_WORDS = (
    BODY_WORDS
    + """and cond decf dfor gfor hy if import incf lfor lisp loop not or pop push raise
require return return-from setf setq setv setx sfor""".split()
)

# Of a terminal's own colours, those that read on both light and dark backgrounds.
COLOURS = {
    "special": "magenta",
    "string": "green",
    "unclosed": "green",
    "number": "cyan",
    "keyword": "cyan",
    "prefix": "magenta",
    "comment": "green",
}


class Token(NamedTuple):
    kind: str
    text: str
    start: int


@dataclass
class OpenForm:
    """A bracket that is not yet closed, and the first token of each item inside it."""

    bracket: Token
    items: list[Token] = field(default_factory=list)


def tokens(text: str, start: int = 0) -> Iterator[Token]:
    """All of `text`, in pieces. A word that is syntax has the kind "special" after a `(`."""
    previous = ""
    for match in _TOKEN.finditer(text, start):
        special = previous == "(" and match[0].lower() in SPECIAL_WORDS
        yield Token("special" if special else str(match.lastgroup), match[0], match.start())
        previous = match[0]


def code_tokens(text: str, start: int = 0) -> Iterator[Token]:
    """The tokens of `text`, less spaces and comments."""
    return (token for token in tokens(text, start) if token.kind not in ("space", "comment"))


def open_forms(text: str) -> list[OpenForm]:
    """The forms still open at the end of `text`, the innermost last."""
    forms: list[OpenForm] = []
    prefixed = False
    for token in code_tokens(text):
        if token.kind == "close":
            del forms[-1:]
        elif forms and not prefixed:
            forms[-1].items.append(token)
        if token.kind == "open":
            forms.append(OpenForm(token))
        prefixed = token.kind == "prefix"
    return forms


def unclosed(text: str) -> str | None:
    """The string or block comment that is still open at the end of `text`, if there is one."""
    return next((token.text for token in tokens(text) if token.kind == "unclosed"), None)


def is_complete(text: str) -> bool:
    """Whether `text` holds whole forms only."""
    last = [*code_tokens(text)][-1:]
    return not open_forms(text) and not any(token.kind in ("unclosed", "prefix") for token in last)


def first_form(text: str) -> str | None:
    """The bracketed form with which `text` starts, if it is ever closed."""
    depth = 0
    for token in code_tokens(text):
        depth += (token.kind == "open") - (token.kind == "close")
        if depth <= 0:
            return text[: token.start + len(token.text)]
    return None


def indentation(text: str) -> int:
    """The column at which a new line after `text` should start."""
    forms = open_forms(text)
    if not forms:
        return 0

    def column(token: Token) -> int:
        return token.start - text.rfind("\n", 0, token.start) - 1

    bracket, items = forms[-1].bracket, forms[-1].items
    inside = column(bracket) + len(bracket.text)
    if bracket.text != "(" or not items or items[0].kind not in ("symbol", "special"):
        return inside
    if items[0].text.lower() in BODY_WORDS or len(items) == 1:
        return inside + 1
    return column(items[1])
