"""Every path finds the definition's rows at the definition's distances, bit for bit."""

import math

import numpy as np
import pytest
from engine.searching import NUMBERS, by_definition, by_index, by_scan, by_screen, random_case

import knn_hy
from knn_hy.ml.engine import Metric, Norm
from knn_hy.ml.engine.bitmap_index import BitmapIndex
from knn_hy.ml.engine.float_screen import FloatScreen
from knn_hy.ml.engine.kd_screen import KdScreen
from knn_hy.ml.engine.search import build_index


def hy_distance(one, other):
    return knn_hy.distance([*one, "label"], [*other, "label"])


def plain_python(metric):
    def distance(one, other):
        total = 0.0
        for left, right, cost in zip(one, other, metric.mismatch_costs.tolist(), strict=True):
            gap = cost * (left != right) if cost else abs(left - right)
            total = [total + gap * gap, total + gap, max(total, gap)][metric.norm]
        return math.sqrt(total) if metric.norm is Norm.EUCLIDEAN else total

    return distance


@pytest.mark.parametrize("kind", NUMBERS)
@pytest.mark.parametrize(("count", "width", "k"), [(1, 9, 1), (257, 3, 257), (513, 17, 5)])
def test_all_searches_equal_the_hy_distance(kind, count, width, k):
    table = NUMBERS[kind](np.random.default_rng(count), (count + 2, width))
    rows, queries, metric = table[:count], table[count:], Metric(Norm.EUCLIDEAN, np.zeros(width))
    expected = by_definition(rows, hy_distance, queries, k, None)
    assert by_scan(rows, metric, queries, k, None) == expected
    assert by_scan(rows, metric, queries[:1], k, None) == expected[:1]
    assert by_index(rows, metric, queries, k, None) == expected
    assert by_screen(rows, metric, queries, k, None) == expected


@pytest.mark.parametrize("seed", range(30))
def test_the_scan_equals_plain_python_for_every_norm_and_for_categories(seed):
    rows, metric, queries, k, margin = random_case("one decimal", seed)
    rows, queries, k = rows[:300], queries[-3:], min(k, 300)
    expected = by_definition(rows, plain_python(metric), queries, k, margin)
    assert by_scan(rows, metric, queries, k, margin) == expected


@pytest.mark.parametrize("kind", NUMBERS)
def test_the_compiled_and_screened_searches_equal_the_scan(kind):
    for seed in range(30):
        case = random_case(kind, seed)
        assert by_index(*case) == by_screen(*case) == by_scan(*case), seed


@pytest.mark.parametrize("norm", Norm)
@pytest.mark.parametrize("kind", NUMBERS)
def test_the_screens_keep_every_row_that_nearly_ties(kind, norm):
    table = NUMBERS[kind](np.random.default_rng(norm), (3009, 3))
    rows, queries = table[:3000], table[3000:]
    for k, margin in [(1, None), (7, 1e-6), (20, 0.1)]:
        case = rows, Metric(norm, np.zeros(3)), queries, k, margin
        assert by_screen(*case) == by_screen(*case, with_tree=True) == by_scan(*case)


@pytest.mark.parametrize("norm", Norm)
def test_the_float_screen_allows_for_rounding(norm):
    """The rows lie a few float32 steps apart, and the queries ever farther from them."""
    random = np.random.default_rng(0)
    rows = random.normal(size=(2000, 5))
    rows[:100] = rows[0] + 3 + random.normal(size=(100, 5)) * 3e-7
    for distance in (1e-7, 1e-3, 1, 1e3, 1e9, 1e140):
        queries = rows[0] + distance * random.random((9, 5))
        case = rows, Metric(norm, np.zeros(5)), queries, 3, None
        assert by_screen(*case) == by_scan(*case), distance


@pytest.mark.parametrize("norm", Norm)
@pytest.mark.parametrize("codes", [0, 4, 400])
def test_the_screens_leave_few_rows_to_measure(norm, codes):
    random = np.random.default_rng(0)
    table = random.normal(size=(5050, 4)) + 1e8
    if codes:
        table[:, 0] = random.integers(codes, size=len(table))
    metric = Metric(norm, np.array([0.01 * bool(codes), 0, 0, 0]))
    for kind in [FloatScreen.if_suited] if codes else [FloatScreen.if_suited, KdScreen]:
        owners, _ = kind(table[:5000], metric).candidates(table[5000:], 5, 1e-6)
        assert len(owners) < 50 * 6


@pytest.mark.parametrize("margin", [None, 1e-6])
@pytest.mark.parametrize("width", [1, 8, 9, 130, 255])
def test_bitmaps_equal_the_scan(width, margin):
    random = np.random.default_rng(width)
    rows, queries = random.integers(3, size=(1500, width)), random.integers(-1, 4, (70, width))
    case = rows * 1.0, Metric(Norm.EUCLIDEAN, np.full(width, 0.3)), queries * 1.0, 7, margin
    assert isinstance(build_index(*case[:2], 1), BitmapIndex)
    assert by_index(*case) == by_scan(*case)


@pytest.mark.parametrize("norm", Norm)
@pytest.mark.parametrize(("numeric", "categorical"), [(784, 0), (2, 1100)])
def test_very_wide_tables(norm, numeric, categorical):
    random = np.random.default_rng(0)
    table = np.hstack([random.random((605, numeric)), random.integers(9, size=(605, categorical))])
    metric = Metric(norm, np.repeat([0.0, 1.0], [numeric, categorical]))
    case = table[:600], metric, table[600:], 5, 1e-6
    assert by_index(*case) == by_screen(*case) == by_scan(*case)


def test_threads_and_batches_change_nothing_in_a_deep_tree():
    table = np.random.default_rng(0).normal(size=(159_000, 2))
    table[:300] = table[-1]  # ties that the probe does not see
    rows, queries, metric = table[:150_000], table[150_000:], Metric(Norm.EUCLIDEAN, np.zeros(2))
    found = by_index(rows, metric, queries, 5, 1e-6, workers=3)
    assert found == by_index(rows, metric, queries, 5, 1e-6, workers=1)
    assert found[-100:] == by_scan(rows, metric, queries[-100:], 5, 1e-6)
    assert found[-1:] == by_index(rows, metric, queries[-1:], 5, 1e-6)
    assert found == by_screen(rows, metric, queries, 5, 1e-6, with_tree=True)
    assert found[-200:] == by_screen(rows, metric, queries[-200:], 5, 1e-6, workers=2)
    assert len(found[-1]) == 300
