"""Choose the label: a column named like one, else the last. Where that is in doubt, ask."""

import math
import re
from collections.abc import Collection

import numpy as np

from knn_hy.errors import InputError
from knn_hy.ml.display import listed
from knn_hy.ml.files.measurement import MAX_CLASSES, numbers_classes
from knn_hy.ml.files.roles import is_for_remarks
from knn_hy.ml.files.table import unnamed, words_of
from knn_hy.ml.schema import Column
from knn_hy.ml.schema.fields import FEW
from knn_hy.ml.schema.labels import FEW_CLASSES
from knn_hy.ml.schema.spellings import spelling_key

LABEL_NAMES = {"class", "classes", "label", "labels", "target", "outcome", "y"}
# These often name a label, but also a feature: enough to doubt the last column, not to choose.
_HINTS = LABEL_NAMES | {
    *("category", "classification", "species", "variety", "diagnosis", "result", "response"),
    *("decision", "survived", "churn", "attrition", "approved", "default", "fraud", "spam"),
}
# These are weaker still. They only speak for a column that is the last already.
_FAINT_HINTS = {"kind", "type", "sort", "group", "grade", "quality", "rating"}

WELL_FORETOLD = 0.8  # the share of a guess's errors that one other column removes
SAMPLE_ROWS, SAMPLE_COLUMNS = 1000, 100


def choose_label(
    columns: list[Column], non_features: Collection[str], is_last_meant: bool
) -> tuple[str, str]:
    """The name of the label, and the reason for choosing it."""
    if not columns:
        raise InputError("no column is left to be the label")
    named = [column for column in columns if _is_named_like_a_label(column, columns)]
    usable = [
        column for column in columns if column.name not in non_features or column in named
    ] or columns
    final = columns[-1]
    has_too_few_rows_to_be_an_id = len(final.values) < FEW and not final.is_numeric
    last = next((column for column in reversed(usable) if _varies(column)), usable[-1])
    if not is_for_remarks(final):
        is_outshone = _is_faintly_hinted(last) and not _is_faintly_hinted(final)
        stays_last = has_too_few_rows_to_be_an_id if _varies(final) else not is_outshone
        last = final if stays_last else last
    hinted = [column for column in usable if _is_hinted(column) and _could_be_label(column)]

    if last in named:
        return last.name, "named like one"
    if len(named) == 1 and all(column in named or column is last for column in hinted):
        return named[0].name, "named like one"
    if is_last_meant and not named:
        return final.name, "the last column"
    is_the_only_one = len(hinted) == 1 and hinted == list(filter(_could_be_label, usable))
    if is_the_only_one and last not in hinted and not _is_hinted(last):
        return hinted[0].name, "named like one"
    doubt = "More than one column is named like one" if named else _doubt(last, usable, hinted)
    if not doubt:
        return last.name, "the last column" if last is final else "the last likely column"

    others = (
        each
        for each in (usable[0], last, *usable)
        if _could_be_label(each) or numbers_classes(each)
    )
    names = listed(list(dict.fromkeys(column.name for column in (*named, *hinted, *others))))
    choices = f"Likely: {names}" if names else "None looks like a class"
    raise InputError(f"which column is the label? {doubt}. {choices}. Choose with --label")


def _varies(column: Column) -> bool:
    return len(set(column.present[:100])) > 1 or column.distinct > 1


def _is_named_like_a_label(column: Column, columns: list[Column]) -> bool:
    words = set(words_of(column.name))
    if words == {"y"}:  # unless it is a coordinate
        return all(other.name.casefold() != "x" for other in columns) and _could_be_label(column)
    return bool(words) and words <= LABEL_NAMES


def _is_hinted(column: Column) -> bool:
    return bool((_HINTS - {"y"}) & set(words_of(column.name)))


def _is_faintly_hinted(column: Column) -> bool:
    return _is_hinted(column) or bool(_FAINT_HINTS & set(words_of(column.name)))


def _could_be_label(column: Column) -> bool:
    count = len(column.present)
    if column.field.kind != "category" and not column.is_whole:
        return False
    most = max(FEW_CLASSES, math.sqrt(count)) if column.is_numeric else MAX_CLASSES
    return column.distinct >= 2 and (count < FEW or column.distinct <= min(most, count / 2))


def _doubt(last: Column, usable: list[Column], hinted: list[Column]) -> str | None:
    """What speaks against the last column. Its usual rival is the first."""
    if not _varies(last):
        return f"The last, {last.name}, {'has only one class' if last.distinct else 'is empty'}"
    if not _could_be_label(last):
        return f"The last, {last.name}, has {last.distinct:,} different values"
    if last in hinted:
        return None
    if hinted:
        return f"{hinted[0].name} is named more like one than the last, {last.name}"
    first = usable[0]
    if first is last or not _could_be_label(first):
        return None
    if len(last.present) < len(last.values) == len(first.present):
        return f"The last, {last.name}, has missing values and {first.name} has none"
    rules = [_is_one_of_a_series, _is_a_count] + [_has_more_words, _is_less_foretold] * (
        not _is_faintly_hinted(last)
    )
    if any(rule(last, first, usable[1:-1]) for rule in rules):
        return f"The last, {last.name}, looks more like a feature than {first.name} does"
    return None


def _is_one_of_a_series(last: Column, first: Column, between: list[Column]) -> bool:
    """Whether it is named or valued like the columns just before it, and unlike the first."""
    before = between[-4:]

    def stem(column: Column) -> str:
        return re.sub(r"\d+$", "", column.name)

    def values(column: Column) -> set[str]:
        return set(map(spelling_key, column.examples(MAX_CLASSES)))

    if not before:
        return False
    if stem(last) == stem(before[-1]) not in (stem(first), unnamed(0)[:-1]):
        return True
    few = (each for each in before if len(set(each.present[:100])) <= last.distinct)
    alike = [each for each in few if _could_be_label(each) and values(each) == values(last)]
    return len(alike) >= max(2, len(before) - 1) and values(first) != values(last)


def _is_a_count(last: Column, first: Column, _: list[Column]) -> bool:
    """Whether it holds several numbers, such as years or ages, while the first holds names."""
    return last.is_numeric and last.distinct > 2 and not first.is_numeric


def _has_more_words(last: Column, first: Column, between: list[Column]) -> bool:
    """Whether, in a table of words alone, the first has two and the last has more."""
    is_all_words = not any(column.is_numeric for column in (first, *between, last))
    return is_all_words and len(between) > 1 and first.distinct == 2 < last.distinct


def _is_less_foretold(last: Column, first: Column, between: list[Column]) -> bool:
    """Whether the columns between all but settle the first, and say far less of the last."""
    if len(last.values) < 2 * FEW:
        return False
    rows = np.unique(np.linspace(0, len(last.values) - 1, SAMPLE_ROWS).astype(int))
    clues = [_in_bins(column, rows) for column in between[:SAMPLE_COLUMNS]]

    def best(column: Column) -> float:
        classes = np.unique(column.values[rows], return_inverse=True)[1]
        return max((_foretold(classes, clue) for clue in clues), default=0)

    return (of_first := best(first)) >= WELL_FORETOLD and best(last) < of_first / 2


def _in_bins(column: Column, rows: np.ndarray) -> np.ndarray:
    values = column.values[rows]
    if column.is_numeric and len(set(values)) > FEW:
        values = np.sort(values).searchsorted(values) * FEW // len(values)
    return np.unique(values, return_inverse=True)[1]


def _foretold(classes: np.ndarray, clue: np.ndarray) -> float:
    """The share of a guess's errors that are removed by asking the other rows with that clue."""
    counts = np.zeros((clue.max() + 1, classes.max() + 1), dtype=int)
    np.add.at(counts, (clue, classes), 1)
    others = counts[clue] - np.eye(counts.shape[1], dtype=int)[classes]
    is_wrong = (others.argmax(axis=1) != classes) | ~others.any(axis=1)
    errors_of_a_guess = len(classes) - np.bincount(classes).max()
    return float(1 - is_wrong.sum() / max(errors_of_a_guess, 1))
