"""`trace`, which prints calls and their results as SBCL does."""

from typing import Any

from knn_hy.lisp.conditions import Unsupported
from knn_hy.lisp.environment import Environment, Global, running
from knn_hy.lisp.library.arguments import as_symbol
from knn_hy.lisp.printer import brief, lisp_repr
from knn_hy.lisp.streams import TERMINAL
from knn_hy.lisp.values import all_values, linked
from knn_hy.lisp.words import (
    Function,
    defun,
    is_built_in,
    many_values,
)

_TRACE_INDENT, _WIDEST_TRACE_INDENT = 2, 38
_WIDEST_TRACED_VALUE, _WIDEST_TRACED_VECTOR = 200, 50


@defun("%trace")
def trace(names: Any) -> Any:
    environment = running.get()
    for name in map(as_symbol, names):
        if is_built_in(name) or environment[name].macro:
            raise Unsupported(f"only your functions and the port's can be traced, not {name.name}")
        entry = environment[name]
        function = entry.defined_function()
        if not entry.untraced:
            traced = _traced(entry, function, environment)
            entry.untraced = function, entry.python_function
            entry.define(traced)
    return names or linked([name for name, entry in environment.globals.items() if entry.untraced])


@defun("%untrace")
def untrace(names: Any) -> bool:
    environment = running.get()
    for entry in [environment[as_symbol(name)] for name in names] or environment.globals.values():
        if entry.untraced:
            entry.define(*entry.untraced)
            entry.untraced = None
    return True


def _traced(entry: Global, function: Function, environment: Environment) -> Function:
    def report(depth: int, text: str) -> None:
        indent = _TRACE_INDENT + depth * _TRACE_INDENT % _WIDEST_TRACE_INDENT
        TERMINAL.fresh_line()
        TERMINAL.write(f"{' ' * indent}{depth}: {text}\n")

    @many_values
    def traced(*arguments: Any) -> Any:
        depth = environment.trace_depth
        report(depth, f"({' '.join([entry.name.name, *map(_shortened, arguments)])})")
        environment.trace_depth += 1
        try:
            result = function(*arguments)
        finally:
            environment.trace_depth = depth
        report(depth, " ".join([entry.name.name, "returned", *map(_shortened, all_values(result))]))
        return result

    traced.__name__, traced.__doc__ = (
        f"{entry.name}#",
        getattr(entry.python_function, "__doc__", ""),
    )
    return traced


def _shortened(value: Any) -> str:
    """A long vector, such as a row of data, is cut sooner than a list, which is read for itself."""
    widest = _WIDEST_TRACED_VECTOR if isinstance(value, list) else _WIDEST_TRACED_VALUE
    text = lisp_repr(value, length=widest)
    return text if len(text) <= widest else brief(value, _WIDEST_TRACED_VECTOR)
