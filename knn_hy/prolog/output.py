"""The built-ins that print."""

import re
import sys

from knn_hy.prolog.arithmetic import evaluate
from knn_hy.prolog.database import Indicator
from knn_hy.prolog.errors import brief, integer, unbound, wrong_type
from knn_hy.prolog.solver import Builtin
from knn_hy.prolog.terms import EMPTY, MAX_PARTS, PrologError, String, Term, Var, split_list
from knn_hy.prolog.writer import write, writeq
from knn_hy.terminal import printable

_DIRECTIVE = re.compile(r"~([0-9]{0,3})(.?)|[^~]+", re.DOTALL)
_DEFAULT_DECIMALS = 6


class Output:
    """Standard output, which remembers whether a line is unfinished."""

    def __init__(self) -> None:
        self._mid_line = False

    def builtins(self) -> dict[Indicator, Builtin]:
        return {
            ("write", 1): lambda term: self.put(write(term)),
            ("writeln", 1): lambda term: self.put(write(term) + "\n"),
            ("writeq", 1): lambda term: self.put(writeq(term)),
            ("print", 1): lambda term: self.put(writeq(term)),
            ("nl", 0): lambda: self.put("\n"),
            ("tab", 1): lambda size: self.put(" " * min(integer(evaluate(size)), MAX_PARTS)),
            ("format", 1): lambda control: self._format(control, EMPTY),
            ("format", 2): self._format,
        }

    def put(self, text: str) -> bool:
        if sys.stdout.isatty():  # an atom from a file must not steer the terminal
            text = re.sub(r"[^\n\t]+", lambda match: printable(match[0]), text)
        sys.stdout.write(text)
        self._mid_line = not text.endswith("\n") if text else self._mid_line
        return True

    def end_line(self) -> None:
        self.put("\n" * self._mid_line)

    def note(self, text: str) -> None:
        """A remark that is no part of an answer."""
        self.end_line()
        sys.stdout.flush()
        print(f"% {printable(text)}", file=sys.stderr)

    def _format(self, control: Term, arguments: Term) -> bool:
        if type(control) not in (str, String):
            raise wrong_type("text", control)
        items, tail = split_list(arguments)
        waiting = items[::-1] if tail is EMPTY else [arguments]
        for piece in _DIRECTIVE.finditer(write(control)):
            self.put(_formatted(piece, waiting))
        if waiting:
            raise PrologError("Format error: too many arguments")
        return True


def _formatted(directive: re.Match[str], waiting: list[Term]) -> str:
    """The text for one piece of a format, which may use up the last of `waiting`."""
    number, letter = directive.groups()
    if letter is None:
        return directive[0]
    if letter == "n":
        return "\n" * int(number or 1)
    if directive[0] == "~~":
        return "~"
    if letter != "f" and directive[0] not in ("~w", "~q", "~p", "~a", "~d"):
        raise PrologError(f"format/2 has ~w ~q ~p ~a ~d ~f ~n and ~~ here, but not {directive[0]}")
    if not waiting:
        raise PrologError("Format error: too few arguments")
    term = waiting.pop()
    if letter == "f":
        return _fixed(evaluate(term), int(number or _DEFAULT_DECIMALS))
    if letter in "ad" and type(term) is Var:
        raise unbound()
    if (letter == "d" and type(term) is not int) or (letter == "a" and type(term) is tuple):
        raise PrologError(f"Illegal argument to format sequence ~{letter}: {brief(term)}")
    return writeq(term) if letter in "qp" else write(term)


def _fixed(number: float, decimals: int) -> str:
    if type(number) is int:
        return write(number) + f"{0:.{decimals}f}"[1:]
    return f"{number:.{decimals}f}"
