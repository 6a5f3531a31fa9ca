"""The result of `evaluate` where the label is a class, and how it is shown."""

import math
import shutil
import sys
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import knn_hy
from knn_hy.errors import InputError
from knn_hy.ml.commands.scored import Scored
from knn_hy.ml.display import Block, Grid, counted
from knn_hy.ml.engine import Integers
from knn_hy.ml.measures import area_under, roc_curve
from knn_hy.ml.schema import in_label_order

WIDEST_TABLE = 30  # classes; with more, the commonest mistakes are listed instead
LONGEST_TABLE = 20  # lines, on a terminal
BEYOND_CHANCE = 1.645  # standard errors, which chance passes one time in twenty
UNEVEN = 2  # times as many rows in one class as in another
WORTH_BALANCING = 0.03  # gained in balanced accuracy


class ClassScore(NamedTuple):
    """Precision is None for a class that is never predicted, and recall for one with no rows."""

    label: Any
    rows: int
    precision: float | None
    recall: float | None


@dataclass(repr=False, eq=False)
class Evaluation(Scored):
    """`shares` has each class's share of the vote for each row that was scored.

    `groups` counts the subjects or originals among those rows, where some belong together.
    """

    majority: Any
    shares: pd.DataFrame | None
    groups: int | None = None

    @property
    def correct(self) -> int:
        return sum(count for (true, predicted), count in self.pairs if true == predicted)

    @property
    def accuracy(self) -> float:
        return self.correct / self.rows

    @property
    def baseline(self) -> float:
        """The accuracy of always answering with the commonest class."""
        return self.truth.count(self.majority) / self.rows

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that have rows."""
        return float(np.mean([score.recall for score in self.classes if score.recall is not None]))

    @cached_property
    def auc(self) -> float | None:
        """The area under the ROC curve: the mean of each class's against all the others."""
        if self.shares is None or len(self._sizes) < 2:
            return None
        shares, codes = self.shares.to_numpy(), self._codes
        areas = [area_under(roc_curve(codes == code, shares[:, code])) for code in {*codes} - {-1}]
        return float(np.mean(areas)) if areas else None

    @property
    def beats_baseline(self) -> bool:
        """By more than chance explains. A balanced model is judged by its balanced accuracy."""
        margin = BEYOND_CHANCE * math.sqrt(self.rows / (self.groups or self.rows))
        if not self._is_balanced:
            error = math.sqrt(self.baseline * (1 - self.baseline) / self.rows)
            return self.accuracy > self.baseline + margin * error
        even = 1 / len(self._sizes)
        error = even * math.sqrt(even * (1 - even) * sum(1 / size for size in self._sizes))
        return self.balanced_accuracy > even + margin * error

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
            for label in in_label_order(actual | predicted)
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
        scores = "correct accuracy baseline beats_baseline balanced_accuracy auc confusion"
        return self._fields(scores) | {
            "classes": [score._asdict() for score in self.classes],
            "chi_squared": self.chi_squared and self.chi_squared._asdict(),
        }

    def blocks(self) -> list[Block]:
        width = shutil.get_terminal_size().columns if sys.stdout and sys.stdout.isatty() else None
        return [self._headline(), self._confusion_grid(width), *self._class_grid(bool(width))]

    def _headline(self) -> list[str]:
        accuracy = [
            f"Accuracy {self.accuracy:.1%} ({self.correct:,} of {self.rows:,}), {self.method}",
            f"Baseline {self.baseline:.1%} (always {self.majority})",
        ]
        balance = [
            f"Balanced accuracy {self.balanced_accuracy:.1%} (baseline {1 / len(self._sizes):.1%})"
            + ("" if self.auc is None else f", ROC AUC {self.auc:.3f}")
        ]
        lines = balance + accuracy if self._is_balanced else accuracy + balance
        if not self.beats_baseline and len(self._sizes) > 1:
            lines.insert(0, f"No better than the baseline{self._lead_in_words()}.")
        return [*lines, *filter(None, [self.held_out, self._advice()])]

    def _lead_in_words(self) -> str:
        leads = self.accuracy > self.baseline
        if self._is_balanced:
            leads = self.balanced_accuracy > 1 / len(self._sizes)
        return ", but for what chance could explain" if leads else ", which ignores the features"

    def _advice(self) -> str | None:
        """Balancing the shares that are at hand shows whether balancing the vote would help."""
        is_uneven = max(self._sizes) >= UNEVEN * min(self._sizes)
        if self.shares is None or self._is_balanced or not is_uneven:
            return None
        known = self._codes >= 0
        codes, shares = self._codes[known], self.shares.to_numpy()[known]
        sizes = np.bincount(codes, minlength=shares.shape[1])
        is_right = (shares / np.where(sizes > 0, sizes, np.inf)).argmax(axis=1) == codes
        balanced = (is_right / sizes[codes]).sum() / len(self._sizes)
        if balanced < self.balanced_accuracy + WORTH_BALANCING:
            return None
        present = [score for score in self.classes if score.rows]
        worst = min(present, key=lambda score: (score.recall, -score.rows))
        return (
            f"It finds {worst.recall:.0%} of the {counted(worst.rows, 'row')} of {worst.label}. "
            "Try --balanced, which gives rare classes an equal say."
        )

    def _confusion_grid(self, width: int | None) -> Grid:
        labels = [score.label for score in self.classes]
        if len(labels) <= WIDEST_TABLE:
            rows = [[label, *counts] for label, counts in zip(labels, self.confusion, strict=True)]
            whole = Grid(["true \\ predicted", *labels], rows)
            if not width or len(labels) == 2 or len(whole.text().partition("\n")[0]) <= width:
                return whole
        mistakes = [[*pair, count] for pair, count in self.pairs if pair[0] != pair[1]]
        return Grid(["true", "most often mistaken for", "rows"], mistakes[:LONGEST_TABLE], left=2)

    def _class_grid(self, is_capped: bool) -> list[Block]:
        scores, rest = self.classes, []
        if is_capped and len(scores) > LONGEST_TABLE:
            scores = sorted(scores, key=lambda score: -score.rows)[:LONGEST_TABLE]
            more = counted(len(self.classes) - len(scores), "smaller class")
            rest = [f"and {more}: see --json, or .classes"]
        rows = [
            [label, rows, *("-" if share is None else f"{share:.1%}" for share in shares)]
            for label, rows, *shares in scores
        ]
        return [Grid(["class", "rows", "precision", "recall"], rows), rest]

    @property
    def _is_balanced(self) -> bool:
        return self.settings.get("class_weight") is not None

    @property
    def _sizes(self) -> list[int]:
        return [score.rows for score in self.classes if score.rows]

    @cached_property
    def _codes(self) -> Integers:
        """Each true label's column in `shares`, or -1 if training never saw it."""
        assert self.shares is not None
        columns = {label: code for code, label in enumerate(self.shares.columns.tolist())}
        return np.array([columns.get(label, -1) for label in self.truth])
