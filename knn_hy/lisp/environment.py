"""What names mean globally. The variables live in a Python namespace, which Hy can share."""

from collections.abc import Callable
from contextvars import ContextVar
from types import FunctionType
from typing import Any

import hy

from knn_hy.lisp.bridge import for_lisp, for_python, is_lisp_function, unwrapped
from knn_hy.lisp.conditions import LispError, Undefined, Unsupported
from knn_hy.lisp.randomness import RandomState
from knn_hy.lisp.streams import TERMINAL
from knn_hy.lisp.values import NIL, StructureType, Symbol
from knn_hy.lisp.words import STANDARD_OUTPUT, Function

UNBOUND: Any = object()


class Global:
    """The value and the function of one symbol.

    The host has only one namespace, so it holds the variable, or else the function.
    """

    def __init__(self, name: Symbol, key: str, environment: "Environment") -> None:
        self.name, self.key = name, key  # Lisp's spelling, and the host's
        self.defined_as: Any = None  # the spelling in its definition
        self.function: Function = self._undefined  # as Lisp calls it
        self.python_function: Function | None = None  # the same, as the host calls it
        self.macro: Function | None = None
        self.untraced: tuple[Function, Function | None] | None = None
        self.is_constant = False
        self.lambda_list: Any = None
        self.documentation: dict[str, Any] = {}

        self._environment, self._host = environment, environment.host
        self._seen: Any = UNBOUND  # what the host held when we last looked, or put there
        self._adopted: Any = UNBOUND  # the host's own function, which a `defun` may replace
        self._not_a_value: Any = UNBOUND  # a function that Lisp must not take for the variable
        if callable(preloaded := environment.preloaded.get(self.key)):
            self._take_over(preloaded)
        self.adopt()

    def value(self) -> Any:
        value = self._host.get(self.key, UNBOUND)
        if value is UNBOUND or value is self._not_a_value:
            raise Undefined(self.name, "unbound-variable")
        if type(value) is FunctionType:
            return unwrapped(value)
        return NIL if value is None or value is False else value

    def is_bound(self) -> bool:
        value = self._host.get(self.key, UNBOUND)
        return value is not UNBOUND and value is not self._not_a_value

    def is_preloaded(self) -> bool:
        return self._host.get(self.key) is self._environment.preloaded.get(self.key, UNBOUND)

    def assign(self, value: Any) -> Any:
        if self.is_constant:
            raise LispError(f"{self.name.name} is a constant", "program-error")
        self._environment.assignments += 1
        self._put(value)
        return value

    def _put(self, value: Any) -> None:
        self._host[self.key] = self._seen = for_python(value) if is_lisp_function(value) else value

    def bind(self, value: Any) -> Any:
        """Assign `value` for a while, and return what `unbind` is to put back."""
        previous = self._host.get(self.key, UNBOUND)
        self._put(value)
        return previous

    def unbind(self, previous: Any) -> None:
        self._put(previous)
        if previous is UNBOUND:
            del self._host[self.key]

    def define(self, function: Function, python_function: Function | None = None) -> None:
        """Make `function` this symbol's, for the host too unless it has a variable of the name."""
        self.function, self.macro = function, None
        self.python_function = python_function or for_python(function)
        if not self.is_bound() or self._host[self.key] is self._adopted:
            self._host[self.key] = self._seen = self._not_a_value = self.python_function

    def adopt(self) -> None:
        """Take over the function that the host has newly defined under this name, if any."""
        found = self._host.get(self.key, UNBOUND)
        if found is not self._seen and callable(found):
            self._take_over(found)
        self._seen = found

    def _take_over(self, function: Function) -> None:
        self.function, self.python_function = for_lisp(function), function
        self.macro = self.untraced = self.lambda_list = None
        self._adopted = self._seen = function
        if function is self._environment.preloaded.get(self.key):
            self._not_a_value = function

    def defined_function(self) -> Function:
        self.adopt()
        if self.python_function:
            return self.function
        if callable(found := self._environment.find_function(self.name)):
            return for_lisp(found)
        raise Undefined(self.name, "undefined-function")

    def _undefined(self, *arguments: Any) -> Any:
        return self.defined_function()(*arguments)


class Environment:
    """All that a Lisp program has defined.

    What the `host` starts with is `preloaded`: it gives way to a first `defvar`.
    `find_function` is asked for a function that has no definition.
    """

    def __init__(
        self,
        host: dict[str, Any] | None = None,
        find_function: Callable[[Symbol], Any] = lambda name: None,
        random: RandomState | None = None,
    ) -> None:
        self.host = {} if host is None else host
        self.preloaded = dict(self.host)
        self.find_function = find_function
        self.random = random or RandomState()
        self.on_giving_way: Callable[[Symbol], object] = lambda name: None
        self.load: Callable[[str], object] | None = None
        self.trace_depth = 0
        self.globals: dict[str, Global] = {}
        self.specials: set[Symbol] = {STANDARD_OUTPUT}
        self.structures: dict[Symbol, tuple[StructureType, list[Any]]] = {}
        self.definitions = self.assignments = 0  # how many there have been
        self[STANDARD_OUTPUT].assign(TERMINAL)

    def __getitem__(self, name: Symbol) -> Global:
        if name not in self.globals:
            key = self.key_for(name)  # to Hy, a-b and a_b are one name, so they are one here too
            twin = next((each for each in self.globals.values() if each.key == key), None)
            self.globals[name] = twin or Global(name, key, self)
        return self.globals[name]

    def to_define(self, name: Symbol) -> Global:
        """The entry for a definition of `name`, which must not replace that of its twin."""
        entry = self[name]
        if entry.defined_as not in (None, name):
            raise Unsupported(
                f"{name.name} and {entry.defined_as.name} are one name to Hy: rename one"
            )
        entry.defined_as = name
        self.definitions += 1
        return entry

    def key_for(self, name: str) -> str:
        """The host's spelling of `name`: in lower case, or as the host has it, such as `N`."""
        key: str = hy.mangle(name) if name and "." not in name else "hy"
        if key == "hy" or key.startswith("__"):  # the host's own
            return f"lisp:{name}"
        for names in (self.preloaded, self.host):
            if key in names:
                break
            if other_case := next((each for each in names if each.lower() == key), None):
                return other_case
        return key

    def catch_up(self) -> None:
        """Follow what the host's own code has defined."""
        spellings = {key.lower(): key for key in self.host if not key.islower()}
        for entry in self.globals.values():
            if entry.key not in self.host:
                entry.key = spellings.get(entry.key, entry.key)
            entry.adopt()


# The environment of the form that is running, for the words that look names up.
running: ContextVar[Environment] = ContextVar("running", default=Environment())  # noqa: B039
