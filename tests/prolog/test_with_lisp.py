"""The three languages share the lab's procedures and their results."""

import pytest

from knn_hy.lisp.printer import lisp_repr
from knn_hy.shell.workspace import Workspace


@pytest.fixture
def evaluate():
    return Workspace().evaluate


@pytest.mark.parametrize(
    ("form", "printed"),
    [
        ("(mapcar 'car (neighbors (car loans) 3 (cdr loans)))", "(0 1 1)"),
        ("(cdr (car (sumw (neighbors (car loans) 3 loans))))", "approve"),
        ("(mapcar 'cadr (subseq loans 0 2))", "(approve reject)"),
        ("(cdr (assoc 'buy (third (car loans))))", "comp"),
        ("(sumw (list (cons 2 'a) (cons 2 'a)))", "[0.5-a]"),
    ],
)
def test_lisp_takes_the_labs_results_apart(evaluate, form, printed):
    assert lisp_repr(evaluate(form)) == printed


@pytest.mark.parametrize(
    "definition",
    [
        "(defun dist (x y) (if (equal (assoc 'buy x) (assoc 'buy y)) 1/2 2.0))",
        '(defn dist [x y] (if (= (get x "buy") (get y "buy")) 0.5 2.0))',
    ],
)
def test_a_redefinition_reaches_queries_and_why(evaluate, definition):
    evaluate(definition)
    [answer] = evaluate("?- test(4,_,X), neighbors(X,3,L), L = [_,_,2.0-_], knnw(X,11,P).")
    assert answer["L"] == [(0.5, "reject"), (0.5, "reject"), (2.0, "approve")]
    account = evaluate("(why (knnw (nth 3 loans) 11 (without (list 4) loans)))")
    assert "4 at distance 0.5, 0.25 at distance 2" in account
    assert account.answer == answer["P"] == "reject"
