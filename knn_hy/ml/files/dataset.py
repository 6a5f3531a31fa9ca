"""A file as features and labels, with an account of each choice made on the way."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.display import Block, Grid, Report, counted, listed, quoted
from knn_hy.ml.files.categories import name_key
from knn_hy.ml.files.columns import Column, read_categories, read_column
from knn_hy.ml.files.formats import STANDARD_INPUT, naming, read_table, source_name
from knn_hy.ml.files.identifiers import why_not_a_feature
from knn_hy.ml.files.label import as_labels, choose_label
from knn_hy.ml.files.memory import Rows, table_of_rows
from knn_hy.ml.files.table import GAPS, Reading, Table
from knn_hy.ml.schema.numbers import format_number
from knn_hy.textfiles import FilePath, locate

MAX_CLASSES = 1000

ColumnName = str | int
ColumnNames = ColumnName | Iterable[ColumnName]


@dataclass(repr=False, eq=False)
class Dataset(Report):
    """The labelled rows of a file.

    `X` has floats and categories, with NaN for a gap. `y` has integers or text. `lines` has each
    row's line in the file, and `notes` says what was taken as the label, left out or merged.
    """

    X: pd.DataFrame
    y: pd.Series
    lines: NDArray[np.int64]
    notes: list[str]
    path: FilePath | None
    table: Table
    reading: Reading
    units: dict[str, str]

    @property
    def label(self) -> str:
        return str(self.y.name)

    @property
    def features(self) -> list[str]:
        return list(self.X.columns)

    @cached_property
    def categorical(self) -> set[str]:
        return set(self.X.select_dtypes("category").columns)

    @cached_property
    def rows(self) -> list[list[Any]]:
        """Numbers with the label last, as the article's functions take them.

        Those know no gaps or categories, so a gap is its column's mean, and a categorical column
        becomes a 0 or 1 for each category.
        """
        numbers = pd.get_dummies(self.X, dtype=float)
        points = numbers.fillna(numbers.mean()).to_numpy().tolist()
        return [[*point, label] for point, label in zip(points, self.y.tolist(), strict=True)]

    def __len__(self) -> int:
        return len(self.y)

    def blocks(self) -> list[Block]:
        rows = [[name, _described(self.X[name]), self.X[name].isna().sum()] for name in self.X]
        rest = [f"and {counted(len(rows) - 20, 'more feature')}"] if len(rows) > 20 else []
        return [Grid(["feature", "values", "gaps"], rows[:20], left=2), rest]


Source = FilePath | Dataset | Rows


def _described(values: pd.Series) -> str:
    if values.dtype.kind == "f":
        return f"{format_number(values.min())} to {format_number(values.max())}"
    return listed(values.cat.categories.tolist(), 4)


def load_dataset(
    path: FilePath | Rows,
    label: ColumnName | None = None,
    *,
    features: ColumnNames = (),
    keep: ColumnNames = (),
    ignore: ColumnNames = (),
    categorical: ColumnNames = (),
    header: bool | None = None,
    skip: int = 0,
    separator: str | None = None,
    decimal: str | None = None,
    missing: str | Iterable[str] | None = None,
    keep_case: bool = False,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> Dataset:
    """Read delimited text, a workbook, ARFF or Prolog facts; "-" is standard input.

    In place of a path it takes a DataFrame, the article's rows or the lab's examples.
    A column is given by name, or by position counted from 0. `features` are the only columns to
    use, `keep` are used although they look like ids or free text, and `ignore` are left out.
    `categorical` columns hold codes, not amounts. `missing` replaces the marks of a gap, and
    `keep_case` keeps "Co" apart from "CO". The others say how the file is written; `skip` is a
    number of lines at its top.
    """
    gaps = GAPS if missing is None else frozenset(["", *map(str, _several(missing))])
    reading = Reading(encoding, separator, decimal, header, skip, sheet, gaps, keep_case)
    file = None
    if isinstance(path, str | PathLike):
        file = path if path == STANDARD_INPUT else locate(path).absolute()
    with naming(source_name(file)):
        table = table_of_rows(cast(Rows, path)) if file is None else read_table(file, reading)
        only, kept, ignored, coded = (
            {find_column(table.names, column) for column in _several(columns)}
            for columns in (features, keep, ignore, categorical)
        )
        table.categorical = {*table.categorical, *coded}
        columns = {name: read_column(table, name, reading) for name in table.names}
        left_out = _left_out(table, columns, only | kept | coded, ignored)
        if label is None:
            eligible = [column for name, column in columns.items() if name not in only | ignored]
            label, reason = choose_label(eligible, left_out, table.label)
        else:
            label, reason = find_column(table.names, label), "as asked"
        if only:
            left_out = {name: "as asked" for name in columns if name not in only - ignored}
        return _assembled(file, table, reading, columns, left_out, label, reason)


def _several(value: ColumnNames) -> list[ColumnName]:
    return [value] if isinstance(value, str | int) else list(value)


def find_column(names: list[str], column: ColumnName) -> str:
    """The column with this name, or at this position: from 0 as an int, from 1 as text."""
    if isinstance(column, str):
        if column in names:
            return column
        if len(alike := [name for name in names if name_key(name) == name_key(column)]) == 1:
            return alike[0]
        if column.isdecimal() and 1 <= int(column) <= len(names):
            return names[int(column) - 1]
    elif isinstance(column, int | np.integer) and -len(names) <= column < len(names):
        return names[column]
    raise InputError(f"there is no column {quoted(column)} among {listed(names, 15)}")


def _left_out(
    table: Table, columns: dict[str, Column], wanted: set[str], ignored: set[str]
) -> dict[str, str]:
    """The columns that are not to be features, each with the reason."""
    reasons = {
        name: "as asked" if name in ignored else why_not_a_feature(column, table)
        for name, column in columns.items()
        if name in ignored or name not in wanted
    }
    return {name: reason for name, reason in reasons.items() if reason}


def _assembled(
    path: FilePath | None,
    table: Table,
    reading: Reading,
    columns: dict[str, Column],
    left_out: dict[str, str],
    label: str,
    reason: str,
) -> Dataset:
    labels, notes = _labels(table, columns[label], reading)
    left_out = {name: why for name, why in left_out.items() if name != label}
    finished = {
        name: column.finish(reading)
        for name, column in columns.items()
        if name != label and name not in left_out
    }
    if not finished:
        others = f"; left out {_grouped(left_out)}, which --keep brings back" if left_out else ""
        raise InputError(f"there is no column to classify by, beside {label}{others}")
    X = pd.DataFrame({name: values for name, (values, _) in finished.items()}, copy=False)
    notes += [note for _, remarks in finished.values() for note in remarks]

    lines = table.lines
    if not (has_label := labels.notna().to_numpy()).all():
        notes.append(unlabelled_note(lines[~has_label]))
        X, labels = X[has_label].reset_index(drop=True), labels[has_label].reset_index(drop=True)
        lines = lines[has_label]
    y = as_labels(labels).rename(label)

    summary = [
        f"{source_name(path)}: {counted(len(y), 'row')}, {counted(X.shape[1], 'feature')}"
        f"{'' if table.has_header else ', no header'}. "
        f"Label: {label} ({reason}; {counted(len(labels.cat.categories), 'class')})."
    ]
    if left_out:
        summary.append(f"Left out {_grouped(left_out)}.")
    units = {name: columns[name].unit for name in finished}
    return Dataset(X, y, lines, summary + table.notes + notes, path, table, reading, units)


def _labels(table: Table, column: Column, reading: Reading) -> tuple[pd.Series, list[str]]:
    if column.present.empty:
        raise InputError(f"the label, {column.name}, is empty")
    is_measured = column.is_numeric and not column.is_whole and column.distinct > 20
    if is_measured or column.distinct > MAX_CLASSES:
        raise InputError(
            f"the label, {column.name}, has {column.distinct:,} different values: "
            + (
                "it is a measurement, not a class"
                if is_measured
                else f"the limit is {MAX_CLASSES:,}"
            )
        )
    return read_categories(table, column.name, reading).finish(reading)


def unlabelled_note(lines: NDArray[np.int64]) -> str:
    return f"Left out {counted(len(lines), 'row')} with no label: line {listed(lines.tolist(), 3)}."


def _grouped(reasons: dict[str, str]) -> str:
    names = defaultdict(list)
    for name, reason in reasons.items():
        names[reason].append(name)
    return "; ".join(f"{listed(group)} ({reason})" for reason, group in names.items())
