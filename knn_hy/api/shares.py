"""Which columns make the distances, found by asking whatever `distance` is in use."""

from collections.abc import Callable
from math import ceil, isclose
from numbers import Real
from statistics import fmean
from typing import Any

from knn_hy.lisp.values import Vector
from knn_hy.terminal import aligned
from knn_hy.textfiles import bundled, read_text

_COLUMN_NAMES = {
    "wine.csv": "alcohol, malic acid, ash, alkalinity, magnesium, phenols, flavanoids, "
    "nonflavanoids, proanthocyanins, colour, hue, OD280/OD315, proline",
    "iris.csv": "sepal length, sepal width, petal length, petal width",
}
_COLUMNS_SHOWN = 4
_POWERS = (2, 1, 3, 4)  # Euclid's, Manhattan's, and two more of Minkowski's
# A row of d columns takes d more distances, so d * d steps. Past these limits, rows are sampled.
_MOST_ROWS, _MOST_STEPS = 500, 1_000_000


def column_shares(
    distance: Callable[[Any, Any], Any], point: list[Any], rows: list[Any], nearest: list[int]
) -> str:
    """A table of the largest mean shares: in the rows at the places `nearest`, and in all."""
    width = len(point) - 1
    if not width or not all(isinstance(value, Real) for value in [*point[:-1], *rows[0][:-1]]):
        return ""
    most = min(_MOST_ROWS, ceil(_MOST_STEPS / width**2))
    groups = {"nearest": [rows[place] for place in nearest], "rows": rows}
    header, means = ["Share of the distance"], []
    for name, group in groups.items():
        sample = group[:: ceil(len(group) / most)]
        shares = [_shares(distance, point, row) for row in sample]
        if None in shares:
            return "This distance is not a sum over the columns, so they have no shares in it."
        known = [row for row in shares if row]
        means.append([fmean(column) for column in zip(*known, strict=True)] or [0.0] * width)
        header.append(f"{len(sample)}{f' of {len(group)}' * (sample != group)} {name}")
    names = _names(rows[0]) or [""] * width
    order = sorted(range(width), key=lambda column: -means[-1][column])
    parts = [(f"column {column} {names[column]}", [column]) for column in order[:_COLUMNS_SHOWN]]
    if others := order[_COLUMNS_SHOWN:]:
        parts.append((f"the other {len(others)}", others))
    lines = (
        [title, *(f"{sum(mean[column] for column in columns):.1%}" for mean in means)]
        for title, columns in parts
    )
    return aligned([header, *lines])


def _shares(
    distance: Callable[[Any, Any], Any], point: list[Any], row: list[Any]
) -> list[float] | None:
    """Each column's part in the distance, from how far `row` would be if it alone differed.

    Empty at distance 0, and None if those parts do not add up to the whole.
    """
    if not (whole := float(distance(point, row))):
        return []
    alone = []
    for column in range(len(point) - 1):
        other = Vector([*point[:column], row[column], *point[column + 1 : -1], row[-1]])
        try:
            alone.append(abs(float(distance(point, other)) / whole))
        except (ArithmeticError, ValueError):  # a user's distance need not take a made-up row
            return None
    for power in _POWERS:
        if isclose(sum(shares := [part**power for part in alone]), 1, rel_tol=1e-6):
            return shares
    return None


def _names(row: list[Any]) -> list[str] | None:
    """The names of the columns, if `row` is from a data set that comes with knn-hy."""
    for file, names in _COLUMN_NAMES.items():
        lines = read_text(bundled(file)).split()
        if any([*map(float, line.split(",")[:-1])] == row[:-1] for line in lines):
            return [f"({name})" for name in names.split(", ")]
    return None
