"""Users' text for a terminal: harmless, and in columns."""

import re
from collections.abc import Iterable
from itertools import starmap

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
