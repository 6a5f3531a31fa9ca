"""What our Prolog lacks, or cannot finish, ends in an error that says so."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knn_hy.prolog import solver, terms, writer
from knn_hy.prolog.reader import Reader
from knn_hy.prolog.tokens import query_end


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        ("catch(true, _, true).", "catch/3 is not in your program, or in this small Prolog"),
        ("op(700, xfx, likes).", "op/3"),
        ("X is random(3).", "`random/1' is not a function"),
        ("X = 1r3.", "no rational or infinite numbers"),
        ("format('~t~20|').", "but not ~t"),
        ("use_module(library(clpfd)).", "no module library(clpfd)"),
        ("X is 7 ** 7 ** 7.", "priority clash"),
        ("X is 7 ^ 7 ^ 77.", "over the limit of 1,000,000 bits"),
        ("X = " + "[" * 500 + "]" * 500 + ".", "nest beyond the limit"),
        ("1 <= 2.", "Prolog writes it =<"),
        ("write('a).", "column 10: this ' is never closed"),
        ("true", "expected a full stop"),
    ],
)
def test_refusals(ask, query, problem):
    assert problem in ask(query)


def test_deep_recursion_and_deep_terms_work(ask):
    ask("assertz(peano(0, z)), assertz((peano(N, s(P)) :- N > 0, M is N - 1, peano(M, P), true)).")
    query = "once(peano(5000, P)), copy_term(P, Q), P == Q, assertz(kept(P)), kept(Q)."
    assert ask(query) == f"P = Q, Q = {'s(' * 5000}z{')' * 5000}."


@pytest.mark.parametrize("rule", ["p(X) :- p(X), q", "p(X) :- p(s(X))", "p(X) :- \\+ p(X)"])
def test_runaway_recursion_is_stopped(ask, monkeypatch, rule):
    monkeypatch.setattr(solver, "MAX_OBJECTS", 10_000)
    assert "Stack limit exceeded" in ask(f"assertz(({rule})), p(0).")


@pytest.mark.parametrize(
    "use", ["true", "length(X, _)", "write(X)", "Y = [a|Y], X = Y", "Y = [a|Y], X == Y", "_ is N"]
)
def test_a_cyclic_term_is_refused(ask, monkeypatch, use):
    for module in (terms, solver, writer):
        monkeypatch.setattr(module, "MAX_PARTS", 1000)
    assert "cyclic" in ask(f"X = [a|X], N = N + 1, {use}.")


def test_a_query_ends_at_its_full_stop():
    query = "?- X = 'a. b', Y = 1.5, Z =.. [f, 0'.] /* c. */ % d.\n. % load"
    assert query_end(f"(f) {query}\n(g)", 4) == 4 + len(query)
    assert [query_end(query[:cut]) for cut in (2, 12 + 2, 40, 53)] == [None] * 4


PIECES = r"a X _ 1 1.5 - + = , | ( ) [ ] { } f( . ' \" ` % /* */ :- \ \+ 0' \x e é dynamic".split()


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(st.sampled_from([*PIECES, " ", "\n"]) | st.text(max_size=1), max_size=8))
def test_whatever_is_read_can_be_written_and_read_again(pieces):
    sentences = []
    with suppress(terms.PrologError):
        sentences = [*Reader("".join(pieces) + " .", "fuzz")]
    for sentence in sentences:
        [again] = Reader(f"x(({writer.writeq(sentence.term)})).", "fuzz")
        assert solver.Solver(None).unify(("x", sentence.term), again.term)
