"""Evaluate input and print the values or the error. Nothing here needs a terminal."""

import shutil
import sys
import traceback
import warnings
from pathlib import Path
from typing import Any

from hy.errors import HyLanguageError

from knn_hy.image import output
from knn_hy.image.image import LAST_ERROR, Image
from knn_hy.image.messages import message
from knn_hy.lisp.printer import lisp_repr
from knn_hy.port.tables import Text
from knn_hy.terminal import printable

_PIPE_WIDTH = 80
_TERMINAL_LINES = 20
# Tried in turn until a value fits. The first shows the article's results whole.
_LIST_LENGTHS = (200, 50, 14, 6, 3)


class Session:
    """One image, and the conversation with it."""

    def __init__(self, article: str | None = None, tracebacks: bool = False) -> None:
        self.image = Image("__main__")
        self.image.offer(study=self.study, traceback=self.traceback, show=show)
        self._tracebacks = tracebacks
        # Python's advice on (1 2) is to add a comma.
        warnings.filterwarnings("ignore", ".* is not callable", SyntaxWarning)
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

    def traceback(self) -> Text:
        """The traceback of the last error."""
        error = self.image.names.get(LAST_ERROR)
        lines = "".join(traceback.format_exception(error)) if error else "There has been no error."
        return Text("\n".join(map(printable, lines.splitlines())))

    def run_batch(self, text: str, filename: str | None = None, echo: bool = True) -> int:
        """Run the forms in `text` as far as the first error, and return the exit status."""
        # As under `python` and `hy`, modules beside the program can be imported.
        sys.path.append("" if echo else str(Path(str(filename)).parent))
        return 0 if self.run(text, filename, echo) else 1

    def run(self, text: str, filename: str | None = None, echo: bool = True) -> bool:
        """Run the forms in `text` as far as the first error, and say whether all went well."""
        try:
            for value in self.image.run(text, filename):
                if echo and value is not None:
                    output.fresh_line()
                    print(displayed(value))
        except BrokenPipeError:
            raise
        except Exception as error:
            self._report(error, filename)
            return False
        finally:
            output.fresh_line()
        return True

    def _report(self, error: Exception, filename: str | None) -> None:
        self.image.names[LAST_ERROR] = error
        output.fresh_line()
        sys.stdout.flush()
        if self._tracebacks:
            print(self.traceback(), file=sys.stderr)
        own_line = error.lineno if isinstance(error, HyLanguageError) else None
        line = own_line or getattr(self.image.form, "start_line", None)
        where = f"{printable(filename)}, line {line}: " if filename and line else ""
        print(f"error: {where}{message(error, self.image)}", file=sys.stderr)


def displayed(value: object) -> str:
    """`value` wrapped to the window and, if it is bulky, shortened. A pipe gets all of it."""
    if not sys.stdout.isatty():
        return lisp_repr(value, _PIPE_WIDTH)
    width = shutil.get_terminal_size().columns - 1
    if type(value) is str and len(value) > (most := width * _TERMINAL_LINES):
        return f"{lisp_repr(value[:most])} ... {len(value) - most} more"
    for length in _LIST_LENGTHS:
        text = lisp_repr(value, width, length)
        if text.count("\n") < _TERMINAL_LINES:
            break
    return text


def show(value: object) -> None:
    """Print all of `value`, however long it is."""
    print(lisp_repr(value, shutil.get_terminal_size().columns - 1))
