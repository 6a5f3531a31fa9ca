"""Read and evaluate the Hy forms of a text, between which there may be forms in other languages."""

import io
import re
import sys
from itertools import accumulate
from types import ModuleType
from typing import Any

import hy
from hy.compiler import HyASTCompiler, hy_eval


class HyEvaluator:
    """Hy, just as it is, working in one module."""

    def __init__(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = self._module = module  # where Hy looks for its macros
        self.reader = hy.HyReader()
        # One compiler throughout, or two top-level `let`s could share a hidden variable.
        self._compiler = HyASTCompiler(module)

    def evaluate(self, form: Any, text: str, filename: str) -> Any:
        form.reader = self.reader
        self._compiler.filename, self._compiler.source = filename, text
        return hy_eval(form, vars(self._module), self._module, self._compiler, filename, text)


class HyText:
    """A text that Hy's reader goes through once, seeing blanks wherever it is told to skip."""

    def __init__(self, text: str, filename: str, macros: dict[str, Any]) -> None:
        self._text, self._stream = text, io.StringIO(text, newline="\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._reader = hy.HyReader()
        self._reader.reader_macros = macros
        self._forms = self._reader.parse(self._stream, filename)

    def read(self, start: int) -> tuple[Any, int]:
        """The form at `start`, or None if there is none, and where it ends."""
        resumed = self._stream.tell()
        self._stream.write(re.sub(r"[^\n]", " ", self._text[resumed:start]))
        self._stream.seek(resumed)
        form = next(self._forms, None)
        line, column = self._reader.pos
        return form, len(self._text) if form is None else self._line_starts[line - 1] + column
