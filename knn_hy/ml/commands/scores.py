"""The result of `evaluate`, and how it is shown."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import knn_hy
from knn_hy.errors import InputError
from knn_hy.ml.display import Block, Grid, Report

WIDEST_TABLE = 30  # classes; with more, the commonest mistakes are listed instead


class ClassScore(NamedTuple):
    """Precision is None for a class that is never predicted, and recall for one with no rows."""

    label: Any
    rows: int
    precision: float | None
    recall: float | None


@dataclass(repr=False, eq=False)
class Evaluation(Report):
    """The true and predicted label of each row that was scored, in the order of its file."""

    truth: list[Any]
    predictions: list[Any]
    majority: Any
    label: str
    features: list[str]
    method: str
    settings: dict[str, Any]
    notes: list[str]

    @property
    def rows(self) -> int:
        return len(self.truth)

    @property
    def correct(self) -> int:
        return sum(count for (true, predicted), count in self.pairs if true == predicted)

    @property
    def accuracy(self) -> float:
        return self.correct / self.rows

    @property
    def baseline(self) -> float:
        """The accuracy of always answering with the commonest class in training."""
        return self.truth.count(self.majority) / self.rows

    @cached_property
    def pairs(self) -> list[tuple[tuple[Any, Any], int]]:
        """`((true, predicted), count)`, commonest first, as `show_table` takes them."""
        return Counter(zip(self.truth, self.predictions, strict=True)).most_common()

    @cached_property
    def classes(self) -> list[ClassScore]:
        actual, predicted, counts = Counter(self.truth), Counter(self.predictions), dict(self.pairs)

        def share(label: Any, of: Counter[Any]) -> float | None:
            return counts.get((label, label), 0) / of[label] if of[label] else None

        return [
            ClassScore(label, actual[label], share(label, predicted), share(label, actual))
            for label in sorted(actual | predicted, key=lambda name: (isinstance(name, str), name))
        ]

    @cached_property
    def confusion(self) -> list[list[int]]:
        """A row for each true class and a column for each predicted one, in `classes`' order."""
        counts, labels = dict(self.pairs), [score.label for score in self.classes]
        return [[counts.get((true, predicted), 0) for predicted in labels] for true in labels]

    @cached_property
    def chi_squared(self) -> "knn_hy.ChiSquared | None":
        """None where fewer than two classes occur, or are predicted."""
        try:
            return knn_hy.chisq_test(self.confusion)
        except InputError:
            return None

    def as_dict(self) -> dict[str, Any]:
        plain = "rows label features correct accuracy baseline method settings confusion notes"
        return {name: getattr(self, name) for name in plain.split()} | {
            "classes": [score._asdict() for score in self.classes],
            "chi_squared": self.chi_squared and self.chi_squared._asdict(),
        }

    def blocks(self) -> list[Block]:
        headline = [
            f"Accuracy {self.accuracy:.1%} ({self.correct:,} of {self.rows:,}), {self.method}",
            f"Baseline {self.baseline:.1%} (always {self.majority})",
        ]
        scores = [
            [label, rows, *("-" if share is None else f"{share:.1%}" for share in shares)]
            for label, rows, *shares in self.classes
        ]
        test = (
            self.chi_squared or "No chi-squared test: it needs two true and two predicted classes."
        )
        by_class = Grid(["class", "rows", "precision", "recall"], scores)
        return [headline, self._confusion_grid(), by_class, str(test).splitlines()]

    def _confusion_grid(self) -> Grid:
        labels = [score.label for score in self.classes]
        if len(labels) > WIDEST_TABLE:
            mistakes = [[*pair, count] for pair, count in self.pairs if pair[0] != pair[1]]
            return Grid(["true", "most often mistaken for", "rows"], mistakes[:20], left=2)
        rows = [[label, *counts] for label, counts in zip(labels, self.confusion, strict=True)]
        return Grid(["true \\ predicted", *labels], rows)
