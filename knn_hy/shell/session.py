"""Evaluate input and print the values or the error. Nothing here needs a terminal."""

import shutil
import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from knn_hy.lisp.conditions import Exit
from knn_hy.lisp.deep_stack import on_deep_stack
from knn_hy.lisp.printer import RIGHT_MARGIN, Printer
from knn_hy.lisp.streams import TERMINAL
from knn_hy.port.tables import Text
from knn_hy.shell.backtrace import Backtrace
from knn_hy.shell.language import HY, LISP, Language
from knn_hy.shell.messages import message
from knn_hy.shell.workspace import LAST_ERROR, Workspace
from knn_hy.terminal import harmless, paged

_TERMINAL_LINES = 20
# Tried in turn until a value fits. The first shows the article's results whole.
_LIST_LENGTHS = (200, 50, 14, 6, 3)
_MOST_PYTHON_FRAMES = 200


class Session:
    """One workspace, and the conversation with it."""

    def __init__(
        self,
        article: str | None = None,
        tracebacks: bool = False,
        default: Language = LISP,
        module: str | None = "__main__",
    ) -> None:
        self.workspace = Workspace(module, default)
        self.workspace.offer(study=self.study, traceback=self.traceback, show=show)
        self.workspace.offer(exercise=self.exercise, check=self.check)
        self.wants_more: Callable[[], bool] | None = None  # of a query's answers
        self._tracebacks = tracebacks
        self._article = None
        if article:
            from knn_hy.study.copy import load_copy

            self._article = load_copy(article)

    def study(
        self, name: Any = None, *, article: str | None = None, html: str | None = None
    ) -> None:
        """Show the article's Lisp beside our Hy, for one definition or for all."""
        from knn_hy.study import study

        study(name, article=article or self._article, html=html)

    def exercise(self, number: int | None = None) -> Text:
        """State one of the exercises, or list them all."""
        from knn_hy.study.exercises import exercise

        return exercise(number, self.workspace.function)

    def check(self, number: int | None = None) -> Text:
        """Test your answer to an exercise, and show an input on which it fails."""
        from knn_hy.study.exercises import check

        return check(number, self.workspace.function, partial(message, workspace=self.workspace))

    def traceback(self) -> Text:
        """The last error, and your calls that led to it, the innermost first."""
        if not isinstance(error := self.workspace.names.get(LAST_ERROR), BaseException):
            return Text("There has been no error.")
        calls = Backtrace(error, self.workspace.lisp).lines()
        return Text("\n".join([message(error, self.workspace), *calls]))

    def run_batch(self, text: str, filename: str | None = None, echo: bool = True) -> int:
        """Run the forms in `text` as far as the first error, and return the exit status."""
        # As under `python` and `hy`, modules beside the program can be imported.
        sys.path.append("" if echo else str(Path(str(filename)).parent))
        return 0 if self.run(text, filename, echo) else 1

    def run(self, text: str, filename: str | None = None, echo: bool = True) -> bool:
        """Run the forms in `text` as far as the first error, and say whether all went well."""
        try:
            self.converse(text, filename, echo)
        except BrokenPipeError:
            raise
        except (Exception, Exit) as error:
            sys.stdout.flush()
            if self._tracebacks:
                lines = traceback.format_exception(error, limit=-_MOST_PYTHON_FRAMES)
                print(harmless("".join(lines)), end="", file=sys.stderr)
            print(f"error: {message(error, self.workspace)}", file=sys.stderr)
            return False
        return True

    def converse(self, text: str, filename: str | None = None, echo: bool = True) -> None:
        """As `run`, but an error is left to the caller."""
        workspace = self.workspace
        with workspace.turn():
            for language, values in workspace.run(text, filename):
                if language is Language.PROLOG:
                    TERMINAL.fresh_line()
                    workspace.running(partial(workspace.queries.run, values[0], self.wants_more))
                elif echo:
                    for value in values:
                        _echo(value, language)


def _echo(value: object, language: Language) -> None:
    TERMINAL.fresh_line()
    display = partial(displayed, value, language)
    text = on_deep_stack(display) if language is LISP else display()
    (paged if isinstance(value, Text) else print)(text)


def displayed(value: object, language: Language = LISP) -> str:
    """`value` wrapped to the window and, if it is bulky, shortened. A pipe gets all of it."""
    as_hy = language is HY
    if not sys.stdout.isatty():
        return Printer(as_hy=as_hy).text(value, RIGHT_MARGIN)
    width = shutil.get_terminal_size().columns - 1
    most = width * _TERMINAL_LINES
    if isinstance(value, str) and not isinstance(value, Text) and len(str(value)) > most:
        return f"{displayed(str(value)[:most], language)} ... {len(str(value)) - most} more"
    for length in _LIST_LENGTHS:
        text = Printer(length=length, as_hy=as_hy).text(value, width)
        if text.count("\n") < _TERMINAL_LINES:
            break
    return harmless(text)


def show(value: object) -> None:
    """Print all of `value`, however long it is."""
    paged(harmless(Printer().text(value, shutil.get_terminal_size().columns - 1)))
