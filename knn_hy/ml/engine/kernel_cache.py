"""Where the compiled kernels are kept, and whether they are there. Does not import numba."""

import os
import sys
from functools import cache
from importlib.util import find_spec, source_hash
from pathlib import Path

import numpy as np

from knn_hy.folders import Cache

KERNELS = Path(__file__).with_name("kernels")
ENTRY_POINTS = (
    *("split_leaves", "sketch_leaves", "find_homes", "search_tree"),
    *("fill_bitmaps", "search_bitmaps"),
)
CPU_SETTINGS = "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "NUMBA_ENABLE_AVX"


def is_warm() -> bool:
    return all(read(f"{name}.nbc") for name in ENTRY_POINTS)


def read(name: str) -> bytes | None:
    return _cache().read(f"{_machine()}.{name}", _stamp())


def write(name: str, content: bytes) -> None:
    _cache().write(f"{_machine()}.{name}", content, _stamp())


def _cache() -> Cache:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return Cache(Path(chosen), fall_back=False)
    return Cache(KERNELS / "__pycache__")


@cache
def _machine() -> str:
    """Tells apart the installs, Pythons and kinds of CPU that share a folder."""
    features = np.show_config(mode="dicts").get("SIMD Extensions")
    settings = [os.environ.get(name) for name in CPU_SETTINGS]
    return source_hash(ascii([KERNELS, sys.version, features, settings]).encode()).hex()


@cache
def _stamp() -> bytes:
    """Changes with any kernel, and with the version of numba."""
    numba = find_spec("numba")
    versions = Path(numba.origin).parent.glob("_version.py") if numba and numba.origin else []
    sources = [*sorted(KERNELS.glob("*.py")), *versions]
    return source_hash(b"".join(path.read_bytes() for path in sources))
