"""Highlighting at the prompt."""

from collections.abc import Callable

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from knn_hy.shell.syntax import COLOURS, tokens

STYLE = Style.from_dict(
    {f"token-{kind}": f"ansi{colour}" for kind, colour in COLOURS.items()}
    | {
        "token-special": f"bold ansi{COLOURS['special']}",
        "prompt": "bold",
        "matching-bracket.cursor": "noinherit bold underline",
        "matching-bracket.other": "noinherit bold reverse",
        "bottom-toolbar": "reverse",
        "language": "bold noreverse",
        "current-argument": "bold underline",
    }
)


class LispLexer(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        pieces = [(f"class:token-{token.kind}", token.text) for token in tokens(document.text)]
        lines = [*split_lines(pieces)]
        return lambda number: lines[number] if number < len(lines) else []
