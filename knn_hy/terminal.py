"""Users' text for a terminal: harmless, and in columns."""

import os
import re
import shutil
import sys
from collections.abc import Iterable
from itertools import starmap
from typing import TextIO

from rich.cells import cell_len

# C0 and C1 controls, line separators, and the marks that reorder text.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(value: object) -> str:
    r"""`value` as one line of text, with each control character spelled out, as in `\x1b`."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], str(value))


def aligned(rows: Iterable[Iterable[object]], left: int = 1) -> str:
    """`rows` as lines of columns. The first `left` columns align left, the others right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(index: int, cell: str) -> str:
        padding = " " * (widths[index] - cell_len(cell))
        return cell + padding if index < left else padding + cell

    return "\n".join("  ".join(starmap(padded, enumerate(row))).rstrip() for row in cells)


def paged(text: str) -> None:
    """Print `text`, through the user's pager if it is taller than their terminal."""
    is_tall = text.count("\n") >= shutil.get_terminal_size().lines - 1
    if not (is_tall and is_smart_terminal(sys.stdout) and sys.stdin and sys.stdin.isatty()):
        print(text)
        return
    import pydoc

    os.environ.setdefault("LESS", "RX")  # show colours, and leave the text on the screen
    pydoc.pager(text + "\n")


def is_smart_terminal(stream: TextIO) -> bool:
    """Whether `stream` is a terminal that takes escapes, as Emacs's does not."""
    return stream.isatty() and os.environ.get("TERM") not in ("dumb", "emacs", "unknown")


def harmless(text: str) -> str:
    """As `printable`, but lines and tabs stay."""
    return _CONTROLS.sub(lambda mark: mark[0] if mark[0] in "\n\t" else printable(mark[0]), text)
