"""Decision regions over two columns, with a query and its neighbours."""

from collections.abc import Mapping, Sequence
from math import ceil
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from sklearn.base import clone

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model import KNNClassifier
from knn_hy.ml.model.labels import as_labels, encode_labels
from knn_hy.ml.model.options import read_column_weights
from knn_hy.ml.model.table import align, as_table, column_names
from knn_hy.ml.plots.canvas import COLOURS, File, canvas, plain
from knn_hy.ml.plots.dimension import Dimension
from knn_hy.ml.tuning import KNNClassifierCV

MARKERS = "os^DvPXp"  # eight, against seven colours: 56 classes all look different
MOST_CLASSES = len(MARKERS) * len(COLOURS)
MOST_POINTS = 3000
MOST_LINES = 50
LEGEND_ROWS = 20
TINT = 0.25
STEPS = 300
STEPS_FOR_A_FUNCTION = 60  # a Python metric is called for every cell and row


def plot_regions(
    X: Any,
    y: Any,
    columns: Sequence[Any],
    query: Any = None,
    model: Any = None,
    ax: Axes | None = None,
    *,
    file: File = None,
) -> Axes:
    """Colour the plane of two `columns`, given by name or position, by the class that wins there.

    The regions come from a copy of `model` that is fitted on those two columns alone. `query`
    has a value for each of the two, or for every column of `X`. In that case its neighbours are
    the ones that all the columns give, and need not be the nearest in the picture.
    """
    table = pd.DataFrame(as_table(X))
    positions = _positions(table, columns)
    pair = table.iloc[:, positions]
    whole = _settings(model, table, y)
    flat = _narrowed(whole, table, positions).fit(pair, y)
    if len(flat.classes_) > MOST_CLASSES:
        raise InputError(
            f"Cannot draw regions for {len(flat.classes_):,} classes: the limit is {MOST_CLASSES}."
        )
    title, explanation = f"Regions from these two columns, k = {flat.n_neighbors}", None
    if query is not None:
        query = _as_row(query, table, pair)
        if query.shape[1] > pair.shape[1]:
            title += f"\nNeighbours and answer from all {table.shape[1]} columns"
            explanation, query = whole.fit(table, y).explain(query)[0], query.iloc[:, positions]
        else:
            explanation = flat.explain(query)[0]

    steps = STEPS_FOR_A_FUNCTION if callable(flat.metric) else STEPS
    across, up = (_dimension(pair, query, side, steps) for side in (0, 1))
    generator = np.random.default_rng(0)
    across.scatter(len(table), generator)
    up.scatter(len(table), generator)
    points = np.column_stack([across.places, up.places])
    shown = generator.permutation(len(table))[:MOST_POINTS]
    voters = [neighbor.row for neighbor in explanation.neighbors] if explanation else []
    shown = np.union1d(shown, voters[:MOST_POINTS]).astype(np.intp)
    labels = encode_labels(as_labels(y, len(table)))[1]

    with canvas(ax, file, (7.5 + len(flat.classes_) // LEGEND_ROWS, 5.2)) as ax:
        _draw_regions(ax, flat, across, up)
        legend = _draw_rows(ax, points[shown], labels[shown], flat.classes_.tolist())
        if explanation:
            near = points[voters[:MOST_POINTS]]
            legend += _draw_query(ax, points[-1], near, explanation.prediction)
        _draw_legend(ax, legend)
        across.label(ax.xaxis)
        up.label(ax.yaxis)
        ax.set_title(title, fontsize=11)
    return ax


def _positions(table: pd.DataFrame, columns: Sequence[Any]) -> list[int]:
    names = table.columns.tolist()

    def position(column: Any) -> int:
        if column in names:
            return names.index(column)
        if isinstance(column, Integral) and 0 <= int(column) < len(names):
            return int(column)
        raise InputError(f"There is no column {column!r} to draw.")

    several = pd.api.types.is_list_like(columns)
    positions = [position(column) for column in columns] if several else []
    if len(positions) != 2 or positions[0] == positions[1]:
        raise InputError("Regions are drawn over two different columns.")
    return positions


def _settings(model: Any, table: pd.DataFrame, y: Any) -> KNNClassifier:
    """An unfitted classifier with the settings of `model`, which itself is left alone."""
    if model is None:
        return KNNClassifier(max(1, min(5, len(table))))
    if isinstance(model, KNNClassifierCV):
        tuned = model if hasattr(model, "best_estimator_") else clone(model).fit(table, y)
        model = tuned.best_estimator_
    if not isinstance(model, KNNClassifier):
        raise InputError("model must be a KNNClassifier or a KNNClassifierCV.")
    return KNNClassifier(**model.get_params(deep=False))


def _narrowed(model: KNNClassifier, table: pd.DataFrame, positions: list[int]) -> KNNClassifier:
    weights = model.column_weights
    if weights is not None:
        weights = read_column_weights(weights, table.columns.tolist())[positions]
    return KNNClassifier(**model.get_params(deep=False) | {"column_weights": weights})


def _as_row(query: Any, table: pd.DataFrame, pair: pd.DataFrame) -> pd.DataFrame:
    """`query` with the columns of `table` if it has them all, and else with those of `pair`."""
    row = pd.DataFrame(as_table(query if np.ndim(query) == 2 else [query]))
    if len(row) != 1:
        raise InputError(f"The query must be one row, not {len(row):,}.")
    if isinstance(query, Mapping | pd.Series | pd.DataFrame):
        like = table if table.columns.isin(row.columns).all() else pair
        return pd.DataFrame(align(row, column_names(like), like.shape[1]))
    if row.shape[1] not in (2, table.shape[1]):
        raise InputError(f"The query needs 2 or {table.shape[1]} values, not {row.shape[1]}.")
    return row.set_axis((table if row.shape[1] == table.shape[1] else pair).columns, axis=1)


def _dimension(pair: pd.DataFrame, query: pd.DataFrame | None, side: int, steps: int) -> Dimension:
    name = pair.columns[side]
    title = name if isinstance(name, str) else f"column {name}"
    return Dimension(
        title, pair.iloc[:, side], None if query is None else query.iloc[:, side], steps
    )


def _draw_regions(ax: Axes, model: KNNClassifier, across: Dimension, up: Dimension) -> None:
    grid = np.stack(np.meshgrid(across.cells, up.cells), axis=-1)
    winners = pd.Index(model.classes_).get_indexer(model.predict(grid.reshape(-1, 2)))
    winners = winners.reshape(grid.shape[:2])
    tints = 1 - TINT * (1 - to_rgba_array(COLOURS)[:, :3])
    pixels = tints[winners % len(COLOURS)]
    if len(model.classes_) > len(COLOURS) and not (across.categorical or up.categorical):
        # Colours now repeat, so two regions that touch need a border.
        pixels[1:][winners[1:] != winners[:-1]] = 1
        pixels[:, 1:][winners[:, 1:] != winners[:, :-1]] = 1
    extent = (across.edges[0], across.edges[-1], up.edges[0], up.edges[-1])
    ax.imshow(pixels, origin="lower", extent=extent, aspect="auto", interpolation="nearest")


def _draw_rows(
    ax: Axes, points: Floats, labels: Integers, classes: list[Any]
) -> list[tuple[Any, str]]:
    style: dict[str, Any] = {"s": 30 if len(points) < 500 else 12, "ec": "k", "lw": 0.3}
    legend = []
    for code, label in enumerate(classes):
        colour, marker = COLOURS[code % len(COLOURS)], MARKERS[code % len(MARKERS)]
        dots = ax.scatter(*points[labels == code].T, color=colour, marker=marker, **style)
        legend.append((dots, plain(label)))
    return legend


def _draw_query(ax: Axes, query: Floats, voters: Floats, answer: Any) -> list[tuple[Any, str]]:
    spokes = [(query, voter) for voter in voters[:MOST_LINES]]
    ax.add_collection(LineCollection(spokes, colors="k", linewidths=0.4))
    size, weight = (110, 1.1) if len(voters) <= 20 else (60, 0.5)
    rings = ax.scatter(voters[:, 0], voters[:, 1], s=size, fc="none", ec="k", lw=weight, zorder=3)
    star = ax.scatter(query[0], query[1], s=260, marker="*", fc="k", ec="w", lw=0.8, zorder=4)
    return [(star, f"query: {plain(answer)}"), (rings, "its neighbours")]


def _draw_legend(ax: Axes, entries: list[tuple[Any, str]]) -> None:
    legend = ax.legend(
        [handle for handle, _ in entries],
        ["?"] * len(entries),
        loc="upper left",
        bbox_to_anchor=(1.01, 1),
        ncols=ceil(len(entries) / LEGEND_ROWS),
        frameon=False,
        fontsize=9,
    )
    # Set afterwards, since matplotlib may drop an entry whose name begins with an underscore.
    for text, (_, name) in zip(legend.get_texts(), entries, strict=True):
        text.set_text(name)
