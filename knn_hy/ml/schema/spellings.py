"""When two values are the same category, and the order in which categories stand."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from datetime import datetime, time
from numbers import Real
from typing import Any

import numpy as np

from knn_hy.ml.schema.numbers import format_number

# What a word processor puts for ' " and -, and marks that cannot be seen.
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--", "\u200b\ufeff\0")
_FRACTION = re.compile(r"-?(0|[1-9][0-9]{0,14})?[.,][0-9]+([eE][-+]?[0-9]+)?")
_TRUTH = {"true": "1", "false": "0"}  # as numpy makes of them beside numbers


def text_of(value: object) -> str:
    """A value as a file would hold it: 2.0 is "2", and a day has no time."""
    if isinstance(value, float | np.floating):
        return format_number(float(value))
    if isinstance(value, datetime) and value.tzinfo is None and value.time() == time():
        return value.date().isoformat()
    return str(value)


def spelling_key(value: object, keep_case: bool = False) -> str:
    """What the spellings of one category share in training.

    One-letter codes keep their case. 2.0 is 2, but 1.10 is not 1.1: it may be a version.
    """
    key = " ".join(unicodedata.normalize("NFKC", text_of(value)).translate(_TYPOGRAPHY).split())
    if _FRACTION.fullmatch(key):
        key = key.replace(",", ".")
        return format_number(float(key)) if float(key).is_integer() else key
    key = key.removesuffix(".")
    return key if keep_case or len(key) == 1 else key.casefold()


def likeness_key(value: object, keep_case: bool = False) -> str:
    """A looser key, for a query's value that is spelt like no category."""
    key = spelling_key(value, keep_case)
    if _FRACTION.fullmatch(key):
        return format_number(float(key))
    return _TRUTH.get(key.casefold(), key if keep_case else key.casefold())


def name_key(name: object) -> str:
    """What "Sepal Length", "sepal_length" and "SepalLength" share."""
    return re.sub(r"[\s_.-]", "", spelling_key(name)).casefold()


def label_order(labels: Sequence[Any]) -> list[int]:
    """The positions of `labels` when sorted. Among mixed types, numbers come before the rest."""
    positions = range(len(labels))
    try:
        return sorted(positions, key=labels.__getitem__)
    except TypeError:
        keys = [(0, label) if isinstance(label, Real) else (1, str(label)) for label in labels]
        return sorted(positions, key=keys.__getitem__)


def in_label_order(labels: Iterable[Hashable]) -> list[Any]:
    """The distinct `labels`, sorted."""
    distinct = list(dict.fromkeys(labels))
    return [distinct[position] for position in label_order(distinct)]
