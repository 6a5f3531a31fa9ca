"""Keep compiled kernels on disk.

numba's own cache runs a damaged file, fails on a full disk, misses an edit to a kernel in another
file, and cannot be looked into without importing numba.
"""

import logging
import pickle
from functools import cache
from typing import Any

from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys

from knn_hy.ml.engine import kernel_cache

ANNOUNCEMENT = "Compiling the search engine. This happens once, and takes 10 to 20 seconds."


class CheckedCache(caching.NullCache):  # type: ignore[misc]
    """Holds one entry point, for one signature and CPU."""

    def __init__(self, name: str) -> None:
        self._file = f"{name}.nbc"

    def load_overload(self, signature: Any, context: Any) -> Any:
        if saved := kernel_cache.read(self._file):
            key, parts = pickle.loads(saved)
            if key == (signature, context.codegen().magic_tuple()):
                rtsys.initialize(context)  # the rest of numba's set-up serves only compiling
                return compiler.CompileResult._rebuild(context, *parts)
        _announce()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        key = signature, compiled.codegen.magic_tuple()
        kernel_cache.write(self._file, serialize.dumps((key, compiled._reduce())))


@cache
def _announce() -> None:
    logging.getLogger(__name__).warning(ANNOUNCEMENT)  # shown with no set-up
