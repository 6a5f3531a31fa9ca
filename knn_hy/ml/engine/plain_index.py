"""The search that needs no compiling: a screen rules rows out, and the rest are measured."""

from collections.abc import Iterator
from functools import cached_property
from time import thread_time
from typing import Protocol

import numpy as np

from knn_hy.ml.engine.float_screen import FloatScreen
from knn_hy.ml.engine.kd_screen import KdScreen
from knn_hy.ml.engine.metric import Floats, Found, Metric, Receiver
from knn_hy.ml.engine.scan import DISTANCES_AT_ONCE, Pairs, scan, settle
from knn_hy.ml.engine.threads import count_workers, run_all

WORTH_THREADS = 8  # batches
MOST_THREADS = 4  # between numpy's calls, only one of them can run


class Screen(Protocol):
    batch: int  # the most queries that it takes at once
    has_own_threads: bool

    def candidates(self, queries: Floats, k: int, margin: float) -> Pairs | None:
        """Pairs that include all within each query's reach, or None if few can be ruled out."""


class PlainIndex:
    """Tries its screens in turn. The queries that none can help with are scanned."""

    def __init__(self, rows: Floats, metric: Metric, *, with_tree: bool) -> None:
        self.rows, self.metric, self.with_tree = rows, metric, with_tree
        self._screens: list[Screen] = [KdScreen(rows, metric)] if with_tree else []
        if screen := FloatScreen.if_suited(rows, metric):
            self._screens.append(screen)
        self.batch = self._screens[0].batch if self._screens else 1 + DISTANCES_AT_ONCE // len(rows)

    def run(
        self, queries: Floats, k: int, margin: float | None, n_jobs: int | None, receive: Receiver
    ) -> float:
        """Search as `Search.run` describes, and return the seconds that it took.

        They leave out the receiver's work, and any wait for a busy machine.
        """

        def work(first: int) -> float:
            seconds, start = 0.0, thread_time()
            for found in self._pieces(queries[first : first + self.batch], first, k, margin, 0):
                seconds += thread_time() - start
                receive(found)
                start = thread_time()
            return seconds

        firsts = range(0, len(queries), self.batch)
        alone = len(firsts) < WORTH_THREADS or any(each.has_own_threads for each in self._screens)
        workers = 1 if alone else min(count_workers(n_jobs), MOST_THREADS)
        return sum(run_all(work, firsts, workers if workers > 1 else 0)) / workers

    def _pieces(
        self, queries: Floats, first: int, k: int, margin: float | None, tried: int
    ) -> Iterator[Found]:
        """The neighbours of queries whose numbers start at `first`, a bounded piece at a time."""
        if tried == len(self._screens):
            for found in scan(self._by_column, self.metric, queries, k, margin):
                yield found.shifted(first)
            return
        screen = self._screens[tried]
        for start in range(0, len(queries), screen.batch):
            batch = queries[start : start + screen.batch]
            pairs = screen.candidates(batch, k, margin or 0.0)
            if pairs is None:
                yield from self._pieces(batch, first + start, k, margin, tried + 1)
            else:
                yield settle(self.rows, self.metric, batch, pairs, k, margin).shifted(first + start)

    @cached_property
    def _by_column(self) -> Floats:
        return np.asfortranarray(self.rows)
