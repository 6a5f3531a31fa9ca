"""The sheet's printed results through Python, and a Prolog program of our own."""

import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from knn_hy import InputError, lab

LOANS = lab.loans()
X, OTHERS = lab.hold_out(4, LOANS)
A, R = "approve", "reject"


def test_section_2():
    assert X == (4, A, {"emp": "yes", "buy": "car", "sex": "f", "married": "yes"})
    assert [lab.dist(X, y) for y in OTHERS] == [2, 2, 3, 1, 1, 2, 3, 2, 2, 3, 1]
    nearest = [(1, R), (1, A), (1, R), (2, A), (2, R), (2, A), (2, A), (2, A)]
    for k in (1, 3, 5, 7, 11):
        assert lab.neighbors(X, k, OTHERS)[:8] == nearest[:k]
    for k, rejects, approves in ((3, 2, 1), (5, 3, 2), (7, 3, 4), (11, 4, 7)):
        assert lab.sum(lab.neighbors(X, k, OTHERS)) == [(rejects, R), (approves, A)]


def test_sections_3_and_4():
    assert [lab.knn(X, k, OTHERS) for k in (1, 3, 11)] == [R, R, A]
    assert [lab.knnw(X, k, OTHERS) for k in (1, 3, 11)] == [R, R, R]
    assert weights(1, OTHERS) == [(1, R)]
    assert weights(3, OTHERS) == [(2, R), (1, A)]
    assert weights(5, OTHERS) == [(2.25, R), (1.25, A)]
    assert weights(11, OTHERS) == [(2.36111, R), (2.22222, A)]


def test_section_5_and_its_erratum():
    assert lab.repetitions(OTHERS) == [(7, 1), (8, 3), (10, 9)]
    distinct = lab.remove_repetitions(OTHERS)
    assert distinct == lab.without([1, 3, 9], OTHERS)
    assert lab.neighbors(X, 8, distinct) == [
        *[(1, R), (1, A), (1, R), (2, R), (2, A), (2, A), (3, A), (3, R)]
    ]
    assert [weights(k, distinct) for k in (1, 3)] == [[(1, R)], [(2, R), (1, A)]]
    assert weights(8, distinct) == [(2.36111, R), (1.61111, A)]
    assert weights(8, lab.without([1, 3, 8], OTHERS)) == [(2.36111, R), (1.75, A)]


def weights(k, examples):
    return [(round(weight, 5), label) for weight, label in lab.sumw(lab.neighbors(X, k, examples))]


def test_values_are_plain():
    assert type(lab.knn(X, 1, OTHERS)) is type(X.label) is type(X.attributes["emp"]) is str
    assert (type(X.attributes), type(lab.neighbors(X, 1, OTHERS)[0])) == (dict, tuple)


def test_agreement_with_swi_prolog(tmp_path):
    if not shutil.which("swipl"):
        pytest.skip("needs SWI-Prolog")
    generator = random.Random(2)

    def instance(width):
        names = generator.sample(range(width), width)
        return {f"a{name}": generator.choice("xyz") for name in names}

    def term(attributes):
        return f"[{','.join(f'{name}={value}' for name, value in attributes.items())}]"

    cases, expected = [], []
    for _ in range(300):
        width, size = generator.randint(1, 6), generator.randint(1, 25)
        examples = [(n, generator.choice("pqr"), instance(width)) for n in range(size)]
        x, k = instance(width), generator.randint(1, size)
        facts = ",".join(f"example({n},{label},{term(y)})" for n, label, y in examples)
        cases.append(f"case([{facts}], {term(x)}, {k}).")
        nearest = lab.neighbors(x, k, examples)
        lists = (nearest, lab.sum(nearest), lab.sumw(nearest))
        shown = ",".join(f"[{','.join(f'{n}-{label}' for n, label in ps)}]" for ps in lists)
        expected.append(f"[{shown},{lab.knn(x, k, examples)},{lab.knnw(x, k, examples)}]")
    (tmp_path / "cases.pl").write_text("\n".join(cases))
    files = [Path(__file__).with_name("oracle.pl"), tmp_path / "cases.pl"]
    printed = subprocess.check_output(["swipl", "-g", "main", "-t", "halt", *files], text=True)
    assert printed.split() == expected


@pytest.mark.parametrize(
    ("call", "problem"),
    [
        (lambda: lab.knn({**X.attributes, "age": 3}, 1, OTHERS), "'age' of the instance is not in"),
        (lambda: lab.knn({"emp": "yes"}, 1, OTHERS), "the instance lacks attribute 'buy'"),
        (lambda: lab.knn(X, 12, OTHERS), "k is 12, but there are only 11 examples"),
        (lambda: lab.knnw(X, 1, []), "there are no examples"),
        (lambda: lab.knn(X, 1, [*OTHERS, (13, A, {"emp": "no"})]), "example 13 lacks attribute"),
        (lambda: lab.dist({"a": float("nan")}, {"a": 1}), "attribute 'a' is nan"),
        (lambda: lab.hold_out(13, LOANS), "no examples have the number 13"),
        (lambda: lab.sumw([(-1, A)]), "is not one"),
    ],
)
def test_bad_input(call, problem):
    with pytest.raises(InputError, match=problem):
        call()


@pytest.fixture
def read(tmp_path):
    def read(text, *arguments):
        (tmp_path / "f.pl").write_bytes(text.encode())
        return lab.read_examples(tmp_path / "f.pl", *arguments)

    return read


def test_a_fact_file_as_people_have_it(read):
    text = (
        "\ufeff/* example(0, no, [a=1]).\r\n it's gone */\r\n"
        ":- dynamic example/3.\r\n"
        "son(a, 'b. c').  size(0'.).\r\n"
        "example( 1 , yes ,\r\n  [ a = -1.5, b='It''s 50%' ] ). % example(2, no, [a=1]).\r\n"
        "test(3, no, [a=2, b=x]).\r\n"
        "example(N, C, L) :- test(N, C, L).\r\n"
        'example(4,+,[b="y",a=2]).\x1a'
    )
    assert read(text) == [(1, "yes", {"a": -1.5, "b": "It's 50%"}), (4, "+", {"a": 2, "b": "y"})]
    assert read(text, "test") == [(3, "no", {"a": 2, "b": "x"})]


def test_values_read_as_prolog_reads_them(read):
    text = r"example(1, '\u00e9', [age=10-20, size=as-is, n=0x1F, c=0'a, q='\x41\\n', f=1e3])."
    values = {"age": "10-20", "size": "as-is", "n": 31, "c": 97, "q": "A\n", "f": 1000.0}
    assert read(text) == [(1, "é", values)]


def test_slips_that_can_mean_only_one_thing_are_forgiven_in_data(read):
    text = "a likes b. example(1,+1,[t=-5,v=?,doors=5more,sex=F,table=public]).example(2,-,[t=1])."
    values = {"t": -5, "v": "?", "doors": "5more", "sex": "F", "table": "public"}
    assert read(text) == [(1, 1, values), (2, "-", {"t": 1})]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("example(1, a, [x=1])\nexample(2, a, [x=1]).", "line 2, column 1: expected a full stop"),
        ("Loan data\nexample(1, a, [x=1]).", "line 1, column 6: expected a full stop"),
        ("example(1, a, [x=1])\nf(X) :- g(X).\nexample(2, a, [x=1]).", "line 2, column 1"),
        (":- dynamic f/1\nexample(1, a, [x=1]).\nexample(2, a, [x=1]).", "line 2, column 1"),
        ("example(1, a, [x=1, x=2]).", "line 1: 'x' is given twice"),
        ("example(1, a, [x]).", "expected name=value, found x"),
        ("example(1, a, [x=1", "found the end"),
        ("/* example(1, a, [x=1]).", "this /* is never closed"),
        ("son(a, b\nexample(1, a, [x=1]).", "line 2, column 1"),
        ("example(1, a, [x=1]),\nexample(2, a, [x=1]).", "line 1: expected a full stop"),
        ("example(1, [x=1]).", "line 1: expected example(Number, Class, ["),
        ("example(1, 'a\\qb', [x=1]).", "column 12: unknown escape \\q"),
        ("son(a, b).", "has no example("),
    ],
)
def test_a_bad_fact_is_never_skipped(read, text, problem):
    with pytest.raises(InputError, match=re.escape(problem)):
        read(text)
