"""Room for Lisp's deep recursion, which would overflow the stack of Python's main thread."""

import ctypes
import sys
import threading
from collections.abc import Callable
from contextvars import copy_context
from typing import TypeVar

from knn_hy.outfiles import tidying_on_signals

DEEPEST_RECURSION = 250_000
_STACK_BYTES = 255 * 2**20  # the most that Windows allows; only what is used takes memory
_THREAD_NAME = "lisp"
_T = TypeVar("_T")


def on_deep_stack(work: Callable[[], _T]) -> _T:
    """Call `work` in a thread with a large stack, and pass Ctrl-C on to it."""
    if threading.current_thread().name == _THREAD_NAME:
        return work()
    context, finished = copy_context(), threading.Event()
    results: list[_T] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(context.run(work))
        except BaseException as error:
            errors.append(error)
        finally:
            finished.set()

    thread = threading.Thread(target=run, name=_THREAD_NAME, daemon=True)
    usual_limit, usual_size = sys.getrecursionlimit(), threading.stack_size(_STACK_BYTES)
    sys.setrecursionlimit(DEEPEST_RECURSION)
    try:
        with tidying_on_signals():
            thread.start()
            _wait(thread, finished)
    finally:
        threading.stack_size(usual_size)
        sys.setrecursionlimit(usual_limit)
    if errors:
        raise errors.pop()
    return results[0]


def _wait(thread: threading.Thread, finished: threading.Event) -> None:
    while not finished.is_set():
        try:
            finished.wait(0.1)  # on Windows, an endless wait is deaf to Ctrl-C
        except KeyboardInterrupt:
            identity, interrupt = ctypes.c_ulong(thread.ident or 0), KeyboardInterrupt
            ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(interrupt))
