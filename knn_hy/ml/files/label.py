"""Choose the label: a column named like one, else the last, unless that is doubtful."""

import math
import re
from collections.abc import Collection

import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.display import listed
from knn_hy.ml.files.categories import category_key
from knn_hy.ml.files.columns import Column
from knn_hy.ml.files.identifiers import words_of
from knn_hy.ml.files.table import unnamed

LABEL_NAMES = {"class", "classes", "label", "labels", "target", "outcome", "y"}
# These often name a label, but also a feature: enough to doubt the last column, not to choose.
_HINTS = LABEL_NAMES | {
    *("category", "classification", "species", "variety", "diagnosis", "result", "response"),
    *("decision", "survived", "churn", "attrition", "approved", "default", "fraud", "spam"),
}


def choose_label(
    columns: list[Column], non_features: Collection[str], declared: str | None
) -> tuple[str, str]:
    """The name of the label, and the reason for choosing it."""
    if not columns:
        raise InputError("no column is left to be the label")
    named = [column for column in columns if _is_named_like_a_label(column, columns)]
    usable = [
        column for column in columns if column.name not in non_features or column in named
    ] or columns
    last = next((column for column in reversed(usable) if column.distinct > 1), usable[-1])
    if len(columns[-1].values) < 10 and not columns[-1].is_numeric:
        last = last if columns[-1].distinct < 2 else columns[-1]
    hinted = [column for column in usable if _is_hinted(column) and _could_be_label(column)]

    if last in named:
        return last.name, "named like one"
    if len(named) == 1 and all(column in named or column is last for column in hinted):
        return named[0].name, "named like one"
    if len(hinted) == 1 and hinted == list(filter(_could_be_label, usable)) != [last]:
        return hinted[0].name, "named like one"
    if not named and declared:
        return declared, "the last column"
    doubt = "More than one column is named like one" if named else _doubt(last, usable, hinted)
    if not doubt:
        return last.name, "the last column" if last is columns[-1] else "the last likely column"

    likely = [*named, *hinted, *filter(_could_be_label, [usable[0], last, *usable])]
    names = listed(list(dict.fromkeys(column.name for column in likely)))
    choices = f"Likely: {names}" if likely else "None looks like a class"
    raise InputError(f"which column is the label? {doubt}. {choices}. Choose with --label")


def _is_named_like_a_label(column: Column, columns: list[Column]) -> bool:
    words = set(words_of(column.name))
    if words == {"y"}:  # unless it is a coordinate
        return all(other.name.casefold() != "x" for other in columns) and _could_be_label(column)
    return bool(words) and words <= LABEL_NAMES


def _is_hinted(column: Column) -> bool:
    return bool((_HINTS - {"y"}) & set(words_of(column.name)))


def _could_be_label(column: Column) -> bool:
    count = len(column.present)
    if column.is_numeric and not column.is_whole:
        return False
    most = max(20, math.sqrt(count)) if column.is_numeric else 1000
    return column.distinct >= 2 and (count < 10 or column.distinct <= min(most, count / 2))


def _doubt(last: Column, usable: list[Column], hinted: list[Column]) -> str | None:
    """What speaks against the last column. Its usual rival is the first."""
    if not _could_be_label(last):
        return f"The last, {last.name}, has {last.distinct:,} different values"
    if last in hinted:
        return None
    if hinted:
        return f"{hinted[0].name} is named more like one than the last, {last.name}"
    first = usable[0]
    if first is last or not _could_be_label(first):
        return None
    if last.values.hasnans and not first.values.hasnans:
        return f"The last, {last.name}, has gaps and {first.name} has none"
    if _is_one_of_a_series(last, usable) or _is_a_count(last, first):
        return f"The last, {last.name}, looks more like a feature than {first.name} does"
    return None


def _is_one_of_a_series(last: Column, usable: list[Column]) -> bool:
    """Whether it is named or valued like the columns before it, and unlike the first."""
    first, before = usable[0], usable[1:-1][-4:]

    def stem(column: Column) -> str:
        return re.sub(r"\d+$", "", column.name)

    def values(column: Column) -> set[str]:
        return {category_key(str(value)) for value in column.present.unique()}

    if not before:
        return False
    if stem(last) == stem(before[-1]) not in (stem(first), unnamed(0)[:-1]):
        return True
    alike = [column for column in before if column.distinct == last.distinct]
    alike = [column for column in alike if values(column) == values(last)]
    return len(alike) >= max(2, len(before) - 1) and values(first) != values(last)


def _is_a_count(last: Column, first: Column) -> bool:
    """Whether it holds several numbers, such as years or ages, while the first holds names."""
    return last.is_numeric and last.distinct > 2 and not first.is_numeric


def as_labels(values: pd.Series) -> pd.Series:
    """Categories as labels: integers if all are written as integers, and otherwise text."""
    texts = [category_key(text) for text in values.cat.categories]
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text) for text in texts):
        return values.cat.rename_categories(list(map(int, texts))).astype("int64")
    return values.astype(object)
