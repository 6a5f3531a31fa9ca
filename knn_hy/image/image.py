"""The image: one namespace, and Hy's evaluator working in it."""

import linecache
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any

import hy
from hy import pyops
from hy.compiler import HyASTCompiler, hy_eval
from hy.models import Symbol

import knn_hy
from knn_hy.errors import MissingExtraError
from knn_hy.image import forms, live, output, runtime, words
from knn_hy.image.manual import Manual
from knn_hy.image.reader import LispReader, fold_case, parts
from knn_hy.port import lisp

_RECENT = [hy.mangle(name) for name in ("*1", "*2", "*3")]
LAST_ERROR = hy.mangle("*e")


class Image:
    """Everything that is defined at a prompt. Images share nothing with Python importers."""

    def __init__(self, name: str = "__image__") -> None:
        # Hy finds a module's macros through sys.modules.
        self._module = sys.modules[name] = ModuleType(name)
        self.names = vars(self._module)
        self.manual = Manual(self.names)
        self.extras: dict[str, Any] = {}
        self.form: Any = None
        self._inputs = 0
        self._load()

    def reset(self) -> None:
        """Forget your definitions, and restore the functions, the data and the generator."""
        for name in [name for name in self.names if not name.startswith("__") and name != "hy"]:
            del self.names[name]
        self._load()

    def _load(self) -> None:
        names = self.names
        for module in (pyops, lisp, words, output):
            names |= {name: getattr(module, name) for name in module.__all__}
        live.load_article(names)
        live.load_lab(names)
        self._macros = forms.macros()
        names |= dict.fromkeys([*_RECENT, LAST_ERROR]) | self.extras
        names |= {"hy": hy, "reset": self.reset, "help": self.manual.help}
        names |= {"_lisp": runtime, "_output": output, "_manual": self.manual}
        names |= {"_hy_macros": dict(self._macros), "_hy_reader_macros": {}}
        names["_specials"] = set(map(Symbol, names["_preloaded"]))
        self._loaded = dict(names)
        self.manual.definitions.clear()
        self._reader = LispReader()
        # One compiler throughout, or two top-level `let`s could share a hidden variable.
        self._compiler = HyASTCompiler(self._module)

    def offer(self, **values: Any) -> None:
        """Add names that `reset` keeps."""
        self.extras |= values
        self.names |= values

    def run(self, text: str, filename: str | None = None) -> Iterator[Any]:
        """Evaluate the forms in `text` one at a time, and yield each value."""
        if filename is None:
            self._inputs += 1
            filename = f"<input {self._inputs}>"
            linecache.cache[filename] = (len(text), None, text.splitlines(True), filename)
        lines = text.split("\n")
        reader = self._reader
        self.form = None
        for form in hy.read_many(text, filename, reader=reader, skip_shebang=True):
            self.form = fold_case(form, self.is_defined)
            self.form.reader = reader
            value = self._evaluate(self.form, text, filename)
            self.manual.remember(self.form, lines)
            self.form = None
            yield value

    def evaluate(self, text: str) -> Any:
        """The value of the last form in `text`."""
        return [None, *self.run(text)][-1]

    def is_defined(self, name: str) -> bool:
        key = hy.mangle(name)
        return key in knn_hy.ML_NAMES or any(key in scope for scope in self.manual.scopes())

    def _evaluate(self, form: Any, text: str, filename: str) -> Any:
        self._import_ml(form)
        self._compiler.filename, self._compiler.source = filename, text
        outer = lisp.package.set(self.names)
        try:
            value = hy_eval(form, self.names, self._module, self._compiler, filename, text)
        finally:
            lisp.package.reset(outer)
        if value is not None:
            self.names |= zip(_RECENT, [value, *map(self.names.get, _RECENT)], strict=False)
        self._yield_to_functions()
        return value

    def _import_ml(self, form: Any) -> None:
        """The [ml] names take a second to import, so each waits until it is mentioned."""
        mentioned = {hy.mangle(part) for part in parts(form) if isinstance(part, Symbol)}
        for name in mentioned.intersection(knn_hy.ML_NAMES) - self.names.keys():
            with suppress(MissingExtraError):
                self.names[name] = getattr(knn_hy, name)

    def _yield_to_functions(self) -> None:
        """A function of the user's named `time` or `pop` hides our macro of that name."""
        macros = self.names["_hy_macros"]
        for name, macro in self._macros.items():
            function = self.names.get(name)
            is_users = callable(function) and function is not self._loaded.get(name)
            if is_users and macros.get(name) is macro:
                del macros[name]
