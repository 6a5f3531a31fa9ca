import numpy as np
import pytest
from scipy.stats import chi2, chi2_contingency

import knn_hy
from knn_hy.port.tables import chisq_tail


def test_show_table():
    assert knn_hy.show_table([(("b", "a"), 1), (("a", "a"), 12), (("b", "b"), 3)]).split("\n") == [
        "true \\ predicted   a  b  total",
        "a                 12  0     12",
        "b                  1  3      4",
        "total             13  3     16",
        "accuracy: 15 of 16 (93.8%)",
    ]


@pytest.mark.parametrize(
    ("counts", "printed_by_r"),
    [
        ([[12, 7], [5, 9]], "continuity correction\nX-squared = 1.456, df = 1, p-value = 0.2276"),
        ([[30, 7], [5, 29]], "df = 1, p-value = 8.755e-08"),
        ([[3, 3], [3, 3]], "Pearson's Chi-squared test\nX-squared = 0, df = 1, p-value = 1"),
    ],
)
def test_rs_wording(counts, printed_by_r):
    assert str(knn_hy.chisq_test(counts)).endswith(printed_by_r)


def test_agreement_with_scipy():
    generator = np.random.default_rng(0)
    for _ in range(100):
        counts = generator.integers(1, 12, generator.integers(2, 5, 2))
        theirs = chi2_contingency(counts)
        assert knn_hy.chisq_test(counts)[:3] == pytest.approx((theirs[0], theirs[2], theirs[1]))


@pytest.mark.parametrize("df", [1, 2, 3, 4, 9, 100, 2401, 40_000])
def test_the_tail_agrees_with_scipy_from_end_to_end(df):
    for chance in (1, 1 - 1e-9, 0.9, 0.5, 0.05, 1e-6, 1e-16, 1e-250):
        statistic = chi2.isf(chance, df)
        assert chisq_tail(statistic, df) == pytest.approx(chi2.sf(statistic, df), rel=1e-9, abs=0)


def test_a_class_that_is_never_predicted_is_left_out():
    table = [((1, 1), 9), ((2, 2), 8), ((3, 1), 2), ((3, 2), 4)]
    assert knn_hy.chisq_test(table) == knn_hy.chisq_test([[9, 0], [0, 8], [2, 4]])


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ([((1, 1), 9), ((2, 1), 8)], "two predicted classes"),
        ([[1, 2], [3]], "one length"),
        ([[1, -2], [3, 4]], "at least 0, not -2"),
        ([("ab", 2)], "is not such an entry"),
    ],
)
def test_bad_tables(table, problem):
    with pytest.raises(knn_hy.InputError, match=problem):
        knn_hy.chisq_test(table)
