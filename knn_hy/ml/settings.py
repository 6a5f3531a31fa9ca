"""The model's options, stated once for Python, the command line and saved models.

This module imports no library, so that `--help` does not wait for one.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral
from typing import Any, TypeGuard

from knn_hy.errors import InputError

METRICS = ("euclidean", "manhattan", "chebyshev", "hamming", "cosine")
WEIGHTS = ("uniform", "distance", "inverse_square")
SCALES = ("standard", "range", "rank", None)
LEARN = (None, "relevance", "discriminant")
TIES = ("fair", "article", "smallest")


def _choice(choices: Sequence[str | None], meaning: str) -> Any:
    """An option whose default is the first of its `choices`."""
    return field(default=choices[0], metadata={"choices": choices, "help": meaning})


@dataclass(frozen=True)
class Settings:
    """Everything that decides a model's answers, beside its training rows."""

    n_neighbors: int = 5
    metric: str | Callable[[Any, Any], float] = _choice(METRICS, "the distance")  # noqa: RUF009
    weights: str = _choice(WEIGHTS, "a neighbour's vote")
    scale: str | None = _choice(SCALES, "how numbers are scaled")
    ties: str = _choice(TIES, "who votes and wins in a tie")
    column_weights: Any = None
    learn: str | None = _choice(LEARN, "what the distance learns from the labels")
    adjust: bool = False
    class_weight: Any = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "n_neighbors", checked_k(self.n_neighbors))
        for option in fields(self):
            object.__setattr__(self, option.name, value := plain(getattr(self, option.name)))
            is_function = option.name == "metric" and callable(value)
            if "choices" in option.metadata and not is_function:
                check_choice(option.name, value, option.metadata["choices"])
        if not isinstance(self.class_weight, Mapping):
            check_choice("class_weight", self.class_weight, (None, "balanced"), "a dict")
        if self.adjust not in (True, False, None):
            raise InputError(f"adjust must be True or False, not {self.adjust!r}.")
        object.__setattr__(self, "adjust", bool(self.adjust))
        if callable(self.metric) and self.learn:
            raise InputError("With a function as the metric, learn must be None.")

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in OPTIONS}

    def changed(self) -> dict[str, Any]:
        """The keywords that give these settings: k, and the others that are not the default."""
        defaults = Settings().as_dict() | {"n_neighbors": None}
        given = self.as_dict().items()
        return {name: value for name, value in given if str(value) != str(defaults[name])}


OPTIONS = tuple(option.name for option in fields(Settings))


def plain(value: Any) -> Any:
    """At the prompt a choice may be a symbol, as in 'manhattan, and None may be Lisp's NIL."""
    if isinstance(value, str):
        return str(value)
    is_nil = (value == None) is True  # noqa: E711  # an array answers with an array
    return None if is_nil else value


def is_whole(value: object) -> TypeGuard[int]:
    return isinstance(value, int | Integral) and not isinstance(value, bool)


def check_choice(name: str, value: object, choices: Sequence[str | None], other: str = "") -> None:
    if not (isinstance(value, str | None) and value in choices):
        listed = ", ".join(filter(None, [*map(repr, choices), other]))
        raise InputError(f"{name} must be one of {listed}, not {value!r}.")


def checked_k(k: object) -> int:
    if not is_whole(k) or k < 1:
        raise InputError(f"k (n_neighbors) must be a whole number of 1 or more, not {k!r}.")
    return int(k)


def check_jobs(n_jobs: object) -> None:
    if n_jobs is not None and (not is_whole(n_jobs) or n_jobs == 0):
        raise InputError(f"n_jobs must be None or a whole number other than 0, not {n_jobs!r}.")
