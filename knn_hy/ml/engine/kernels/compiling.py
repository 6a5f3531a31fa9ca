"""How the kernels are compiled, cached and announced."""

import hashlib
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event, types
from numba.extending import intrinsic, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# numba notices an edit only in the file of the function that it caches. This digest goes into
# that function's name, so that an edit to any kernel compiles afresh.
SOURCES = sorted(Path(__file__).parent.glob("*.py"))
DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in SOURCES)).hexdigest()[:12]
ANNOUNCEMENT = "Compiling the search engine. This happens once, and takes about 20 seconds."


def entry_point(function: Function) -> Function:
    """A kernel that Python calls. It releases the GIL, and is cached on disk if it can be."""
    function.__qualname__ += f"_{DIGEST}"
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # neither the install nor the user's cache folder is writable
        return cast(Function, numba.njit(**options)(function))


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


class _Announcer(event.Listener):  # type: ignore[misc]
    """numba reports a compile only when its cache cannot serve."""

    announced = False

    def on_start(self, started: Any) -> None:
        if not self.announced and started.data["dispatcher"].py_func.__qualname__.endswith(DIGEST):
            self.announced = True
            logging.getLogger(__name__).warning(ANNOUNCEMENT)  # shown with no set-up

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
