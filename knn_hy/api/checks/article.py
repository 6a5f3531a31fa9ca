"""Guards for the article's functions, and for `sample` and the tables."""

import math
from collections.abc import Iterator
from decimal import Decimal
from functools import reduce
from numbers import Real
from operator import iconcat
from typing import Any

from knn_hy.api.checks.values import (
    Port,
    T,
    check_comparable,
    items_of,
    neighbour_count,
    plain,
    shown,
    whole_number,
)
from knn_hy.errors import InputError
from knn_hy.lisp.values import NIL, Cons, Symbol, Vector, Word
from knn_hy.port.tables import cross_tabulate

LARGEST_FEATURE = 1e150  # beyond it, squares overflow
MAX_SAMPLE = 10_000_000
MAX_CLASSES = 2000
_PLAIN_NUMBERS = {int, float}
_ROW = "a row is a sequence of numbers"


def distance(port: Port[T], x: Any, y: Any) -> T:
    x, y = items_of(x, _ROW), items_of(y, _ROW)
    width = max(len(x), len(y), 2)
    return port(_point(x, width, "x"), _point(y, width, "y"))


def read_label(port: Port[T], x: Any) -> T:
    row = items_of(x, _ROW)
    if not row:
        raise InputError("an empty row has no label")
    return port(row)


def process(port: Port[T], x: Any, train: Any, *, any_rows: bool = False) -> T:
    return port(*point_and_rows(x, train, any_rows))


def classify(port: Port[T], x: Any, train: Any, k: Any, *, any_rows: bool = False) -> T:
    point, rows = point_and_rows(x, train, any_rows)
    return port(point, rows, neighbour_count(k, len(rows), "training rows"))


def make_table(port: Port[T], sent: Any) -> T:
    return port(items_of(sent, "make-table takes a list of (true . predicted) pairs"))


def sample(port: Port[T], data: Any, size: Any) -> T:
    rows = items_of(data, "sample draws from a sequence of rows")
    if not rows:
        raise InputError("there are no rows to draw from")
    count = whole_number(size, "the sample size", least=0)
    if count > MAX_SAMPLE:
        raise InputError(f"the sample size is {count}; the limit is {MAX_SAMPLE:,}")
    return port(rows, count)


def show_table(port: Port[T], table: Any) -> T:
    return port(_table(table))


def chisq_test(port: Port[T], table: Any) -> T:
    rows = [items_of(row, _TABLE) for row in items_of(table, _TABLE)]
    if not all(isinstance(count, Real) for row in rows for count in row):
        return port(cross_tabulate(_table(rows))[1])
    if len(set(map(len, rows))) > 1:
        raise InputError("the rows of a matrix of counts must have one length")
    return port([[whole_number(count, "a count", least=0) for count in row] for row in rows])


_TABLE = "a table is a list of ((true . predicted) . count), as make-table gives"


def _table(table: Any) -> list[tuple[tuple[Any, Any], int]]:
    entries = []
    for entry in items_of(table, _TABLE):
        try:
            pair, count = entry
            true, predicted = map(plain, items_of(pair, _TABLE))
        except (TypeError, ValueError):
            raise InputError(f"{_TABLE}; {shown(entry)} is not such an entry") from None
        for label in (true, predicted):
            check_comparable(label, "a label")
        entries.append(((true, predicted), whole_number(count, "a count", least=0)))
    if not any(count for _, count in entries):
        raise InputError("the table is empty")
    if len({label for pair, _ in entries for label in pair}) > MAX_CLASSES:
        raise InputError(f"the table has more than the limit of {MAX_CLASSES} classes")
    return entries


def point_and_rows(x: Any, train: Any, any_rows: bool = False) -> tuple[Any, list[Any]]:
    """`any_rows` is for a redefined `distance`, which may take rows of text, or of anything."""
    rows = items_of(train, "the training rows are a sequence of rows")
    if not rows:
        raise InputError("there are no training rows")
    if not any_rows:
        rows = _training_rows(rows)
        return _point(items_of(x, _ROW), len(rows[0]), "the point"), rows
    point, *rows = (row if isinstance(row, list) else _as_row(row) for row in (x, *rows))
    are_lists = isinstance(point, list) and isinstance(rows[0], list)
    lacks_label = are_lists and len(point) == len(rows[0]) - 1
    return type(point)([*point, NIL]) if lacks_label else point, rows


def _as_row(row: Any) -> Any:
    """A Python list serves for both `aref` and `car`."""
    return items_of(row, _ROW) if isinstance(row, Cons | tuple) or hasattr(row, "tolist") else row


def _training_rows(rows: list[Any]) -> list[list[Any]]:
    if not {list, Vector}.issuperset(map(type, rows)):
        rows = [items_of(row, _ROW) for row in rows]
    width = len(rows[0])
    if width < 2:
        raise InputError("a training row needs at least one feature, then its label")
    return rows if _are_clean(rows, width) else [*_cleaned(rows, width)]


def _are_clean(rows: list[list[Any]], width: int) -> bool:
    """A quick look that passes ordinary rows, since it runs on every call."""
    if set(map(len, rows)) != {width}:
        return False
    features: list[Any] = reduce(iconcat, rows, [])
    labels = features[width - 1 :: width]
    del features[width - 1 :: width]
    return set(map(type, labels)) <= {int, str, Word, Symbol} and _are_features(features)


def _are_features(values: list[Any]) -> bool:
    try:
        # Any numpy scalar, whose arithmetic might wrap round, shows in the type of the sum.
        return type(sum(values, 0.0)) is float and math.hypot(*values) <= LARGEST_FEATURE
    except (OverflowError, TypeError, ValueError):
        return False


def _cleaned(rows: list[list[Any]], width: int) -> Iterator[list[Any]]:
    for index, row in enumerate(rows):
        name = f"training row {index}"
        if len(row) != width:
            raise InputError(f"{name} has {len(row)} entries, but row 0 has {width}")
        check_comparable(row[-1], f"the label of {name}")
        yield [*_features(row[:-1], name), row[-1]]


def _point(row: list[Any], width: int, name: str) -> list[Any]:
    """`row` with a label, since the article's `distance` always skips the last entry."""
    if len(row) not in (width - 1, width):
        raise InputError(
            f"{name} has {len(row)} entries; it needs {width - 1}, or {width} with its label"
        )
    point = Vector(row if len(row) == width else [*row, NIL])
    if not _are_features(point[:-1]):
        point[:-1] = _features(point[:-1], name)
    return point


def _features(values: list[Any], name: str) -> Iterator[float]:
    for index, value in enumerate(values):
        number = value if type(value) in _PLAIN_NUMBERS else plain(value)
        if isinstance(number, Decimal):
            number = float(number)
        if problem := feature_problem(number):
            raise InputError(f"entry {index} of {name}: {problem}")
        yield number


def feature_problem(value: Any) -> str | None:
    """Why `value` cannot be a feature, if it cannot."""
    if type(value) not in _PLAIN_NUMBERS and not isinstance(value, Real):
        return f"{shown(value)} is not a number"
    if abs(value) <= LARGEST_FEATURE:
        return None
    if value != value or abs(value) == math.inf:
        return f"{shown(value)} is not a finite number"
    return f"{shown(value)} is beyond the limit of {LARGEST_FEATURE:g}"
