"""`evaluate`, `fit`, `predict`, `explain` and `tune`, as functions and, in `cli`, as commands.

Each is imported on first use, so that `--help` does not wait for pandas.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from knn_hy.ml.commands.evaluation import evaluate
    from knn_hy.ml.commands.explanation import explain
    from knn_hy.ml.commands.fitting import fit
    from knn_hy.ml.commands.prediction import predict
    from knn_hy.ml.commands.tuning import tune

__all__ = ["evaluate", "explain", "fit", "predict", "tune"]
_HOMES = {
    "evaluate": "evaluation",
    "explain": "explanation",
    "fit": "fitting",
    "predict": "prediction",
    "tune": "tuning",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
