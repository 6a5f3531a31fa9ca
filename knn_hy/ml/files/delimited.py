"""Delimited text to a `Table`. The first lines decide how, and pandas parses the rest."""

import re
from itertools import islice, zip_longest
from statistics import mode

import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.display import counted, listed, quoted
from knn_hy.ml.files.body import Body, check_widths
from knn_hy.ml.files.layout import Layout, find_layout
from knn_hy.ml.files.other_rows import data_rows, is_blank
from knn_hy.ml.files.separators import Record, find_separator, head, line_start, records, squeezed
from knn_hy.ml.files.table import Reading, Table, check_size, distinct_names
from knn_hy.ml.schema.numbers import marks_shown, parse_number

_DIGIT_SHAPES = str.maketrans("23456789", "1" * 8)


def read_delimited(data: bytes, reading: Reading, names: list[str] | None = None) -> Table:
    """The table in UTF-8 `data`. Given the `names` of its columns, every row of it is data."""
    likely = reading.familiar.separator if reading.familiar else None
    found = reading.separator or find_separator(head(data, line_start(data, reading.skip)), likely)
    data, separator = squeezed(data, found), found[0]
    sample = head(data, line_start(data, reading.skip))
    first_rows = list(islice(records(sample, separator, reading.skip + 1), 2000))
    check_size(1, max((len(row.cells) for row in first_rows), default=0))
    if names:
        layout = Layout(Record(0, names), [row for row in first_rows if row.filled], [])
    else:
        layout = find_layout(first_rows, reading)
    if not layout.data:
        raise InputError("there are no rows below the header")

    header = _header(layout)
    decimal = _decimal_mark(layout.data, separator, reading)
    # A query's cells are kept as written, to be written out again beside its prediction.
    plain = set() if reading.familiar else _plain_columns(layout.data, decimal, reading)
    gaps = reading.gaps & {"", "?", "NA", *(cell for row in layout.data for cell in row.cells)}
    body = Body(data, layout.data[0].line, separator, len(header), decimal or ".", gaps)
    cells, shapes = body.parse(plain)
    cells.columns = pd.Index(distinct_names(header))

    is_data, others = data_rows(cells, shapes, header)
    check_widths(shapes[is_data], layout.data, header)
    table = Table(
        cells if is_data.all() else cells[is_data].reset_index(drop=True),
        shapes["line"].to_numpy()[is_data],
        layout.header is not None,
        decimal,
    )
    if skipped := [f"{row.line} ({quoted(row.filled[0])})" for row in layout.skipped + others]:
        table.notes.append(f"Skipped line {listed(skipped, 3)}: not part of the table.")
    _drop_blank_margins(table, header)
    return table


def _header(layout: Layout) -> list[str]:
    """A name, or a blank, for each column."""
    width = mode(len(row.cells) for row in layout.data)
    if not layout.header:
        return [""] * width
    header = layout.header.cells
    if len(header) == width - 1 and layout.header.line:
        first_cells = [row.cells[0] for row in layout.data]
        is_last_filled = any(row.cells[-1].strip() for row in layout.data)
        if is_last_filled and len(set(first_cells)) == len(first_cells) > 2:
            return ["", *header]  # R leaves the column of row names without one
    if any(any(row.cells[len(header) :]) for row in layout.data if len(row.cells) == width):
        raise InputError(
            f"the header has {counted(len(header), 'name')}, but the rows have {width} cells"
        )
    return header + [""] * (width - len(header))


def _decimal_mark(rows: list[Record], separator: str, reading: Reading) -> str | None:
    if reading.decimal:
        return reading.decimal
    # Numbers of one shape tell the same, and there are far fewer shapes than numbers.
    shapes = {cell.translate(_DIGIT_SHAPES) for row in rows for cell in row.cells}
    shown = marks_shown(map(parse_number, shapes))
    if shown:
        return shown.pop() if len(shown) == 1 else None
    if reading.familiar and reading.familiar.decimal and separator != ",":
        return reading.familiar.decimal
    return None if separator == ";" else "."


def _plain_columns(rows: list[Record], decimal: str | None, reading: Reading) -> set[int]:
    """The columns that start with plain numbers, which pandas can parse at full speed."""
    fraction = rf"|-?(0|[1-9]\d*)?[{decimal}]\d+([eE][-+]?\d+)?" if decimal else ""
    plain = re.compile(rf"-?(0|[1-9]\d{{0,14}}){fraction}")
    columns = zip_longest(*(row.cells for row in rows), fillvalue="")
    return {
        position
        for position, column in enumerate(columns)
        if all(plain.fullmatch(cell) or reading.is_gap(cell) for cell in set(column))
    }


def _drop_blank_margins(table: Table, header: list[str]) -> None:
    """Drop the nameless, empty columns that a trailing separator or a spreadsheet leaves."""

    def is_margin(position: int) -> bool:
        return not header[position].strip() and bool(is_blank(table.cells.iloc[:, position]).all())

    start, end = 0, len(header)
    while end > 1 and is_margin(end - 1):
        end -= 1
    while table.has_header and start < end - 1 and is_margin(start):
        start += 1
    table.cells = table.cells.iloc[:, start:end]
