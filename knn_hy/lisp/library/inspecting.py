"""Words for looking at a program: its documentation, and its time."""

import inspect
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from knn_hy.lisp.conditions import Unsupported
from knn_hy.lisp.environment import Environment, running
from knn_hy.lisp.library.arguments import as_symbol, is_symbol
from knn_hy.lisp.library.input_output import as_output
from knn_hy.lisp.library.text import string
from knn_hy.lisp.printer import brief, lisp_repr
from knn_hy.lisp.streams import TERMINAL, note
from knn_hy.lisp.values import NIL, Cons, Symbol, Values
from knn_hy.lisp.words import (
    CONSTANTS,
    FUNCTIONS,
    MACROS,
    SPECIAL_FORMS,
    Function,
    defun,
    is_standard,
    many_values,
)


def usage(name: Symbol, environment: Environment) -> tuple[list[str], str] | None:
    """The parameters and documentation of a built-in word, or of one defined in Lisp."""
    if builtin := FUNCTIONS.get(name):
        return [*_parameters(builtin.direct), *map(str, builtin.keys)], builtin.direct.__doc__ or ""
    if word := MACROS.get(name) or SPECIAL_FORMS.get(name):
        if hasattr(word, "lambda_list"):
            return _spelled(word.lambda_list), word.__doc__ or ""
        return _parameters(word)[3 * (name in SPECIAL_FORMS) :], inspect.getdoc(word) or ""
    entry = environment.globals.get(name)
    if entry is None or entry.lambda_list is None:
        return None
    return _spelled(entry.lambda_list), str(entry.documentation["function"] or "")


def _parameters(function: Function) -> list[str]:
    names = []
    for each in inspect.signature(function).parameters.values():
        name = each.name.replace("_", "-")
        if each.kind is each.VAR_POSITIONAL:
            names.append(f"{name}...")
        elif each.kind is each.POSITIONAL_OR_KEYWORD:
            names.append(name if each.default is each.empty else f"[{name}]")
    return names


def _spelled(lambda_list: Any) -> list[str]:
    """A lambda list in the notation of `_parameters`."""
    shapes = {"&optional": "[{}]", "&rest": "{}...", "&body": "{}...", "&key": ":{}", "&aux": ""}
    names, shape = [], "{}"
    for item in lambda_list:
        if type(item) is Symbol and item.startswith("&"):
            shape = shapes.get(item, "")
        elif shape:
            has_default = type(item) is Cons and shape != "{}"
            names.append(shape.format(lisp_repr(item.car if has_default else item).lower()))
    return names


def all_words(environment: Environment) -> list[str]:
    """Every name that has a function, a macro or a value."""
    own = [
        name
        for name, entry in environment.globals.items()
        if entry.macro or entry.python_function or entry.is_bound()
    ]
    names = {*FUNCTIONS, *MACROS, *SPECIAL_FORMS, *CONSTANTS, *own}
    return sorted(name for name in names if not name.startswith(("%", "(", "#")))


@defun("documentation")
def documentation(name: Any, of: Any) -> Any:
    """The documentation string of a 'function or 'variable that you have defined, or NIL."""
    if not is_symbol(name) or is_standard(name):
        raise Unsupported("DOCUMENTATION takes the name of your own definition; try DESCRIBE")
    return running.get()[as_symbol(name)].documentation.get(str(as_symbol(of)), NIL)


@defun("describe")
@many_values
def describe(value: Any) -> Values:
    """Print what `value` is or, for a symbol, what it names."""
    environment, lines = running.get(), [brief(value)]
    if type(value) is Symbol:
        if found := usage(value, environment):
            lines += [f"({' '.join([value, *found[0]])})", found[1]]
        elif function := environment[value].python_function:
            lines.append(inspect.getdoc(function) or "It names a function.")
        if environment[value].is_bound():
            lines.append(f"Its value is {brief(environment[value].value())}.")
    else:
        lines.append(f"It is of Python's type {type(value).__name__}.")
    as_output(NIL).fresh_line()
    as_output(NIL).write("\n  ".join(filter(None, lines)) + "\n")
    return Values()


@defun("apropos")
@many_values
def apropos(text: Any) -> Values:
    """Print each name that has `text` in it."""
    environment, wanted = running.get(), str(string(text)).lower()
    preloaded = (key.replace("_", "-") for key in environment.preloaded if key.isidentifier())
    names = {*all_words(environment), *(n for n in preloaded if not n.startswith(("-", "hyx")))}
    as_output(NIL).fresh_line()
    as_output(NIL).write("".join(f"{name.upper()}\n" for name in sorted(names) if wanted in name))
    return Values()


@contextmanager
def timing() -> Iterator[None]:
    start = time.perf_counter()
    yield
    TERMINAL.fresh_line()
    note(f"{time.perf_counter() - start:.6f} seconds")


@defun("%time")
@many_values
def timed(work: Function) -> Any:
    with timing():
        return work()
