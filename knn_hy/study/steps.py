"""Run one form or query of the study, and keep what the prompt would show for it."""

from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from typing import Any, NamedTuple

from knn_hy.lisp.printer import Printer
from knn_hy.port.tables import Text
from knn_hy.shell.language import Language
from knn_hy.shell.syntax import Token, tokens
from knn_hy.shell.toplevel import Result
from knn_hy.shell.workspace import Workspace

Line = list[Token]


class Step(NamedTuple):
    """A form with its result, our words before it, and any SVG picture after it."""

    form: str
    result: Result
    note: str = ""
    picture: str = ""

    @property
    def lines(self) -> list[Line]:
        is_query = self.result.language is Language.PROLOG
        return [[Token("symbol", self.form, 0)]] if is_query else code_lines(self.form)

    @property
    def value(self) -> Any:
        return self.result.values[0]

    def printed(self, width: int | None = None) -> str:
        printer = Printer(as_hy=self.result.language is Language.HY)
        return "\n".join(printer.text(value, width) for value in self.result.values)


def run(form: str, workspace: Workspace, note: str = "") -> Step:
    [result] = workspace.run(form)
    if result.language is Language.PROLOG:
        with redirect_stdout(StringIO()) as printed, redirect_stderr(printed):
            workspace.queries.run(form)
        result = result._replace(values=(Text(printed.getvalue().rstrip()),))
    return Step(form, result, note)


def code_lines(text: str) -> list[Line]:
    """The tokens on each line of `text`."""
    lines: list[Line] = [[]]
    for token in tokens(text):
        for index, piece in enumerate(token.text.split("\n")):
            if index:
                lines.append([])
            if piece:
                lines[-1].append(token._replace(text=piece))
    return lines
