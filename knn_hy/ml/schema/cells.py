"""One column as its source gave it, and what that source says about it."""

from collections.abc import Hashable
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property
from numbers import Real
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.display import quoted
from knn_hy.ml.schema.spellings import text_of

Kind = Literal["number", "category", "time"]
Codes = NDArray[np.integer[Any]]

MISSING_MARKS = frozenset(
    {"", "?", ".", "NA", "na", "N/A", "n/a", "NaN", "nan", "NAN", "<NA>", "NULL", "null", "\\N"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
)

# By what pandas' `infer_dtype` calls the objects in a column.
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("floating", "integer", "mixed-integer-float", "decimal"), "number"),
    **dict.fromkeys(("integer-na", "timedelta", "timedelta64"), "number"),
    **dict.fromkeys(("date", "datetime", "datetime64", "period", "time"), "time"),
    **dict.fromkeys(("boolean", "categorical", "interval", "empty"), "category"),
}


class CellError(InputError, TypeError):
    """A cell is neither a number nor a category. scikit-learn expects a TypeError for that."""


class Typing(Enum):
    """How much a source says about the text in a column."""

    UNTYPED = auto()  # as in CSV: text may be numbers or dates
    LOOSE = auto()  # as in a frame of nothing but text, whose reader may have typed nothing
    TEXT = auto()  # it is text, though one category may be spelt in several ways
    EXACT = auto()  # each text is a category of its own


@dataclass(frozen=True)
class Notation:
    """How values are written as text. `decimal` is None where a file leaves the mark open."""

    missing: frozenset[str] = MISSING_MARKS
    decimal: str | None = "."
    keep_case: bool = False

    def is_missing(self, value: object) -> bool:
        return (value.strip() if isinstance(value, str) else text_of(value)) in self.missing


def by_row(codes: Codes, by_value: Any, otherwise: Any = np.nan) -> NDArray[Any]:
    """Spread one result for each distinct value over the rows."""
    spread: NDArray[Any] = np.append(by_value, otherwise).take(codes)
    return spread


class Distinct(NamedTuple):
    """A column's different values, and which of them each cell holds: -1 for none."""

    codes: Codes
    values: list[Any]

    def by_row(self, by_value: Any, otherwise: Any = np.nan) -> NDArray[Any]:
        return by_row(self.codes, by_value, otherwise)


@dataclass(eq=False)
class Cells:
    """`raw` is a Series or a one-dimensional array. `lines` has each row's line in its file."""

    name: Hashable
    raw: Any
    notation: Notation
    typing: Typing = Typing.EXACT
    lines: NDArray[np.int64] | None = None

    @cached_property
    def declared(self) -> Kind | None:
        """What the types of the cells say that they hold; None if some are text."""
        if self.raw.dtype.kind in "fiu":
            return "number"
        types = pd.api.types.infer_dtype(self.raw, skipna=True)
        if types == "complex":
            raise InputError("Complex data not supported.")
        if types in _KINDS or types == "string":
            return _KINDS.get(types)
        values = self.distinct.values
        if all(map(is_amount, values)):
            return "number"
        return "time" if all(map(is_time, values)) else None

    @cached_property
    def factorized(self) -> tuple[Codes, "pd.Index[Any]"]:
        """As `distinct`, but with the values still in an array, as there may be millions."""
        if isinstance(self.raw.dtype, pd.CategoricalDtype):
            codes, values = self.raw.array.codes, self.raw.dtype.categories
            if len(values) <= len(codes):
                return codes, values
        try:
            codes, values = pd.factorize(self.raw)
        except (TypeError, NotImplementedError):
            raise CellError(
                f"The X argument must be made of strings and numbers, but column "
                f"{self.name!r} holds a list, a dict or the like."
            ) from None
        return codes, pd.Index(values, dtype=object if values.dtype == object else None)

    @cached_property
    def distinct(self) -> Distinct:
        return Distinct(self.factorized[0], self.factorized[1].tolist())

    def are_missing(self) -> NDArray[np.bool_]:
        """Which of the distinct values mark a missing one."""
        values = self.factorized[1]
        if values.inferred_type == "string":
            return np.asarray(values.str.strip().isin(self.notation.missing))
        if not self.notation.missing:
            return np.zeros(len(values), dtype=bool)
        return np.fromiter(map(self.notation.is_missing, values), dtype=bool)

    def at(self, row: int) -> Any:
        return (self.raw.iloc if isinstance(self.raw, pd.Series) else self.raw)[row]

    def cite(self, row: int) -> str:
        """As in '"ten" on line 7'."""
        where = f"in row {row}" if self.lines is None else f"on line {self.lines[row]}"
        return f"{quoted(text_of(self.at(row)))} {where}"


def is_amount(value: object) -> bool:
    return isinstance(value, float | Real | Decimal) and not isinstance(value, bool)


def is_time(value: object) -> bool:
    return hasattr(value, "isoformat") or isinstance(value, pd.Period | np.datetime64)
