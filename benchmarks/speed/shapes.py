"""The tables that are timed. All are seeded."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

CLASSES = 5
CLUSTERS = 20
LEVELS = 4  # values of a categorical column
VOCABULARY = 10_000
STOP_WORDS = 5  # the commonest, which are left out
DOCUMENT_LENGTH = 80


class Shape(NamedTuple):
    rows: int
    numeric: int
    queries: int
    target: float  # over the fastest peer
    k: int = 5
    categorical: int = 0
    whole: bool = False  # small whole numbers, as in letter-recognition

    @property
    def name(self) -> str:
        parts = [f"{self.numeric}{' integers' * self.whole}"] * bool(self.numeric)
        parts += [f"{self.categorical} categorical"] * bool(self.categorical)
        name = f"{self.rows // 1000}k × {' + '.join(parts)}, {self.queries // 1000}k"
        return name if self.k == 5 else f"{name}, k = {self.k}"


SHAPES = [
    Shape(200_000, 3, 50_000, 1.3),
    Shape(50_000, 8, 10_000, 2),
    Shape(50_000, 8, 10_000, 2, k=50),
    Shape(20_000, 16, 5_000, 2, whole=True),
    Shape(50_000, 64, 5_000, 2),
    Shape(50_000, 64, 5_000, 2, k=50),
    Shape(20_000, 784, 2_000, 1.3),
    Shape(50_000, 0, 5_000, 4, categorical=22),
    Shape(30_000, 6, 5_000, 3, categorical=8),
]


class Job(NamedTuple):
    """Numeric columns come first. The rest hold category codes."""

    name: str
    shape: Shape
    train: Any
    labels: Any
    queries: Any

    def as_given(self, matrix: Any) -> Any:
        """An array if it is all numbers, and otherwise a DataFrame with categories."""
        if not self.shape.categorical:
            return matrix
        columns = range(self.shape.numeric, matrix.shape[1])
        frame = pd.DataFrame(matrix).astype(dict.fromkeys(columns, int))
        return frame.astype(dict.fromkeys(columns, "category"))


def make_job(shape: Shape, *, clustered: bool) -> Job:
    random = np.random.default_rng(0)
    count = shape.rows + shape.queries
    clusters = random.integers(CLUSTERS, size=count)
    numbers = random.random((count, shape.numeric))
    codes = random.integers(LEVELS, size=(count, shape.categorical))
    if clustered:
        numbers = random.normal(scale=0.1, size=numbers.shape)
        numbers += random.random((CLUSTERS, shape.numeric))[clusters]
        typical = random.integers(LEVELS, size=(CLUSTERS, shape.categorical))[clusters]
        codes = np.where(random.random(codes.shape) < 0.6, typical, codes)
    matrix = np.hstack([np.floor(numbers * 16) if shape.whole else numbers, codes])
    name = f"{shape.name}, {'clustered' if clustered else 'uniform'}"
    labels = clusters[: shape.rows] % CLASSES
    return Job(name, shape, matrix[: shape.rows], labels, matrix[shape.rows :])


def letter_job(path: Path) -> Job:
    """UCI's letter-recognition, split as its creator did."""
    frame = pd.read_csv(path, header=None)
    matrix, labels = frame.iloc[:, 1:].to_numpy(float).copy("C"), pd.factorize(frame[0])[0]
    shape = Shape(16_000, 16, 4_000, 2)
    return Job(
        "letter-recognition, 16k, 4k", shape, matrix[:16_000], labels[:16_000], matrix[16_000:]
    )


def jobs(letter: Path | None, only: str) -> Iterator[Job]:
    for shape in SHAPES:
        if only in shape.name:
            yield make_job(shape, clustered=False)
            yield make_job(shape, clustered=True)
    if letter and only in "letter-recognition":
        yield letter_job(letter)


def word_counts(documents: int) -> Any:
    """Documents whose words follow Zipf's law, as a sparse matrix."""
    often = 1 / (STOP_WORDS + np.arange(VOCABULARY))
    owners = np.arange(documents).repeat(DOCUMENT_LENGTH)
    words = np.random.default_rng(0).choice(VOCABULARY, len(owners), p=often / often.sum())
    return csr_array((np.ones(len(words)), (owners, words)), shape=(documents, VOCABULARY))


def awkward_jobs() -> Iterator[Job]:
    shape, random = Shape(20_000, 16, 500, 0), np.random.default_rng(0)
    uniform = random.random((shape.rows + shape.queries, shape.numeric))
    tables = {
        "Identical rows": np.ones_like(uniform),
        "Two clusters 1e9 apart": uniform + 1e9 * random.integers(2, size=(len(uniform), 1)),
        "Sorted": np.sort(uniform, axis=0),
        "Heavy tails": random.standard_cauchy(uniform.shape),
        "Offset by 1e8": uniform + 1e8,
    }
    labels = random.integers(CLASSES, size=shape.rows)
    for name, matrix in tables.items():
        yield Job(name, shape, matrix[: shape.rows], labels, matrix[shape.rows :])
