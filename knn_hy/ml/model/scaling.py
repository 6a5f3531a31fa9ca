"""Put numeric columns on a common scale, learnt from the training rows."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knn_hy.ml.engine import Floats

CACHED_VALUES = 1 << 15


class Scaling:
    """A value becomes (value - origin) × factor."""

    def __init__(self, origins: Floats, factors: Floats) -> None:
        self.origins, self.factors = origins, factors
        self.farthest_origin = float(np.abs(origins).max())
        self.largest_factor = float(factors.max())

    def apply(self, matrix: Floats) -> None:
        """Scale `matrix` in place."""
        if matrix.size <= CACHED_VALUES:
            matrix -= self.origins
            matrix *= self.factors
            return
        # numpy is slow on short rows, so each block is treated as one long row.
        origins, factors = np.tile([self.origins, self.factors], _block_rows(matrix))
        for block in _blocks(matrix):
            flat = block.reshape(-1)
            flat -= origins[: len(flat)]
            flat *= factors[: len(flat)]


class Summary(NamedTuple):
    """Each column's statistics over the values that it has. An empty column gets zeros."""

    lowest: Floats
    highest: Floats
    mean: Floats
    deviation: Floats


def learn_scaling(summary: Summary, scale: str, *, centred: bool) -> tuple[Floats, Floats]:
    """Origins and factors. A constant column gets the factor 0, as it tells no rows apart."""
    spread = summary.highest - summary.lowest if scale == "range" else summary.deviation
    factors = np.divide(1.0, spread, out=np.zeros_like(spread), where=spread > 1e-300)
    if centred:
        return summary.lowest if scale == "range" else summary.mean, factors
    # Differences do not depend on the origin. The value nearest 0 is the one origin that costs
    # no digits, whether the column has a large offset or a wild outlier.
    return np.minimum(np.maximum(summary.lowest, 0.0), summary.highest), factors


def summarise(matrix: Floats) -> Summary:
    lowest = np.fmin.reduce([np.fmin.reduce(block) for block in _long_blocks(matrix)])
    highest = np.fmax.reduce([np.fmax.reduce(block) for block in _long_blocks(matrix)])
    empty = np.isnan(lowest)
    lowest[empty] = highest[empty] = 0.0
    span = np.maximum(highest - lowest, 1e-300)
    count, mean, squares = np.zeros((3, matrix.shape[1]))
    for block in _long_blocks(matrix):
        # Between 0 and 1, squares neither overflow nor vanish.
        size, block_mean, block_squares = _moments((block - lowest) / span)
        count += size
        shift, share = block_mean - mean, size / np.maximum(count, 1)
        squares += block_squares + shift * shift * share * (count - size)
        mean += shift * share
    deviation = np.sqrt(squares / np.maximum(count, 1))
    return Summary(lowest, highest, lowest + mean * span, deviation * span)


def _moments(block: Floats) -> tuple[Floats, Floats, Floats]:
    """Each column's count, mean and sum of squared deviations. Overwrites `block`."""
    sums = block.sum(axis=0)
    if np.isnan(sums).any():
        gaps = np.isnan(block)
        block[gaps] = 0.0
        count = len(block) - gaps.sum(axis=0, dtype=np.float64)
        mean = block.sum(axis=0) / np.maximum(count, 1)
        block -= mean
        block[gaps] = 0.0
    else:
        count, mean = np.full_like(sums, len(block)), sums / len(block)
        block -= mean
    return count, mean, np.einsum("ij,ij->j", block, block)


def _long_blocks(matrix: Floats) -> Iterator[Floats]:
    """Blocks laid out along their longer side, where numpy's loops are fast."""
    for block in _blocks(matrix):
        yield np.asfortranarray(block) if matrix.shape[1] < 32 else block


def _blocks(matrix: Floats) -> Iterator[Floats]:
    step = _block_rows(matrix)
    return (matrix[start : start + step] for start in range(0, len(matrix), step))


def _block_rows(matrix: Floats) -> int:
    return max(1, CACHED_VALUES // int(matrix.shape[1]))
