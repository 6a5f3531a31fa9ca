"""Run tasks on several cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def count_workers(n_jobs: int | None) -> int:
    """None and -1 mean one for each core, -2 all but one, and so on."""
    if n_jobs is not None and n_jobs > 0:
        return min(n_jobs, _cores())
    return max(1, _cores() + 1 + (n_jobs or -1))


@cache
def _cores() -> int:
    from joblib import cpu_count  # it knows about affinity and a container's quota

    return int(cpu_count())


def run_all(
    work: Callable[[Task], Result],
    tasks: Sequence[Task],
    workers: int,
    cancel: Callable[[], None] = lambda: None,
) -> list[Result]:
    """The result of each task. With no workers, the caller does the work.

    The threads last for one call, because a lasting pool hangs in a forked child. The caller
    only waits, so it sees Ctrl-C at once, and then calls `cancel` to end the running tasks.
    """
    if not workers:
        return [work(task) for task in tasks]
    with ThreadPoolExecutor(workers) as pool:
        try:
            return list(pool.map(work, tasks))
        except BaseException:
            cancel()
            pool.shutdown(wait=False, cancel_futures=True)
            raise
