"""The confusion table as a picture."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from knn_hy.errors import InputError
from knn_hy.ml.engine import Integers
from knn_hy.ml.plots.canvas import BASELINE, COLOURS, File, canvas, legend_of, name_ticks, plain
from knn_hy.ml.schema import as_labels, encode_labels

Pairs = Iterable[tuple[tuple[Hashable, Hashable], int]]

MOST_CLASSES = 1000
MOST_CLASSES_WITH_COUNTS = 30


def plot_confusion(
    pairs: Pairs | Mapping[Any, int], ax: Axes | None = None, *, file: File = None
) -> Axes:
    """Draw `pairs` of `((true, predicted), count)`, with a row for each true class.

    A cell's shade is its share of its row, so that a rare class shows as well as a common one.
    """
    classes, counts = _tabulate(pairs.items() if isinstance(pairs, Mapping) else pairs)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    side = side_for(len(classes))
    with canvas(ax, file, (side + 1.2, side)) as ax:
        image = ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        ax.figure.colorbar(
            image, ax=ax, label="share of the true class", format=PercentFormatter(1), shrink=0.7
        )
        name_ticks(ax.xaxis, classes)
        name_ticks(ax.yaxis, classes)
        correct, total = counts.trace(), counts.sum()
        title = f"{correct:,} of {total:,} correct ({correct / total:.1%})"
        ax.set(xlabel="predicted class", ylabel="true class")
        ax.set_title(title, pad=26)
        _draw_baseline(ax, classes, counts.sum(axis=1))
        if len(classes) <= MOST_CLASSES_WITH_COUNTS:
            size = min(11, 75 * side / len(classes) / len(str(counts.max())))
            for row, column in np.argwhere(counts).tolist():
                ink = "white" if shares[row, column] > 0.6 else "black"
                count = str(counts[row, column])
                ax.text(column, row, count, ha="center", va="center", color=ink, size=size)
    return ax


def side_for(classes: int) -> float:
    """In inches."""
    return min(4.2 + 0.25 * classes, 11)


def _draw_baseline(ax: Axes, classes: list[Any], sizes: Integers) -> None:
    """Outline the column that always answering with the commonest class would fill."""
    commonest = int(sizes.argmax())
    column = Rectangle((commonest - 0.5, -0.5), 1, len(classes), fill=False, clip_on=False)
    ax.add_patch(column).set(**BASELINE | {"color": COLOURS[5], "linewidth": 1.8}, zorder=3)
    name = f"baseline: always {plain(classes[commonest])}, {sizes.max() / sizes.sum():.1%}"
    legend_of(ax, [(column, name)], loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)


def _tabulate(pairs: Iterable[Any]) -> tuple[list[Any], Integers]:
    try:
        cells = [(true, predicted, int(count)) for (true, predicted), count in pairs]
    except (TypeError, ValueError):
        raise InputError("A confusion table is a list of ((true, predicted), count).") from None
    amounts = [count for _, _, count in cells]
    if not any(amounts) or min(amounts) < 0:
        raise InputError("A confusion table needs a count above 0, and none below.")
    labels = [label for cell in cells for label in cell[:2]]
    classes, codes = encode_labels(as_labels(labels, len(labels)))
    if len(classes) > MOST_CLASSES:
        raise InputError(f"Cannot draw {len(classes):,} classes: the limit is {MOST_CLASSES:,}.")
    counts = np.zeros((len(classes), len(classes)), dtype=np.intp)
    np.add.at(counts, (codes[::2], codes[1::2]), amounts)
    return classes.tolist(), counts
