"""Go through a text form by form, and run each in its own language."""

import linecache
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

import hy

import knn_hy
from knn_hy.errors import InputError, MissingExtraError
from knn_hy.lisp.compiler import Source
from knn_hy.lisp.deep_stack import on_deep_stack
from knn_hy.lisp.evaluator import evaluate
from knn_hy.lisp.reader import Reader
from knn_hy.lisp.values import all_values
from knn_hy.lisp.words import is_standard
from knn_hy.prolog.tokens import query_end
from knn_hy.shell.hy_forms import HyText
from knn_hy.shell.journal import Effects
from knn_hy.shell.language import HY, LISP, Language, scan
from knn_hy.shell.pointers import pointer

if TYPE_CHECKING:
    from knn_hy.shell.workspace import Workspace

_DEFAULTS = {".hy": HY, ".lisp": LISP, ".cl": LISP}
_SKIPPED_LINES = ("#!", "% ", "%\n", "%%")  # a script's first line, and Prolog's comments
_LONGEST_POINTER = 4000
_input_numbers = count(1)


class Result(NamedTuple):
    """What one top-level form gave. Hy's None is no value. A query is left for the caller."""

    language: Language
    values: tuple[Any, ...]


class Toplevel:
    """Iterating runs the forms of `text`. An error gets the `place` where it happened."""

    def __init__(self, workspace: "Workspace", text: str, filename: str | None) -> None:
        if filename is None:
            filename = f"<input {next(_input_numbers)}>"
            linecache.cache[filename] = (len(text), None, text.splitlines(True), filename)
        self._workspace, self._text, self._filename = workspace, text, filename
        self._default = _DEFAULTS.get(PurePath(filename).suffix, workspace.default)
        self._reader = Reader(text)
        self._hy_text = HyText(text, filename, workspace.hy.reader.reader_macros)
        self._line = 1

    def __iter__(self) -> Iterator[Result]:
        try:
            while self._finds_form():
                yield self._run_form()
        except Exception as error:
            vars(error).setdefault("place", (self._filename, self._line))
            raise

    def _finds_form(self) -> bool:
        reader, text = self._reader, self._text
        while not reader.at_end():
            self._line = reader.line
            if not text.startswith(_SKIPPED_LINES, reader.position):
                return True
            end_of_line = text.find("\n", reader.position)
            reader.position = len(text) if end_of_line < 0 else end_of_line
        return False

    def _run_form(self) -> Result:
        workspace, reader, text = self._workspace, self._reader, self._text
        start, journal = reader.position, workspace.journal
        if text.startswith("?-", start):
            reader.position = query_end(text, start) or len(text)
            return Result(Language.PROLOG, (text[start : reader.position],))
        if advice := pointer(text[start : start + _LONGEST_POINTER]):
            raise InputError(advice)
        outline = scan(text, start)
        decided = workspace.rule.language_of(outline) if outline else None
        language = decided or self._default
        run = self._run_hy if language is HY else partial(on_deep_stack, self._run_lisp)
        lisp = workspace.lisp
        definitions, assignments = lisp.definitions, lisp.assignments
        try:
            values = workspace.running(run)
        except Exception as error:
            # Where the head is a word of Lisp's, the user may well have meant Lisp.
            is_surprise = language is HY and outline and is_standard(outline.head.lower())
            vars(error).setdefault("ran_as_hy", is_surprise)
            raise
        finally:
            workspace.catch_up(language)
        if values:
            workspace.remember(values[0])
        if outline:
            effects = Effects(
                has_value=bool(values),
                defined=lisp.definitions > definitions,
                assigned=lisp.assignments > assignments,
            )
            journal.record(outline, text[start : reader.position], language, decided, effects)
        return Result(language, values)

    def _run_lisp(self) -> tuple[Any, ...]:
        reader = self._reader
        reader.lines = {}
        try:
            form = reader.read()
        except InputError as error:
            if getattr(error, "kind", "") != "end-of-file":
                self._line = reader.line
            raise
        source = Source(self._filename, self._line, reader.lines)
        return all_values(evaluate(form, self._workspace.lisp, source))

    def _run_hy(self) -> tuple[Any, ...]:
        form, self._reader.position = self._hy_text.read(self._reader.position)
        is_wrapped = isinstance(form, hy.models.Expression) and form[:1] == hy.read("(hy)")
        value = None
        for each in form[1:] if is_wrapped else [form] * (form is not None):
            value = self._evaluate_hy(each)
        return () if value is None else (value,)

    def _evaluate_hy(self, form: Any) -> Any:
        workspace, keys = self._workspace, set(_names_in(form))
        # The [ml] names take a second to import, so each waits until it is mentioned.
        for key in keys.intersection(knn_hy.ML_NAMES) - workspace.names.keys():
            with suppress(MissingExtraError):
                workspace.offer(**{key: getattr(knn_hy, key)})
        run = partial(workspace.hy.evaluate, form, self._text, self._filename)
        calls_lisp = any(hasattr(workspace.names.get(key), "lisp_function") for key in keys)
        return on_deep_stack(run) if calls_lisp else run()


def _names_in(form: Any) -> Iterator[str]:
    if isinstance(form, hy.models.Symbol):
        yield hy.mangle(form)
    elif isinstance(form, hy.models.Sequence):
        for part in form:
            yield from _names_in(part)
