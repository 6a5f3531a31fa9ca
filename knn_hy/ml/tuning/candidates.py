"""The distances that are worth trying on a table."""

from typing import Any

from knn_hy.ml.engine import Metric
from knn_hy.ml.model import Examples, Settings
from knn_hy.ml.model.discriminant import MOST_CATEGORIES
from knn_hy.ml.model.encoding import Encoding
from knn_hy.ml.model.indicators import Indicators

# Few and unlike each other: every further one is another chance to win by luck.
DISTANCES: tuple[dict[str, Any], ...] = (
    {"metric": "manhattan"},
    {"scale": "range"},
    {"metric": "manhattan", "learn": "relevance"},
    {"metric": "manhattan", "scale": "rank", "learn": "relevance"},
    {"learn": "discriminant"},
)

WIDEST_MAP = 300
MOST_ADDED_VALUES = 30_000_000


def candidates(
    sample: Examples, all_rows: int, class_weight: Any, unscaled: bool
) -> list[Settings]:
    """Settings for `sample`, which stands for `all_rows` rows. Their k and weights are yet open."""
    tried = [Settings(1, class_weight=class_weight, **distance) for distance in DISTANCES]
    if sample.schema.categorical.all():
        tried = [each for each in tried if each.scale == "standard"]
    if not _can_afford_a_map(sample, all_rows):
        tried = [each for each in tried if each.learn != "discriminant"]
    return tried


def _can_afford_a_map(sample: Examples, all_rows: int) -> bool:
    """A map costs the square of its width, and gives each category a column in every row."""
    columns = sample.rows.shape[1]
    if columns > WIDEST_MAP:
        return False
    encoding = Encoding(sample, Settings(scale=None))
    assert isinstance(encoding.metric, Metric)
    width = len(Indicators(encoding.points, encoding.metric, MOST_CATEGORIES).sources)
    return width <= WIDEST_MAP and (width - columns) * all_rows <= MOST_ADDED_VALUES
