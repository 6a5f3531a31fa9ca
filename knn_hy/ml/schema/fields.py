"""What is known of one column, and a column that has been read."""

import dataclasses
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.ml.schema.cells import Cells, Kind

Floats = NDArray[np.float64]

UNSEEN = -1
FEW = 10  # different values


@dataclass(frozen=True)
class Field:
    """A column of training. `span` is its least and greatest value, where that was looked at."""

    name: Hashable
    kind: Kind = "number"
    categories: tuple[Any, ...] = ()
    unit: str = ""
    date_format: str | None = None
    span: tuple[float, float] | None = None

    @cached_property
    def codes(self) -> dict[Any, int]:
        return {category: code for code, category in enumerate(self.categories)}

    @cached_property
    def indexes(self) -> dict[bool, list[dict[str, int]]]:
        """Room for the codes by looser keys, which `categories` builds when it first needs them."""
        return {}

    @property
    def is_constant(self) -> bool:
        return self.span is not None and self.span[0] == self.span[1]

    def as_dict(self) -> dict[str, Any]:
        """Without what is empty."""
        details = {
            "categories": list(self.categories),
            "unit": self.unit,
            "date_format": self.date_format,
            "span": list(self.span or ()),
        }
        return {"name": self.name, "kind": self.kind} | {
            key: detail for key, detail in details.items() if detail
        }

    @classmethod
    def from_dict(cls, plain: dict[str, Any]) -> "Field":
        lists: dict[str, Any] = {
            key: tuple(plain[key]) for key in {"categories", "span"} & {*plain}
        }
        return cls(**plain | lists)


@dataclass(eq=False)
class Column:
    """`values` holds numbers, seconds since 1970, or codes of categories, with NaN where missing.

    Until the categories of training are settled, codes stand for their `spellings`. A query's run
    on from the field's categories into its own `unseen` ones. `strays` are the rows that have words
    where numbers belong. A `fault` matters only if the column is used.
    """

    field: Field
    values: Floats
    cells: Cells | None = None
    unseen: tuple[Any, ...] = ()
    spellings: "pd.Index[Any] | None" = None
    strays: NDArray[np.intp] = dataclasses.field(default_factory=lambda: np.empty(0, np.intp))
    remarks: list[str] = dataclasses.field(default_factory=list)
    fault: str | None = None

    @property
    def name(self) -> str:
        return str(self.field.name)

    @property
    def is_numeric(self) -> bool:
        return self.field.kind == "number"

    @cached_property
    def present(self) -> Floats:
        has_missing = np.isnan(self.values.min(initial=0))
        return self.values[~np.isnan(self.values)] if has_missing else self.values

    @cached_property
    def span(self) -> tuple[float, float]:
        """The least and the greatest value, which are NaN if there is none."""
        return float(np.fmin.reduce(self.values)), float(np.fmax.reduce(self.values))

    @property
    def is_infinite(self) -> bool:
        return bool(np.isinf(self.span).any())

    @cached_property
    def is_whole(self) -> bool:
        if not self.is_numeric or self.fault:
            return False
        if self.cells and self.cells.raw.dtype.kind in "iu":
            return True
        parts = self.values[:100], self.present  # the first mostly settles it
        is_round = all(np.array_equal(part, np.rint(part), equal_nan=True) for part in parts)
        return is_round and not self.is_infinite

    @cached_property
    def distinct(self) -> int:
        if self.spellings is not None:
            return len(self.spellings)
        if self.field.kind == "category":
            return len(self.field.categories) + len(self.unseen)
        return len(pd.unique(self.present))

    def examples(self, count: int) -> list[Any]:
        """The first few different values."""
        values = pd.unique(self.present) if self.spellings is None else self.spellings
        return list(values[:count].tolist())

    def encoded(self) -> Floats:
        """As the model takes them: every category that training never saw is `UNSEEN`."""
        if not self.unseen:
            return self.values
        return np.where(self.values >= len(self.field.categories), UNSEEN, self.values)

    def objects(self) -> NDArray[Any]:
        """Each row's number or category, with None for a missing category."""
        if self.field.kind != "category":
            return self.values
        categories = (*self.field.categories, *self.unseen, None)
        return np.fromiter(categories, dtype=object).take(self.codes())

    def series(self) -> pd.Series:
        """Floats, dates or categories."""
        if self.field.kind == "number":
            raw = self.cells and self.cells.raw
            if (
                isinstance(raw, pd.Series)
                and raw.dtype == float
                and np.may_share_memory(raw, self.values)
            ):
                return raw  # which pandas knows to copy before anyone changes it
            return pd.Series(self.values, copy=not self.values.flags.owndata)
        if self.field.kind == "time":
            return pd.Series(np.rint(self.values * 1e6).astype("datetime64[us]"))
        categories = pd.Index([*self.field.categories, *self.unseen], tupleize_cols=False)
        return pd.Series(pd.Categorical.from_codes(self.codes(), categories, validate=False))

    def codes(self) -> NDArray[np.intp]:
        """With -1 for a missing category, as pandas has it."""
        codes = np.empty(len(self.values), dtype=np.intp)
        np.fmax(self.values, -1, out=codes, casting="unsafe")
        return codes
