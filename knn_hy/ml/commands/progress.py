"""A progress bar on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import ExitStack
from typing import TypeVar

Step = TypeVar("Step")
PATIENCE = 1.0  # seconds


def progress(steps: Iterable[Step], description: str, total: int | None = None) -> Iterator[Step]:
    """Yield `steps`. The bar appears only on a terminal, and is erased when they are done."""
    total = len(steps) if isinstance(steps, Sized) else total
    start, bar = time.monotonic(), None
    with ExitStack() as stack:
        for done, step in enumerate(steps):
            if bar is None and time.monotonic() - start > PATIENCE and sys.stderr.isatty():
                from rich.console import Console
                from rich.progress import Progress

                bar = stack.enter_context(
                    Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                )
                task = bar.add_task(description, total=total)
            if bar is not None:
                bar.update(task, completed=done)
            yield step
