"""The shell for Python programs, and for notebooks."""

from types import FunctionType
from typing import Any

from knn_hy.errors import InputError
from knn_hy.lisp.bridge import outward
from knn_hy.lisp.conditions import Exit
from knn_hy.lisp.equality import HashTable
from knn_hy.lisp.values import NIL, Array, Cons, Structure
from knn_hy.port.tables import Text
from knn_hy.shell.language import HY, LISP
from knn_hy.shell.messages import message
from knn_hy.shell.session import Session


class Shell:
    """A prompt of your own, with the same data loaded. With `hy`, it is as under `--hy`.

    >>> Shell().eval("(loop for k from 1 to 3 collect (cons k (* k k)))")
    [(1, 1), (2, 4), (3, 9)]
    """

    def __init__(self, hy: bool = False) -> None:
        self._session = Session(default=HY if hy else LISP, module=None)

    def eval(self, text: str) -> Any:
        """Run Lisp, Hy or Prolog, and return the last form's value as a plain Python value.

        A query gives a dict for each answer. An error raises `InputError`.
        """
        workspace = self._session.workspace
        try:
            with workspace.turn():
                return plain(workspace.evaluate(text))
        except (Exception, Exit) as error:
            cause = None if isinstance(error, InputError | RecursionError) else error
            raise InputError(message(error, workspace)) from cause


def plain(value: Any) -> Any:
    """`value` in Python's own types. NIL is None, and a dotted pair is a tuple."""
    if value is NIL:
        return None
    if isinstance(value, str) and not isinstance(value, Text):
        return str(value)
    if type(value) is FunctionType:
        return outward(value)
    if type(value) is Cons:
        return (list if value.split()[1] is NIL else tuple)(map(plain, value))
    if isinstance(value, dict | HashTable):
        return {_hashable(plain(key)): plain(held) for key, held in value.items()}
    if type(value) is Structure:
        return plain(dict(zip(value.kind.slots, value.values, strict=True)))
    if type(value) is Array:
        rows = [*map(plain, value.items)]
        for size in reversed(value.dimensions[1:]):
            rows = [rows[start : start + size] for start in range(0, len(rows), size or 1)]
        return rows if value.dimensions else rows[0]
    if isinstance(value, list):
        return [*map(plain, value)]
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(plain, value))
    return value


def _hashable(key: Any) -> Any:
    return tuple(map(_hashable, key)) if isinstance(key, list | tuple) else key


def add_magic(ipython: Any) -> None:
    """Give IPython a `%%knn` cell and a `%knn` line, which share one session."""
    from IPython.core.error import UsageError

    session = Session(module=None)

    def knn(line: str, cell: str = "") -> None:
        """Run Lisp, Hy or Prolog, as at the knn-hy prompt."""
        try:
            session.converse(f"{line}\n{cell}")
        except (Exception, Exit) as error:
            raise UsageError(message(error, session.workspace)) from None

    ipython.register_magic_function(knn, "line_cell")
