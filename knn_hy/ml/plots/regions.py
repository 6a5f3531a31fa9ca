"""Decision regions over two columns, with a query and its neighbours."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model import Classifier, Examples, Fitted, Regressor, Settings, explain, fit_model
from knn_hy.ml.plots.canvas import COLOURS, File, canvas, legend_of, plain
from knn_hy.ml.plots.dimension import Dimension
from knn_hy.ml.schema import Schema, as_table
from knn_hy.ml.settings import is_whole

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
    whole = _fitted(model, X, y)
    positions = positions_of(whole.examples.schema.names, columns)
    row = None if query is None else _as_row(query, whole, positions)
    return draw_regions(whole, positions, row, ax, file)


def draw_regions(
    whole: Fitted, positions: list[int], row: Floats | None, ax: Axes | None, file: File
) -> Axes:
    """The same for a fitted model, with a query as it reads one, or with just two values."""
    flat = _narrowed(whole, positions)
    examples = flat.examples
    classes = [] if examples.classes is None else examples.classes.tolist()
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"Cannot draw regions for {len(classes):,} classes: the limit is {MOST_CLASSES}."
        )
    if row is not None and row.shape[1] == len(whole.examples.schema.names) == len(positions):
        row = row[:, positions]
    title = f"Regions from these two columns, k = {flat.settings.n_neighbors}"
    explanation, pair = None, np.empty((0, 2))
    if row is not None and row.shape[1] > len(positions):
        title += f"\nNeighbours and answer from all {row.shape[1]} columns"
        explanation, pair = explain(whole, row)[0], row[:, positions]
    elif row is not None:
        explanation, pair = explain(flat, row)[0], row

    steps = STEPS_FOR_A_FUNCTION if callable(flat.settings.metric) else STEPS
    sides = zip(examples.schema.fields, examples.rows.T, pair.T, strict=True)
    across, up = (Dimension(*side, steps) for side in sides)
    generator = np.random.default_rng(0)
    across.scatter(len(examples), generator)
    up.scatter(len(examples), generator)
    points = np.column_stack([across.places, up.places])
    shown = generator.permutation(len(examples))[:MOST_POINTS]
    voters = [neighbor.row for neighbor in explanation.neighbors] if explanation else []
    shown = generator.permutation(np.union1d(shown, voters[:MOST_POINTS]).astype(np.intp))

    with canvas(ax, file, (7.5 + len(classes) // LEGEND_ROWS, 5.2)) as ax:
        if isinstance(flat, Classifier):
            _draw_regions(ax, flat, across, up)
            legend = _draw_rows(ax, points[shown], examples.targets[shown], classes)
        else:
            _draw_surface(ax, flat, (across, up), points[shown], examples.targets[shown])
            legend = []
        if explanation:
            near = points[voters[:MOST_POINTS]]
            legend += _draw_query(ax, points[-1], near, explanation.prediction)
        if legend:
            columns = ceil(len(legend) / LEGEND_ROWS)
            beside = {"loc": "upper left", "bbox_to_anchor": (1.01, 1), "frameon": False}
            legend_of(ax, legend, ncols=columns, **(beside if classes else {"loc": "best"}))
        across.label(ax.xaxis)
        up.label(ax.yaxis)
        ax.set_title(title, fontsize=11)
    return ax


def positions_of(names: list[Hashable], columns: Sequence[Any]) -> list[int]:
    def position(column: Any) -> int:
        if column in names:
            return names.index(column)
        if is_whole(column) and 0 <= column < len(names):
            return int(column)
        raise InputError(f"There is no column {column!r} to draw.")

    several = pd.api.types.is_list_like(columns)
    positions = [position(column) for column in columns] if several else []
    if len(positions) != 2 or positions[0] == positions[1]:
        raise InputError("Regions are drawn over two different columns.")
    return positions


def _fitted(estimator: Any, X: Any, y: Any) -> Fitted:
    """A model of these rows with the settings of `estimator`, which itself is left alone."""
    if estimator is None:
        examples = Examples.of(X, y)
        return fit_model(examples, Settings(min(Settings.n_neighbors, len(examples))))
    from sklearn.base import clone

    from knn_hy.ml.estimators.shell import Shell

    if not isinstance(estimator, Shell):
        raise InputError("model must be one of the four estimators, such as a KNNClassifier.")
    model: Fitted = clone(getattr(estimator, "best_estimator_", estimator)).fit(X, y).model
    return model


def _narrowed(model: Fitted, positions: list[int]) -> Fitted:
    examples, settings = model.examples, model.settings
    if settings.column_weights is not None:
        settings = replace(settings, column_weights=model.encoding.column_weights[positions])
    schema = _pair_of(examples.schema, positions)
    pairs = replace(examples, schema=schema, rows=examples.rows[:, positions])
    return fit_model(pairs, settings, model.n_jobs)


def _pair_of(schema: Schema, positions: list[int]) -> Schema:
    return replace(schema, fields=tuple(schema.fields[at] for at in positions), roles={})


def _as_row(query: Any, model: Fitted, positions: list[int]) -> Floats:
    """`query` with every column if it has more than the two at `positions`, and else with those."""
    schema = model.examples.schema
    table = as_table(query if np.ndim(query) == 2 else [query])
    count, width = table.shape
    if count != 1:
        raise InputError(f"The query must be one row, not {count:,}.")
    if isinstance(table, pd.DataFrame):
        has_all = set(schema.names) <= set(table.columns)
    elif width in (2, len(schema.names)):
        has_all = width == len(schema.names)
    else:
        raise InputError(f"The query needs 2 or {len(schema.names)} values, not {width}.")
    if not has_all:
        return _pair_of(schema, positions).read(table)
    return model.read(table)


def _draw_regions(ax: Axes, model: Classifier, across: Dimension, up: Dimension) -> None:
    grid = np.stack(np.meshgrid(across.cells, up.cells), axis=-1)
    winners = model.winners(grid.reshape(-1, 2))
    winners = winners.reshape(grid.shape[:2])
    tints = 1 - TINT * (1 - to_rgba_array(COLOURS)[:, :3])
    pixels = tints[winners % len(COLOURS)]
    if len(model.classes) > len(COLOURS) and not (across.categorical or up.categorical):
        # Colours now repeat, so two regions that touch need a border.
        pixels[1:][winners[1:] != winners[:-1]] = 1
        pixels[:, 1:][winners[:, 1:] != winners[:, :-1]] = 1
    ax.imshow(pixels, **_over(across, up))


def _draw_surface(
    ax: Axes, model: Regressor, sides: tuple[Dimension, Dimension], points: Floats, targets: Floats
) -> None:
    across, up = sides
    grid = np.stack(np.meshgrid(across.cells, up.cells), axis=-1)
    heights = model.predict(grid.reshape(-1, 2)).reshape(grid.shape[:2])
    shades: dict[str, Any] = {"cmap": "viridis", "vmin": targets.min(), "vmax": targets.max()}
    image = ax.imshow(heights, **_over(across, up), **shades)
    ax.scatter(points[:, 0], points[:, 1], c=targets, **_dot_style(points), **shades)
    label = model.examples.schema.label
    ax.figure.colorbar(image, ax=ax, label=plain(label.name if label else "target", 40), shrink=0.7)


def _over(across: Dimension, up: Dimension) -> dict[str, Any]:
    extent = (across.edges[0], across.edges[-1], up.edges[0], up.edges[-1])
    return {"origin": "lower", "extent": extent, "aspect": "auto", "interpolation": "nearest"}


def _dot_style(points: Floats) -> dict[str, Any]:
    return {"s": 30 if len(points) < 500 else 12, "ec": "k", "lw": 0.3}


def _draw_rows(
    ax: Axes, points: Floats, labels: Integers, classes: list[Any]
) -> list[tuple[Any, str]]:
    """As one collection, in the order given, so that no class is painted over another."""
    style = _dot_style(points)
    colours = [COLOURS[code % len(COLOURS)] for code in range(len(classes))]
    markers = [MarkerStyle(MARKERS[code % len(MARKERS)]) for code in range(len(classes))]
    shapes = [marker.get_path().transformed(marker.get_transform()) for marker in markers]
    dots = ax.scatter(points[:, 0], points[:, 1], color=to_rgba_array(colours)[labels], **style)
    dots.set_paths([shapes[code] for code in labels])
    key: dict[str, Any] = {"ls": "", "ms": style["s"] ** 0.5, "mec": "k", "mew": style["lw"]}
    return [
        (Line2D([], [], marker=marker, color=colour, **key), plain(label))
        for label, colour, marker in zip(classes, colours, markers, strict=True)
    ]


def _draw_query(ax: Axes, query: Floats, voters: Floats, answer: Any) -> list[tuple[Any, str]]:
    spokes = [(query, voter) for voter in voters[:MOST_LINES]]
    ax.add_collection(LineCollection(spokes, colors="k", linewidths=0.4))
    size, weight = (110, 1.1) if len(voters) <= 20 else (60, 0.5)
    rings = ax.scatter(voters[:, 0], voters[:, 1], s=size, fc="none", ec="k", lw=weight, zorder=3)
    star = ax.scatter(query[0], query[1], s=260, marker="*", fc="k", ec="w", lw=0.8, zorder=4)
    shown = f"{answer:.6g}" if isinstance(answer, float) else plain(answer)
    return [(star, f"query: {shown}"), (rings, "its neighbours")]
