"""Cells to categories, so that stray spaces and letter case do not split one in two."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from knn_hy.ml.display import listed, quoted
from knn_hy.ml.files.table import Reading
from knn_hy.ml.schema.numbers import format_number

# What a word processor puts for ' " and -, and marks that cannot be seen.
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--", "\u200b\ufeff\0")
_FRACTION = re.compile(r"-?(0|[1-9][0-9]{0,14})?[.,][0-9]+([eE][-+]?[0-9]+)?")


def category_key(text: str, keep_case: bool = False) -> str:
    """What all the spellings of a category share. One-letter codes keep their case."""
    key = " ".join(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).split())
    if _FRACTION.fullmatch(key):  # 2.0 is 2
        return format_number(float(key.replace(",", ".")))
    key = key.removesuffix(".")
    return key if keep_case or len(key) == 1 else key.casefold()


def name_key(name: str) -> str:
    """What "Sepal Length", "sepal_length" and "SepalLength" share."""
    return re.sub(r"[\s_.-]", "", category_key(name)).casefold()


def as_written(cells: pd.Series, reading: Reading) -> pd.Series:
    """The cells as categories, one for each spelling, with gaps as NaN."""
    codes, distinct = pd.factorize(cells)
    if cells.dtype.kind in "iuf":
        distinct = pd.Index(map(format_number, distinct), dtype=object)
    texts: list[str] = distinct.tolist()
    is_kept = np.array([text.strip() not in reading.gaps for text in texts], dtype=bool)
    new_codes = np.append(np.where(is_kept, is_kept.cumsum() - 1, -1), -1)
    return pd.Series(pd.Categorical.from_codes(new_codes[codes], distinct[is_kept]))


def merge_spellings(
    written: pd.Series, reading: Reading, known: Iterable[str] = ()
) -> tuple[pd.Series, list[str]]:
    """Spell each category one way, as `known` does or else as most cells do, and say so."""
    texts: list[str] = written.cat.categories.tolist()
    codes = written.cat.codes.to_numpy()
    counts = np.bincount(codes[codes >= 0], minlength=len(texts))
    keys = [category_key(text, reading.keep_case) for text in texts]
    spelling = {category_key(text, reading.keep_case): text for text in known}
    for position in np.argsort(-counts, kind="stable"):
        spelling.setdefault(keys[position], unicodedata.normalize("NFC", texts[position].strip()))

    # Padding that every cell has, as in "a | b", merges nothing.
    spellings = Counter(keys)
    merges = [
        f"{quoted(text)} as {quoted(spelling[key])}"
        for text, key in zip(texts, keys, strict=True)
        if text != spelling[key] and (text.strip() != spelling[key] or spellings[key] > 1)
    ]
    categories = pd.Index(sorted(spelling.values()))
    new_codes = np.append(categories.get_indexer(pd.Index([spelling[key] for key in keys])), -1)
    merged = pd.Series(pd.Categorical.from_codes(new_codes[codes], categories))
    return merged, [f"read {listed(merges, 3)}"] if merges else []
