"""The columns that `predict` writes: the queries' and the answers', or those that are picked."""

from typing import Any

import pandas as pd

from knn_hy.ml.files.other_rows import is_blank
from knn_hy.ml.files.table import distinct_names, find_column
from knn_hy.ml.reading import ColumnName, several
from knn_hy.ml.schema.spellings import name_key


def laid_out(
    cells: pd.DataFrame, answers: list[tuple[str, Any]], columns: Any, label: str
) -> pd.DataFrame:
    """The queries' `columns` and then the answers; or just `columns`, if they name an answer too.

    The first of the `answers` is the prediction.
    """
    answer_names = distinct_names([*cells.columns, *(name for name, _ in answers)])[
        cells.shape[1] :
    ]
    added = pd.DataFrame(dict(zip(answer_names, (values for _, values in answers), strict=True)))
    frame = pd.concat([cells, added], axis="columns")
    if columns is None:
        return frame
    picks = [_pick(item, frame, cells.shape[1], label) for item in several(columns)]
    if not any(source in added for _, source in picks):
        picks += [(name, name) for name in answer_names]
    names, sources = map(list, zip(*picks, strict=True))
    return frame[sources].set_axis(distinct_names(names), axis="columns")


def _pick(item: ColumnName, frame: pd.DataFrame, width: int, label: str) -> tuple[str, str]:
    """The name to write, and the column of `frame` to write under it, as in `Id=id`.

    The label's name stands for the prediction, unless the queries have labels of their own.
    """
    names, new_name = list(frame.columns), ""
    if isinstance(item, str) and item not in names and "=" in item:
        new_name, item = item.split("=", 1)
    if isinstance(item, str) and name_key(item) == name_key(label):
        own = [name for name in names[:width] if name_key(name) == name_key(label)]
        if all(is_blank(frame[name]).all() for name in own):
            return new_name or item, names[width]
    source = find_column(names, item)
    return new_name or source, source
