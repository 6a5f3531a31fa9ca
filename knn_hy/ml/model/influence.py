"""What an answer depends on: how it moves as one column takes other values that training has."""

from collections.abc import Callable, Hashable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model.examples import Examples
from knn_hy.ml.schema import Column

MOST_VALUES = 20  # tried in each column
MOST_COLUMNS = 100
MOST_ROWS = 20_000  # that the values are drawn from

# For some rows: the share of the vote that the answer gets, or the estimate; and their answers.
Probe = Callable[[Floats], tuple[Floats, NDArray[Any] | None]]


class Influence(NamedTuple):
    """What happens as `column` alone takes other values, each as often as training has it.

    `change` is the average move in the prediction's share of the vote or, in regression, in the
    prediction. That share or prediction then runs from `lowest` to `highest`. `flips` is how often
    another class wins, and `flip` is the nearest such (value, class), if there is one.
    """

    column: Hashable
    change: float
    lowest: float
    highest: float
    flips: float = 0.0
    flip: tuple[Any, Any] | None = None


def influences(examples: Examples, row: Floats, probe: Probe) -> list[Influence]:
    """The greatest first. A wide table is probed in the columns where `row` is most unusual."""
    known = examples.rows[:: 1 + len(examples) // MOST_ROWS]
    columns, categorical = _worth_probing(known, row), examples.schema.categorical
    others = [_other_values(known[:, at], row[at], categorical[at]) for at in columns]
    ends = np.cumsum([1, *(len(values) for values, _ in others)])
    parts = [slice(*each) for each in pairwise(ends)]
    changed = np.tile(row, (ends[-1], 1))
    for column, part, (values, _) in zip(columns, parts, others, strict=True):
        changed[part, column] = values
    outcomes, answers = probe(changed)

    found = []
    for column, part, (values, often) in zip(columns, parts, others, strict=True):
        moved = outcomes[part] if len(values) else outcomes[:1]
        change = float(often @ np.abs(outcomes[part] - outcomes[0]))
        name = examples.schema.names[column]
        influence = Influence(name, change, float(moved.min()), float(moved.max()))
        if answers is not None and (flipped := answers[part] != answers[0]).any():
            first = part.start + int(flipped.argmax())
            flip = value_of(examples, changed[first], column), answers[first]
            influence = influence._replace(flips=float(often @ flipped), flip=flip)
        found.append(influence)
    return sorted(found, key=lambda influence: -influence.change)


def value_of(examples: Examples, row: Floats, column: int) -> Any:
    """One value of `row`, as the table had it."""
    return Column(examples.schema.fields[column], row[column : column + 1]).series().tolist()[0]


def _worth_probing(known: Floats, row: Floats) -> list[int]:
    if len(row) <= MOST_COLUMNS:
        return list(range(len(row)))
    differs: Integers = (known != row).sum(axis=0)
    return sorted((-differs).argsort(kind="stable")[:MOST_COLUMNS].tolist())


def _other_values(known: Floats, own: float, categorical: bool) -> tuple[Floats, Floats]:
    """The commonest categories first, or numbers from the nearest on; and how often each comes."""
    others = np.sort(known[~np.isnan(known) & (known != own)])
    values, counts = np.unique(others, return_counts=True)
    if not categorical and len(values) > MOST_VALUES:
        middles = (np.arange(MOST_VALUES) + 0.5) / MOST_VALUES * len(others)
        values, counts = np.unique(others[middles.astype(np.intp)], return_counts=True)
    keys = -counts if categorical or np.isnan(own) else np.abs(values - own)
    order = keys.argsort(kind="stable")[:MOST_VALUES]
    return values[order], counts[order] / max(1, counts[order].sum())
