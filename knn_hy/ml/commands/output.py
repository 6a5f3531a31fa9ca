"""Write results: as CSV that a spreadsheet cannot run, whole or not at all, never over an input."""

import csv
import io
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.files.contents import STANDARD_INPUT
from knn_hy.ml.files.formats import WORKBOOKS
from knn_hy.ml.schema.numbers import format_number, is_number
from knn_hy.textfiles import FilePath

_FORMULA_START = r"\s*[-+=@\uff0d\uff0b\uff1d\uff20]"
_FORMULA = re.compile(rf"{_FORMULA_START}(?![-+=/\s]*\Z)")  # signs alone are a plain label
_MAY_HOLD_A_FORMULA = re.compile(rf"\0(?!-\d*\.?\d+\0){_FORMULA_START}")


def as_csv(frame: pd.DataFrame) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_kept_as_text(list(frame.columns)))
    writer.writerows(zip(*(_kept_as_text(as_texts(frame[name])) for name in frame), strict=True))
    return text.getvalue()


def as_texts(cells: pd.Series) -> list[str]:
    if cells.dtype.kind != "f":
        return list(map(str, cells.tolist()))
    codes, numbers = pd.factorize(cells)
    texts = [*map(format_number, numbers), ""]
    return [texts[code] for code in codes.tolist()]


def _kept_as_text(cells: list[str]) -> list[str]:
    """A leading apostrophe stops a spreadsheet from taking a cell for a formula."""
    if not _MAY_HOLD_A_FORMULA.search("\0" + "\0".join(cells) + "\0"):
        return cells
    return [f"'{cell}" if _FORMULA.match(cell) and not is_number(cell) else cell for cell in cells]


def check_destination(path: FilePath, inputs: Iterable[FilePath] = ()) -> None:
    """Refuse, before any long work, a file that cannot or must not be written."""
    file = Path(path).expanduser()
    if file.is_dir() or not file.parent.is_dir():
        cause = "it is a folder" if file.is_dir() else f"there is no folder {file.parent}"
        raise InputError(f"cannot write {path}: {cause}")
    if file.suffix.lower() in WORKBOOKS:
        raise InputError(f"cannot write {path}: the output is CSV, which spreadsheets open")
    if file.is_file() and any(_is_same_file(file, source) for source in inputs):
        raise InputError(f"{path} is an input, and will not be written over")


def _is_same_file(file: Path, source: FilePath) -> bool:
    with suppress(OSError):
        if source == STANDARD_INPUT:
            return os.path.samestat(file.stat(), os.fstat(sys.stdin.fileno()))
        return file.samefile(Path(source).expanduser())
    return False


def check_picture(path: FilePath | None) -> None:
    if path is not None:
        from knn_hy.ml.plots import picture_format

        picture_format(Path(path))
        check_destination(path)


def write_whole(path: FilePath, text: str) -> None:
    """Write beside the file and then swap, so that a failure leaves what was there."""
    file = Path(path).expanduser()
    if file.exists() and not file.is_file():  # a pipe or a device, which must not be replaced
        file.write_bytes(text.encode())
        return
    file = file.resolve()
    if file.exists() and not os.access(file, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")
    draft = file.with_name(f".knn-hy-{secrets.token_hex(4)}.part")
    try:
        draft.touch()
        if file.exists():
            shutil.copymode(file, draft)
        draft.write_bytes(text.encode())
        draft.replace(file)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)
