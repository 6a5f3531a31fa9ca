"""A file of any format that we read, to a `Table`. Any other format is refused by name."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from knn_hy.errors import InputError
from knn_hy.ml.files.arff import read_arff
from knn_hy.ml.files.contents import (
    STANDARD_INPUT,
    START_BYTES,
    ZIP,
    as_utf8,
    contents,
    decoded,
    is_model,
)
from knn_hy.ml.files.delimited import read_delimited
from knn_hy.ml.files.memory import table_of_examples, table_of_rows
from knn_hy.ml.files.orange import read_orange
from knn_hy.ml.files.table import Familiar, Table, check_size
from knn_hy.ml.reading import Reading
from knn_hy.terminal import printable
from knn_hy.textfiles import FilePath

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}

_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_ARFF = re.compile(rb"^[ \t]*@relation\s", re.I | re.M)
_PROLOG = re.compile(rb"^[ \t]*example\(", re.M)
# By name: the extensions of each format that is not read, and how such a file starts.
_NOT_READ = {
    "JSON": (".json .jsonl .ndjson", rb'\s*(\[\s*)?\{\s*"|\s*\[\s*\[\s*[-\d"]'),
    "HTML": (".html .htm", rb"(?i)\s*<(!doctype html|html|table)\b"),
    "XML": (".xml .xrff .fods", rb"\s*<\?xml"),
    "libsvm": (".svm .libsvm", rb"(#.*\n)*([-+]?[\d.,]+( +(qid|\d+):[-+\d.eE]+)+ *(#.*)?\r?\n){2}"),
    "PDF": (".pdf", rb"%PDF-"),
    "Word": (".doc .docx .odt .rtf", rb"\{\\rtf"),
    "Apple Numbers": (".numbers", None),
    "SPSS": (".sav .zsav .por", rb"\$FL[23]@"),
    "Stata": (".dta", rb"<stata_dta>"),
    "SAS": (".sas7bdat .xpt", None),
    "R": (".rds .rda .rdata", None),
    "MATLAB": (".mat", rb"MATLAB \d\.\d MAT-file"),
    "NumPy": (".npy .npz", rb"\x93NUMPY"),
    "pickle": (".pkl .pickle .joblib", rb"\x80[\x02-\x05]"),
    "Feather": (".feather .arrow", rb"ARROW1\0"),
    "HDF5": (".h5 .hdf5", rb"\x89HDF"),
    "Avro": (".avro", rb"Obj\x01"),
    "ORC": (".orc", None),
    "SQLite": (".sqlite .sqlite3 .db", rb"SQLite format 3"),
    "tar": (".tar .tgz", None),
    "Zstandard": (".zst", rb"\x28\xb5\x2f\xfd"),
    "7-Zip": (".7z", rb"7z\xbc\xaf"),
    "RAR": (".rar", rb"Rar!\x1a"),
    "image": (".png .jpg .jpeg .gif", rb"\x89PNG|\xff\xd8\xff"),
}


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


def read_table(path: FilePath, reading: Reading, familiar: Familiar | None = None) -> Table:
    """`familiar` is given for a query or test file."""
    _refuse_other_formats(Path(path).suffix.lower(), b"")
    data, suffix = contents(path)
    start = data[:START_BYTES]
    _refuse_other_formats(suffix, start.removeprefix(codecs.BOM_UTF8))
    if is_model(start):
        raise InputError("it is a saved model, which can only stand, by name, for a training file")
    if suffix in WORKBOOKS or start.startswith((ZIP, _OLD_WORKBOOK)):
        from knn_hy.ml.files.workbook import read_workbook

        return read_workbook(data[:], reading, familiar)
    if suffix in (".parquet", ".pq") or data[:4] == data[-4:] == b"PAR1":
        return _read_parquet(data[:])
    data = as_utf8(data, reading.encoding)
    start = b"" if suffix in (".csv", ".tsv") else data[:START_BYTES].removeprefix(codecs.BOM_UTF8)
    if suffix == ".arff" or _ARFF.search(start):
        return read_arff(decoded(data[:]))
    if suffix == ".pl" or _PROLOG.search(start):
        return _read_facts(decoded(data[:]), source_name(path))
    return read_orange(data, reading, familiar) or read_delimited(data, reading, familiar)


def _refuse_other_formats(suffix: str, start: bytes) -> None:
    for name, (suffixes, signature) in _NOT_READ.items():
        if suffix in suffixes.split() or (start and signature and re.match(signature, start)):
            raise InputError(
                f"{name} files are not read: use delimited text, a workbook, ARFF or Parquet"
            )


def _read_parquet(data: bytes) -> Table:
    try:
        from pyarrow import ArrowException
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise InputError("Parquet files need pyarrow: run pip install pyarrow") from None
    try:
        file = ParquetFile(io.BytesIO(data))
        check_size(file.metadata.num_rows, file.metadata.num_columns)
        frame = file.read().to_pandas()
    except (ArrowException, OSError) as error:
        raise InputError(f"this is not a Parquet file that can be read ({error})") from None
    # pandas stores its index too. One with a name is a column, as it would be in a CSV file.
    has_named_index = all(name is not None and name not in frame for name in frame.index.names)
    return table_of_rows(frame.reset_index(drop=not has_named_index))


def _read_facts(text: str, source: str) -> Table:
    """The lab's `example(Number, Class, [name=value, ...])`."""
    from knn_hy.api.facts import parse_examples

    facts = parse_examples(text, source)
    return replace(table_of_examples(facts), lines=np.array([fact.line for fact in facts]))
