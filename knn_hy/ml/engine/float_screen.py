"""Rule rows out by distances in float32, whose error is bounded. Needs only numpy."""

from math import isqrt
from typing import Self

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine.metric import Floats, Integers, Metric, Norm
from knn_hy.ml.engine.scan import CACHED_VALUES, Pairs

Scores = NDArray[np.float32]

SCORES_AT_ONCE = 1 << 21
FEWEST_QUERIES, MOST_QUERIES = 8, 512  # at once
TERMS_AT_ONCE = 1 << 19  # with fewer, threads mostly wait for each other
ONE_THREAD_PRODUCT = 1 << 18  # multiplications; OpenBLAS shares a larger product among its threads
MOST_TILE_QUERIES = 128
FEWEST_TILE_ROWS, MOST_TILE_ROWS = 64, 512
WIDEST_TILED = 128  # columns; wider products are only quick when whole
MOST_SPREAD_CODES = 16  # a column with more categories is compared, and not one-hot encoded
WIDEST = 20_000  # columns; the error grows with them
PAIRS_PER_CANDIDATE = 6  # with fewer, measuring all of them is as quick

# The rows are scaled to lie within 1 of their centre. These keep clear of overflow and underflow.
SMALLEST_SCALE = 1e-100
FARTHEST_QUERY = 1e12
UNDERFLOW = 1e-30


class FloatScreen:
    """Scores each pair by its total: the distance, or its square under the Euclidean norm.

    A Euclidean score is |row|² − 2 query·row, which is a matrix product, and lacks |query|².
    """

    def __init__(self, rows: Floats, metric: Metric, centre: Floats, scale: float) -> None:
        self._count, self._norm, self._scale = len(rows), metric.norm, scale
        self._squared = metric.norm is Norm.EUCLIDEAN
        costs = metric.mismatch_costs / scale
        self._numeric = np.flatnonzero(metric.mismatch_costs == 0)
        self._centre = centre[self._numeric]
        self._spread: list[tuple[int, int, float]] = []
        self._compared: list[tuple[int, NDArray[np.int32], np.float32]] = []
        for column in np.flatnonzero(metric.mismatch_costs).tolist():
            codes = int(rows[:, column].max()) + 1
            if self._squared and codes <= MOST_SPREAD_CODES:
                self._spread.append((column, codes, costs[column] * 0.5**0.5))
            else:
                term = np.float32(costs[column] ** (1 + self._squared))
                self._compared.append((column, rows[:, column].astype(np.int32), term))
        self._columns = self._lay_out(rows)
        # A product of w terms errs by under w roundings of |query|² + 3 |row|², and |row|² is
        # at most twice |query|² plus twice the total. Sums of differences err by less.
        self._error = 8 * (len(self._columns) + len(self._compared) + 8) * 2.0**-24

        self.batch = min(max(FEWEST_QUERIES, SCORES_AT_ONCE // max(rows.shape)), MOST_QUERIES)
        self.has_own_threads = self._squared and len(self._columns) > WIDEST_TILED
        self._tile = self._tile_shape()

    @classmethod
    def if_suited(cls, rows: Floats, metric: Metric) -> Self | None:
        sample = np.sort(rows[:: 1 + len(rows) // 64], axis=0)
        centre = sample[len(sample) // 2]
        reaches = np.maximum(rows.max(axis=0) - centre, centre - rows.min(axis=0))
        scale = float(np.where(metric.mismatch_costs, metric.mismatch_costs, reaches).max())
        suited = scale >= SMALLEST_SCALE and rows.shape[1] <= WIDEST
        return cls(rows, metric, centre, scale) if suited else None

    def candidates(self, queries: Floats, k: int, margin: float) -> Pairs | None:
        """The k-th smallest of some groups' best scores is a quick bound on the k-th of all."""
        with np.errstate(over="ignore"):
            points = self._points(queries)
        too_far = np.abs(points).max(initial=0) > FARTHEST_QUERY
        if too_far or k * PAIRS_PER_CANDIDATE > self._count:
            return None
        # This many groups balance the work of ranking them with that of looking into the best.
        groups = max(isqrt(2 * k * self._count), 4 * k)
        members = -(-self._count // groups)
        scores = np.empty((len(queries), max(members * groups, self._columns.shape[1])), np.float32)
        self._score(queries, points.astype(np.float32), scores)
        scores[:, self._count :] = np.inf
        grouped = scores[:, : members * groups].reshape(len(queries), members, groups)
        best = grouped.min(axis=1)
        limits = self._limits(np.partition(best, k - 1)[:, k - 1], points, margin)
        owners, near_groups = np.divmod(np.flatnonzero(best <= limits[:, None]), groups)
        within = grouped[owners, :, near_groups] <= limits[owners, None]
        if np.count_nonzero(within) * PAIRS_PER_CANDIDATE > len(queries) * self._count:
            return None
        hits, member = np.divmod(np.flatnonzero(within), members)
        pairs: Integers = (owners * self._count + near_groups)[hits] + member * groups
        pairs.sort()
        return np.divmod(pairs, self._count)

    def _limits(self, kth: Scores, points: Floats, margin: float) -> Scores:
        """The highest score that a row within reach of each query can have."""
        sizes = (points * points if self._squared else np.abs(points)).sum(axis=1)
        lacking = sizes * self._squared
        slack = self._error * sizes + UNDERFLOW
        totals = (kth + lacking + slack) / (1 - self._error)
        reach = totals * (1 + margin) ** (1 + self._squared)
        limits: Floats = reach * (1 + self._error) + slack - lacking
        return limits.clip(max=np.finfo(np.float32).max).astype(np.float32)

    def _points(self, rows: Floats) -> Floats:
        """The numbers, centred and scaled, and then the one-hot columns."""
        parts = [(rows.take(self._numeric, axis=1) - self._centre) / self._scale]
        for column, codes, height in self._spread:
            places = rows[:, column].clip(max=codes).astype(np.intp)  # the last is for new codes
            parts.append((height * np.eye(codes + 1)).take(places, axis=0))
        return np.hstack(parts) if self._spread else parts[0]

    def _lay_out(self, rows: Floats) -> Scores:
        """The points by column, in whole tiles, with a last line for their squared lengths."""
        width = self._points(rows[:1]).shape[1] + 1
        columns = np.zeros((width, len(rows) + -len(rows) % MOST_TILE_ROWS), np.float32)
        step = max(64, CACHED_VALUES // width)
        for start in range(0, len(rows), step):
            points = self._points(rows[start : start + step])
            columns[:-1, start : start + len(points)] = points.T
        np.einsum("ij,ij->j", columns[:-1], columns[:-1], out=columns[-1])
        return columns

    def _tile_shape(self) -> tuple[int, int]:
        """The queries and rows of one product: so few that BLAS keeps to one thread, if it can."""
        if self.has_own_threads:
            return self.batch, self._columns.shape[1]
        pairs = ONE_THREAD_PRODUCT // min(len(self._columns), WIDEST_TILED)
        queries = min(self.batch, MOST_TILE_QUERIES, pairs // FEWEST_TILE_ROWS)
        power_of_two = 2 ** ((pairs // queries).bit_length() - 1)
        return queries, min(power_of_two, MOST_TILE_ROWS)

    def _score(self, queries: Floats, points: Scores, scores: Scores) -> None:
        if self._squared:
            self._multiply(points, scores[:, : self._columns.shape[1]])
            if not self._compared:
                return
        step = max(1, TERMS_AT_ONCE // self._count)
        with np.errstate():  # puts the buffer's size back
            np.setbufsize(512)  # numpy copies lines that are shorter than its buffer
            for start in range(0, len(queries), step):
                some = slice(start, start + step)
                self._add_terms(queries[some], points[some], scores[some, : self._count])

    def _multiply(self, points: Scores, scores: Scores) -> None:
        factors = np.ones((len(points), len(self._columns)), np.float32)
        np.multiply(points, -2, out=factors[:, :-1])
        tile_queries, tile_rows = self._tile
        columns, out = (
            matrix.reshape(len(matrix), -1, tile_rows).swapaxes(0, 1)
            for matrix in (self._columns, scores)
        )
        for start in range(0, len(points), tile_queries):
            some = slice(start, start + tile_queries)
            np.matmul(factors[some], columns, out=out[:, some])

    def _add_terms(self, queries: Floats, points: Scores, scores: Scores) -> None:
        """Take in the columns that are no part of a matrix product."""
        combine = np.maximum if self._norm is Norm.CHEBYSHEV else np.add
        terms = np.empty_like(scores)
        if not self._squared:
            scores.fill(0)
            for values, own in zip(self._columns[:-1, : self._count], points.T, strict=True):
                np.subtract(values, own[:, None], out=terms)
                combine(scores, np.abs(terms, out=terms), out=scores)
        for column, codes, term in self._compared:
            np.multiply(codes != queries[:, column, None].astype(np.int32), term, out=terms)
            combine(scores, terms, out=scores)
