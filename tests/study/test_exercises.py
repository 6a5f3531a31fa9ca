"""Each exercise can be solved in either language, and its usual slips are caught."""

import re
from pathlib import Path

import pytest

from knn_hy import InputError
from knn_hy.shell.session import Session

LISP = Path(__file__).with_name("answers.lisp").read_text(encoding="utf-8")
HY = Path(__file__).with_name("answers.hy").read_text(encoding="utf-8")


@pytest.fixture
def evaluate():
    return Session(module=None).workspace.evaluate


def numbers(value):
    return [*map(float, value)] if hasattr(value, "__len__") else float(value)


@pytest.mark.parametrize("answers", [LISP, HY], ids=["Lisp", "Hy"])
def test_the_answers_pass(evaluate, answers):
    evaluate(answers)
    for number in range(1, 9):
        name = re.search(r"Define \((\S+)", evaluate(f"(exercise {number})"))[1]
        assert evaluate(f"(check {number})").startswith(f"{name} passes all")


@pytest.mark.parametrize(
    ("number", "right", "slip"),
    [
        (1, "below (1- (length x))", "below (length x)"),
        (2, "rows) (length rows)", "rows) (length train)"),
        (3, "numbers)) n))", "numbers)) (1- n)))"),
        (3, "(zerop spread)", "nil"),
        (4, "(1- (length row))", "(length row)"),
        (5, "(> (count b", "(>= (count b"),
        (6, "(/ (* d d))", "(/ d)"),
        (6, "(> (weight b)", "(>= (weight b)"),
        (7, "(remove x rows)", "(remove x rows :test 'equalp)"),
        (7, "(remove x rows)", "rows"),
        (8, "scores) scores)", "scores) scores :from-end t)"),
        (8, "to largest", "to (max 1 (1- largest))"),
    ],
)
def test_a_slip_is_shown_with_an_input_that_can_be_typed(evaluate, number, right, slip):
    assert right in LISP
    evaluate(LISP.replace(right, slip))
    report = re.match(r"Not yet\. (.*)\n  should give (.*)\n  but ", evaluate(f"(check {number})"))
    evaluate(LISP)
    assert numbers(evaluate(report[1])) == pytest.approx(numbers(evaluate(report[2])))


def test_what_to_do_next_is_said(evaluate):
    assert "8. Choosing k" in evaluate("(exercise)")
    with pytest.raises(InputError, match=r"no function vote yet; see \(exercise 5\)"):
        evaluate("(check 5)")
    with pytest.raises(InputError, match="they run from 1 to 8"):
        evaluate("(exercise 9)")
    evaluate(LISP + "(defun distance (x y) (abs (- (aref x 12) (aref y 12))))")
    with pytest.raises(InputError, match="classify, as it is redefined, fails"):
        evaluate("(check 7)")
