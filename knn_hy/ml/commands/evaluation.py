"""`evaluate`: how well rows are predicted by a model that has learnt nothing from them."""

from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from knn_hy.errors import InputError
from knn_hy.ml.commands.answering import answered, notes_on_flags
from knn_hy.ml.commands.folding import MOST_SHARES, hold_out
from knn_hy.ml.commands.given_rows import places
from knn_hy.ml.commands.output import check_picture
from knn_hy.ml.commands.overlap import overlap
from knn_hy.ml.commands.regression_scores import RegressionEvaluation
from knn_hy.ml.commands.scores import Evaluation
from knn_hy.ml.commands.training import Trainer, Training, as_flags, prepare
from knn_hy.ml.display import counted, listed, quoted
from knn_hy.ml.engine import Integers
from knn_hy.ml.files import Dataset, Source
from knn_hy.ml.files.queries import load_queries
from knn_hy.ml.files.training import unlabelled_note
from knn_hy.ml.reading import ColumnName
from knn_hy.textfiles import FilePath

FOLDS = 5

Result = Evaluation | RegressionEvaluation


def evaluate(
    data: Trainer,
    label: ColumnName | None = None,
    *,
    test: Source | None = None,
    folds: Any = None,
    cv: Any = None,
    leave_one_out: bool = False,
    query_sheet: str | None = None,
    plot: FilePath | None = None,
    **options: Any,
) -> Result:
    """Score by cross-validation in 5 `folds`, by leave-one-out, or on a `test` file.

    A subject's rows and copies stay together, and rows in the order of a date are tested on the
    future, unless `shuffle` is true. `folds`, or `cv`, may be a scikit-learn splitter.

    `options` are `k`, `seed`, `balanced`, `shuffle`, `groups`, and the keywords of the estimators
    and of `load_dataset`. With no model option, the model is tuned inside each fold.
    """
    if sum(way is not None for way in (test, folds, cv)) + bool(leave_one_out) > 1:
        raise InputError("choose one of --test, --folds and --leave-one-out")
    check_picture(plot, [data, test])
    training = prepare(data, label, options)
    if test is not None:
        result = _on_test_file(training, test, query_sheet)
    elif training.saved:
        raise InputError("a fitted model has seen its own rows: score it on others with --test")
    else:
        asked = next((way for way in (folds, cv) if way is not None), FOLDS)
        given = None if isinstance(data, Dataset) else places(training.data)
        result = _on_own_rows(training, None if leave_one_out else asked, given)
    if plot is not None:
        from knn_hy.ml.plots.scores import plot_scores

        plot_scores(result, Path(plot))
    return result


def _on_test_file(training: Training, test: Source, sheet: str | None) -> Result:
    data = training.data
    queries = load_queries(test, data, sheet, to_score=True)
    if queries.y is None or queries.y.isna().all():
        raise InputError(f"{queries.source} has no {data.label} to score against: try predict")
    fitted = training.fitted()
    model, classes, source = fitted.model, fitted.classes_, queries.source
    notes = fitted.notes + queries.notes
    has_label = queries.y.notna().to_numpy()
    if not has_label.all():
        notes.append(f"{source}: {unlabelled_note(queries.table.lines[~has_label])}")
    truth, lines = queries.y[has_label], queries.table.lines[has_label]
    with_shares = classes is not None and len(truth) * len(classes) <= MOST_SHARES
    answers = answered(model, queries.rows[has_label], with_shares=with_shares)
    notes += notes_on_flags(answers.flags, lines, source)
    scored: dict[str, Any] = {
        "truth": truth.tolist(),
        "predictions": answers.predictions.tolist(),
        "lines": lines.tolist(),
        "label": data.label,
        "features": data.features,
        "method": f"on {source}",
        "held_out": overlap(training, model.examples, queries, has_label),
        "settings": fitted.settings,
        "notes": notes,
    }
    if classes is None:
        means = np.full(len(truth), model.examples.targets.mean())
        return RegressionEvaluation(**scored, means=means, ranges=answers.details)
    if len(unseen := truth[~truth.isin(classes.tolist())]):
        labels, rows = listed([*map(quoted, unseen.unique())]), counted(len(unseen), "row")
        notes.append(f"{source}: Training never saw the label {labels} ({rows}, all wrong).")
    majority = classes.tolist()[np.bincount(model.examples.targets).argmax()]
    return Evaluation(**scored, majority=majority, shares=_by_class(answers.shares, classes))


def _on_own_rows(training: Training, folds: Any, given: Integers | None) -> Result:
    data, examples = training.data, training.examples
    found, method, how = hold_out(training, folds, given)
    notes = data.notes + training.warnings()
    if isinstance(folds, Number | None):
        notes += training.holding.notes
    if training.settings:
        settings = training.settings.changed()
    else:
        settings = training.choose(training.together).settings.changed()
        notes.append(
            f"Tuned inside each fold. On all the rows, the choice is: {as_flags(settings)}"
        )
    if data.sample_weight is not None:
        notes.append("The weights count in the vote, and the scores count each row once.")
    classes, truth = examples.classes, examples.targets[found.positions]
    scored: dict[str, Any] = {
        "truth": (truth if classes is None else classes[truth]).tolist(),
        "predictions": (found.answers if classes is None else classes[found.answers]).tolist(),
        "lines": data.lines[found.positions].tolist(),
        "label": data.label,
        "features": data.features,
        "method": method,
        "held_out": f"Rows were held out {how}.",
        "settings": settings,
        "notes": notes,
    }
    if classes is None:
        assert found.means is not None
        return RegressionEvaluation(**scored, means=found.means)
    groups = training.together.groups
    return Evaluation(
        **scored,
        majority=classes.tolist()[np.bincount(truth).argmax()],
        shares=_by_class(found.shares, classes),
        groups=None if groups is None else len(np.unique(groups[found.positions])),
    )


def _by_class(shares: Any, classes: Any) -> pd.DataFrame | None:
    return None if shares is None else pd.DataFrame(shares, columns=classes.tolist(), copy=False)
