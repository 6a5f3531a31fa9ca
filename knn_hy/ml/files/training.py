"""Learn the schema of a training file, with an account of each choice made on the way."""

import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.display import counted, listed
from knn_hy.ml.files import roles as role
from knn_hy.ml.files.contents import STANDARD_INPUT
from knn_hy.ml.files.dataset import Dataset
from knn_hy.ml.files.formats import naming, read_table, source_name
from knn_hy.ml.files.label import choose_label
from knn_hy.ml.files.measurement import MAX_CLASSES, could_be_amounts, is_measurement
from knn_hy.ml.files.memory import Rows, table_of_rows
from knn_hy.ml.files.table import Table, find_column, notation_of, on_all_cores
from knn_hy.ml.files.together import add_what_holds_rows_together
from knn_hy.ml.reading import ColumnName, Reading
from knn_hy.ml.schema import Cells, Column, Field, Schema, Typing
from knn_hy.ml.schema.amounts import read_numbers
from knn_hy.ml.schema.categories import as_written, settled
from knn_hy.ml.schema.inference import infer
from knn_hy.ml.schema.labels import FEW_CLASSES, as_classes
from knn_hy.ml.schema.numbers import is_bare_number
from knn_hy.ml.schema.schema import as_values
from knn_hy.ml.schema.spellings import in_label_order, spelling_key, text_of
from knn_hy.textfiles import FilePath, locate

FEATURES_NAMED = 10
ROWS_FOR_THREADS = 100_000
INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


def load_dataset(path: FilePath | Rows, label: ColumnName | None = None, **options: Any) -> Dataset:
    """Read delimited text, a workbook, ARFF, Parquet or Prolog facts; "-" is standard input.

    In place of a path it takes a pandas, polars or Arrow table, the article's rows or the lab's
    examples. A column is given by name, or by position counted from 0. The `options` are those
    of the commands, as in `ignore=["notes"]` or `keep_case=True`.
    """
    reading = Reading.of({"label": label, **options})
    file = None
    if isinstance(path, str | PathLike):
        file = path if path == STANDARD_INPUT else locate(path).absolute()
    with naming(source_name(file)):
        table = table_of_rows(path) if file is None else read_table(file, reading)
        dataset = _Learner(table, _by_name(reading, table.names)).dataset(file)
    table.reread = None  # which holds the whole file
    return dataset


def _by_name(reading: Reading, names: list[str]) -> Reading:
    """The options, with each column under the name that the table has for it."""
    found: dict[str, Any] = {}
    for option in ("features", "ignore", "keep", "categorical"):
        found[option] = [find_column(names, column) for column in getattr(reading, option)]
    for option in ("label", "group", "time"):
        if (column := getattr(reading, option)) is not None:
            found[option] = find_column(names, column)
    return replace(reading, **found)


class _Learner:
    def __init__(self, table: Table, reading: Reading) -> None:
        self.table, self.reading = table, reading
        self.is_long = len(table.lines) >= ROWS_FOR_THREADS
        for name in reading.categorical:
            table.restore_text(str(name))
        every = [table.column(name, reading) for name in table.names]
        # Text takes longest, and so starts first.
        read = dict(on_all_cores(self._read, sorted(every, key=_is_numeric), self.is_long))
        self.columns = {name: read[name][0] for name in table.names}
        self.looks = {name: read[name][1] for name in table.names}
        self.wanted = {*reading.features, *reading.keep, *reading.categorical}
        self.roles = {name: self._role(name) for name in table.names}

    def _read(self, cells: Cells) -> tuple[Hashable, tuple[Column, str]]:
        """The column by its name, with the role that it looks to have."""
        if cells.name in self.reading.categorical:
            column = as_written(cells)
        else:
            column = read_numbers(cells) if cells.name in self.table.numeric else infer(cells)
        return cells.name, (column, role.role_of(column, self.table))

    def _role(self, name: str) -> str:
        reading = self.reading
        if name in reading.ignore or (reading.features and name not in reading.features):
            return role.ASKED
        if name in self.wanted:
            return role.FEATURE
        if name in (reading.group, reading.time):
            return role.GROUP if name == reading.group else role.TIME
        return role.META if name in self.table.roles else self.looks[name]

    def dataset(self, path: FilePath | None) -> Dataset:
        name, reason = self._label_name()
        label = self._label(self.columns[name])
        self.roles[name] = role.LABEL
        self._leave_out_twins(label)
        features = [settled(self.columns[name]) for name in self._with_role(role.FEATURE)]
        if not features:
            others = f"; left out {self._left_out()}, which --keep brings back"
            raise InputError(
                f"there is no column to go by, beside {name}{others if self._left_out() else ''}"
            )
        notes = [note for column in (label, *features) for note in notes_on(column)]
        has_label = ~np.isnan(label.values)
        rows = slice(None) if has_label.all() else np.flatnonzero(has_label)
        if not has_label.all():
            notes.append(unlabelled_note(self.table.lines[~has_label]))

        label_field, y = _finished_label(label, rows, self.table.typing)
        features = [_finished_feature(column, rows) for column in features]
        notation = notation_of(self.reading, self.table.decimal)
        fields = tuple(column.field for column in features)
        schema = Schema(fields, self.table.has_header, notation, label_field, self.roles)
        notes = self._summary(source_name(path), len(y), label, reason) + self.table.notes + notes
        lines = self.table.lines[rows]
        data = Dataset(as_values(features), y, schema, lines, notes, path, self.reading, self.table)
        if data.time_column:
            notes_on(self.columns[data.time_column])  # which refuses one that cannot be used
        add_what_holds_rows_together(data, self.columns, self.looks, rows)
        if self.table.weights is not None:
            data.sample_weight = np.nan_to_num(self.table.weights[rows], nan=1.0)
            data.notes.append("Each row counts for the weight that the file gives it.")
        return data

    def _with_role(self, wanted: str) -> list[str]:
        return [name for name, given in self.roles.items() if given == wanted]

    def _label_name(self) -> tuple[str, str]:
        reading, table = self.reading, self.table
        if reading.label is not None:
            return str(reading.label), "as asked"
        taken = {*reading.features, *reading.ignore, reading.group, reading.time}
        spoken_for = {*taken, *table.roles}
        declared = [name for name in table.roles if table.roles[name] == role.LABEL]
        if len(declared := [name for name in declared if name not in taken]) > 1:
            raise InputError(f"it declares several labels, {listed(declared)}: choose with --label")
        if declared:
            return declared[0], role.META
        eligible = [self.columns[name] for name in table.names if name not in spoken_for]
        non_features = {name for name in self.looks if self.looks[name] != role.FEATURE}
        is_last_meant = reading.regress or (table.has_label_last and table.names[-1] not in taken)
        return choose_label(eligible, non_features - self.wanted, bool(is_last_meant))

    def _label(self, column: Column) -> Column:
        if not len(column.present):
            raise InputError(f"the label, {column.name}, is empty")
        regress = self.reading.regress
        if regress and not column.is_numeric:
            column = read_numbers(self.table.column(column.name, self.reading))
            if len(column.strays) and column.cells:
                cause = column.cells.cite(column.strays[0])
                raise InputError(f"--regress needs numbers, but {column.name} has {cause}")
        if regress or (regress is None and self._is_measurement(column)):
            return column
        is_in_doubt = regress is None and could_be_amounts(column, self.reading.label is not None)
        if column.field.kind != "category":
            self.table.restore_text(column.name)
            column = as_written(self.table.column(column.name, self.reading))
        if column.distinct > MAX_CLASSES:
            raise InputError(
                f"the label, {column.name}, has {column.distinct:,} different values: "
                f"the limit is {MAX_CLASSES:,}"
            )
        if is_in_doubt:
            column.remarks.append("took the numbers as classes (--regress takes them as amounts)")
        return settled(column)

    def _is_measurement(self, column: Column) -> bool:
        is_declared, is_asked_for = (
            column.name in self.table.numeric,
            self.reading.label is not None,
        )
        if not is_measurement(column, is_declared, is_asked_for):
            return False
        if is_declared or column.distinct > FEW_CLASSES:
            return True
        self.table.restore_text(column.name)  # as 1.1 beside 1.10 shows that they are codes
        written = as_written(self.table.column(column.name, self.reading)).examples(MAX_CLASSES)
        plain = {spelling_key(text) for text in written if is_bare_number(text_of(text))}
        return len(plain) <= column.distinct

    def _leave_out_twins(self, label: Column) -> None:
        features = self._with_role(role.FEATURE)
        unasked = [name for name in features if name not in self.wanted]
        twins = [name for name in unasked if role.is_twin(self.columns[name], label)]
        if len(twins) < len(features):  # a table of one feature may well be a table of look-up
            self.roles.update(dict.fromkeys(twins, role.TWIN))

    def _left_out(self) -> str:
        names = defaultdict(list)
        for name, reason in self.roles.items():
            if reason not in (role.FEATURE, role.LABEL):
                names[reason].append(name)
        return "; ".join(f"{listed(group)} ({reason})" for reason, group in names.items())

    def _summary(self, source: str, count: int, label: Column, reason: str) -> list[str]:
        features = self._with_role(role.FEATURE)
        what = "a measurement" if label.is_numeric else counted(label.distinct, "class")
        return [
            f"{source}: {counted(count, 'row')}, {counted(len(features), 'feature')}"
            f"{'' if self.table.has_header else ', no header'}. "
            f"Label: {label.name} ({reason}; {what}). Using {listed(features, FEATURES_NAMED)}.",
            *([f"Left out {self._left_out()}."] if self._left_out() else []),
        ]


def _is_numeric(cells: Cells) -> bool:
    return cells.raw.dtype.kind in "iuf"


def notes_on(column: Column) -> list[str]:
    """What was done to a column that is to be used; or an error, if it cannot be."""
    if column.fault:
        raise InputError(column.fault)
    if column.cells and column.cells.lines is not None and column.is_infinite:
        line = column.cells.lines[np.isinf(column.values).argmax()]
        raise InputError(f"{column.name} is infinite on line {line}: make that a number, or blank")
    return [f"In {column.name}, {remark}." for remark in column.remarks]


def unlabelled_note(lines: NDArray[np.int64]) -> str:
    return f"Left out {counted(len(lines), 'row')} with no label: line {listed(lines.tolist(), 3)}."


def _finished_feature(column: Column, rows: Any) -> Column:
    """With the span that tells whether a query can do without it, or has it in the right place."""
    if not isinstance(rows, slice):
        column = Column(column.field, column.values[rows])
    values, (lowest, highest) = column.values, column.span
    varies_by_being_missing = column.field.categories and np.isnan(values).any()
    span = None if np.isnan(lowest) or varies_by_being_missing else (lowest, highest)
    return Column(replace(column.field, span=span), values, column.cells)


def _finished_label(label: Column, rows: Any, typing: Typing) -> tuple[Field, pd.Series]:
    """Classes that are all written as integers are integers."""
    if label.is_numeric:
        label = _finished_feature(label, rows)
        return label.field, label.series().rename(label.name)
    # A saved model can hold no others, and a query finds an interval or a date by its text.
    classes = [
        each if isinstance(each, int | float) else text_of(each) for each in label.field.categories
    ]
    if typing is Typing.UNTYPED and all(isinstance(each, str) for each in classes):
        keys = list(map(spelling_key, classes))
        if all(map(INTEGER.fullmatch, keys)) and len(set(keys)) == len(keys):
            classes = list(map(int, keys))
    values = as_classes(np.fromiter(classes, dtype=object))
    y = pd.Series(values.take(label.codes()[rows]), None, values.dtype, label.name, copy=False)
    return Field(label.name, "category", tuple(in_label_order(classes))), y
