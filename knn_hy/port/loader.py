"""Import this package's Hy files, compiling each only once.

Installers compile Python files but not Hy ones, which take two seconds. Python's own cache
would not do: it is off in a read-only install, and it misses a change to a macro.
"""

import marshal
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import source_hash, spec_from_file_location
from pathlib import Path
from types import CodeType
from typing import cast

import hy

_PACKAGE = Path(__file__).parents[1]


class HyLoader(SourceFileLoader):
    """Also its own finder, for `sys.meta_path`."""

    @classmethod
    def find_spec(
        cls, name: str, folders: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if not name.startswith("knn_hy.") or not folders:
            return None
        path = Path(folders[0], name.rpartition(".")[2] + ".hy")
        loader = cls(name, str(path))
        return spec_from_file_location(name, path, loader=loader) if path.exists() else None

    def get_code(self, fullname: str) -> CodeType:
        stamp = _stamp()
        files = [folder / f"{fullname}.{sys.implementation.cache_tag}.hyc" for folder in _folders()]
        for file in files:
            with suppress(OSError, EOFError, ValueError):
                if (saved := file.read_bytes()).startswith(stamp):
                    return cast(CodeType, marshal.loads(saved.removeprefix(stamp)))
        code = self.source_to_code(self.get_data(self.path), self.path)
        for file in files:
            with suppress(OSError):
                _write_whole(file, stamp + marshal.dumps(code))
                break
        return code


@cache
def _stamp() -> bytes:
    """Changes with Python, Hy, the install's place or any of our Hy files."""
    sources = [path.read_bytes() for path in sorted(_PACKAGE.glob("*/*.hy"))]
    return source_hash(b"".join([hy.__version__.encode(), bytes(_PACKAGE), *sources]))


def _folders() -> list[Path]:
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return [_PACKAGE / "__pycache__", Path(user_cache, "knn-hy")]


def _write_whole(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_suffix(f".{os.getpid()}")
    partial.write_bytes(content)
    partial.replace(file)
