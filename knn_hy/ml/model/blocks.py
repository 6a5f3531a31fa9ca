"""Work through a large matrix in blocks that stay in the cache, on several cores."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from knn_hy.ml.engine import Floats, count_workers, run_all

Result = TypeVar("Result")

BLOCK_VALUES = 1 << 17
WORTH_THREADS = 12  # blocks

_LIMITING = Lock()  # the limit is the whole process's, so it must be undone in order


def block_rows(width: int) -> int:
    """A power of two, so that a block folds evenly."""
    return max(1, BLOCK_VALUES >> (width - 1).bit_length())


def over_blocks(
    work: Callable[[slice], Result], shape: tuple[int, ...], n_jobs: int | None
) -> list[Result]:
    """The result for each block of rows, in order. The blocks do not depend on `n_jobs`."""
    step = block_rows(shape[1])
    if shape[0] <= step:
        return [work(slice(None))]
    blocks = [slice(start, start + step) for start in range(0, shape[0], step)]
    runs = [
        blocks[at : at + WORTH_THREADS // 2] for at in range(0, len(blocks), WORTH_THREADS // 2)
    ]
    workers = count_workers(n_jobs) if len(blocks) >= WORTH_THREADS else 0
    results = run_all(lambda run: [work(block) for block in run], runs, workers)
    return [result for run in results for result in run]


def copied(matrix: Floats, n_jobs: int | None) -> Floats:
    """In C order."""
    copy = np.empty(matrix.shape)
    over_blocks(lambda block: np.copyto(copy[block], matrix[block]), matrix.shape, n_jobs)
    return copy


@contextmanager
def on_one_core() -> Iterator[None]:
    """For many small matrix products. BLAS's threads slow those, severalfold on a busy machine."""
    with _LIMITING, _blas().limit(limits=1):
        yield


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
