"""The lab sheet as it is typed, and what a student tries next."""

import re

import pytest
from oracles import ROOT

from knn_hy import lab
from knn_hy.shell.pointers import pointer
from knn_hy.shell.queries import Queries
from knn_hy.study.replay import in_the_sheets_style

LOANS = (ROOT / "loandata" / "loandata.pl").read_text(encoding="utf-8")
EDITED = LOANS.replace("example(4,", "test(4,")
X = "[emp=yes, buy=car, sex=f, married=yes]"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_query_of_the_sheet(ask, shared, tmp_path):
    sheet = (shared / "sources" / "lab.txt").read_text(encoding="utf-8")
    exchanges = re.findall(r"^\?- (.*?\.) (.*)", sheet, re.M)
    assert len(exchanges) == 26
    for query, published in exchanges:
        printed = ask(query)
        if query.startswith("["):
            assert printed.endswith("\ntrue.")
            continue
        assert f"{published} ".startswith(f"{in_the_sheets_style(printed)} ")
        if "N1>N2" in query:
            (tmp_path / "loandata.pl").write_text(re.sub(r"(example\([139],)", r"% \1", EDITED))
            assert "so loandata.pl is used" in ask("['c:/prolog/loandata.pl'].")


def test_the_present_style_with_whole_lists(ask):
    assert ask("test(4,C,X), neighbors(X,11,L), sumw(L,S).").split("\n") == [
        "C = approve,",
        f"X = {X},",
        "L = [1-reject, 1-approve, 1-reject, 2-approve, 2-reject, 2-approve, 2-approve, "
        "2-approve, 3-approve, 3-approve, 3-reject],",
        "S = [2.361111111111111-reject, 2.2222222222222223-approve].",
    ]


def test_it_says_when_our_files_are_used(ask):
    assert "knn.pl is built in" in ask("['c:/prolog/knn.pl'].")
    ask("retract(example(1,_,_)), assertz(example(13,a,[b=c])).")
    assert "so ours is used" in ask("[loandata].")
    assert ask("findall(N, example(N,_,_), L).") == "L = [1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12]."


def test_a_file_at_the_path_comes_first_and_replaces_our_data(ask, tmp_path):
    (tmp_path / "course").mkdir()
    (tmp_path / "course" / "loandata.pl").write_text(LOANS)
    (tmp_path / "loandata.pl").write_text("example(1, other, [a=b]).")
    assert ask("['course/loandata.pl'], example(4, C, _).") == "C = approve."
    assert "Unknown procedure: test/3" in ask("test(4, C, X).")


def test_a_file_is_consulted_again_after_an_edit(ask, tmp_path):
    mine = tmp_path / "mine.pl"
    mine.write_text("old(1).\nvote(K, P) :- test(4, _, X), knn(X, K, P).")
    assert ask("[mine], vote(3, P).") == "P = reject."
    mine.write_text("vote(K, P) :- test(4, _, X) knn(X, K, P).")
    assert "mine.pl, line 1, column 29: expected a full stop" in ask("[mine].")
    assert ask("old(X).") == "X = 1."
    mine.write_text("vote(_, none).")
    assert ask("[mine], vote(3, P).") == "P = none."
    assert "Unknown procedure: old/1" in ask("old(X).")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (":- op(700, xfx, likes).\na likes b.", "mine.pl, line 1: this Prolog has no op/3"),
        ("a.\ns --> [b].", "mine.pl, line 2: this small Prolog has no --> rules"),
        ("p(1),\np(2).", "is a comma standing for a full stop?"),
        (":- [mine].", "consults itself"),
        (":- fail.", "Goal (directive) failed"),
    ],
)
def test_a_faulty_file(ask, tmp_path, text, problem):
    (tmp_path / "mine.pl").write_text(text)
    assert problem in ask("[mine].")


def test_the_procedures_use_the_current_facts_and_rules(ask):
    assert ask(f"asserta(example(0, new-1, {X})), knn({X}, 1, A-B).") == "A = new,\nB = 1."
    ask("retractall(example(_,_,_)), assertz((example(N,C,X) :- test(N,C,X))).")
    assert ask(f"neighbors({X}, 1, L).") == "L = [0-approve]."


def test_the_procedures_are_the_live_ones():
    live = {"dist": lambda x, y: 0.5, "knn": lambda x, k, examples: len(examples) * k}
    found = Queries(live.get).answers("?- test(4,_,X), dist(X,X,D), knn(X,2,P).")
    assert [(answer["D"], answer["P"]) for answer in found] == [(0.5, 22)]


def test_a_dist_in_prolog_is_never_silently_passed_over(ask):
    assert ask("assertz(dist(_, _, 7)), dist(a, b, D).") == "D = 7."
    assert "cannot call your dist/3" in ask(f"knn({X}, 1, P).")
    assert ask(f"[knn], knn({X}, 1, P).").endswith("P = reject.")


def test_more_answers_come_on_request(ask):
    replies = iter([True, False])
    assert ask("example(N, reject, _).", lambda: next(replies)) == "N = 2 ;\nN = 5 ."


def test_answers_as_plain_values():
    answers = Queries(lambda name: getattr(lab, name)).answers
    [found] = answers('?- test(4,C,X), neighbors(X,1,L), T = f(U,"s"), S = "s", E = [].')
    assert found == {
        **{"C": "approve", "X": lab.loans()[3].attributes, "L": [(1, "reject")]},
        **{"T": 'f(_,"s")', "U": None, "S": "s", "E": []},
    }
    assert (answers("?- fail."), answers("?- true.")) == ([], [{}])


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        ("knn(X, 3, P).", "not sufficiently instantiated, in knn(_"),
        (f"knn({X}, 12, P).", "k is 12, but there are only 11 examples"),
        (f"knn({X}, P).", "knn/2; there is knn/3"),
        ("knn([emp=yes], 1, P).", "lacks attribute 'buy'"),
        ("dist([sex=F], [sex=f], D).", "a capital needs quotes"),
        ("sum([a], S).", "`pair' expected"),
        ("[absent].", "there is no file absent"),
    ],
)
def test_mistakes(ask, query, problem):
    assert problem in ask(query)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("test(4,C,X),knn(X,1,P).", "?- test(4,C,X),knn(X,1,P)."),
        ("['c:/prolog/knn.pl']. % load\n(+ 1 2)", "?- ['c:/prolog/knn.pl']."),
        ("example(N,_,_),write(N),nl,fail.", "?- example(N,_,_),write(N),nl,fail."),
        ("member(X,[1,2]), (X > 1 ; fail).", "?- member(X,[1,2]), (X > 1 ; fail)."),
        ("X is 1 + 2.", "?- X is 1 + 2."),
        (" > chisq.test(matrix(c(1,2,3,4),nrow=2,ncol=2))", "(chisq-test [[1 3] [2 4]])"),
        ("chisq.test(t)", "(chisq-test table)"),
    ],
)
def test_pointers(typed, advice):
    assert advice in pointer(typed)


@pytest.mark.parametrize(
    "code",
    ["(f x)", "[1 2] 3.", "[1 2.\n3]", "x(f) ; done.", '["a).\nb"]', "[a b] ...", "x(f 1) 2.", "N"],
)
def test_lisp_and_hy_get_no_pointer(code):
    assert pointer(code) is None
