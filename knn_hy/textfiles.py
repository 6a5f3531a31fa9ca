"""Read the text files that the port and the study take."""

from os import PathLike
from pathlib import Path
from typing import BinaryIO

from knn_hy.errors import InputError

FilePath = str | PathLike[str]

MAX_MEGABYTES = 64
_PACKAGE = Path(__file__).parent
_BUNDLED = ("wine.csv", "iris.csv", "loandata.pl", "loandata/loandata.pl")


def bundled(name: str) -> Path:
    """Where a data file that comes with knn-hy lies: in the wheel, or atop a source tree."""
    folders = (_PACKAGE / "data", _PACKAGE.parent, _PACKAGE.parent / "loandata")
    return next(path for folder in folders if (path := folder / name).exists())


def locate(file: FilePath) -> Path:
    """The path of `file`. A bundled file stands in when there is no local one of its name."""
    if not isinstance(file, str | PathLike):
        raise InputError(f"expected the name of a file, not {file!r}")
    path = Path(file).expanduser()
    return bundled(path.name) if path.as_posix() in _BUNDLED and not path.exists() else path


def read_text(file: FilePath) -> str:
    """The text of `file`."""
    with locate(file).open("rb") as stream:
        return decode(stream, str(file))


def decode(stream: BinaryIO, name: str) -> str:
    """The UTF-8 text in `stream`, with `\\n` ending each line."""
    limit = MAX_MEGABYTES * 2**20
    content = stream.read(limit + 1)
    if len(content) > limit:
        raise InputError(f"{name} is over the limit of {MAX_MEGABYTES} MB")
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: not UTF-8 text; save it as UTF-8") from None
