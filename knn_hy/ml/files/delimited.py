"""Delimited text to a `Table`. The first lines decide how, and pandas parses the rest."""

import re
from collections.abc import Iterable
from itertools import islice, zip_longest
from statistics import mode

import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.display import counted, listed, quoted
from knn_hy.ml.files.body import Body, Shapes, check_widths
from knn_hy.ml.files.contents import Bytes
from knn_hy.ml.files.layout import Layout, find_layout
from knn_hy.ml.files.other_rows import is_blank, sort_rows
from knn_hy.ml.files.separators import Record, find_separator, head, line_start, records, squeezed
from knn_hy.ml.files.table import Familiar, Table, check_size, distinct_names, notation_of
from knn_hy.ml.reading import Reading
from knn_hy.ml.schema import Notation
from knn_hy.ml.schema.fields import FEW
from knn_hy.ml.schema.numbers import marks_shown, parse_number
from knn_hy.ml.schema.spellings import name_key

FIRST_ROWS = 2000  # which decide the layout

_WORD = re.compile(r"(?!true$|false$)([^\W\d]|\d+[-/])", re.IGNORECASE)
_DIGIT_SHAPES = str.maketrans("23456789", "1" * 8)


def read_delimited(
    data: Bytes, reading: Reading, familiar: Familiar | None, names: list[str] | None = None
) -> Table:
    """The table in UTF-8 `data`. Given the `names` of its columns, every row of it is data."""
    if familiar:
        data = data[:].rstrip(b"\r\n ")  # blank lines at the end are not queries
    found = None if familiar and not names else reading.separator
    if familiar and name_key(head(data, 0).partition("\n")[0]) in familiar.names:
        found = "\t"  # a single column, whose cells may hold spaces or decimal commas
    found = found or find_separator(head(data, line_start(data, reading.skip)), reading.separator)
    data, separator = squeezed(data, found), found[0]
    sample = head(data, line_start(data, reading.skip))
    first_rows = list(islice(records(sample, separator, reading.skip + 1), FIRST_ROWS))
    check_size(1, max((len(row.cells) for row in first_rows), default=0))
    if names:
        layout = Layout(Record(0, names), [row for row in first_rows if row.cells], [])
    else:
        layout = find_layout(first_rows, reading, familiar)

    texts = {cell for row in layout.data for cell in row.cells}
    decimal = decimal_mark(texts, separator, reading, familiar)
    notation = notation_of(reading, decimal)
    # A query's cells are kept as written, to be written out again beside its prediction.
    plain = set() if familiar or names else _plain_columns(layout.data, notation)
    marks = notation.missing & {"", "?", "NA", *texts}
    body = Body(data, layout.data[0].line, separator, len(_header(layout)), decimal or ".", marks)
    cells, shapes = body.parse(plain, set() if familiar else _word_columns(layout.data))
    table = assembled(cells, shapes, layout, familiar)
    table.decimal = decimal

    def reread(name: str) -> pd.Series:
        texts = body.text([cells.columns.get_loc(name)]).iloc[:, 0]
        return texts.take(shapes.lines.searchsorted(table.lines)).reset_index(drop=True)

    table.reread = reread
    return table


def assembled(
    cells: pd.DataFrame, shapes: Shapes, layout: Layout, familiar: Familiar | None
) -> Table:
    """The table of those rows, from the layout's first on, that are data."""
    header = _header(layout)
    cells.columns = pd.Index(distinct_names(header))
    is_plain_data, is_data, others = sort_rows(cells, shapes, header, familiar)
    check_widths(shapes, is_plain_data, layout.full_rows, header)
    if not is_data.any():
        raise InputError("there are no rows below the header")
    table = Table(
        cells if is_data.all() else cells[is_data].reset_index(drop=True),
        shapes.lines if is_data.all() else shapes.lines[is_data],
        layout.header is not None,
    )
    if skipped := [f"{row.line} ({quoted(row.filled[0])})" for row in layout.skipped + others]:
        table.notes.append(f"Skipped line {listed(skipped, 3)}: not part of the table.")
    _drop_blank_margins(table, header)
    return table


def _header(layout: Layout) -> list[str]:
    """A name, or a blank, for each column."""
    width = mode(len(row.cells) for row in layout.full_rows)
    if not layout.header:
        return [""] * width
    header = layout.header.cells
    if len(header) == width - 1 and layout.header.line:
        first_cells = [row.cells[0] for row in layout.full_rows]
        is_last_filled = any(row.cells[-1].strip() for row in layout.full_rows)
        if is_last_filled and len(set(first_cells)) == len(first_cells) > 2:
            return ["", *header]  # R leaves the column of row names without one
    if any(any(row.cells[len(header) :]) for row in layout.data if len(row.cells) == width):
        raise InputError(
            f"the header has {counted(len(header), 'name')}, but the rows have {width} cells"
        )
    return header + [""] * (width - len(header))


def decimal_mark(
    texts: Iterable[str], separator: str | None, reading: Reading, familiar: Familiar | None
) -> str | None:
    if reading.decimal:
        return reading.decimal
    # Numbers of one shape tell the same, and there are far fewer shapes than numbers.
    shown = marks_shown(map(parse_number, {text.translate(_DIGIT_SHAPES) for text in texts}))
    if shown:
        return shown.pop() if len(shown) == 1 else None
    if familiar and familiar.decimal and separator != ",":
        return familiar.decimal
    return None if separator == ";" else "."


def _plain_columns(rows: list[Record], notation: Notation) -> set[int]:
    """The columns that start with plain numbers, which pandas can parse at full speed."""
    decimal = notation.decimal
    fraction = rf"|-?(0|[1-9]\d*)?[{decimal}]\d+([eE][-+]?\d+)?" if decimal else ""
    plain = re.compile(rf"-?(0|[1-9]\d{{0,14}}){fraction}")
    columns = zip_longest(*(row.cells for row in rows), fillvalue="")
    return {
        position
        for position, column in enumerate(columns)
        if all(plain.fullmatch(cell) or notation.is_missing(cell) for cell in set(column))
    }


def _word_columns(rows: list[Record]) -> set[int]:
    """The columns that start with text that pandas would take for nothing else."""
    columns = zip_longest(*(row.cells for row in rows[:FEW]), fillvalue="")
    return {at for at, column in enumerate(columns) if all(map(_WORD.match, column))}


def _drop_blank_margins(table: Table, header: list[str]) -> None:
    """Drop the nameless, empty columns that a trailing separator or a spreadsheet leaves."""

    def is_margin(position: int) -> bool:
        return not header[position].strip() and bool(is_blank(table.cells.iloc[:, position]).all())

    start, end = 0, len(header)
    while end > 1 and is_margin(end - 1):
        end -= 1
    while table.has_header and start < end - 1 and is_margin(start):
        start += 1
    if end - start < len(header):
        table.cells = table.cells.iloc[:, start:end]
