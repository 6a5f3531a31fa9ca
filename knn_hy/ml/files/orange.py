"""Orange's delimited text, in which a row of types and a row of roles follow the names."""

from dataclasses import replace
from itertools import islice, zip_longest

import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.files.contents import Bytes
from knn_hy.ml.files.delimited import read_delimited
from knn_hy.ml.files.roles import LABEL, META
from knn_hy.ml.files.separators import head, records
from knn_hy.ml.files.table import Familiar, Table
from knn_hy.ml.reading import Reading
from knn_hy.ml.schema.amounts import read_numbers

HEADER_ROWS = 3

_NUMERIC, _NOMINAL = {"c", "continuous"}, {"d", "discrete", "s", "string", "text"}
_TYPES = {*_NUMERIC, *_NOMINAL, "t", "time", ""}
_ROLES = {
    **dict.fromkeys(("class", "c"), LABEL),
    **dict.fromkeys(("meta", "m", "ignore", "i"), META),
    **dict.fromkeys(("weight", "w"), "the weights"),
}
_MISSING = {"", "?", "~"}


def read_orange(data: Bytes, reading: Reading, familiar: Familiar | None) -> Table | None:
    """None if the text has no such header."""
    start = head(data, 0)
    separator = "\t" if "\t" in start.partition("\n")[0] else ","
    try:
        header = [row.cells for row in islice(records(start, separator), HEADER_ROWS)]
    except InputError:
        return None
    if reading.skip or len(header) < HEADER_ROWS or not _is_header(*header):
        return None
    names, types, flags = header
    reading = replace(reading, separator=separator, skip=HEADER_ROWS, decimal=".")
    table = read_delimited(data, reading, familiar, names)
    for name, kind, flag in zip(
        table.names, *zip(*zip_longest(types, flags, fillvalue=""), strict=True), strict=False
    ):
        if kind in _NUMERIC:
            table.numeric.add(name)
        elif kind in _NOMINAL or " " in kind:
            texts = table.cells[name].str.strip()
            table.cells[name] = pd.Categorical(texts.mask(texts.isin(_MISSING)))
        for role in filter(None, map(_ROLES.get, flag.split())):
            table.roles[name] = role
            if role == _ROLES["weight"]:
                table.weights = read_numbers(table.column(name, reading)).values
    return table


def _is_header(names: list[str], types: list[str], flags: list[str]) -> bool:
    """A type may also be a list of values, with spaces between, and a flag may be `key=value`."""
    words = [word for flag in flags for word in flag.split() if "=" not in word]
    are_types = all(kind in _TYPES or " " in kind for kind in types) and bool(
        {*types} & _TYPES - {""}
    )
    are_flags = set(words) <= set(_ROLES) and ("class" in words or len(words) < len(names))
    return len(names) == len(types) >= max(len(flags), 2) and are_types and are_flags
