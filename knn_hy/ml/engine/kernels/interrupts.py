"""Let Ctrl-C stop a compile cleanly."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event


@contextmanager
def interruptible() -> Iterator[None]:
    """Hold Ctrl-C back until numba is between two passes.

    Inside one of LLVM's callbacks or finalisers, Python would print the interrupt and carry on.
    """
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    held = _HeldInterrupt(handler)
    signal.signal(signal.SIGINT, held.hold)
    try:
        with event.install_listener("numba:run_pass", held):
            yield
    finally:
        signal.signal(signal.SIGINT, handler)
    held.release()


class _HeldInterrupt(event.Listener):  # type: ignore[misc]
    def __init__(self, handler: Callable[..., object]) -> None:
        self._handler = handler
        self._pending = False

    def hold(self, *_: object) -> None:
        self._pending = True

    def release(self) -> None:
        if self._pending and threading.current_thread() is threading.main_thread():
            self._pending = False
            self._handler(signal.SIGINT, None)

    def on_start(self, _event: Any) -> None:
        self.release()

    def on_end(self, _event: Any) -> None:
        pass
