"""Weka's ARFF: declarations of the columns, then rows that are dense or sparse."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.display import counted, quoted
from knn_hy.ml.files.body import Body
from knn_hy.ml.files.table import Table, check_size, distinct_names

_QUOTED = r"""'(?:\\.|[^'\\\n])*+'|"(?:\\.|[^"\\\n])*+\""""
_QUOTED_OR_COMMENT = re.compile(rf"(?<![^\s,{{])(?:{_QUOTED})|%.*")
_ATTRIBUTE = re.compile(r"^[ \t]*@attribute\s+([^\s{]+)\s*(\{[^}]*|\w*)[ \t]*(\S*)", re.I | re.M)
_DATA = re.compile(r"^[ \t]*@data\b.*", re.I | re.M)
_WEIGHT = re.compile(r"\{\s*(\d*\.?\d+(?:[eE][-+]?\d+)?)\s*\}")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = {"numeric", "real", "integer"}
_JAVA_DATE = {"yyyy": "%Y", "yy": "%y", "MMM": "%b", "MM": "%m", "dd": "%d"} | {
    "HH": "%H",
    "mm": "%M",
    "ss": "%S",
    "'": "",
}
_MISSING = ("?", "")
_STAND_IN = "\x01"


class _Attribute(NamedTuple):
    name: str
    type: str  # or "{" and the values of a nominal one
    date_format: str

    @property
    def zero(self) -> str:
        """What a sparse row means by leaving it out."""
        if self.type.startswith("{"):
            return self.type[1:].split(",")[0].strip()
        return "0" if self.type.lower() in _NUMERIC else "?"


class _Quotations:
    """Quoted values are swapped for numbered stand-ins, which hold no separator and are not `?`."""

    def __init__(self) -> None:
        self._stand_ins: dict[str, str] = {}
        self._values: dict[str, str] = {}

    def swap(self, match: re.Match[str]) -> str:
        """A comment is swapped for nothing."""
        token = match[0]
        if token.startswith("%"):
            return ""
        if token not in self._stand_ins:
            stand_in = self._stand_ins[token] = f"{_STAND_IN}{len(self._values)}"
            unescaped = re.sub(r"\\(.)", lambda each: _ESCAPES.get(each[1], each[1]), token[1:-1])
            self._values[stand_in] = unescaped
        return self._stand_ins[token]

    def value(self, token: str) -> str:
        return self._values.get(token.strip(), token.strip())


def read_arff(text: str) -> Table:
    quotations = _Quotations()
    parts = _DATA.split(text, 1)
    head, rows = (
        _QUOTED_OR_COMMENT.sub(quotations.swap, part) if re.search("['\"%]", part) else part
        for part in (parts[0], parts[-1])
    )
    attributes = [_Attribute(*found) for found in _ATTRIBUTE.findall(head)]
    if len(parts) < 2 or not attributes:
        raise InputError("an ARFF file needs @attribute lines, then @data")
    if any(attribute.type.lower() == "relational" for attribute in attributes):
        raise InputError("relational ARFF attributes cannot be read")

    table = _parsed(rows, head.count("\n") + 1, attributes)
    table.cells.columns = pd.Index(
        distinct_names([quotations.value(each.name) for each in attributes])
    )
    for name, attribute in zip(table.names, attributes, strict=True):
        if attribute.type.lower() in _NUMERIC:
            table.numeric.add(name)
        if table.cells[name].dtype == object:
            table.cells[name] = _declared(table.cells[name], attribute, quotations)
    table.has_label_last = attributes[-1].type.lower() not in ("string", "date")
    return table


def _parsed(rows: str, first_line: int, attributes: list[_Attribute]) -> Table:
    """The rows are made dense and comma-separated, and then parsed as any delimited text is."""
    numbered = [(line, row) for line, row in enumerate(rows.split("\n"), first_line) if row.strip()]
    if not numbered:
        raise InputError("there are no rows below @data")
    check_size(len(numbered), len(attributes))
    zeros = [attribute.zero for attribute in attributes]
    dense, weights = zip(*(_dense(row.strip(), line, zeros) for line, row in numbered), strict=True)
    numeric = [at for at, attribute in enumerate(attributes) if attribute.type.lower() in _NUMERIC]
    cells, _ = Body("\n".join(dense).encode(), 1, ",", len(zeros), ".", _MISSING).parse(numeric)
    lines = np.array([line for line, _ in numbered])
    return Table(cells, lines, True, weights=None if set(weights) == {1} else np.array(weights))


def _dense(row: str, line: int, zeros: list[str]) -> tuple[str, float]:
    """The row's values with commas between, and its weight."""
    weight = 1.0
    if row.endswith("}") and (given := _WEIGHT.fullmatch(row, max(row.rfind("{"), 0))):
        row, weight = row[: given.start()].rstrip(", \t"), float(given[1])
    if row.startswith("{"):
        values = list(zeros)
        for pair in filter(str.strip, row.strip("{}").split(",")):
            position, value = [*pair.split(maxsplit=1), ""][:2]
            if not (position.isdecimal() and int(position) < len(values) and value):
                raise InputError(f"line {line} has {quoted(pair)}, not a position and a value")
            values[int(position)] = value
        return ",".join(values), weight
    row = row.rstrip(",") if row.count(",") >= len(zeros) else row
    row = row if "," in row else ",".join(row.split())
    if (count := row.count(",") + 1) != len(zeros):
        raise InputError(f"line {line} has {counted(count, 'value')}, not {len(zeros)}")
    return row, weight


def _declared(tokens: pd.Series, attribute: _Attribute, quotations: _Quotations) -> pd.Series:
    """Only a bare `?` is missing, and each value of a nominal or a string stands for itself."""
    codes, distinct = pd.factorize(tokens)
    values = [None if each.strip() in _MISSING else quotations.value(each) for each in distinct]
    texts = pd.Series(np.array(values, dtype=object)[codes], dtype=object)
    if attribute.type.lower() in _NUMERIC:
        return texts
    if attribute.type.lower() != "date":
        return texts.astype("category")
    pattern = quotations.value(attribute.date_format)
    date_format = re.sub("|".join(_JAVA_DATE), lambda part: _JAVA_DATE[part[0]], pattern)
    with suppress(ValueError, re.error):
        return pd.to_datetime(texts, format=date_format or "ISO8601", utc=True)
    return texts
