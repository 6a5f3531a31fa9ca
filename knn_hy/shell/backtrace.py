"""The user's own calls that led to an error, without any of ours."""

import inspect
from traceback import walk_tb
from types import FrameType
from typing import NamedTuple

import hy

from knn_hy.lisp.compiler.lambda_lists import MISSING
from knn_hy.lisp.environment import Environment
from knn_hy.lisp.printer import brief, function_name
from knn_hy.terminal import printable

_SHOWN_AT_EACH_END = 10
_ARGUMENT_WIDTH = 50


class Call(NamedTuple):
    name: str  # empty at the top level
    frame: FrameType
    line: int

    @property
    def file(self) -> str:
        return self.frame.f_code.co_filename


class Backtrace:
    """`calls` has the outermost first. `word` is the built-in word that the last one called."""

    def __init__(self, error: BaseException, environment: Environment) -> None:
        self.calls: list[Call] = []
        self.word = ""
        for frame, line in walk_tb(error.__traceback__):
            name = frame.f_code.co_name
            if frame.f_globals.get("__environment__") is environment:
                self.calls.append(Call(function_name(name).upper(), frame, line))
                self.word = ""
            elif frame.f_globals is environment.host:
                self.calls.append(Call(_hy_name(name), frame, line))
                self.word = ""
            elif name.endswith("#") and not self.word and not name.startswith(("%", "#")):
                self.word = name[:-1].upper()

    @property
    def function(self) -> str:
        """The innermost function of the user's that has a name."""
        names = (call.name for call in reversed(self.calls))
        return next((name for name in names if name not in ("", "LAMBDA", "fn")), "")

    def lines(self) -> list[str]:
        """A line for each call, the innermost first."""
        calls = [*enumerate(call for call in reversed(self.calls) if call.name)]
        hidden = len(calls) - 2 * _SHOWN_AT_EACH_END
        if hidden <= 1:
            return [_described(*each) for each in calls]
        first, last = calls[:_SHOWN_AT_EACH_END], calls[-_SHOWN_AT_EACH_END:]
        gap = f"     ... {hidden:,} more calls"
        return [*(_described(*each) for each in first), gap, *(_described(*each) for each in last)]


def is_typed_input(filename: str) -> bool:
    return filename.startswith(("<input", "<lisp"))


def _hy_name(python_name: str) -> str:
    if python_name == "<lambda>" or python_name.startswith("_hy_anon"):
        return "fn"
    return "" if python_name.startswith(("<", "_hy_")) else str(hy.unmangle(python_name))


def _described(depth: int, call: Call) -> str:
    code, values = call.frame.f_code, call.frame.f_locals
    arguments = [values.get(name, MISSING) for name in code.co_varnames[: code.co_argcount]]
    if rest := inspect.getargs(code).varargs:
        arguments += values.get(rest, ())
    shown = [brief(each, _ARGUMENT_WIDTH) for each in arguments if each is not MISSING]
    place = "" if is_typed_input(call.file) else f"  ; {printable(call.file)}, line {call.line}"
    return f"{depth:3}: ({' '.join([printable(call.name), *shown])}){place}"
