"""`explain`: what one prediction depends on, and the neighbours behind it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from knn_hy.errors import InputError
from knn_hy.ml.commands.answering import notes_on_flags
from knn_hy.ml.commands.output import check_picture
from knn_hy.ml.commands.reasons import Reasons
from knn_hy.ml.commands.training import Trainer, prepare
from knn_hy.ml.display import counted
from knn_hy.ml.files import Source
from knn_hy.ml.files.queries import load_queries
from knn_hy.ml.files.table import find_column
from knn_hy.ml.model import explain as explained
from knn_hy.ml.reading import ColumnName
from knn_hy.ml.settings import is_whole
from knn_hy.textfiles import FilePath


def explain(
    data: Trainer,
    query: Source | Sequence[Any] | dict[str, Any],
    label: ColumnName | None = None,
    *,
    row: int = 0,
    query_sheet: str | None = None,
    plot: FilePath | None = None,
    axes: Sequence[ColumnName] | None = None,
    **options: Any,
) -> Reasons:
    """Explain a point, given as a list or a dict, or the `row` of a file, counted from 0.

    `options` are as for `predict`. `plot` names a picture of the decision regions over the two
    columns in `axes`, by default the first two features.
    """
    check_picture(plot, [data, query])
    training = prepare(data, label, options)
    given, data = data, training.data
    queries = load_queries(query, data, query_sheet)
    if not is_whole(row) or not 0 <= row < len(queries.X):
        raise InputError(
            f"there is no such row: {queries.source} has {counted(len(queries.X), 'row')}"
        )
    fitted, point = training.fitted(), queries.rows[[row]]
    if plot is not None:
        from knn_hy.ml.plots.regions import draw_regions, positions_of

        columns = [find_column([*data.schema.roles], axis) for axis in axes or data.features[:2]]
        draw_regions(
            fitted.model, positions_of(data.schema.names, columns), point, None, Path(plot)
        )
    (explanation,) = explained(fitted.model, point)
    flags = notes_on_flags(np.array([explanation.flag]), queries.table.lines[[row]], queries.source)
    notes = fitted.notes + queries.notes + flags + _beside_the_port(given)
    values = queries.X.iloc[[row]].astype(object).iloc[0]
    return Reasons(explanation, values, data, fitted.settings, notes)


def _beside_the_port(rows: object) -> list[str]:
    """Whoever gives the article's rows or the lab's examples may expect the answers of those."""
    if isinstance(rows, str) or not isinstance(rows, Sequence) or isinstance(rows[0], Mapping):
        return []
    function, call = "classify", "classify x train 3"
    if hasattr(rows[0], "attributes"):
        function, call = "knn", "knn x 3 examples"
    return [
        f"This is another model than {function}, with its own distance and ties, so its answer "
        f"may differ. For that one, use why: (why ({call}))."
    ]
