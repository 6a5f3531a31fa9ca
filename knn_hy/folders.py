"""Where the user's cache and state lie, by the XDG spec, and a cache that survives damage."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

from knn_hy.errors import InputError
from knn_hy.outfiles import write_whole

_OWNER_ONLY = 0o700
_CHECKSUM_BYTES = 4


def state_folder() -> Path:
    """The folder for the history file, made if need be. Raises OSError if there can be none."""
    return _made(_user_folder("XDG_STATE_HOME", ".local/state"))


class Cache:
    """Disposable files, in the `preferred` folder or, failing that, in the user's cache folder.

    Nothing here raises: a damaged file counts as absent, and an unwritable one is done without.
    """

    def __init__(self, preferred: Path, *, fall_back: bool = True) -> None:
        self.folders = [preferred]
        if fall_back:
            with suppress(OSError):
                self.folders.append(_user_folder("XDG_CACHE_HOME", ".cache"))

    def read(self, name: str, stamp: bytes = b"") -> bytes | None:
        """What was written under this name and `stamp`, if it is still whole."""
        for folder in self.folders:
            with suppress(OSError):
                saved = (folder / name).read_bytes()
                content = saved[_CHECKSUM_BYTES + len(stamp) :]
                if content and saved.startswith(_checksum(content) + stamp):
                    return content
        return None

    def write(self, name: str, content: bytes, stamp: bytes = b"") -> None:
        for folder in self.folders:
            with suppress(OSError, InputError):
                if folder is self.folders[0]:  # in an install that others may share
                    folder.mkdir(parents=True, exist_ok=True)
                write_whole(_made(folder) / name, _checksum(content) + stamp + content)
                return


def _user_folder(variable: str, default: str) -> Path:
    base = Path(os.environ.get(variable, ""))
    if not base.is_absolute():  # the spec has a relative path ignored
        base = Path(os.path.expanduser("~"), default)  # noqa: PTH111
    if not base.is_absolute():
        raise OSError("there is no home folder")
    return base / "knn-hy"


def _made(folder: Path) -> Path:
    """Each folder that is missing on the way is made for its owner alone."""
    for step in [*reversed(folder.parents), folder]:
        if not step.is_dir():
            step.mkdir(_OWNER_ONLY, exist_ok=True)
    return folder


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)
