"""Write every file whole or not at all, and never over an input."""

import io
import os
import signal
import stat
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from knn_hy.errors import InputError
from knn_hy.textfiles import FilePath

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_drafts: set[Path] = set()


def check_destination(path: FilePath, inputs: Iterable[object] = ()) -> None:
    """Refuse a file that cannot or must not be written. Call this before any long work.

    Among `inputs`, "-" is standard input, and what is not a path is passed over.
    """
    if not isinstance(path, str | PathLike):
        raise InputError(f"expected the name of a file to write, not {path!r}")
    file = Path(path).expanduser()
    if file.is_dir() or not file.parent.is_dir():
        cause = "it is a folder" if file.is_dir() else f"there is no folder {file.parent}"
        raise InputError(f"cannot write {path}: {cause}")
    if file.is_file() and any(_is_same_file(file, source) for source in inputs):
        raise InputError(f"{path} is an input, and will not be written over")
    if file.is_file() and not os.access(file, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")


def write_whole(path: FilePath, content: str | bytes, inputs: Iterable[object] = ()) -> None:
    """Write `content`, as UTF-8 if it is text."""
    with whole_file(path, inputs) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def whole_file(path: FilePath, inputs: Iterable[object] = ()) -> Iterator[BinaryIO]:
    """A stream to a draft, which replaces the file only if the block ends without an error."""
    check_destination(path, inputs)
    file = Path(path).expanduser()
    is_pipe_or_device = file.exists() and not file.is_file()
    try:
        with file.open("wb") if is_pipe_or_device else _draft_of(file.resolve()) as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def notice_short_writes() -> None:
    """Buffer standard output by lines under PYTHONUNBUFFERED, where Python drops a short write."""
    stream = sys.stdout
    if isinstance(stream, io.TextIOWrapper) and isinstance(stream.buffer, io.FileIO):
        buffered = io.BufferedWriter(io.FileIO(stream.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffered, stream.encoding, stream.errors, line_buffering=True)


def _is_same_file(file: Path, source: object) -> bool:
    with suppress(OSError, ValueError):
        if isinstance(source, str) and source == "-":
            return sys.stdin is not None and os.path.samestat(
                file.stat(), os.fstat(sys.stdin.fileno())
            )
        return isinstance(source, str | PathLike) and file.samefile(Path(source).expanduser())
    return False


@contextmanager
def _draft_of(file: Path) -> Iterator[BinaryIO]:
    draft = file.with_name(f".knn-hy-{os.urandom(4).hex()}.part")
    with tidying_on_signals():
        _drafts.add(draft)
        try:
            with draft.open("xb") as stream:
                if file.exists():
                    draft.chmod(stat.S_IMODE(file.stat().st_mode))
                yield stream
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
            _drafts.discard(draft)


@contextmanager
def tidying_on_signals() -> Iterator[None]:
    """Remove any thread's drafts if a signal ends the process, which runs no `finally`.

    Only the main thread can arrange that.
    """

    def stop(number: int, _frame: object) -> None:
        for draft in [*_drafts]:
            draft.unlink(missing_ok=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    fatal = [number for number in _STOP_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    handled = fatal if threading.current_thread() is threading.main_thread() else []
    for number in handled:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in handled:
            if signal.getsignal(number) is stop:
                signal.signal(number, signal.SIG_DFL)
