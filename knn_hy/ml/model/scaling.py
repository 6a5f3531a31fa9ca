"""Put numeric columns on a common scale, learnt from the training rows."""

import math
from typing import NamedTuple

import numpy as np

from knn_hy.ml.engine import Floats
from knn_hy.ml.model.blocks import BLOCK_VALUES, block_rows, over_blocks

SAMPLE = 256
FOLDED_BLOCK = 128  # rows


class Scaling:
    """A value becomes (value - origin) × factor."""

    def __init__(self, origins: Floats, factors: Floats) -> None:
        self.origins, self.factors = origins, factors
        self.farthest_origin = float(np.abs(origins).max())
        self.largest_factor = float(factors.max())

    def apply(self, matrix: Floats, n_jobs: int | None) -> Floats:
        """A scaled copy of `matrix`, in C order. Each block is taken as one long row."""
        scaled = np.empty(matrix.shape)
        if matrix.size <= BLOCK_VALUES:
            self._apply(matrix, self.origins, self.factors, scaled)
            return scaled
        origins, factors = np.tile([self.origins, self.factors], block_rows(matrix.shape[1]))

        def scale_block(block: slice) -> None:
            flat = matrix[block].reshape(-1)
            self._apply(flat, origins[: len(flat)], factors[: len(flat)], scaled[block].reshape(-1))

        over_blocks(scale_block, matrix.shape, n_jobs)
        return scaled

    def _apply(self, values: Floats, origins: Floats, factors: Floats, out: Floats) -> None:
        if self.farthest_origin:
            values = np.subtract(values, origins, out=out)
        np.multiply(values, factors, out=out)


class Summary(NamedTuple):
    """Each column's statistics over the values that it has. An empty column gets zeros."""

    lowest: Floats
    highest: Floats
    mean: Floats
    deviation: Floats


def learn_scaling(summary: Summary, scale: str, *, centred: bool) -> tuple[Floats, Floats]:
    """Origins and factors. A constant column gets the factor 0, as it tells no rows apart."""
    lowest, highest, mean, deviation = summary
    span = highest - lowest
    spread = span if scale == "range" else deviation
    factors = np.divide(1.0, spread, out=np.zeros_like(span), where=span > 1e-290)
    if centred:
        return lowest if scale == "range" else mean, factors
    # Differences do not depend on the origin. The value nearest 0 is the one origin that costs
    # no digits, whether the column has a large offset or a wild outlier.
    nearest = np.minimum(np.maximum(lowest, 0.0), highest)
    return nearest * (np.abs(nearest) > span), factors


def summarise(matrix: Floats, n_jobs: int | None) -> Summary:
    width = matrix.shape[1]

    def folded(block: slice) -> Floats:
        """The block with several rows taken as one, as numpy is slow on short rows."""
        values = matrix[block]
        together = math.gcd(len(values), max(1, block_rows(width) // FOLDED_BLOCK))
        return values.reshape(-1, together * width)

    def extremes(block: slice) -> Floats:
        values = folded(block)
        return np.concatenate([np.fmin.reduce(values), np.fmax.reduce(values)]).reshape(-1, width)

    def moments(block: slice) -> Floats:
        values = folded(block)
        together = values.shape[1] // width
        offsets = values - np.tile(centre, together)
        if unit is not None:
            offsets /= np.tile(unit, together)
        sums: Floats = _moments(offsets).reshape(3, together, width).sum(axis=1)
        return sums

    ends = np.concatenate(over_blocks(extremes, matrix.shape, n_jobs))
    lowest, highest = np.fmin.reduce(ends), np.fmax.reduce(ends)
    empty = np.isnan(lowest)
    lowest[empty] = highest[empty] = 0.0
    # Sums of squares keep their digits around a centre near the mean, and their range in a unit
    # near the span.
    count, total, _ = _moments(matrix[:: len(matrix) // SAMPLE + 1] - lowest)
    centre, span = lowest + total / np.maximum(count, 1), highest - lowest
    extreme = (span > 1e100) | (span < 1e-100) & (span > 0)
    unit = np.where(extreme, span, 1.0) if extreme.any() else None
    count, total, squares = np.sum(over_blocks(moments, matrix.shape, n_jobs), axis=0)
    shift, mean_square = np.array([total, squares]) / np.maximum(count, 1)
    deviation = np.sqrt(np.maximum(mean_square - shift * shift, 0.0))
    if unit is not None:
        shift, deviation = shift * unit, deviation * unit
    return Summary(lowest, highest, centre + shift, deviation)


def _moments(offsets: Floats) -> Floats:
    """Each column's count, sum and sum of squares, leaving out NaN. Overwrites `offsets`."""
    moments = np.empty((3, offsets.shape[1]))
    moments[0], moments[1] = len(offsets), offsets.sum(axis=0)
    if np.isnan(moments[1]).any():
        missing = np.isnan(offsets)
        offsets[missing] = 0.0
        moments[0] -= missing.sum(axis=0)
        moments[1] = offsets.sum(axis=0)
    moments[2] = np.einsum("ij,ij->j", offsets, offsets)
    return moments
