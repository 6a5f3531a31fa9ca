"""The classifier's options, and their checks."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from knn_hy.errors import InputError
from knn_hy.ml.engine import Floats

METRICS = ("euclidean", "manhattan", "chebyshev", "hamming")
WEIGHTS = ("uniform", "distance", "inverse_square")
SCALES = ("standard", "range", "rank", None)
LEARN = ("relevance", "discriminant", None)
TIES = ("fair", "article", "smallest")
HEAVIEST_COLUMN = 1e100


def check_choice(name: str, value: object, choices: Sequence[str | None]) -> None:
    if not (isinstance(value, str | None) and value in choices):
        listed = ", ".join(map(repr, choices))
        raise InputError(f"{name} must be one of {listed}, not {value!r}.")


def check_k(k: Any, rows: int, *, leaving_one_out: bool = False) -> int:
    if not _is_whole(k) or k < 1:
        raise InputError(f"k (n_neighbors) must be a whole number of 1 or more, not {k!r}.")
    if k > rows - leaving_one_out:
        have = "is only 1 sample" if rows == 1 else f"are only {rows} rows"
        note = ", and one is left out" if leaving_one_out else ""
        raise InputError(f"k (n_neighbors) is {k}, but there {have} to train on{note}.")
    return int(k)


def check_jobs(n_jobs: object) -> None:
    if n_jobs is not None and (not _is_whole(n_jobs) or n_jobs == 0):
        raise InputError(f"n_jobs must be None or a whole number other than 0, not {n_jobs!r}.")


def read_column_weights(given: Any, names: Sequence[Hashable]) -> Floats:
    """A weight for each column, from a sequence or from a mapping that leaves the rest at 1."""
    if given is None:
        return np.ones(len(names))
    if hasattr(given, "keys"):
        by_name = dict(given)
        if unknown := [name for name in by_name if name not in names]:
            raise InputError(f"column_weights names {unknown[0]!r}, which is not a column.")
        given = [by_name.get(name, 1.0) for name in names]
    try:
        weights = np.array(given, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError("column_weights must be numbers.") from None
    if weights.shape != (len(names),):
        raise InputError(f"column_weights needs one number for each of the {len(names)} columns.")
    if not ((weights >= 0) & (weights <= HEAVIEST_COLUMN)).all():
        raise InputError(f"column_weights must lie between 0 and {HEAVIEST_COLUMN:g}.")
    return weights


def _is_whole(value: object) -> bool:
    return isinstance(value, (int, np.integer)) and not isinstance(value, bool)
