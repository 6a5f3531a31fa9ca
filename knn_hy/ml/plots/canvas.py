"""What every picture shares: its Axes, its colours, users' text, and the file."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from knn_hy.errors import InputError
from knn_hy.outfiles import whole_file
from knn_hy.terminal import printable

File = str | Path | None

# Okabe and Ito's palette for colour-blind readers, without its black.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442")
BASELINE: dict[str, Any] = {"color": "0.35", "linestyle": "--", "linewidth": 1.2}
MOST_TICKS = 40
ROOM_FOR_LEVEL_TICKS = 48  # characters
NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def picture_format(file: str | Path) -> str:
    """The format that the name `file` asks for: "png" or "svg"."""
    suffix = Path(file).suffix.lower()
    if suffix not in (".png", ".svg"):
        raise InputError(f"A picture's name must end in .png or .svg, unlike {str(file)!r}.")
    return suffix[1:]


@contextmanager
def canvas(ax: Axes | None, file: File, size: tuple[float, float] = (7, 4.8)) -> Iterator[Axes]:
    """The Axes to draw on. Its figure is saved to `file` once the drawing has succeeded."""
    kind = None if file is None else picture_format(file)
    if ax is None and file is None:
        from matplotlib import pyplot  # its figures are the ones that Jupyter and show() display

        ax = pyplot.figure(figsize=size, layout="constrained").add_subplot()
    elif ax is None:
        ax = Figure(figsize=size, layout="constrained").add_subplot()
    yield ax
    if file is not None:
        with rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
            if kind == "svg":  # its text stays text, which the viewer's own fonts draw
                warnings.filterwarnings("ignore", "Glyph .* missing")
            with whole_file(file) as picture:
                ax.figure.figure.savefig(picture, format=kind, dpi=150, bbox_inches="tight")


def plain(value: object, most: int = 28) -> str:
    """Users' text, cut in the middle if it is long, and never read as a formula."""
    text = NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], printable(value))
    if len(text) > most:
        text = f"{text[: most // 2]}…{text[1 - most // 2 :]}"
    return text.replace("$", r"\$")


def legend_of(ax: Axes, entries: Sequence[tuple[Any, str]], **style: Any) -> None:
    legend = ax.legend([handle for handle, _ in entries], ["?"] * len(entries), fontsize=9, **style)
    # Set afterwards, since matplotlib may drop an entry whose name begins with an underscore.
    for text, (_, name) in zip(legend.get_texts(), entries, strict=True):
        text.set_text(name)


def name_ticks(axis: Axis, names: Sequence[object]) -> None:
    """Write `names` at 0, 1, 2..., or as many of them as fit."""
    places = range(0, len(names), ceil(len(names) / MOST_TICKS))
    texts = [plain(names[place]) for place in places]
    axis.set_ticks(places, texts, fontsize=10 if len(texts) <= 15 else 8)
    if axis is axis.axes.xaxis and len(texts) * max(map(len, texts)) > ROOM_FOR_LEVEL_TICKS:
        for label in axis.get_ticklabels():
            label.set(rotation=45, horizontalalignment="right", rotation_mode="anchor")
