"""`evaluate`: how well rows are classified by a model that has learnt nothing from them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.commands.output import check_picture
from knn_hy.ml.commands.progress import progress
from knn_hy.ml.commands.scores import Evaluation
from knn_hy.ml.commands.training import Trainer, Training, as_flags, prepare, votes
from knn_hy.ml.display import counted, listed, quoted
from knn_hy.ml.files import Dataset, Source
from knn_hy.ml.files.queries import load_queries
from knn_hy.ml.files.training import unlabelled_note
from knn_hy.ml.model.holdout.folds import Split, shuffled_splits
from knn_hy.ml.reading import ColumnName
from knn_hy.ml.settings import is_whole
from knn_hy.textfiles import FilePath

# Leave-one-out fits once for each row, unless the model learns no scale or mean.
MAX_FITS = 50_000
MAX_TUNED_FITS = 1_000


def evaluate(
    data: Trainer,
    label: ColumnName | None = None,
    *,
    test: Source | None = None,
    folds: int | None = None,
    leave_one_out: bool = False,
    query_sheet: str | None = None,
    plot: FilePath | None = None,
    **options: Any,
) -> Evaluation:
    """Score by stratified cross-validation in 5 `folds`, by leave-one-out, or on a `test` file.

    `options` are `k`, `seed`, and the keywords of `KNNClassifier` and `load_dataset`. With no
    model option, the model is tuned inside each fold. `plot` names a picture of the confusions.
    """
    if (test is not None) + (folds is not None) + leave_one_out > 1:
        raise InputError("choose one of --test, --folds and --leave-one-out")
    check_picture(plot, [data, test])
    training = prepare(data, label, options)
    if test is not None:
        result = _on_test_file(training, test, query_sheet)
    elif training.saved:
        raise InputError("a fitted model has seen its own rows: score it on others with --test")
    else:
        result = _on_own_rows(training, None if leave_one_out else 5 if folds is None else folds)
    if plot is not None:
        from knn_hy.ml.plots import plot_confusion

        plot_confusion(result.pairs, file=Path(plot))
    return result


def _on_test_file(training: Training, test: Source, sheet: str | None) -> Evaluation:
    data = training.data
    queries = load_queries(test, data, sheet, to_score=True)
    if queries.y is None or queries.y.isna().all():
        raise InputError(f"{queries.source} has no {data.label} to score against: try predict")
    fitted = training.fitted()
    notes = fitted.notes + queries.notes
    has_label = queries.y.notna().to_numpy()
    if not has_label.all():
        notes.append(f"{queries.source}: {unlabelled_note(queries.table.lines[~has_label])}")
    truth = queries.y[has_label]
    if len(unseen := truth[~truth.isin(data.y.unique().tolist())]):
        labels, rows = listed([*map(quoted, unseen.unique())]), counted(len(unseen), "row")
        notes.append(
            f"{queries.source}: Training never saw the label {labels} ({rows}, all wrong)."
        )
    predictions = np.concatenate(
        [labels for labels, _ in votes(fitted.model, queries.rows[has_label])]
    )
    return _scored(data, truth, predictions, f"on {queries.source}", fitted.settings, notes)


def _on_own_rows(training: Training, folds: int | None) -> Evaluation:
    """With no number of `folds`, by leave-one-out."""
    data, count = training.data, len(training.data)
    if folds is not None and (not is_whole(folds) or folds < 2):
        raise InputError("the number of folds must be a whole number of 2 or more")
    if folds is None or folds >= count:
        method, predictions = "by leave-one-out", _leaving_one_out(training)
    else:
        method = f"by {folds}-fold cross-validation"
        splits = shuffled_splits(training.examples, folds, training.seed)
        predictions = _cross_validated(training, splits, folds)
    if training.settings:
        return _scored(
            data, data.y, predictions, method, training.settings.changed(), [*data.notes]
        )
    settings = training.fit().settings.changed()
    chosen = f"Tuned inside each fold. On all the rows, the choice is: {as_flags(settings)}"
    return _scored(data, data.y, predictions, method, settings, [*data.notes, chosen])


def _leaving_one_out(training: Training) -> NDArray[Any]:
    if _learns_only_the_rows(training):
        return training.fit().predict(None)
    rows = np.arange(len(training.data))
    splits = (Split(np.delete(rows, row), rows[row : row + 1]) for row in rows)
    return _cross_validated(training, splits, len(rows))


def _learns_only_the_rows(training: Training) -> bool:
    """Whether one search can serve every row, with no scale or mean that a row has swayed."""
    settings = training.settings
    if settings is None or settings.learn:
        return False
    numbers = training.data.X.select_dtypes(exclude="category")
    if numbers.empty or settings.metric == "hamming":
        return True
    return settings.scale is None and not numbers.isna().any(axis=None)


def _cross_validated(training: Training, splits: Iterable[Split], count: int) -> NDArray[Any]:
    if count > (most := MAX_FITS if training.settings else MAX_TUNED_FITS):
        raise InputError(f"that needs {count:,} fits, and the limit is {most:,}: use fewer --folds")
    predictions = np.empty(len(training.data), dtype=object)
    for known, held_out in progress(splits, "Evaluating", count):
        predictions[held_out] = training.fit(known).predict(training.examples.rows[held_out])
    return predictions


def _scored(
    data: Dataset,
    truth: pd.Series,
    predictions: NDArray[Any],
    method: str,
    settings: dict[str, Any],
    notes: list[str],
) -> Evaluation:
    majority = data.y.mode().tolist()[0]
    scored = truth.tolist(), predictions.tolist(), majority
    return Evaluation(*scored, data.label, data.features, method, settings, notes)
