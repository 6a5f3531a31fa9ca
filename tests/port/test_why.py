"""The account of a vote follows the definitions in use, and agrees with the call."""

import random
import re
from functools import partial

import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

import knn_hy
from knn_hy import lab
from knn_hy.api.why import why

WINE = knn_hy.wine()
TRAIN = knn_hy.sample(WINE, 45)
X, OTHERS = lab.hold_out(4, lab.loans())
ROWS = [[3, 4, "a"], [0, 6, "b"], [9, 9, "b"]]


def with_own(**definitions):
    def process(x, train):
        return [row[-1] for row in sorted(train, key=partial(current("distance"), x))]

    def current(name):
        return ({"process": process} | definitions).get(name) or getattr(knn_hy, name)

    return partial(why, current, "classify")


def test_the_rows_and_distances_are_scikit_learns():
    rows = np.array(WINE[::3])
    distances, places = NearestNeighbors().fit(rows[:, :-1]).kneighbors([WINE[1][:-1]], 3)
    lines = knn_hy.why(WINE[1][:-1], rows, 3).split("\n")
    for line, place, distance in zip(lines[1:4], places[0], distances[0], strict=True):
        assert [*map(float, line.split())] == pytest.approx(
            [place, distance, rows[place, -1]], 1e-5
        )
    assert lines[4].startswith("-- k = 3 cuts here")


def test_it_always_agrees_with_classify():
    generator = random.Random(0)
    for _ in range(100):
        rows = [[*generator.choices(range(3), k=2), generator.choice("abc")] for _ in range(8)]
        x, k = generator.choices(range(3), k=2), generator.randint(1, 8)
        account, answer = knn_hy.why(x, iter(rows), k), knn_hy.classify(x, rows, k)
        labels = [line.split()[-1] for line in account.split("\n")[1 : k + 1]]
        assert labels == knn_hy.process(x, rows)[:k]
        assert (account.answer, account.split("\n")[-1]) == (answer, f"classify answers {answer}.")
        assert ("A tie" in account) == ("comes last" in account)


def test_proline_swamps_the_rest():
    squares = (np.array(TRAIN)[:, :-1] - WINE[176][:-1]) ** 2
    share = (squares[:, 12] / squares.sum(axis=1)).mean()
    assert re.search(
        rf"rows\ncolumn 12 \(proline\) .* {share:.1%}\n", knn_hy.why(WINE[176], TRAIN, 3)
    )


def test_the_shares_follow_a_redefined_distance():
    manhattan = with_own(distance=lambda x, y: abs(x[0] - y[0]) + abs(x[1] - y[1]))
    assert re.search(r"\n1 +6 +b\n0 +7 +a\n(?s:.*)column 1 +78.6%", manhattan([0, 0], ROWS, 2))
    largest = with_own(distance=lambda x, y: max(abs(x[0] - y[0]), abs(x[1] - y[1])))
    assert "not a sum over the columns" in largest([0, 0], ROWS, 2)


def test_a_redefined_process_or_classify_is_not_misreported():
    backwards = with_own(process=lambda x, train: ["b", "b", "a"])
    assert "process does not rank by distance. Its first 2 are: b b" in backwards([0, 0], ROWS, 2)
    stubborn = with_own(classify=lambda x, train, k: "z")([0, 0], ROWS, 1)
    assert "z, does not have the most votes" in stubborn
    assert stubborn.endswith("by other means.\n\nclassify answers z.")


def test_the_labs_votes():
    tied = lab.why(X, 2, OTHERS)
    assert "-- k = 2 cuts here, between equal distances" in tied
    assert (
        "A tie between reject and approve went to reject, whose nearest neighbour comes first"
        in tied
    )
    weighted = lab.why(X, 11, OTHERS, weighted=True)
    assert "1 at distance 1, 0.25 at distance 2, 0.111111 at distance 3" in weighted
    assert "2.36111 for class reject, 2.22222 for class approve" in weighted
    assert "Only the exact matches" in lab.why(X, 3, lab.loans(), weighted=True)


def test_labels_cannot_steer_the_terminal():
    assert "\x1b" not in knn_hy.why([0], [[0, "\x1bc"], [1, "\x1bd"]], 2)
