"""The schema: a field for each feature, and the way to read other rows by them."""

import dataclasses
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.schema.categories import settled
from knn_hy.ml.schema.cells import MISSING_MARKS, Cells, Notation
from knn_hy.ml.schema.fields import Column, Field, Floats
from knn_hy.ml.schema.inference import infer, read_as
from knn_hy.ml.schema.matching import match_columns
from knn_hy.ml.schema.tables import Rows, as_table, column_names, columns_of, plain_numbers

_AS_GIVEN = Notation(missing=frozenset())


@dataclass(frozen=True, eq=False)
class Schema:
    """`is_named` tells whether training named its columns.

    A schema from `load_dataset` also has the `label`, and the `roles` of all the columns in their
    order: "feature", "label", or why one is left out.
    """

    fields: tuple[Field, ...]
    is_named: bool = False
    notation: Notation = dataclasses.field(default_factory=Notation)
    label: Field | None = None
    roles: dict[str, str] = dataclasses.field(default_factory=dict)

    @classmethod
    def learn(cls, X: Any) -> tuple["Schema", Floats]:
        """The schema of a table, by the types of its cells, and the table as `read` gives it."""
        table = as_table(X)
        given = column_names(table)
        names = given or range(table.shape[1])
        if (rows := plain_numbers(table)) is not None:
            return cls(tuple(map(Field, names)), given is not None), rows
        columns = [
            _checked(settled(infer(Cells(name, raw, _AS_GIVEN))))
            for name, raw in zip(names, columns_of(table), strict=True)
        ]
        return cls(tuple(column.field for column in columns), given is not None), stacked(columns)

    @cached_property
    def names(self) -> list[Hashable]:
        return [field.name for field in self.fields]

    @cached_property
    def all_names(self) -> list[Hashable]:
        """With the label and the columns that are left out."""
        return [*self.roles] if self.roles else self.names

    @cached_property
    def categorical(self) -> NDArray[np.bool_]:
        return np.array([field.kind == "category" for field in self.fields])

    def categories(self, position: int) -> tuple[Any, ...]:
        return self.fields[position].categories

    def read(self, X: Any) -> Floats:
        """`X` as numbers, seconds and codes of categories, with NaN where a value is missing.

        The result may share its memory with `X`. A category that training never saw is `UNSEEN`.
        """
        table = self._in_order(as_table(X))
        rows = plain_numbers(table) if self._takes_numbers_as_they_are else None
        return stacked(self.read_columns(table, is_in_order=True)) if rows is None else rows

    def read_columns(self, X: Any, *, is_in_order: bool = False) -> list[Column]:
        table = X if is_in_order else self._in_order(as_table(X))
        return [
            _checked(read_as(field, Cells(field.name, raw, self.notation)))
            for field, raw in zip(self.fields, columns_of(table), strict=True)
        ]

    def frame(self, rows: Floats) -> pd.DataFrame:
        """The values that `rows` stand for."""
        return as_values([Column(*each) for each in zip(self.fields, rows.T, strict=True)])

    @cached_property
    def _takes_numbers_as_they_are(self) -> bool:
        return not self.categorical.any() and self.notation.missing <= MISSING_MARKS

    def _in_order(self, table: Rows) -> Rows:
        """The table's columns for the features."""
        names, width = column_names(table), table.shape[1]
        if width == len(self.fields) and (names is None or names == self.names):
            return table
        found = match_columns(self, names, width)
        if len(set(self.names)) < len(self.names):
            raise InputError("Training repeats a column's name, so queries need the same columns.")
        if not isinstance(table, pd.DataFrame):
            return table[:, [found[name] for name in self.names]]
        if all(name in found for name in self.names):
            return table.iloc[:, [found[name] for name in self.names]]
        columns = [
            table.iloc[:, found[field.name]].array
            if field.name in found
            else constant(field, len(table)).series()
            for field in self.fields
        ]
        return pd.DataFrame(dict(enumerate(columns)))

    def as_dict(self) -> dict[str, Any]:
        return {
            "features": [field.as_dict() for field in self.fields],
            "is_named": self.is_named,
            "notation": vars(self.notation) | {"missing": sorted(self.notation.missing)},
            "label": self.label and self.label.as_dict(),
            "roles": list(map(list, self.roles.items())),
        }

    @classmethod
    def from_dict(cls, plain: dict[str, Any]) -> "Schema":
        notation = plain["notation"] | {"missing": frozenset(plain["notation"]["missing"])}
        return cls(
            tuple(map(Field.from_dict, plain["features"])),
            plain["is_named"],
            Notation(**notation),
            plain["label"] and Field.from_dict(plain["label"]),
            dict(plain["roles"]),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Schema.from_dict, (self.as_dict(),)


def constant(field: Field, count: int) -> Column:
    """A column that a query may lack, as it is the same in every training row."""
    assert field.span is not None
    return Column(field, np.full(count, field.span[0]))


def stacked(columns: Sequence[Column]) -> Floats:
    return np.array([column.encoded() for column in columns]).T


def as_values(columns: Sequence[Column]) -> pd.DataFrame:
    def shown(column: Column) -> Any:
        """A bare array is quicker than a Series, which counts where columns are many."""
        return (
            column.values if column.is_numeric and column.values.flags.owndata else column.series()
        )

    frame = pd.DataFrame(dict(enumerate(map(shown, columns))), copy=False)
    frame.columns = pd.Index([column.field.name for column in columns], tupleize_cols=False)
    return frame


def place(row: int, name: Hashable) -> str:
    return f"Row {row} (counting from 0), column {name!r},"


def _checked(column: Column) -> Column:
    """An estimator has no notes in which to mention a stray word, so that is an error."""
    if column.fault:
        raise InputError(column.fault)
    if len(column.strays) and column.cells:
        row, wanted = column.strays[0], "number" if column.is_numeric else "date"
        raise InputError(
            f"{place(row, column.field.name)} holds {column.cells.at(row)!r}, "
            f"where a {wanted} belongs."
        )
    return column
