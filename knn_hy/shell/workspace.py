"""One workspace for the three languages: everything that is defined at a prompt."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from importlib import import_module
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import hy
from hy import pyops

import knn_hy
from knn_hy.errors import InputError
from knn_hy.lisp import for_hy
from knn_hy.lisp.conditions import Exit
from knn_hy.lisp.environment import Environment, running
from knn_hy.lisp.forms import expander
from knn_hy.lisp.randomness import RandomState
from knn_hy.lisp.streams import TERMINAL
from knn_hy.lisp.values import Symbol, symbol
from knn_hy.lisp.words import Function
from knn_hy.shell import commands, live
from knn_hy.shell.hy_forms import HyEvaluator
from knn_hy.shell.journal import RECENT, Journal
from knn_hy.shell.language import HY, LISP, Language, Rule, scan
from knn_hy.shell.manual import Manual
from knn_hy.shell.toplevel import Result, Toplevel
from knn_hy.textfiles import FilePath, read_text

if TYPE_CHECKING:
    from knn_hy.shell.queries import Queries

LAST_ERROR = hy.mangle("*e")
DEEPEST_LOAD = 50
_RECENT = [hy.mangle(name) for name in RECENT]
_HY_MACRO_MODULES = ("knn_hy.lisp.in_hy", "knn_hy.shell.hy_commands")
_serial_numbers = count(1)


class Workspace:
    """Workspaces share nothing with one another, or with programs that import the port.

    `default` is the language of a form that could be either.
    """

    def __init__(self, name: str | None = None, default: Language = LISP) -> None:
        self.default = default
        self._module = ModuleType(name or f"__workspace_{next(_serial_numbers)}__")
        self.names = vars(self._module)
        self.manual = Manual(self)
        self._extras: dict[str, Any] = {}
        self._open_loads = 0
        self.reset()

    def reset(self) -> None:
        """Forget your definitions, and restore the functions, the data and the generator."""
        names, state = self.names, RandomState()
        for name in [name for name in names if not name.startswith("__")]:
            del names[name]
        self._macros = {
            key: macro
            for module in map(import_module, _HY_MACRO_MODULES)
            for key, macro in module._hy_macros.items()
        }
        names |= for_hy.words() | {name: getattr(pyops, name) for name in pyops.__all__}
        names["map"] = for_hy.EitherMap
        names |= live.article_names(self.current, state) | live.lab_names(self.current)
        names |= dict.fromkeys([*_RECENT, LAST_ERROR]) | self._extras
        names |= {"hy": hy, "_hy_macros": dict(self._macros), "_hy_reader_macros": {}}
        names |= {"reset": self.reset, "save": self.save, "help": self.manual.help}
        names |= {"_shell_doc": self.manual.doc, "_shell_source": self.manual.source}
        names |= {"_shell_why": self._why}

        self.lisp = Environment(names, self._find_function, state)
        self.lisp.load = self.load
        self.lisp.on_giving_way = lambda name: state.restart() if name == "train" else None
        for name, macro in commands.MACROS.items():
            self.lisp[name].macro = expander(name, macro)
        self.rule, self.journal = Rule(self.lisp), Journal()
        self.hy = HyEvaluator(self._module)
        vars(self).pop("queries", None)

    def offer(self, **values: Any) -> None:
        """Add names that `reset` keeps."""
        for names in (self._extras, self.names, self.lisp.preloaded):
            names |= values

    def current(self, name: str) -> Function:
        """The function of the port that is called `name` in Python, or what has replaced it."""
        function = self.function("lab.sum" if name == "sum" else name.replace("_", "-"))
        return function or getattr(self.lisp.preloaded["lab"], name)

    def function(self, name: str) -> Function | None:
        """The function that Lisp calls `name`, in whichever language it was defined."""
        entry = self.lisp[symbol(name)]
        entry.adopt()
        return entry.python_function

    @cached_property
    def queries(self) -> "Queries":
        from knn_hy.shell.queries import Queries

        return Queries(self.current)

    def language_at(self, text: str, start: int = 0) -> Language | None:
        """The language of the form at `start`, or None if it could be either."""
        if text.startswith("?-", start):
            return Language.PROLOG
        form = scan(text, start)
        return self.rule.language_of(form) if form else None

    def run(self, text: str, filename: str | None = None) -> Iterator[Result]:
        """Evaluate the forms in `text` one at a time."""
        return iter(Toplevel(self, text, filename))

    def evaluate(self, text: str) -> Any:
        """The first value of the last form in `text`, or None. A query gives its answers."""
        value = None
        for language, values in self.run(text):
            value = values[0] if values else None
            if language is Language.PROLOG:
                value = self.running(partial(self.queries.answers, values[0]))
        return value

    def running(self, work: Callable[[], Any]) -> Any:
        """Call `work`, with Lisp's words looking names up in this workspace."""
        outer = running.set(self.lisp)
        try:
            return work()
        finally:
            running.reset(outer)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Around one input: its error becomes *e, and its output ends on a line of its own."""
        try:
            yield
        except (Exception, Exit) as error:
            self.names[LAST_ERROR] = error
            raise
        finally:
            TERMINAL.fresh_line()

    def load(self, file: FilePath) -> None:
        if self._open_loads >= DEEPEST_LOAD:
            raise InputError(f"{file} loads itself, or files are loaded {DEEPEST_LOAD} deep")
        if not Path(file).suffix and not Path(file).exists():
            file = f"{file}.lisp"
        self._open_loads += 1
        try:
            for language, values in self.run(read_text(file), str(file)):
                if language is Language.PROLOG:
                    self.queries.run(values[0])
        finally:
            self._open_loads -= 1

    def save(self, file: FilePath, *, overwrite: bool = False) -> Any:
        """Write your definitions to `file`, from which `load` brings them back."""
        return self.journal.save(file, bool(overwrite))

    def remember(self, value: Any) -> None:
        """Make `value` be *1."""
        self.names |= zip(_RECENT, [value, *map(self.names.get, _RECENT)], strict=False)

    def catch_up(self, language: Language) -> None:
        """Let each language see what a form in `language` has just defined."""
        if language is HY:
            self.lisp.catch_up()
        # In Hy, a function of the user's named `time` or `source` hides our macro of that name.
        macros = self.names["_hy_macros"]
        for name, macro in self._macros.items():
            function = self.names.get(name)
            is_users = callable(function) and function is not self.lisp.preloaded.get(name)
            if is_users and macros.get(name) is macro:
                del macros[name]

    def _find_function(self, name: Symbol) -> Any:
        """For Lisp: an [ml] function, or one with a dotted name such as `lab.sum`."""
        for key in knn_hy.ML_NAMES:
            if key.lower() == name.replace("-", "_"):
                return getattr(knn_hy, key)
        return self.manual.find(name) if "." in name else None

    def _why(self, name: str, *arguments: Any) -> Any:
        from knn_hy.api.why import why

        return why(self.current, name, *arguments)
