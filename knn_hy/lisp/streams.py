"""Streams of characters."""

import sys
from collections.abc import Callable

from knn_hy.lisp.conditions import LispError
from knn_hy.lisp.reader import Reader


class Stream:
    is_open = True

    def close(self, aborted: bool) -> None:
        self.is_open = False

    def __repr__(self) -> str:
        return "#<STREAM>"


class Input(Stream):
    """A text, read by lines or by forms."""

    def __init__(self, text: str, position: int = 0) -> None:
        self.reader = Reader(text, position)


class Output(Stream):
    """Gathers text, and hands it to `keep` once it is closed without an error."""

    def __init__(self, keep: Callable[[str], object] | None = None, column: int = 0) -> None:
        self.column = column
        self._keep = keep
        self._pieces: list[str] = []

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def write(self, text: str) -> None:
        if not self.is_open:
            raise LispError("the stream is closed", "stream-error")
        self._send(text)
        _, newline, last_line = text.rpartition("\n")
        self.column = len(last_line) + (0 if newline else self.column)

    def fresh_line(self) -> bool:
        """Start a new line, unless at the start of one, and say whether it did."""
        if was_mid_line := self.column > 0:
            self.write("\n")
        return was_mid_line

    def close(self, aborted: bool) -> None:
        super().close(aborted)
        if self._keep and not aborted:
            self._keep(self.text)

    def _send(self, text: str) -> None:
        self._pieces.append(text)


class _Terminal(Output):
    def _send(self, text: str) -> None:
        sys.stdout.write(text)


TERMINAL = _Terminal()


def note(text: str) -> None:
    """A remark for the person at the prompt, which is no part of a program's output."""
    sys.stdout.flush()
    sys.stderr.write(f"; {text}\n")
