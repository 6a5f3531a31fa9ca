"""The options for reading a file, stated once for Python and the command line.

This module imports no library, so that `--help` does not wait for one.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any

from knn_hy.errors import InputError
from knn_hy.ml.settings import is_whole

ColumnName = str | int


def _option(default: Any, metavar: str | None, meaning: str) -> Any:
    """An option whose default is () takes one item or several."""
    return field(
        default=default, metadata={"help": meaning} | ({"metavar": metavar} if metavar else {})
    )


@dataclass(frozen=True)
class Reading:
    """How to read a file. What is None is worked out from the file."""

    label: ColumnName | None = _option(None, "COL", "the column to predict")
    regress: bool | None = _option(None, None, "the label is a number to estimate")
    features: tuple[ColumnName, ...] = _option((), "COLS", "use these columns only")
    ignore: tuple[ColumnName, ...] = _option((), "COLS", "leave these out")
    keep: tuple[ColumnName, ...] = _option((), "COLS", "use these, though they would be left out")
    categorical: tuple[ColumnName, ...] = _option((), "COLS", "these hold codes, not amounts")
    group: ColumnName | None = _option(None, "COL", "rows that share this are held out together")
    time: ColumnName | None = _option(None, "COL", "train on the past and test on the future")
    missing: tuple[str, ...] | None = _option(
        None, "MARKS", "missing values, instead of ?, NA, ..."
    )
    keep_case: bool = _option(False, None, "keep apart categories that differ in case")
    header: bool | None = _option(None, None, "whether columns have names")
    skip: int = _option(0, "N", "lines to skip at the top")
    separator: str | None = _option(None, "CHAR", "what separates cells; tab for a tab")
    decimal: str | None = _option(None, "CHAR", "the decimal mark: . or ,")
    encoding: str = _option("utf-8", "NAME", "of a text file (utf-8)")
    sheet: str | None = _option(None, "NAME", "of a workbook")

    def __post_init__(self) -> None:
        for option in fields(self):
            if option.default == ():
                object.__setattr__(self, option.name, several(getattr(self, option.name)))
            elif option.name in YES_NO_OR_GUESS and getattr(self, option.name) is not None:
                object.__setattr__(self, option.name, bool(getattr(self, option.name)))
        if self.missing is not None:
            object.__setattr__(self, "missing", tuple(map(str, several(self.missing))))
        if self.separator is not None and not re.fullmatch(
            r'[^\w"\r\n\x7f-\U0010ffff]', str(self.separator)
        ):
            raise InputError("the separator must be one ASCII punctuation mark, a tab or a space")
        if self.decimal not in (None, ".", ","):
            raise InputError("the decimal mark must be a point or a comma")
        if not is_whole(self.skip) or self.skip < 0:
            raise InputError("the number of lines to skip must be a whole number of 0 or more")

    @classmethod
    def of(cls, options: dict[str, Any]) -> "Reading":
        if unknown := sorted(set(options) - set(READING_OPTIONS)):
            raise InputError(f"there is no option named {', '.join(unknown)}")
        # At the prompt a choice may be a symbol, which need not equal a string.
        return cls(**{name: _plain(value) for name, value in options.items()})

    def for_queries(self) -> dict[str, Any]:
        """The options that also hold for a query file, whose layout may be quite another."""
        return {name: getattr(self, name) for name in QUERY_OPTIONS}


READING_OPTIONS = tuple(option.name for option in fields(Reading))
YES_NO_OR_GUESS = ("regress", "header")  # so Lisp's NIL is False here, and not None
QUERY_OPTIONS = ("missing", "keep_case", "separator", "decimal", "encoding")


def several(value: Any) -> tuple[Any, ...]:
    """One item, or any number of them, as a tuple."""
    is_one = isinstance(value, str) or not isinstance(value, Iterable)
    return () if value is None else (_plain(value),) if is_one else tuple(map(_plain, value))


def _plain(value: Any) -> Any:
    return str(value) if isinstance(value, str) else value
