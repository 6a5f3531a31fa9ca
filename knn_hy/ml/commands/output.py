"""Results as CSV that a spreadsheet opens rightly and cannot run, and where they may be written."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.files import Dataset
from knn_hy.ml.files.contents import PACKED
from knn_hy.ml.files.formats import WORKBOOKS
from knn_hy.ml.saved.fitted import FittedModel
from knn_hy.ml.schema.numbers import is_number
from knn_hy.ml.schema.spellings import text_of
from knn_hy.outfiles import check_destination
from knn_hy.textfiles import FilePath, locate

_FORMULA_START = r"\s*[-+=@\uff0d\uff0b\uff1d\uff20]"
_NEGATIVE = r"-[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?"
# Signs alone are a plain label.
_FORMULA = re.compile(rf"(?!{_NEGATIVE}\Z){_FORMULA_START}(?![-+=/\s]*\Z)")
_MAY_HOLD_A_FORMULA = re.compile(rf"\0(?!{_NEGATIVE}\0){_FORMULA_START}")


def as_csv(frame: pd.DataFrame) -> str:
    columns = [_kept_as_text([str(name), *as_texts(cells)]) for name, cells in frame.items()]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
    return text.getvalue()


def for_spreadsheets(text: str) -> str:
    """Excel takes a file for UTF-8 only by its mark, and for SYLK if it starts with a bare ID."""
    if not text.isascii():
        return f"\ufeff{text}"
    return re.sub(r"\AID[^,\n]*", r'"\g<0>"', text, count=1)


def as_texts(cells: pd.Series) -> list[str]:
    if pd.api.types.infer_dtype(cells, skipna=False) == "string" and not cells.hasnans:
        return list(cells.tolist())
    if cells.dtype == object:  # whose values, such as lists, may have no hash
        return [
            "" if missing else text_of(cell)
            for cell, missing in zip(cells, cells.isna(), strict=True)
        ]
    codes, values = pd.factorize(cells)
    texts = [*map(text_of, values), ""]
    return [texts[code] for code in codes.tolist()]


def _kept_as_text(cells: list[str]) -> list[str]:
    """A leading apostrophe stops a spreadsheet from taking a cell for a formula."""
    if not _MAY_HOLD_A_FORMULA.search("\0" + "\0".join(cells) + "\0"):
        return cells
    return [f"'{cell}" if _FORMULA.match(cell) and not is_number(cell) else cell for cell in cells]


def check_output(path: FilePath | None, sources: Iterable[object], what: str) -> None:
    """Refuse, before any long work, a file that cannot or must not be written."""
    if path is None:
        return
    check_destination(path, map(_file_of, sources))
    misleading = {*WORKBOOKS, *PACKED, ".parquet"} | ({".csv"} if what != "CSV" else set())
    if Path(path).suffix.lower() in misleading:
        raise InputError(f"cannot write {path}: the output is {what}")


def check_picture(path: FilePath | None, sources: Iterable[object]) -> None:
    if path is not None:
        from knn_hy.ml.plots import picture_format

        check_output(path, sources, "a picture")
        picture_format(Path(path))


def _file_of(source: object) -> object:
    data = source.data if isinstance(source, FittedModel) else source
    path = data.path if isinstance(data, Dataset) else data
    return locate(path) if isinstance(path, str) and path != "-" else path
