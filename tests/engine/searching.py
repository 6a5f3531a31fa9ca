"""Random tables, and the neighbours that each search finds in them."""

import math

import numpy as np

from knn_hy.ml.engine import Metric, Norm
from knn_hy.ml.engine.plain_index import PlainIndex
from knn_hy.ml.engine.querying import query_index
from knn_hy.ml.engine.scan import scan
from knn_hy.ml.engine.search import build_index

NUMBERS = {
    "normal": lambda random, shape: random.normal(size=shape),
    "one decimal": lambda random, shape: random.normal(size=shape).round(1),
    "duplicates": lambda random, shape: random.integers(2, size=shape) * 1.0,
    "offset 1e8": lambda random, shape: random.normal(size=shape).round(1) + 1e8,
    "1e-20": lambda random, shape: random.normal(size=shape) * 1e-20,
    "1e20": lambda random, shape: random.normal(size=shape) * 1e20,
    "squares underflow": lambda random, shape: random.normal(size=shape) * 1e-161,
    "near the limit": lambda random, shape: random.uniform(-1, 1, shape) * 1e150,
    "far clusters": lambda random, shape: (
        random.normal(size=shape) + 1e9 * random.integers(2, size=(shape[0], 1))
    ),
    "heavy tails": lambda random, shape: random.standard_cauchy(shape) ** 3,
    "sorted": lambda random, shape: np.sort(random.normal(size=shape), axis=0),
    # Far more rows lie at nearly the k-th distance than the rounded copies can tell apart.
    "shell": lambda random, shape: _on_a_shell(random, shape),
}
SIZES = [1, 2, 15, 16, 17, 63, 64, 65, 255, 256, 257, 511, 512, 513, 1025, 2047, 2048, 2049, 4097]
WIDTHS = [1, 2, 3, 7, 8, 9, 16, 17, 50]
QUERIES = 9


def _on_a_shell(random, shape):
    points = random.normal(size=shape)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    points[-QUERIES:] *= 1e-5
    return points


def random_case(kind, seed):
    """Rows, metric, queries, k and margin, with sizes around the edges of strips and leaves."""
    random = np.random.default_rng([seed, *kind.encode()])
    count, width = int(random.choice(SIZES)), int(random.choice(WIDTHS))
    table = NUMBERS[kind](random, (count + QUERIES, width))
    categorical = random.random(width) < random.choice([0, 0, 0.4, 1])
    costs = categorical * random.choice([1, 0.3, 7], size=random.choice([1, width]))
    codes = random.integers(random.choice([2, 5, 400]), size=table.shape)
    codes[-2:][random.random((2, width)) < 0.3] = -1
    table = np.where(categorical, codes, table)
    k = min(count, int(random.choice([1, 5, 17, 50, 600, count])))
    margin = [None, 1e-6][random.integers(2)]
    return table[:count], Metric(Norm(random.integers(3)), costs), table[count:], k, margin


def gathered(search, count):
    """For each query, its (distance, row) pairs."""
    lines = [None] * count

    def receive(found):
        for query, distances, rows in zip(*found, strict=True):
            assert lines[query] is None
            pairs = zip(distances.tolist(), rows.tolist(), strict=True)
            lines[query] = [pair for pair in pairs if pair[0] < math.inf]

    search(receive)
    return lines


def by_scan(rows, metric, queries, k, margin):
    return gathered(
        lambda receive: [*map(receive, scan(rows, metric, queries, k, margin))], len(queries)
    )


def by_screen(rows, metric, queries, k, margin, workers=1, with_tree=False):
    index = PlainIndex(rows, metric, with_tree=with_tree)
    return gathered(lambda receive: index.run(queries, k, margin, workers, receive), len(queries))


def by_index(rows, metric, queries, k, margin, workers=1):
    index = build_index(rows, metric, workers)
    return gathered(
        lambda receive: query_index(index, queries, k, margin, workers, receive), len(queries)
    )


def by_definition(rows, distance, queries, k, margin):
    lines = []
    for query in queries.tolist():
        pairs = sorted((distance(query, row), number) for number, row in enumerate(rows.tolist()))
        kth = pairs[k - 1][0]
        reach = kth + kth * (margin or 0)
        lines.append(pairs[:k] if margin is None else [pair for pair in pairs if pair[0] <= reach])
    return lines


def compare_with_scan(seeds):
    for kind in NUMBERS:
        for seed in seeds:
            case = random_case(kind, seed)
            assert by_index(*case) == by_scan(*case), (kind, seed)
