"""The tables of built-in functions and macros, and the standard's names that are in neither."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, TypeVar

from knn_hy.lisp.conditions import LispError, Unsupported, absent
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import NIL, Symbol, is_keyword, is_nil, keyword, symbol

Function = Callable[..., Any]
_Function = TypeVar("_Function", bound=Function)

ALLOW_OTHER_KEYS = keyword("ALLOW-OTHER-KEYS")


class Arity(NamedTuple):
    """What a Python function takes by position. `most` is None if there is no limit."""

    names: tuple[str, ...]
    least: int
    most: int | None

    @classmethod
    def of(cls, function: Function, skipped: int = 0) -> "Arity":
        code = function.__code__
        names = code.co_varnames[skipped : code.co_argcount]
        most = None if code.co_flags & inspect.CO_VARARGS else len(names)
        return cls(names, len(names) - len(function.__defaults__ or ()), most)

    def check(self, name: str, count: int) -> None:
        if count < self.least or (self.most is not None and count > self.most):
            span = {self.least: "", None: " or more"}.get(self.most, f" to {self.most}")
            noun = "argument" if self.least == self.most == 1 else "arguments"
            message = f"{name.upper()} takes {self.least}{span} {noun}, not {count}"
            raise LispError(message, "program-error")


class Builtin:
    """A word of the library. `direct` is its Python function, and `function` is its `#'`.

    `direct` takes Python's keywords, and a predicate's gives Python's True or False.
    """

    def __init__(self, name: Symbol, direct: Function, keys: str, is_predicate: bool) -> None:
        self.name, self.direct, self.is_predicate = name, direct, is_predicate
        self.arity = Arity.of(direct)
        spelled = [*(direct.__kwdefaults__ or ()), *keys.replace("-", "_").split()]
        self.keys = {keyword(key.replace("_", "-").upper()): key for key in spelled}
        self.function = self._wrapped() if self.keys or is_predicate else direct

    def _wrapped(self) -> Function:
        direct, count = self.direct, len(self.arity.names)

        def with_keywords(*arguments: Any) -> Any:
            given = keyword_arguments(arguments[count:], self.keys)
            options = {self.keys[key]: given[key] for key in given if key in self.keys}
            return direct(*arguments[:count], **options)

        call = with_keywords if self.keys else direct

        def predicate(*arguments: Any) -> Any:
            return call(*arguments) or NIL

        function: Function = predicate if self.is_predicate else call
        rename(function, self.name).__doc__ = direct.__doc__
        vars(function).update(vars(direct))
        if self.is_predicate and not self.keys:
            vars(function)["predicate"] = vars(direct)["predicate"] = getattr(
                direct, "binary", direct
            )
            vars(function).pop("binary", None)
        return function


FUNCTIONS: dict[str, Builtin] = {}
MACROS: dict[str, Function] = {}  # each takes a form and gives its expansion
SPECIAL_FORMS: dict[str, Function] = {}  # each takes the compiler, and the form's parts
CONSTANTS: dict[str, Any] = {}
STANDARD_OUTPUT = symbol("*standard-output*")


def defun(
    names: str, keys: str = "", *, predicate: bool = False, binary: Function | None = None
) -> Callable[[_Function], _Function]:
    """Add a function under each of `names`. `keys` are those of its `**options`.

    `binary` does the same job faster when there are just two arguments.
    """

    def add(direct: Any) -> Any:
        spellings = [names] if names.startswith("(") else names.split()
        rename(direct, spellings[0])
        if binary:
            direct.binary = rename(binary, spellings[0])
        for name in map(symbol, spellings):
            FUNCTIONS[name] = Builtin(name, direct, keys, predicate)
        return direct

    return add


def rename(function: _Function, word: str) -> _Function:
    """Name `function` as the compiler would, so that an error can say which `word` failed."""
    function.__name__ = function.__qualname__ = name = f"{word}#"
    function.__code__ = function.__code__.replace(co_name=name, co_qualname=name)
    return function


def many_values(function: _Function) -> _Function:
    """Mark a function that may return `Values`, which a caller that wants one must unpack."""
    function.many_values = True  # type: ignore[attr-defined]
    return function


def keyword_arguments(plist: Sequence[Any], known: Any) -> dict[Any, Any]:
    """The first value given for each key. All must be `known`, unless that is None."""
    if len(plist) % 2:
        raise LispError(f"the keyword {brief(plist[-1])} has no value", "program-error")
    if strangers := [
        key for key in plist[::2] if not isinstance(key, Symbol | bool) and key is not NIL
    ]:
        raise LispError(f"{brief(strangers[0])} stands where a keyword belongs", "program-error")
    given = dict(zip(plist[-2::-2], plist[::-2], strict=True))
    if known is not None and is_nil(given.get(ALLOW_OTHER_KEYS)):
        for key in given:
            if key not in known and key is not ALLOW_OTHER_KEYS:
                choices = " ".join(map(brief, known)) or "none"
                message = f"the keyword {brief(key)} is not among those it takes: {choices}"
                raise LispError(message, "program-error")
    return given


class Standard(NamedTuple):
    functions: frozenset[str]
    macros: frozenset[str]
    variables: frozenset[str]
    others: frozenset[str]


@cache
def standard() -> Standard:
    _, *groups = files(__package__).joinpath("standard.txt").read_text("ascii").split("\n\n")
    return Standard(*(frozenset(group.split()) for group in groups))


def is_built_in(name: Any) -> bool:
    return name in FUNCTIONS or name in MACROS or name in SPECIAL_FORMS


def is_standard(name: Any) -> bool:
    return is_built_in(name) or any(name in group for group in standard())


def refuse_absent(name: str) -> None:
    """Raise an error if `name` is a standard function or macro that we lack."""
    accessor = name.removeprefix("(setf ").removesuffix(")")
    if not is_built_in(name) and (accessor in standard().functions or name in standard().macros):
        raise absent(name.upper())


def refuse_redefinition(name: Any) -> None:
    if type(name) is not Symbol or is_keyword(name):
        raise LispError(f"{brief(name)} cannot be defined", "program-error")
    if is_standard(name):
        raise Unsupported(f"{name.name} is Common Lisp's own word: choose another name")
