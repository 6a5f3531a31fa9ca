"""`fit`: train once, for a model that can be saved and asked again and again."""

from typing import Any

from knn_hy.errors import InputError
from knn_hy.ml.commands.output import check_output
from knn_hy.ml.commands.training import prepare
from knn_hy.ml.files import Source
from knn_hy.ml.reading import ColumnName
from knn_hy.ml.saved.fitted import FittedModel
from knn_hy.textfiles import FilePath


def fit(
    data: Source, label: ColumnName | None = None, *, output: FilePath | None = None, **options: Any
) -> FittedModel:
    """Train a model for `predict`, `explain` and `evaluate`. `output` names a file to save it in.

    `options` are `k`, `seed`, and the keywords of `KNNClassifier` and `load_dataset`. With no
    model option, the model is tuned on the rows.
    """
    check_output(output, [data], "a model")
    training = prepare(data, label, options)
    if training.saved:
        raise InputError("that model is fitted already: give fit the training rows")
    fitted = training.fitted()
    if output is not None:
        fitted.save(output)
    return fitted
