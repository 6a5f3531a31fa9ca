"""The bytes of a file or of standard input: unpacked, within the limit, and as UTF-8."""

import codecs
import io
import mmap
import re
import sys
import zlib
from contextlib import suppress
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO

from knn_hy.errors import InputError
from knn_hy.ml.display import listed
from knn_hy.ml.files.table import MAX_BYTES
from knn_hy.textfiles import FilePath, locate

STANDARD_INPUT = "-"
ZIP = b"PK\x03\x04"
MODEL_MEMBER = "knn-hy-model.json"  # the first in the zip archive that a saved model is

# By extension: the module that unpacks such a file, and how it starts.
_PACKINGS = {
    ".gz": ("gzip", b"\x1f\x8b"),
    ".bz2": ("bz2", b"BZh91AY"),
    ".xz": ("lzma", b"\xfd7zXZ"),
}
PACKED = {*_PACKINGS, ".zip"}
START_BYTES = 2**16  # which show a file's format
MAPPED_FROM = (
    2**23
)  # bytes; to copy a large file into memory takes a quarter as long as to parse it
UNPACKED_AT_ONCE = 2**27  # bytes; more are counted before they are kept


class MappedFile(mmap.mmap):
    path: Path


Bytes = bytes | MappedFile


def is_model(start: bytes) -> bool:
    return start.startswith(ZIP) and MODEL_MEMBER.encode() in start[:100]


def contents(path: FilePath) -> tuple[Bytes, str]:
    """The bytes, and the extension that they have once unpacked."""
    data, suffix = _bytes(path), Path(path).suffix.lower()
    if suffix in PACKED:
        return _unpacked(data[:], Path(path))
    for extension, (_, signature) in _PACKINGS.items():
        if data[: len(signature)] == signature:
            raise InputError(f"it is compressed: unpack it, or end its name with {extension}")
    return data, suffix


def _bytes(path: FilePath) -> Bytes:
    # A pipe has no size to ask for, so the amount read is capped too.
    if path == STANDARD_INPUT:
        if sys.stdin is None:
            raise InputError("it is closed")
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
    else:
        file = locate(path)
        check_bytes(size := file.stat().st_size)
        with file.open("rb") as stream:
            with suppress(OSError):
                if size >= MAPPED_FROM:
                    mapped = MappedFile(stream.fileno(), 0, access=mmap.ACCESS_READ)
                    mapped.path = file
                    return mapped
            data = stream.read(MAX_BYTES + 1)
    check_bytes(len(data))
    return data


def check_bytes(count: int, state: str = "") -> None:
    if count > MAX_BYTES:
        raise InputError(f"{state}it is over the limit of {MAX_BYTES >> 30} GiB")


def _unpacked(data: bytes, path: Path) -> tuple[bytes, str]:
    from lzma import LZMAError
    from zipfile import BadZipFile

    packing = path.suffix.lower()
    try:
        if packing == ".zip":
            return _only_member(data)
        with import_module(_PACKINGS[packing][0]).open(io.BytesIO(data)) as stream:
            return _within_the_limit(stream), Path(path.stem).suffix.lower()
    except (OSError, EOFError, RuntimeError, BadZipFile, LZMAError, zlib.error) as error:
        raise InputError(f"it cannot be unpacked as {packing} ({error})") from None


def _within_the_limit(stream: IO[bytes]) -> bytes:
    if len(data := stream.read(UNPACKED_AT_ONCE)) < UNPACKED_AT_ONCE:
        return data
    del data
    while stream.read(2**22):
        check_bytes(stream.tell(), "unpacked, ")
    size = stream.tell()
    stream.seek(0)
    return stream.read(size)


def _only_member(data: bytes) -> tuple[bytes, str]:
    from zipfile import ZipFile

    with ZipFile(io.BytesIO(data)) as archive:
        # macOS adds a hidden file of its own beside each.
        files = [PurePosixPath(part.filename) for part in archive.infolist() if not part.is_dir()]
        names = [str(file) for file in files if not file.name.startswith(".")]
        if len(names) != 1:
            raise InputError(f"it must hold one file, but holds {listed(names) or 'none'}")
        check_bytes(archive.getinfo(names[0]).file_size, "unpacked, ")
        with archive.open(names[0]) as stream:
            return stream.read(MAX_BYTES), Path(names[0]).suffix.lower()


def as_utf8(data: Bytes, encoding: str) -> Bytes:
    """With a line feed at the end of each line. Most files are so already, and are not copied."""
    try:
        if codecs.lookup(encoding).name != "utf-8":
            data = data[:].decode(encoding).encode()
    except LookupError:
        raise InputError(f"--encoding {encoding} is not known") from None
    except UnicodeError:
        raise not_text(encoding) from None
    if b"\0" in data[:2]:  # UTF-16 can pass for ASCII
        raise not_text(encoding)
    if re.search(rb"\r[^\n]", data[:START_BYTES]):
        # Python's csv module, used carelessly on Windows, ends each line with two returns.
        return decoded(data[:].replace(b"\r\r\n", b"\n")).encode()
    return data


def decoded(data: bytes) -> str:
    """UTF-8 as text, with one kind of line end and no byte-order mark."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeError:
        raise not_text() from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def not_text(encoding: str = "utf-8") -> InputError:
    return InputError(
        f"it is not {encoding} text: say what it is, as in --encoding cp1252 or --encoding utf-16"
    )
