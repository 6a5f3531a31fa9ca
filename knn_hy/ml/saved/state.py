"""A model as plain values and arrays, from which it is rebuilt with no tuning.

Pickles name `model_from`, so it must stay where it is and go on reading every version.
"""

from typing import Any

import numpy as np

from knn_hy.errors import InputError
from knn_hy.ml.model import Examples, Fitted, Model, Settings, fit_model
from knn_hy.ml.schema import Schema

VERSION = 1
OPTIONAL_ARRAYS = ("weights", "groups", "times")

State = dict[str, Any]


def state_of(model: Model) -> State:
    examples = model.examples
    optional = {name: getattr(examples, name) for name in OPTIONAL_ARRAYS}
    return {
        "version": VERSION,
        "schema": examples.schema.as_dict(),
        "settings": model.settings.as_dict(),
        "classes": examples.classes,
        "arrays": {"rows": examples.rows, "targets": examples.targets}
        | {name: array for name, array in optional.items() if array is not None},
        "learnt": dict(model.learnt),
    }


def model_from(state: State, n_jobs: int | None = None) -> Fitted:
    check_version(state["version"])
    arrays = state["arrays"]
    examples = Examples(
        Schema.from_dict(state["schema"]),
        arrays["rows"],
        arrays["targets"],
        state["classes"],
        *map(arrays.get, OPTIONAL_ARRAYS),
    )
    return fit_model(examples, Settings(**state["settings"]), n_jobs, state["learnt"])


def check_version(version: int) -> None:
    if version > VERSION:
        raise InputError(
            f"the model is of format {version}, and this knn-hy reads up to {VERSION}: upgrade it"
        )


def is_sound(state: State) -> bool:
    """Whether the arrays fit together, so that no code points outside its list."""
    arrays, classes, features = state["arrays"], state["classes"], state["schema"]["features"]
    rows, targets = arrays["rows"], arrays["targets"]
    kinds = {"targets": "f" if classes is None else "i", "groups": "i", "lines": "i"}

    def are_codes(codes: Any, count: int) -> bool:
        return bool(((codes >= 0) & (codes < count) & (codes % 1 == 0) | np.isnan(codes)).all())

    return (
        rows.shape == (len(targets), len(features))
        and all(array.shape == targets.shape for name, array in arrays.items() if name != "rows")
        and all(array.dtype == f"{kinds.get(name, 'f')}8" for name, array in arrays.items())
        and all(np.isfinite(array).all() for name, array in arrays.items() if name != "rows")
        and (classes is None or are_codes(targets, len(classes)))
        and ("groups" not in arrays or arrays["groups"].min() >= 0)
        and all(
            are_codes(codes, len(feature.get("categories", ())))
            for feature, codes in zip(features, rows.T, strict=True)
            if feature["kind"] == "category"
        )
    )
