"""Orange's delimited text, with types and roles in two rows under the names, or before each."""

import re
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
_PREFIXED = re.compile(r"(?P<flag>[cmiw]?)(?P<kind>[CDST]?)(?<=.)#(?P<name>[^\W_].*)")


def read_orange(data: Bytes, reading: Reading, familiar: Familiar | None) -> Table | None:
    """None if the text has no such header."""
    start = head(data, 0)
    separator = "\t" if "\t" in start.partition("\n")[0] else ","
    try:
        header = [row.cells for row in islice(records(start, separator), HEADER_ROWS)]
    except InputError:
        return None
    if reading.skip or not header:
        return None
    if len(header) == HEADER_ROWS and _is_header(*header):
        (names, types, flags), skip = header, HEADER_ROWS
    elif prefixed := _split_prefixes(header[0]):
        (names, types, flags), skip = prefixed, 1
    else:
        return None
    reading = replace(reading, separator=separator, skip=skip, decimal=".")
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


def _split_prefixes(header: list[str]) -> tuple[list[str], list[str], list[str]] | None:
    """The names, types and flags in `C#width,cD#kind`. A lone `C#developer` is just a name."""
    found = [_PREFIXED.fullmatch(cell) for cell in header]
    prefixes = [each["flag"] + each["kind"] for each in found if each]
    if len("".join(prefixes)) < 2 and prefixes != ["c"]:
        return None
    return (
        [each["name"] if each else cell for each, cell in zip(found, header, strict=True)],
        [each["kind"].lower() if each else "" for each in found],
        [each["flag"] if each else "" for each in found],
    )


def _is_header(names: list[str], types: list[str], flags: list[str]) -> bool:
    """A type may also be a list of values, with spaces between, and a flag may be `key=value`."""
    words = [word for flag in flags for word in flag.split() if "=" not in word]
    are_types = all(kind in _TYPES or " " in kind for kind in types) and bool(
        {*types} & _TYPES - {""}
    )
    are_flags = set(words) <= set(_ROLES) and ("class" in words or len(words) < len(names))
    return len(names) == len(types) >= max(len(flags), 2) and are_types and are_flags
