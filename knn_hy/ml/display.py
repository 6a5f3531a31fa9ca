"""Show a result as text or, in Jupyter, as HTML. Users' text stays text in both."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from knn_hy.terminal import aligned, printable


@dataclass(frozen=True)
class Grid:
    """A table to show. The first `left` columns align left, and the others right."""

    header: Sequence[object]
    rows: Sequence[Sequence[object]]
    left: int = 1

    def text(self) -> str:
        return aligned([self.header, *self.rows], self.left)

    def html(self) -> str:
        def marked_up(row: Sequence[object], tag: str) -> str:
            cells = (
                f'<{tag} style="text-align:{"left" if position < self.left else "right"}">'
                f"{escape(printable(cell))}</{tag}>"
                for position, cell in enumerate(row)
            )
            return f"<tr>{''.join(cells)}</tr>"

        body = "".join(marked_up(row, "td") for row in self.rows)
        head = marked_up(self.header, "th")
        return f'<table style="margin:1em 0"><thead>{head}</thead><tbody>{body}</tbody></table>'


# A table, or the lines of a paragraph.
Block = Grid | list[str]


def as_text(blocks: Sequence[Block]) -> str:
    return "\n\n".join(
        block.text() if isinstance(block, Grid) else "\n".join(map(printable, block))
        for block in blocks
        if block
    )


def as_html(blocks: Sequence[Block]) -> str:
    parts = (
        block.html()
        if isinstance(block, Grid)
        else f"<p>{'<br>'.join(escape(printable(line)) for line in block)}</p>"
        for block in blocks
        if block
    )
    # These classes stop Jupyter from typesetting what stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


class Report:
    """A result that shows itself: its `notes` on how it came about, then its `blocks`."""

    notes: list[str]

    def blocks(self) -> list[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return as_text([self.notes, *self.blocks()])

    def _repr_html_(self) -> str:
        return as_html([self.notes, *self.blocks()])


def counted(count: int, noun: str) -> str:
    """As in "1 row", "1,200 rows" and "2 classes"."""
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("s") else "s")


def rounded(number: float, digits: int = 4) -> str:
    """As in "0.01235", "12.35" and "123,457": a few digits, but all that are before the point."""
    return f"{number:,.0f}" if 10 ** (digits - 1) <= abs(number) < 1e15 else f"{number:.{digits}g}"


def listed(items: Sequence[object], most: int = 6) -> str:
    """The first few items with commas between, and a count of the rest."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + rest


def quoted(text: object, most: int = 40) -> str:
    """A cell in quotation marks, cut short enough for a one-line message."""
    whole = str(text)
    return f'"{printable(whole[:most])}{"..." if len(whole) > most else ""}"'
