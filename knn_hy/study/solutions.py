"""What each exercise's function should give, and the inputs on which it is tried."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from random import Random
from statistics import fmean, pstdev
from typing import Any

Row = list[Any]
Case = tuple[Any, ...]

_RANDOM_CASES = 40


class Solutions:
    """A method for each exercise. Those that classify use the `classify` that is in use."""

    def __init__(self, classify: Callable[[Row, list[Row], int], Any]) -> None:
        self._classify = classify

    def manhattan(self, x: Row, y: Row) -> Any:
        return sum(abs(i - j) for i, j in zip(x[:-1], y[:-1], strict=True))

    def accuracy(self, rows: list[Row], train: list[Row], k: int) -> Fraction:
        return Fraction(sum(self._classify(row, train, k) == row[-1] for row in rows), len(rows))

    def z_scores(self, numbers: Row) -> Row:
        return [_z_score(number, numbers) for number in numbers]

    def scale(self, row: Row, train: list[Row]) -> Row:
        columns = [[*column] for column in zip(*train, strict=True)]
        return [*map(_z_score, row[:-1], columns), row[-1]]

    def vote(self, labels: Row) -> Any:
        return max(labels, key=labels.count)

    def weighted_vote(self, distances: Row, labels: Row) -> Any:
        if matches := distances.count(0):
            return self.vote(labels[:matches])
        weights = dict.fromkeys(labels, Fraction(0))
        for distance, label in zip(distances, labels, strict=True):
            weights[label] += Fraction(1, distance**2)
        return max(labels, key=weights.__getitem__)

    def leave_one_out(self, rows: list[Row], k: int) -> int:
        return sum(
            self._classify(row, type(rows)(rows[:place] + rows[place + 1 :]), k) == row[-1]
            for place, row in enumerate(rows)
        )

    def best_k(self, rows: list[Row], largest: int) -> int:
        return max(range(1, largest + 1), key=lambda k: self.leave_one_out(rows, k))


def _z_score(number: float, column: Row) -> float:
    return (number - fmean(column)) / spread if (spread := pstdev(column)) else 0


_LINE = [[0, 1], [1, 1], [3, 2], [6, 2], [7, 2]]

# The first is the exercise's example. The others are small, and each catches a common slip.
_CHOSEN: dict[str, list[Case]] = {
    "manhattan": [([1, 5, 1], [4, 1, 1]), ([0, 0, 1], [1, 1, 3]), ([0.5, 1], [2, 1])],
    "accuracy": [([[1, 1], [4, 1], [9, 2]], [[0, 1], [5, 2]], 1), ([[1, 2]], [[0, 1]], 1)],
    "z_scores": [([1, 1, 5, 5],), ([1, 2, 6],), ([3, 3],)],
    "scale": [([4, 10, 2], [[1, 10, 1], [3, 30, 2]]), ([2, 7, 1], [[1, 5, 1], [3, 5, 2]])],
    "vote": [([3, 1, 1, 3, 2],), ([1, 2],), ([2, 1],), ([1, 2, 2],), ([0],)],
    "weighted_vote": [
        ([1, 2, 2], [1, 2, 2]),
        ([2, 3, 3], [1, 2, 2]),
        ([3, 4, 4], [1, 2, 2]),
        ([0, 0, 0, 1], [1, 2, 2, 1]),
    ],
    "leave_one_out": [(_LINE, 1), ([[0, 1], [0, 1], [5, 2]], 1)],
    "best_k": [([[0, 1], [1, 1], [2, 2], [3, 1], [4, 1], [5, 1]], 3), (_LINE, 1)],
}


def cases(name: str) -> Iterator[Case]:
    """Arguments for the function `name`: the chosen ones, then the same random ones each time."""
    yield from _CHOSEN[name]
    random = Random(name)
    for index in range(_RANDOM_CASES):
        yield _random_cases(random, size=4 + index // 8)[name]


def _random_cases(random: Random, size: int) -> dict[str, Case]:
    width, k = random.randint(1, 3), random.randint(1, size - 1)

    def rows(count: int) -> list[Row]:
        return [[*random.choices(range(-3, 7), k=width), random.randrange(3)] for _ in range(count)]

    labels = random.choices(range(3), k=size)
    # Powers of two, so that weights add up exactly in floats too.
    distances = sorted(random.choices([0, 1, 2, 4], weights=[1, 3, 6, 6], k=size))
    return {
        "manhattan": (*rows(2),),
        "accuracy": (rows(3), rows(size), k),
        "z_scores": (random.choices(range(-5, 20), k=size),),
        "scale": (*rows(1), rows(size)),
        "vote": (labels,),
        "weighted_vote": (distances, labels),
        "leave_one_out": (rows(size), k),
        "best_k": (rows(size), k),
    }
