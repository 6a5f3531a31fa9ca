"""Draw one vote in two dimensions, as SVG."""

from collections.abc import Iterator, Sequence
from html import escape
from math import ceil, dist, floor
from typing import Any

_PIXELS_A_UNIT, _MARGIN, _TICK, _LEGEND_WIDTH = 170, 48, 0.5, 130
# Each class has a shape as well as a colour, for readers who cannot tell the colours apart.
_MARKS = (
    '<circle r="6" fill="#0072b2"/>',
    '<path d="M0 -8L7 5H-7Z" fill="#d55e00"/>',
    '<path d="M-5 -5H5V5H-5Z" fill="#009e73"/>',
)
_POINT = '<path d="M-6 -6L6 6M-6 6L6 -6" stroke="currentColor" stroke-width="3"/>'


def vote_picture(
    point: Sequence[float], rows: Sequence[Sequence[Any]], nearest: Sequence[int], axes: list[str]
) -> str:
    """`rows` of two numbers and a label, with lines from `point` to those at the places `nearest`.

    Both axes have one scale, so that what looks near is near.
    """
    radius = dist(point, rows[nearest[-1]][:2])
    across, up = (
        _ticks([*(row[axis] for row in rows), point[axis] - radius, point[axis] + radius])
        for axis in (0, 1)
    )

    def at(x: float, y: float) -> tuple[int, int]:
        left, top = (x - across[0]) * _PIXELS_A_UNIT, (up[-1] - y) * _PIXELS_A_UNIT
        return round(_MARGIN + left), round(_MARGIN / 4 + top)

    (left, bottom), (right, top), (x, y) = at(across[0], up[0]), at(across[-1], up[-1]), at(*point)
    marks = dict(zip(dict.fromkeys(row[-1] for row in rows), _MARKS, strict=False))

    def parts() -> Iterator[str]:
        yield f'<path d="M{left} {top}V{bottom}H{right}" fill="none" stroke="#888"/>'
        yield from (_text(at(tick, 0)[0], bottom + 18, f"{tick:g}") for tick in across)
        yield from (_text(left - 6, at(0, tick)[1] + 4, f"{tick:g}", "end") for tick in up)
        yield _text((left + right) // 2, bottom + 38, axes[0])
        yield f'<g transform="rotate(-90)">{_text(-(top + bottom) // 2, 12, axes[1])}</g>'
        yield f'<circle cx="{x}" cy="{y}" r="{radius * _PIXELS_A_UNIT:.0f}" fill="#8883"/>'
        for place, row in enumerate(rows):
            row_x, row_y = at(*row[:2])
            if place in nearest:
                yield f'<path d="M{x} {y}L{row_x} {row_y}" stroke="currentColor"/>'
            yield _placed(marks[row[-1]], row_x, row_y)
            yield _text(row_x + 9, row_y - 5, place, "start")
        yield _placed(_POINT, x, y)
        for index, (name, mark) in enumerate([*marks.items(), ("to classify", _POINT)]):
            height = top + 20 + 24 * index
            yield _placed(mark, right + 24, height) + _text(right + 38, height + 4, name, "start")

    size = f"{right + _LEGEND_WIDTH} {bottom + _MARGIN}"
    title = f"The point to classify, joined to its {len(nearest)} nearest rows"
    return f'<svg viewBox="0 0 {size}" role="img"><title>{title}</title>{"".join(parts())}</svg>'


def _ticks(values: list[float]) -> list[float]:
    first, last = floor(min(values) / _TICK - 0.1), ceil(max(values) / _TICK + 0.1)
    return [step * _TICK for step in range(first, last + 1)]


def _placed(mark: str, x: int, y: int) -> str:
    return f'<g transform="translate({x} {y})">{mark}</g>'


def _text(x: int, y: int, words: object, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(str(words))}</text>'
