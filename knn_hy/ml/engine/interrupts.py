"""Put Ctrl-C off until a moment when it does no harm."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def interrupts_held() -> Iterator[Callable[[], None]]:
    """Ctrl-C takes effect when the block ends, or when it calls the function that it is given."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or not _in_main_thread():
        yield lambda: None
        return
    pending: list[int] = []

    def release() -> None:
        if pending and _in_main_thread():
            pending.clear()
            handler(signal.SIGINT, None)

    signal.signal(signal.SIGINT, lambda number, _: pending.append(number))
    try:
        yield release
    finally:
        signal.signal(signal.SIGINT, handler)
    release()


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
