"""k-nearest neighbours as a Lisp-faithful port in Hy.

The article's functions are here, and the lab's are in `knn_hy.lab`. The classifier for
your own data needs the `[ml]` extra. Each name is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from knn_hy import lab as lab
    from knn_hy.api.article import ChiSquared as ChiSquared
    from knn_hy.api.article import RandomState as RandomState
    from knn_hy.api.article import chisq_test as chisq_test
    from knn_hy.api.article import classify as classify
    from knn_hy.api.article import distance as distance
    from knn_hy.api.article import iris as iris
    from knn_hy.api.article import make_table as make_table
    from knn_hy.api.article import process as process
    from knn_hy.api.article import read_data as read_data
    from knn_hy.api.article import read_label as read_label
    from knn_hy.api.article import sample as sample
    from knn_hy.api.article import show_table as show_table
    from knn_hy.api.article import wine as wine
    from knn_hy.api.votes import why as why
    from knn_hy.errors import InputError as InputError
    from knn_hy.ml.commands import evaluate as evaluate
    from knn_hy.ml.commands import explain as explain
    from knn_hy.ml.commands import fit as fit
    from knn_hy.ml.commands import predict as predict
    from knn_hy.ml.commands import tune as tune
    from knn_hy.ml.engine import compile_engine as compile_engine
    from knn_hy.ml.estimators import KNNClassifier as KNNClassifier
    from knn_hy.ml.estimators import KNNClassifierCV as KNNClassifierCV
    from knn_hy.ml.estimators import KNNRegressor as KNNRegressor
    from knn_hy.ml.estimators import KNNRegressorCV as KNNRegressorCV
    from knn_hy.ml.files import Dataset as Dataset
    from knn_hy.ml.files import load_dataset as load_dataset
    from knn_hy.ml.plots import plot_confusion as plot_confusion
    from knn_hy.ml.plots import plot_errors as plot_errors
    from knn_hy.ml.plots import plot_predictions as plot_predictions
    from knn_hy.ml.plots import plot_regions as plot_regions
    from knn_hy.ml.plots import plot_roc as plot_roc
    from knn_hy.ml.saved.fitted import FittedModel as FittedModel
    from knn_hy.ml.saved.fitted import load_model as load_model
    from knn_hy.shell.embedding import Shell as Shell

_EXPORTS = {
    "api.article": "ChiSquared RandomState chisq_test classify distance iris make_table process "
    "read_data read_label sample show_table wine",
    "api.votes": "why",
    "errors": "InputError",
    "ml.commands": "evaluate explain fit predict tune",
    "ml.estimators": "KNNClassifier KNNClassifierCV KNNRegressor KNNRegressorCV",
    "ml.engine": "compile_engine",
    "ml.files": "Dataset load_dataset",
    "ml.plots": "plot_confusion plot_errors plot_predictions plot_regions plot_roc",
    "ml.saved.fitted": "FittedModel load_model",
    "shell.embedding": "Shell",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
ML_NAMES = [name for name, module in _HOMES.items() if module.startswith("ml.")]

# A star import must work without the extra.
__all__ = ["lab", *(name for name in _HOMES if name not in ML_NAMES)]


def __getattr__(name: str) -> Any:
    if name == "lab":
        return import_module("knn_hy.lab")
    if name not in _HOMES:
        raise AttributeError(f"module 'knn_hy' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"knn_hy.{_HOMES[name]}"), name)
    return value


def load_ipython_extension(ipython: Any) -> None:
    """`%load_ext knn_hy` gives a notebook the `%%knn` cell."""
    import_module("knn_hy.shell.embedding").add_magic(ipython)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
