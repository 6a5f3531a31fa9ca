"""The kinds of kernel, and how numba compiles each."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from numba.core import event, types
from numba.extending import intrinsic, register_jitable

from knn_hy.ml.engine.interrupts import interrupts_held
from knn_hy.ml.engine.kernels.caching import CheckedCache

Function = TypeVar("Function", bound=Callable[..., Any])


def entry_point(function: Function) -> Function:
    """A kernel that Python calls, always with the same types. It releases the GIL."""
    dispatcher = numba.njit(nogil=True, error_model="numpy")(function)
    dispatcher._cache = CheckedCache(function.__name__)
    dispatcher.compile = _interruptible()(dispatcher.compile)
    return cast(Function, dispatcher)


@contextmanager
def _interruptible() -> Iterator[None]:
    """In one of LLVM's callbacks or finalisers, Python would print a Ctrl-C and carry on."""
    with interrupts_held() as release, event.install_listener("numba:run_pass", _OnPass(release)):
        yield


class _OnPass(event.Listener):  # type: ignore[misc]
    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action

    def on_start(self, _event: Any) -> None:
        self._action()

    def on_end(self, _event: Any) -> None:
        pass


def kernel(function: Function) -> Function:
    """A function that only kernels call."""
    return cast(Function, register_jitable(error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """A kernel that is called so often that passing its arguments would show."""
    return cast(Function, register_jitable(error_model="numpy", forceinline=True)(function))


def pasted(function: Function) -> Function:
    """A step of one kernel. numba would otherwise compile all that it calls once more."""
    return cast(Function, numba.njit(inline="always")(function))


def instruction(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that is written in LLVM's terms."""
    return cast(Callable[..., Any], intrinsic(prefer_literal=True)(function))


@instruction
def borrowed(_typing: Any, value: Any) -> Any:
    """The same array, or tuple with arrays, minus the reference counts.

    Counting is atomic, and would take a large part of the time in the inner loops. The arrays
    must come from an entry point's arguments, which its caller keeps alive.
    """

    def strip(context: Any, builder: Any, kind: Any, item: Any) -> Any:
        if isinstance(kind, types.Array):
            array = context.make_array(kind)(context, builder, item)
            owner = array.meminfo.type(None)
            return builder.insert_value(item, owner, 0)
        if isinstance(kind, types.containers.BaseTuple):
            for position, member in enumerate(kind):
                part = strip(context, builder, member, builder.extract_value(item, position))
                item = builder.insert_value(item, part, position)
        return item

    return value(value), lambda context, builder, _, args: strip(context, builder, value, args[0])


@instruction
def keep_apart(_typing: Any) -> Any:
    """Stop LLVM from copying this large kernel into each caller, which only slows the compile."""
    return types.void(), lambda _context, builder, *_: builder.function.attributes.add("noinline")
