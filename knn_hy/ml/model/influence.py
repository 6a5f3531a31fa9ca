"""What an answer depends on: how it moves as one column takes other values that training has."""

from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model.examples import Examples
from knn_hy.ml.schema import Column

MOST_VALUES = 20  # that are spread over each column
RIVALS = 10  # the nearest rows of other classes, whose values are tried too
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
    rivals = _rivals(examples, row, probe)
    others = [
        _other_values(known[:, at], row[at], categorical[at], telling)
        for at, telling in zip(
            columns, _telling_values(examples, rivals, row, columns), strict=True
        )
    ]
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


def _rivals(examples: Examples, row: Floats, probe: Probe) -> Integers:
    """The rows of other classes than the one that is predicted."""
    answers = probe(row[None])[1]
    if answers is None or examples.classes is None:
        return np.empty(0, dtype=np.intp)
    rows = np.flatnonzero(examples.targets != examples.classes.tolist().index(answers[0]))
    return rows[:: 1 + len(rows) // MOST_ROWS]


def _telling_values(
    examples: Examples, rivals: Integers, row: Floats, columns: list[int]
) -> Iterator[Floats]:
    """For each column, its extremes, and what the `rivals` have that are nearest in the others."""
    lowest, highest = np.fmin.reduce(examples.rows)[columns], np.fmax.reduce(examples.rows)[columns]
    theirs = examples.rows[rivals[:, None], columns]
    is_code = np.array(examples.schema.categorical)[columns]
    gaps = np.abs(theirs - row[columns]) / np.where(highest > lowest, highest - lowest, 1)
    gaps = np.nan_to_num(np.where(is_code, gaps > 0, gaps))
    distances = gaps.sum(axis=1)
    for at in range(len(columns)):
        nearest = (distances - gaps[:, at]).argsort(kind="stable")[:RIVALS]
        yield np.r_[theirs[nearest, at], [] if is_code[at] else [lowest[at], highest[at]]]


def _other_values(
    known: Floats, own: float, categorical: bool, telling: Floats
) -> tuple[Floats, Floats]:
    """The commonest categories first, or numbers from the nearest on; and how often each comes.

    A number stands for the values of training that are nearest to it.
    """
    others, telling = (np.sort(each[~np.isnan(each) & (each != own)]) for each in (known, telling))
    values, counts = np.unique(others, return_counts=True)
    if categorical:
        values = values[(-counts).argsort(kind="stable")[:MOST_VALUES]]
    elif len(values) > MOST_VALUES:
        middles = (np.arange(MOST_VALUES) + 0.5) / MOST_VALUES * len(others)
        values = others[middles.astype(np.intp)]
    values = np.union1d(values, telling)
    if categorical:
        counts = others.searchsorted(values, "right") - others.searchsorted(values)
    else:
        nearest = ((values[1:] + values[:-1]) / 2).searchsorted(others)
        counts = np.bincount(nearest, minlength=len(values))
    counts = counts.clip(min=1)  # a telling value may lie outside the sample
    keys = -counts if categorical or np.isnan(own) else np.abs(values - own)
    order = keys.argsort(kind="stable")
    return values[order], counts[order] / max(1, counts.sum())
