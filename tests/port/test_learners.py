import random

import pytest
from scipy.io import arff
from sklearn.naive_bayes import CategoricalNB

from knn_hy import lab

LOANS = lab.loans()


def random_examples(seed, size=30):
    generator = random.Random(seed)
    return [
        (n, generator.randrange(3), {name: generator.randrange(3) for name in "abcd"})
        for n in range(size)
    ]


def mistakes(model, examples):
    return [number for number, label, x in examples if model.predict(x) != label]


def test_naive_bayes_on_the_loans():
    model, distinct = lab.naive_bayes(LOANS), lab.remove_repetitions(LOANS)
    assert mistakes(model, LOANS) == [4, 5]
    assert round(model.probabilities(LOANS[3])["reject"], 4) == 0.5294
    assert mistakes(lab.naive_bayes(distinct), distinct) == [5]


@pytest.mark.parametrize("seed", range(5))
def test_naive_bayes_agrees_with_scikit_learn(seed):
    examples = random_examples(seed)
    rows = [[*x.values()] for _, _, x in examples]
    theirs = CategoricalNB(alpha=1e-12).fit(rows, [label for _, label, _ in examples])
    model = lab.naive_bayes(examples)
    for (_, _, x), expected in zip(examples, theirs.predict_proba(rows), strict=True):
        assert model.probabilities(x) == pytest.approx(dict(enumerate(expected)), abs=1e-9)


def test_id3_grows_the_well_known_weather_tree(shared):
    rows, meta = arff.loadarff(shared / "data" / "weather.nominal.arff")
    examples = [
        (n, row["play"].decode(), {name: row[name].decode() for name in meta.names()[:-1]})
        for n, row in enumerate(rows)
    ]
    assert lab.id3(examples).root == (
        "outlook",
        {
            "sunny": ("humidity", {"high": {"no": 3}, "normal": {"yes": 2}}),
            "overcast": {"yes": 4},
            "rainy": ("windy", {"FALSE": {"yes": 3}, "TRUE": {"no": 2}}),
        },
    )


@pytest.mark.parametrize("learn", [lab.id3, lab.lgg, lab.search])
@pytest.mark.parametrize("seed", range(5))
def test_consistent_examples_are_all_fitted(learn, seed):
    examples = [
        *{tuple(example[2].values()): example for example in random_examples(seed)}.values()
    ]
    assert mistakes(learn(examples), examples) == []


def test_lgg_keeps_what_search_leaves_out():
    examples = [(1, "p", "a=x, b=y, c=u"), (2, "p", "a=x, b=y, c=v"), (3, "n", "a=z, b=z, c=u")]
    assert str(lab.lgg(examples)).split("\n")[0] == "if a=x and b=y then p"
    assert str(lab.search(examples)) == "if a=x then p\nif a=z then n"


@pytest.mark.parametrize(
    ("learn", "on_contradiction", "on_new_value"),
    [
        (lab.naive_bayes, "a tie (p, n)", "every class scores 0"),
        (lab.id3, "a tie (p, n)", "no branch for a=y"),
        (lab.lgg, "rules disagree (p, n)", "no rule covers it"),
        (lab.search, "rules disagree (p, n)", "no rule covers it"),
    ],
)
def test_models_say_so_rather_than_guess(learn, on_contradiction, on_new_value):
    model = learn([(1, "p", {"a": "x"}), (2, "n", {"a": "x"})])
    assert model.predict({"a": "x"}) == lab.Undecided(on_contradiction)
    assert model.predict({"a": "y"}) == lab.Undecided(on_new_value)


def test_the_comparison_holds_its_example_out():
    rows = [line.split() for line in lab.compare_learners(4, LOANS).split("\n")]
    right = sum(lab.knn(e, 3, lab.without([e.number], LOANS)) == e.label for e in LOANS)
    assert f"knn, k = 3 all 12 reject {right} {12 - right} 0".split() in rows
    assert len(rows) == 13
