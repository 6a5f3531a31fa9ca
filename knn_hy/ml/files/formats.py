"""A file of any format that we read, to a `Table`."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from knn_hy.errors import InputError
from knn_hy.ml.files.arff import read_arff
from knn_hy.ml.files.delimited import read_delimited
from knn_hy.ml.files.memory import table_of_examples
from knn_hy.ml.files.table import MAX_BYTES, Reading, Table
from knn_hy.ml.files.workbook import read_workbook
from knn_hy.terminal import printable
from knn_hy.textfiles import FilePath, locate

STANDARD_INPUT = "-"

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_NOT_READ = {".json", ".jsonl", ".parquet", ".gz", ".bz2", ".xz", ".zip", ".pdf", ".html", ".xml"}
_ARFF = re.compile(rb"^[ \t]*@relation\s", re.I | re.M)
_PROLOG = re.compile(rb"^[ \t]*example\(", re.M)


def source_name(path: object) -> str:
    if not isinstance(path, str | PathLike):
        return "the rows"
    return "standard input" if path == STANDARD_INPUT else Path(path).name


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Put the name of the file before the message of an error, and keep that to one line."""
    try:
        yield
    except InputError as error:
        message = str(error) if str(error).startswith(source) else f"{source}: {error}"
        raise InputError(printable(message)) from None


def read_table(path: FilePath, reading: Reading) -> Table:
    suffix = Path(path).suffix.lower()
    if suffix in _NOT_READ:
        raise InputError(f"{suffix} files are not read: use delimited text, a workbook or ARFF")
    data = _bytes(path)
    if suffix in WORKBOOKS or data.startswith(b"PK\x03\x04"):
        return read_workbook(data, reading)
    data = _as_utf8(data, reading.encoding)
    start = b"" if suffix in (".csv", ".tsv") else data[: 2**16]
    if suffix == ".arff" or _ARFF.search(start):
        return read_arff(data.decode(), reading)
    if suffix == ".pl" or _PROLOG.search(start):
        return _read_facts(data.decode(), source_name(path))
    return read_delimited(data, reading)


def _bytes(path: FilePath) -> bytes:
    # A pipe has no size to ask for, so the amount read is capped too.
    if path == STANDARD_INPUT:
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
    else:
        file = locate(path)
        _check_bytes(file.stat().st_size)
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    _check_bytes(len(data))
    return data


def _check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise InputError(f"it is over the limit of {MAX_BYTES >> 30} GiB")


def _as_utf8(data: bytes, encoding: str) -> bytes:
    """With one kind of line end. Plain ASCII, as most large files are, needs no conversion."""
    not_text = InputError(
        f"it is not {encoding} text: say what it is, as in --encoding cp1252 or --encoding utf-16"
    )
    try:
        if encoding != "utf-8" or not data.isascii():
            data = data.decode(encoding).removeprefix("\ufeff").encode()
    except LookupError:
        raise InputError(f"--encoding {encoding} is not known") from None
    except UnicodeError:
        raise not_text from None
    if b"\0" in data[:2]:  # UTF-16 can pass for ASCII
        raise not_text
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def _read_facts(text: str, source: str) -> Table:
    """The lab's `example(Number, Class, [name=value, ...])`."""
    from knn_hy.api.facts import parse_examples

    facts = parse_examples(text, source)
    return replace(table_of_examples(facts), lines=np.array([fact.line for fact in facts]))
