"""Weka's ARFF: declarations of the columns, then delimited text with quotes of its own."""

import re
from dataclasses import replace

from knn_hy.errors import InputError
from knn_hy.ml.files.delimited import read_delimited
from knn_hy.ml.files.table import Reading, Table

_QUOTED = r"""'(?:\\.|[^'\\\n])*+'|"(?:\\.|[^"\\\n])*+\""""
_ATTRIBUTE = re.compile(rf"^[ \t]*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{|\w*)", re.I | re.M)
_DATA = re.compile(r"^[ \t]*@data\b.*", re.I | re.M)
_QUOTED_OR_COMMENT = re.compile(rf"(?<![^\s,])(?:{_QUOTED})|%.*")


def read_arff(text: str, reading: Reading) -> Table:
    data = _DATA.search(text)
    declared = _ATTRIBUTE.findall(text[: data.start()]) if data else []
    if not data or not declared:
        raise InputError("an ARFF file needs @attribute lines, then @data")
    if any(kind.lower() == "relational" for _, kind in declared):
        raise InputError("relational ARFF attributes cannot be read")
    rows = _QUOTED_OR_COMMENT.sub(_as_csv, text[data.end() :])
    if rows.lstrip().startswith("{"):
        raise InputError("sparse ARFF cannot be read: convert it with Weka's SparseToNonSparse")

    # The declarations are skipped as blank lines, so that rows keep their line numbers.
    skip = text.count("\n", 0, data.start()) + len(rows) - len(rows.lstrip("\n"))
    as_delimited = replace(reading, skip=skip, decimal=".", separator="," if "," in rows else " ")
    names = [_unquoted(name) for name, _ in declared]
    table = read_delimited(b"\n" * skip + rows.lstrip("\n").encode(), as_delimited, names)
    kinds = dict(zip(table.names, (kind for _, kind in declared), strict=False))
    table.categorical = [name for name, kind in kinds.items() if kind == "{"]
    if table.names[-1] in table.categorical:
        table.label = table.names[-1]
    return table


def _unquoted(token: str) -> str:
    return re.sub(r"\\([\\'\"%])", r"\1", token[1:-1]) if token[0] in "'\"" else token


def _as_csv(match: re.Match[str]) -> str:
    return "" if match[0].startswith("%") else '"' + _unquoted(match[0]).replace('"', '""') + '"'
