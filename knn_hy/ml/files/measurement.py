"""Tell whether the numbers of a label are amounts, or stand for classes."""

import numpy as np

from knn_hy.ml.files.roles import MEASURES
from knn_hy.ml.files.table import unnamed, words_of
from knn_hy.ml.schema import Column
from knn_hy.ml.schema.fields import FEW
from knn_hy.ml.schema.labels import FEW_CLASSES

MAX_CLASSES = 1000
LONGEST_SCALE = 7  # different grades, as in wine's quality or a questionnaire
FEWEST_AMOUNTS = 4  # whole numbers, below which nobody would take them for a measurement
THIN_TAIL = 0.1  # how often an extreme comes, beside the commonest number

_CODE_WORDS = {
    *("class", "category", "species", "kind", "type", "group", "code", "id"),
    *("cluster", "digit", "version", "zip", "zipcode", "postcode"),
}
# These say only that it is the label, as a column with no name does.
_BARE_WORDS = {"label", "labels", "classes", "target", "outcome", "diagnosis", unnamed(0)[:-1]}
_AMOUNT_WORDS = MEASURES - {"month", "day", "level"}


def is_measurement(label: Column, is_declared_numeric: bool, is_asked_for: bool) -> bool:
    """A label that nobody asked for was chosen for looking like classes, and so takes more."""
    if not label.is_numeric:
        return False
    if is_asked_for and _looks_like_amounts(label):
        return True
    if numbers_classes(label):
        return False
    if is_declared_numeric and (label.distinct > FEW or not label.is_whole):
        return True
    if 2 * label.distinct > len(label.present) >= (FEW if label.is_whole else FEW / 2):
        return True
    if label.is_whole or label.distinct <= 2:
        return label.distinct > FEW_CLASSES and not _is_named_like_a_code(label)
    return label.distinct > FEW_CLASSES or not _is_named_like_a_code(label)


def could_be_amounts(label: Column, is_asked_for: bool) -> bool:
    """Whether numbers that are taken as classes may have been meant as a measurement."""
    if not label.is_numeric or _is_named_like_a_code(label) or label.distinct < FEWEST_AMOUNTS:
        return False
    return is_asked_for or not numbers_classes(label)


def numbers_classes(column: Column) -> bool:
    """Whether it counts up from 0 or 1, with each number recurring and none far commoner."""
    if not (column.is_whole and 2 <= column.distinct <= MAX_CLASSES):
        return False
    numbers, counts = np.unique(column.present, return_counts=True)
    counts_up = numbers[0] in (0, 1) and np.ptp(numbers) + 1 == len(numbers)
    return bool(counts_up and np.median(counts) >= 2 and counts.max() <= FEW * np.median(counts))


def _is_named_like_a_code(label: Column) -> bool:
    return bool(_CODE_WORDS & set(words_of(label.name)))


def _looks_like_amounts(label: Column) -> bool:
    """More numbers than a scale has, that are named like an amount or thin out at an end."""
    words = set(words_of(label.name))
    if label.distinct <= LONGEST_SCALE or _is_named_like_a_code(label):
        return False
    if _AMOUNT_WORDS & {word.removesuffix("s") for word in words}:
        return True
    counts = np.unique(label.present, return_counts=True)[1]
    return not _BARE_WORDS & words and bool(min(counts[0], counts[-1]) <= THIN_TAIL * counts.max())
