"""Import this package's Hy files, compiling each only once.

Installers compile Python files but not Hy ones, which are slow. Python's own cache
would not do: it is off in a read-only install, and it misses a change to a macro.
"""

import marshal
import sys
from collections.abc import Sequence
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import source_hash, spec_from_file_location
from pathlib import Path
from types import CodeType
from typing import cast

import hy

from knn_hy.folders import Cache

_PACKAGE = Path(__file__).parent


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
        name = f"{fullname}.{sys.implementation.cache_tag}.opt-{sys.flags.optimize}.hyc"
        files = Cache(_PACKAGE / "__pycache__")
        if saved := files.read(name, _stamp()):
            return cast(CodeType, marshal.loads(saved))
        code = self.source_to_code(self.get_data(self.path), self.path)
        files.write(name, marshal.dumps(code), _stamp())
        return code


@cache
def _stamp() -> bytes:
    """Changes with Python, Hy, the install's place or any of our Hy files."""
    sources = [path.read_bytes() for path in sorted(_PACKAGE.glob("*/*.hy"))]
    return source_hash(b"".join([hy.__version__.encode(), bytes(_PACKAGE), *sources]))


sys.meta_path.insert(0, HyLoader)
