"""What every result of `evaluate` has."""

from dataclasses import dataclass
from typing import Any

from knn_hy.ml.display import Report


@dataclass(repr=False, eq=False)
class Scored(Report):
    """The truth, the prediction and the line of each row that was scored, in the file's order.

    `method` names the kind of test, and `held_out` says which rows it kept together or in order,
    or which rows of a test file are not new.
    """

    truth: list[Any]
    predictions: list[Any]
    lines: list[int]
    label: str
    features: list[str]
    method: str
    held_out: str
    settings: dict[str, Any]
    notes: list[str]

    @property
    def rows(self) -> int:
        return len(self.truth)

    def _fields(self, scores: str) -> dict[str, Any]:
        names = f"rows label features {scores} method held_out settings notes"
        return {name: getattr(self, name) for name in names.split()}
