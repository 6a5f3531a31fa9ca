"""Read a column as categories: its own, or those of training."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from knn_hy.ml.display import listed, quoted
from knn_hy.ml.schema.cells import Cells, Distinct, Typing, by_row
from knn_hy.ml.schema.fields import Column, Field
from knn_hy.ml.schema.spellings import label_order, likeness_key, spelling_key, text_of

FEW_CELLS = 32  # which are quicker to look up one by one than to sort out with pandas


def as_written(cells: Cells) -> Column:
    """A category for each spelling, in any order. That is enough to judge a column by."""
    codes, values = cells.factorized
    is_kept = ~cells.are_missing()
    if isinstance(cells.raw.dtype, pd.CategoricalDtype):  # whose categories may be unused
        is_kept &= np.bincount(codes + np.intp(1), minlength=len(values) + 1)[1:] > 0
    kept = by_row(codes, np.where(is_kept, is_kept.cumsum() - 1, np.nan))
    spellings = values if is_kept.all() else values[is_kept]
    return Column(Field(cells.name, "category"), kept, cells, spellings=spellings)


def settled(column: Column) -> Column:
    """The column with its categories in order, each spelt as most of its cells spell it."""
    if column.spellings is None or column.cells is None:
        return column
    written = Distinct(column.codes(), column.spellings.tolist())
    is_exact = column.cells.typing is Typing.EXACT
    spelt, remarks = (written.values, []) if is_exact else _merged(written, column.cells)
    categories = list(dict.fromkeys(spelt))
    field = replace(
        column.field, categories=tuple(categories[at] for at in label_order(categories))
    )
    codes = written.by_row([field.codes[category] for category in spelt])
    return Column(field, codes, column.cells, remarks=column.remarks + remarks)


def _merged(written: Distinct, cells: Cells) -> tuple[list[Any], list[str]]:
    keys = [spelling_key(value, cells.notation.keep_case) for value in written.values]
    # Numbers that a parser took from text are text again, and so is whatever stands beside text.
    was_text = cells.typing is Typing.UNTYPED and cells.raw.dtype.kind in "iuf"
    is_text = was_text or not all(isinstance(value, int | float) for value in written.values)
    are_whole = not is_text and all(
        type(value) is float and value.is_integer() for value in written.values
    )
    spelling: Callable[[Any], Any] = _tidy if is_text else int if are_whole else lambda value: value
    counts = np.zeros(len(keys), dtype=np.intp)
    if len(set(keys)) < len(keys):
        counts = np.bincount(written.codes + 1, minlength=len(keys) + 1)[1:]
    usual: dict[str, Any] = {}
    for position in np.argsort(-counts, kind="stable").tolist():
        usual.setdefault(keys[position], spelling(written.values[position]))
    # Padding that every cell has, as in "a | b", merges nothing.
    spellings = Counter(keys)
    merges = [
        (value, usual[key])
        for value, key in zip(written.values, keys, strict=True)
        if spellings[key] > 1
    ]
    return [usual[key] for key in keys], _remarks(merges)


def _tidy(value: object) -> str:
    return unicodedata.normalize("NFC", text_of(value).strip())


def _remarks(merges: list[tuple[Any, Any]]) -> list[str]:
    pairs = ((text_of(value), text_of(category)) for value, category in merges)
    changes = [f"{quoted(text)} as {quoted(usual)}" for text, usual in pairs if text != usual]
    return [f"read {listed(changes, 3)}"] if changes else []


def read_categories(cells: Cells, field: Field) -> Column:
    """The cells as the categories of `field`, however they are typed or spelt."""
    if len(cells.raw) <= FEW_CELLS and cells.raw.dtype.kind not in "mM":
        few = cells.raw.tolist()
        if all(isinstance(cell, str | int) and cell in field.codes for cell in few):
            return Column(field, np.array([field.codes[cell] for cell in few], float), cells)
    distinct = cells.distinct
    codes: list[float | None] = [field.codes.get(value) for value in distinct.values]
    unseen: dict[Any, int] = {}
    merges = []
    if None in codes:
        find, is_used = _finder(field, cells), set(np.unique(distinct.codes).tolist())
        for position, value in enumerate(distinct.values):
            if codes[position] is not None:
                continue
            if (code := find(value)) is None:
                is_missing = cells.notation.is_missing(value) or position not in is_used
                value = _tidy(value) if isinstance(value, str) else value
                count = len(field.categories) + len(unseen)
                codes[position] = np.nan if is_missing else unseen.setdefault(value, count)
            else:
                codes[position] = code
                if isinstance(value, str) and isinstance(field.categories[code], str):
                    merges.append((_tidy(value), field.categories[code]))
    return Column(field, distinct.by_row(codes), cells, tuple(unseen), remarks=_remarks(merges))


def _finder(field: Field, cells: Cells) -> Callable[[Any], int | None]:
    """Look a value up by ever looser keys. A key that two categories share finds neither."""
    keep_case = cells.notation.keep_case
    keys: list[Callable[[Any], str]] = [
        lambda value: text_of(value).strip(),
        lambda value: spelling_key(value, keep_case),
        lambda value: likeness_key(value, keep_case),
    ]
    if keep_case not in field.indexes:
        field.indexes[keep_case] = [_index(list(map(key, field.categories))) for key in keys]

    def find(value: Any) -> int | None:
        tried = keys[:1] if cells.notation.is_missing(value) else keys
        for key, index in zip(tried, field.indexes[keep_case], strict=False):
            if (code := index.get(key(value))) is not None:
                return code
        return None

    return find


def _index(keys: list[str]) -> dict[str, int]:
    counts = Counter(keys)
    return {key: code for code, key in enumerate(keys) if counts[key] == 1}
