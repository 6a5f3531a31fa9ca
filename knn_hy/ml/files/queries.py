"""Read a query or test file through the schema of a training file."""

from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.display import listed, quoted
from knn_hy.ml.files.dataset import Dataset
from knn_hy.ml.files.formats import naming, read_table, source_name
from knn_hy.ml.files.memory import table_of_rows
from knn_hy.ml.files.table import Familiar, Table, distinct_names
from knn_hy.ml.files.training import INTEGER, notes_on
from knn_hy.ml.reading import Reading
from knn_hy.ml.schema import Column, Field, Schema
from knn_hy.ml.schema.cells import MISSING_MARKS
from knn_hy.ml.schema.inference import read_as
from knn_hy.ml.schema.matching import Positions, match_columns
from knn_hy.ml.schema.schema import as_values, constant, stacked
from knn_hy.ml.schema.spellings import name_key, spelling_key, text_of

ROWS_TO_JUDGE_AN_ORDER = 100


@dataclass
class Queries:
    """Every row of a file, in order.

    `rows` is what a model takes, and `X` shows the values that they stand for. `y` is None without
    a label column, and has None or NaN for a missing label. `table` has the cells as they came.
    """

    rows: NDArray[np.float64]
    columns: list[Column]
    y: pd.Series | None
    table: Table
    source: str
    notes: list[str]

    @cached_property
    def X(self) -> pd.DataFrame:
        return as_values(self.columns)


def load_queries(
    source: Any, train: Dataset, sheet: str | None = None, *, to_score: bool = False
) -> Queries:
    """Only a file `to_score` has its empty rows and totals set aside, as training's are."""
    path = source.path if isinstance(source, Dataset) else source
    name = source_name(path) if isinstance(path, str | PathLike) else "the query"
    schema, reading = train.schema, Reading(**train.reading.for_queries(), sheet=sheet)
    with naming(name):
        if isinstance(source, Dataset):
            table = source.table or table_of_rows(pd.concat([source.X, source.y], axis="columns"))
        elif isinstance(source, str | PathLike):
            table = read_table(source, reading, _familiar(schema, not to_score))
        else:
            table = table_of_rows(source)
        table = replace(table, missing=MISSING_MARKS)
        names: Any = table.names if table.has_header else None
        found = match_columns(
            schema, names, len(table.names), lambda order: _misfits(order, table, schema, reading)
        )

        def read(field: Field) -> Column:
            if field.name not in found:
                return constant(field, len(table.lines))
            return _read(field, table, found, reading)

        features = list(map(read, schema.fields))
        notes = table.notes + [note for column in features for note in _notes_on_feature(column)]
        if lacking := [name for name in schema.names if name not in found]:
            notes.insert(0, f"It has no {listed(lacking)}, which never varies in training.")
        y = None
        if schema.label and schema.label.name in found:
            labels = read(schema.label)
            y = _labels(labels)
            notes += notes_on(labels) if to_score else []
    if not table.has_header:
        table.cells = table.cells.set_axis(distinct_names(list(map(str, found))), axis="columns")
    notes = [f"{name}: {note}" for note in notes]
    return Queries(stacked(features), features, y, table, name, notes)


def _familiar(schema: Schema, wants_every_row: bool) -> Familiar:
    fields = filter(None, (*schema.fields, schema.label))
    return Familiar(
        frozenset(map(name_key, schema.all_names)),
        frozenset(spelling_key(category) for field in fields for category in field.categories),
        schema.notation.decimal,
        wants_every_row,
    )


def _read(field: Field, table: Table, found: Positions, reading: Reading) -> Column:
    cells = table.column(table.cells.columns[found[field.name]], reading)
    cells.name = field.name
    return read_as(field, cells)


def _notes_on_feature(column: Column) -> list[str]:
    if column.cells and len(column.strays) and not len(column.present):
        wanted = "numbers" if column.is_numeric else "dates"
        unit = f" in {column.field.unit}" if column.field.unit else ""
        example = quoted(column.cells.at(column.strays[0]))
        raise InputError(f"{column.name} should hold {wanted}{unit}, but has {example}")
    unseen = listed([quoted(text_of(value)) for value in column.unseen], 3)
    return notes_on(column) + [f"In {column.name}, training never saw {unseen}."] * bool(unseen)


def _labels(column: Column) -> pd.Series:
    """Beside classes that are integers, so is one that training never saw."""
    if column.field.kind != "category":
        return pd.Series(column.values)
    if all(type(known) is int for known in column.field.categories):
        keys = zip(column.unseen, map(spelling_key, column.unseen), strict=True)
        column.unseen = tuple(int(key) if INTEGER.fullmatch(key) else label for label, key in keys)
    return pd.Series(column.objects(), dtype=object)


def _misfits(order: Positions, table: Table, schema: Schema, reading: Reading) -> int:
    """How many of the first cells are unlike any in the column of training that they would be."""
    table = replace(table, cells=table.cells.iloc[:ROWS_TO_JUDGE_AN_ORDER])

    def count(field: Field) -> int:
        column = _read(field, table, order, reading)
        known = (0, len(field.categories) - 1) if field.categories else field.span
        lowest, highest = known or (-np.inf, np.inf)
        outside = (column.present < lowest) | (column.present > highest)
        return len(column.strays) + int(outside.sum())

    return sum(
        count(field) for field in (*schema.fields, schema.label) if field and field.name in order
    )
