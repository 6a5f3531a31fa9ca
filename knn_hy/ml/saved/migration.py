"""Open the pickles of 0.1.0, which held the estimator's insides in place of its plain state.

They kept the rows only as scaled, with each missing number filled in, so both steps are undone.
"""

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import numpy as np

import knn_hy
from knn_hy.ml.engine import Floats
from knn_hy.ml.model import Examples, Fitted, Settings, fit_model
from knn_hy.ml.model.encoding import read_column_weights
from knn_hy.ml.schema import Field, Schema
from knn_hy.ml.settings import OPTIONS

DIGITS = 15  # a number that was read from text has no more

_OLD_NAMES = {
    "engine.metric": "Metric Norm",
    "engine.search": "Search",
    "model.categories": "Categories",
    "model.copies": "Thinned",
    "model.discriminant": "Discriminant",
    "model.encoding": "Encoding _measure_unlabelled",
    "model.learning": "LearntEncoding",
    "model.neighbors": "Finder",
    "model.ranks": "Ranks",
    "model.relevance": "Relevance",
    "model.scaling": "Scaling",
}


class _Relic:
    """Stands for a class that is gone, and takes whatever the pickle has for it."""

    def __new__(cls, *_: Any) -> "_Relic":
        return super().__new__(cls)

    def __call__(self) -> None:
        """`functools.partial` accepts only what could be called."""


def provide_old_names() -> None:
    """An old pickle names its estimator first, and the module of that name calls this."""
    for home, names in _OLD_NAMES.items():
        for name in names.split():
            vars(_module(f"knn_hy.ml.{home}")).setdefault(name, _Relic)
    vars(_module("knn_hy.article")).setdefault("distance", knn_hy.distance)


def _module(name: str) -> ModuleType:
    if name in sys.modules or find_spec(name):
        return import_module(name)
    return sys.modules.setdefault(name, ModuleType(name))


def migrated(old: dict[str, Any]) -> dict[str, Any]:
    """The attributes of a fitted `KNNClassifier` of 0.1.0, as those of today's."""
    parameters = {name: old[name] for name in (*OPTIONS, "n_jobs") if name in old}
    return parameters | {"model_": _model(old)}


def _model(old: dict[str, Any]) -> Fitted:
    settings = Settings(**{name: old[name] for name in OPTIONS if name in old})
    finder = old["_finder"]
    encoding = vars(finder.encoding).get("_plain", finder.encoding)
    weights = read_column_weights(settings.column_weights, encoding.names)
    fields, columns = [], []
    for position, name in enumerate(encoding.names):
        if position in encoding.categories:
            known = list(encoding.categories[position].codes)
            has_missing = known[0] is None
            codes = encoding._numbers[:, position] - has_missing
            fields.append(Field(name, "category", tuple(known[has_missing:])))
            columns.append(np.where(codes < 0, np.nan, codes))
        else:
            fields.append(Field(name))
            columns.append(_numbers(encoding, position, settings.scale, weights[position]))
    schema = Schema(tuple(fields), encoding.given_names is not None)
    rows, labels = np.column_stack(columns), finder.labels.astype(np.intp)
    return fit_model(Examples(schema, rows, labels, old["classes_"]), settings, old["n_jobs"])


def _numbers(encoding: Any, position: int, scale: str | None, weight: float) -> Floats:
    scaled: Floats = encoding._numbers[:, position]
    scaling = encoding.scaling
    origin, factor = (scaling.origins[position], scaling.factors[position]) if scaling else (0, 1)
    if not factor:  # the column was constant, or had no weight
        return np.zeros(len(scaled))
    values = scaled / factor + origin
    if scale == "rank":
        knots, ranks, filling = encoding._ranks._curves[position]
        values = np.where(
            np.isclose(values, np.round(2 * values) / 2, 1e-13), np.round(2 * values) / 2, values
        )
        present = ranks[-1] + np.count_nonzero(values == ranks[-1]) / 2
        is_filled = np.isclose(values, np.interp(filling, knots, ranks), 1e-12)
        return _with_missing(np.interp(values, ranks, knots), is_filled, present)

    # Scaling rounded each value. The nearest short decimal is right if it scales to the same.
    power = 10.0 ** np.clip(DIGITS - np.ceil(np.log10(np.abs(values).max() or 1)), 0, 22)
    short = np.round(values * power) / power
    values = np.where((short - origin) * factor == scaled, short, values)
    is_filled = scaled == encoding._means.get(position, np.nan)
    if scale == "standard":  # filling adds nothing to the sum of squares, which so counts the rest
        return _with_missing(values, is_filled, scaled.var() * len(scaled) / weight**2)
    return values


def _with_missing(values: Floats, is_filled: Any, present: float) -> Floats:
    """A real value may equal the filling, so only as many are missing as were not `present`."""
    values[np.flatnonzero(is_filled)[: max(len(values) - round(present), 0)]] = np.nan
    return values
