"""The distances that are worth trying on a table."""

from dataclasses import replace
from typing import Any

import numpy as np

from knn_hy.ml.engine import Metric
from knn_hy.ml.model import Examples, Settings
from knn_hy.ml.model.discriminant import MOST_CATEGORIES
from knn_hy.ml.model.encoding import Encoding
from knn_hy.ml.model.indicators import Indicators
from knn_hy.ml.model.scaling import summarise
from knn_hy.ml.model.sparse import is_mostly_zeros

# Few and unlike each other: every further one is another chance to win by luck.
FOR_CLASSES = (
    Settings(1, "manhattan"),
    Settings(1, scale="range"),
    Settings(1, "manhattan", learn="relevance"),
    Settings(1, "manhattan", scale="rank", learn="relevance"),
    Settings(1, learn="discriminant"),
)
FOR_NUMBERS = (
    Settings(1, "manhattan", adjust=True),
    Settings(1, "manhattan", learn="relevance"),
    Settings(1, "manhattan", learn="relevance", adjust=True),
)
FOR_ONE_UNIT = (Settings(1, scale=None), Settings(1, "cosine", scale=None))
FOR_WORDS = (
    Settings(1, "cosine", scale=None),
    Settings(1, "cosine", scale=None, learn="relevance"),
)

# Many columns of like range, such as pixels or spectra, are probably in one unit.
FEWEST_OF_ONE_UNIT = 16
LIKE_RANGES = 10  # times, leaving out the narrowest and widest tenth of the columns

WIDEST_MAP = 300
MOST_ADDED_VALUES = 30_000_000


def candidates(
    sample: Examples, all_rows: int, class_weight: Any, unscaled: bool
) -> list[Settings]:
    """Settings for `sample`, which stands for `all_rows` rows. Their k and weights are yet open."""
    tried = [*(FOR_NUMBERS if sample.classes is None else FOR_CLASSES)]
    if is_like_text(sample):
        tried = [*(FOR_ONE_UNIT if sample.classes is None else FOR_WORDS)]
    elif unscaled or _has_one_unit(sample):
        tried += FOR_ONE_UNIT
    if unscaled:
        tried = list(dict.fromkeys(replace(each, scale=None) for each in tried))
    if sample.schema.categorical.all():
        tried = [each for each in tried if each.scale == "standard"]
    if not _can_afford_a_map(sample, all_rows):
        tried = [each for each in tried if each.learn != "discriminant" and not each.adjust]
        tried = list(dict.fromkeys([replace(tried[0], learn=None), *tried]))
    return [replace(each, class_weight=class_weight) for each in tried]


def is_like_text(examples: Examples) -> bool:
    """Then nothing is scaled, which would blow up the rarest words."""
    return not examples.schema.categorical.any() and is_mostly_zeros(examples.rows)


def _has_one_unit(sample: Examples) -> bool:
    if sample.schema.categorical.any():
        return False
    lowest, highest, _, _ = summarise(sample.rows[sample.counted(np.arange(len(sample)))], None)
    spans = (highest - lowest)[highest > lowest]
    if len(spans) < FEWEST_OF_ONE_UNIT:
        return False
    narrow, wide = np.quantile(spans, [0.1, 0.9])
    return bool(wide <= LIKE_RANGES * narrow)


def _can_afford_a_map(sample: Examples, all_rows: int) -> bool:
    """A map costs the square of its width, and gives each category a column in every row."""
    columns = sample.rows.shape[1]
    if columns > WIDEST_MAP:
        return False
    encoding = Encoding(sample, Settings(scale=None))
    assert isinstance(encoding.metric, Metric)
    width = len(Indicators(encoding.points, encoding.metric, MOST_CATEGORIES).sources)
    return width <= WIDEST_MAP and (width - columns) * all_rows <= MOST_ADDED_VALUES
