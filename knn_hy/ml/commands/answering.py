"""A model's answers for many rows, worked out a bounded number at a time."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.commands.progress import progress
from knn_hy.ml.display import counted, listed
from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model import Classifier, Fitted
from knn_hy.ml.model.novelty import FAR, MOSTLY_MISSING

ROWS_AT_ONCE = 50_000
SHARES_AT_ONCE = 10_000_000

_MEANINGS = {
    FAR: "far from all training rows (check the units)",
    MOSTLY_MISSING: "mostly missing or never seen in training",
}


class Answers(NamedTuple):
    """`details` is the prediction's share of the vote or, in regression, its range's two ends."""

    predictions: NDArray[Any]
    details: Floats
    shares: Floats | None
    flags: NDArray[np.object_]


def answered(model: Fitted, rows: Floats, *, with_shares: bool) -> Answers:
    nearest = np.empty(len(rows))
    classes = len(model.classes) if isinstance(model, Classifier) else 1
    step = min(ROWS_AT_ONCE, SHARES_AT_ONCE // classes)
    predictions, details, shares = [], [], []
    for start in progress(range(0, len(rows), step), "Predicting"):
        part = slice(start, start + step)
        if isinstance(model, Classifier):
            by_class = model.shares(rows[part], nearest[part])
            predictions.append(model.classes[by_class.argmax(axis=1)])
            details.append(by_class.max(axis=1))
            shares += [by_class] * with_shares
        else:
            values, *ends = model.estimates(rows[part], nearest=nearest[part])
            predictions.append(values)
            details.append(np.column_stack(ends))
    all_shares = np.concatenate(shares) if shares else None
    flags = model.flags(rows, nearest)
    return Answers(np.concatenate(predictions), np.concatenate(details), all_shares, flags)


def notes_on_flags(flags: NDArray[np.object_], lines: Integers, source: str) -> list[str]:
    flagged = {meaning: lines[flags == flag].tolist() for flag, meaning in _MEANINGS.items()}
    return [
        f"{source}: Flagged {counted(len(found), 'row')} as {meaning}: line {listed(found, 3)}."
        for meaning, found in flagged.items()
        if found
    ]
