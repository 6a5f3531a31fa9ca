"""Common Lisp's words for printing."""

import builtins
import re
import sys
import time
from collections.abc import Iterator
from typing import Any

from knn_hy.errors import InputError
from knn_hy.lisp.printer import lisp_repr
from knn_hy.lisp.values import NIL

__all__ = ["format", "fresh_line", "prin1", "princ", "terpri"]

_DIRECTIVE = re.compile(r"~(\d*)(?:,(\d*))?(@?)(.?)", re.DOTALL)


class _Output:
    """Standard output, remembering whether Lisp has left a line unfinished."""

    mid_line = False

    def write(self, text: str) -> None:
        sys.stdout.write(text)
        self.mid_line = not text.endswith("\n") if text else self.mid_line


_output = _Output()


def terpri() -> Any:
    """Start a new line."""
    _output.write("\n")
    return NIL


def fresh_line() -> Any:
    """Start a new line, unless at the start of one."""
    return _output.mid_line and not terpri()


def prin1(value: Any) -> Any:
    """Print `value` as the prompt would, and return it."""
    _output.write(lisp_repr(value))
    return value


def princ(value: Any) -> Any:
    """Print `value`, a string without its quotes, and return it."""
    _output.write(_bare(value))
    return value


def print(value: Any) -> Any:
    """Print `value` on a new line, and return it."""
    _output.write(f"\n{lisp_repr(value)} ")
    return value


def format(destination: Any, control: str = "", *values: Any) -> Any:
    """Lisp's (format t "~a~%" x), with ~a ~s ~d ~f ~% ~& and ~~. Otherwise Python's `format`.

    With `nil` in place of `t`, it returns the text.
    """
    if destination is not True and destination is not NIL:
        return builtins.format(destination, control, *values)
    remaining = iter(values)
    text = _DIRECTIVE.sub(lambda match: _directive(match, remaining), control)
    if destination is NIL:
        return text
    if control.startswith("~&"):
        fresh_line()
    _output.write(text)
    return NIL


def report_time(start: float) -> None:
    fresh_line()
    sys.stdout.flush()
    sys.stderr.write(f"; {time.perf_counter() - start:.6f} seconds\n")


def _bare(value: Any) -> str:
    return value if type(value) is str else lisp_repr(value)


def _directive(match: re.Match[str], values: Iterator[Any]) -> str:
    width, digits, flipped, letter = int(match[1] or 0), match[2], match[3], match[4].lower()
    if letter == "&":
        before = match.string[: match.start()]
        return "" if not before or before.endswith(("~%", "\n")) else "\n"
    if letter in ("%", "~"):
        return ("\n" if letter == "%" else "~") * (width or 1)
    if letter not in ("a", "s", "d", "f") or (flipped and letter in "df"):
        raise InputError(f"format knows ~a ~s ~d ~f ~% ~& and ~~, but not {match[0]}")
    try:
        value = next(values)
    except StopIteration:
        raise InputError(f"format has no value left for {match[0]}") from None
    if letter == "f":
        return (f"{value:.{digits}f}" if digits else lisp_repr(float(value))).rjust(width)
    text = lisp_repr(value) if letter == "s" else _bare(value)
    return text.rjust(width) if flipped or letter == "d" else text.ljust(width)
