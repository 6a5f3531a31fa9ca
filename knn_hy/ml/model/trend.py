"""What each column adds to the target, so that a neighbour's value can be corrected for it.

A valuer does the same with comparable sales: this house is larger than that one, so add for it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model.blocks import on_one_core
from knn_hy.ml.model.examples import Examples
from knn_hy.ml.model.filling import filler
from knn_hy.ml.model.indicators import commonest

MOST_SEGMENTS = 8  # of one curve
ALL_SEGMENTS = 320
MOST_CATEGORIES = 100
MOST_TERMS = 2000
REACH = 0.5  # how far a curve goes on beyond the training values, as a share of their range
BENDS = (0.0, 0.1, 0.5, 2.0)  # how freely the curves may leave a straight line
PENALTIES = 10.0 ** np.arange(-4, 4.5, 0.5)
MOST_ALIKE = 10  # rows of a group that count as copies of each other


class Curve(NamedTuple):
    """A column's effect, as `heights` at its `knots`. A category has a knot to itself."""

    column: int
    categorical: bool
    missing: float  # what stands for a missing value
    knots: Floats
    heights: Floats

    def at(self, rows: Floats) -> Floats:
        values = _filled(rows[:, self.column], self.missing)
        if not self.categorical:
            return np.interp(values, self.knots, self.heights)
        places = self.knots.searchsorted(values).clip(max=len(self.knots) - 1)
        return np.where(self.knots[places] == values, self.heights[places], 0.0)


class Trend:
    """A sum of one curve for each of `columns`, fitted to the `teachers` by ridge regression."""

    def __init__(self, examples: Examples, teachers: Integers, columns: Integers) -> None:
        rows, categorical = examples.rows[teachers], examples.schema.categorical
        segments = min(MOST_SEGMENTS, ALL_SEGMENTS // max(1, int(np.sum(~categorical[columns]))))
        shapes = [
            _categories(rows, column) if categorical[column] else _numbers(rows, column, segments)
            for column in columns.tolist()
        ]
        terms = [term for shape in shapes for term in shape]
        if len(terms) > MOST_TERMS:
            raise InputError(
                f"adjust takes at most {MOST_TERMS:,} numeric columns and categories, "
                f"not {len(terms):,}."
            )
        self._curves: list[Curve] = []
        if not terms:
            return
        groups = teachers if examples.groups is None else examples.groups[teachers]
        values = np.array([term.at(rows) for term in terms]).T
        is_ramp = [
            not each.categorical and each is not shape[0] for shape in shapes for each in shape
        ]
        alike = np.bincount(groups)[groups].clip(max=MOST_ALIKE)
        factors = iter(_ridge(values, np.array(is_ramp), examples.targets[teachers], alike))
        self._curves = [_summed(shape, [next(factors) for _ in shape]) for shape in shapes if shape]

    def at(self, rows: Floats) -> Floats:
        """Up to a constant, which cancels between a query and its neighbours."""
        return sum((curve.at(rows) for curve in self._curves), np.zeros(len(rows)))


def _filled(values: Floats, missing: float) -> Floats:
    return np.where(np.isnan(values), missing, values)


def _numbers(rows: Floats, column: int, segments: int) -> list[Curve]:
    """A straight line, then a ramp between each two neighbouring quantiles."""
    missing = filler(rows[:, column])
    values = _filled(rows[:, column], missing)
    inner = np.unique(np.quantile(values, np.linspace(0, 1, max(segments, 1) + 1)))
    span = inner[-1] - inner[0]
    if span < 1e-290:
        return []
    knots = np.array([inner[0] - REACH * span, *inner, inner[-1] + REACH * span])
    line = (knots - inner[0]) / span / ((values - inner[0]) / span).std()
    ramps = [(knots >= end).astype(np.float64) for end in inner[1:]] if len(inner) > 2 else []
    return [Curve(column, False, missing, knots, heights) for heights in (line, *ramps)]


def _categories(rows: Floats, column: int) -> list[Curve]:
    """An indicator for each. Their factors add up to 0, which a rare or new category gets."""
    missing = np.fmax.reduce(rows[:, column], initial=0) + 0.5
    codes, positions = np.unique(_filled(rows[:, column], missing), return_inverse=True)
    kept = commonest(positions, MOST_CATEGORIES)
    knots = codes[kept[kept >= 0]]
    return [Curve(column, True, missing, knots, heights) for heights in np.eye(len(knots))]


def _summed(terms: list[Curve], factors: list[float]) -> Curve:
    return terms[0]._replace(heights=np.dot(factors, [term.heights for term in terms]))


@on_one_core()
def _ridge(terms: Floats, is_ramp: NDArray[np.bool_], targets: Floats, alike: Integers) -> Floats:
    """Each term's factor, under the bend and the penalty with the least leave-one-out error.

    That error has a closed form, in which a row leaves with the rows that are `alike` it.
    """
    unit = np.ptp(targets) or 1.0
    terms, targets = terms - terms.mean(axis=0), (targets - targets.mean()) / unit
    products = terms.T @ terms
    best, least = np.zeros(len(is_ramp)), np.inf
    for bend in BENDS if is_ramp.any() else BENDS[:1]:
        sizes = np.where(is_ramp, bend, 1.0)
        strengths, axes = np.linalg.eigh(products * np.outer(sizes, sizes))
        axes *= sizes[:, None]
        turned = terms @ axes
        shrinkage = 1 / (strengths.clip(min=0)[:, None] + PENALTIES)
        factors = (targets @ turned)[:, None] * shrinkage
        leverage = ((turned * turned) @ shrinkage + 1 / len(targets)) * alike[:, None]
        misses = (turned @ factors - targets[:, None]) / (1 - leverage).clip(min=1e-6)
        errors = (misses * misses).sum(axis=0)
        if errors.min() < least * (1 - 1e-9):
            best, least = axes @ factors[:, errors.argmin()], errors.min()
    scaled: Floats = best * unit
    return scaled
