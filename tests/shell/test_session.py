"""The workspace, its printing and its errors, with no terminal."""

import os
import subprocess

import pytest
from oracles import KNN_HY, knn_hy_command

import knn_hy
from knn_hy.lisp.printer import lisp_repr
from knn_hy.lisp.values import Cons, Vector, linked

BLIND = "(defn distance [x y] 0)"


def test_the_preloaded_state_is_the_articles(ask):
    assert ask("[N (len train) (len iris) (len loans) (random N) (random N)]") == (
        "[178 45 150 12 48 176]"
    )


def test_redefinitions_reach_the_port_until_reset_but_never_python(ask):
    before = ask("(process (aref data 0) train)")
    assert (
        ask(f"(do {BLIND} (= (process (aref data 0) train) (map 'vector read-label train)))")
        == "True"
    )
    assert ask("(classify (aref data 0) train 1)") == "2"
    ask("(setf (aref (aref data 0) 0) 0) (random N) (setv mine 1)")
    assert knn_hy.classify(knn_hy.wine()[0], knn_hy.sample(knn_hy.wine(), 45), 1) == 1
    ask("(reset)")
    assert ask("(process (aref data 0) train)") == before
    assert ask("(list (aref (aref data 0) 0) (random N))") == "(14.23 48)"
    assert "MINE is not defined" in ask("mine")


def test_the_lab_is_live_too(ask):
    ask("(defn dist [x y] 2)")
    assert ask("(sumw (neighbors (get loans 0) 2 loans))") == "[0.25-approve, 0.25-reject]"


def test_variables_named_like_lisp_words_leave_the_port_alone(ask):
    assert ask("(setv length 1 sort 2 distance 3) (classify (get data 0) train 3)") == "1"


def test_recent_values_and_the_last_error(ask):
    assert ask("1 2 3 (setv quiet 4) [*1 *2 *3]").endswith("[3 2 1]")
    assert ask("(defn f [] (/ 1 0))\n(f)") == "error: in f: ZeroDivisionError: division by zero"
    assert ask("(isinstance *e ZeroDivisionError)") == "True"
    assert ask("(traceback)").endswith("0: (f)")


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("(doc classify)", "(classify x train k)\nThe commonest label"),
        ("(doc 'lab.sum)", "(lab.sum neighbors)"),
        ("(doc push)", "(push item place)"),
        ("(source read-label)", "(aref x (1- (length x))))"),
        ("(source id3)", "(defn id3 [examples"),
        ("(defun twice (x)\n  (* 2 x)) (source twice)", "(defun twice (x)\n  (* 2 x))"),
        ("(help)", "(knn x k examples)"),
        ("(time (+ 40 2))", "42\n; 0.0"),
        ("(classify 1 2)", "error: (classify x train k): missing a required argument: 'k'"),
        ("(classify [1] train 3)", "error: the point has 1 entries; it needs 13"),
        ("(clasify)", "did you mean classify?"),
        ('(read-data "absent.csv")', "error: absent.csv: No such file or directory"),
        ("(+ 1", "error: the input ends in the middle of a form"),
        ("(defn f [] (f)) (f)", "error: in f: the recursion went too deep"),
        ("(knn '((emp . no) (buy . car) (sex . f) (married . no)) 3 loans)", "reject"),
        ('(dist {:a 1 :b "x"} "[b=x, a=2]")', "1"),
    ],
)
def test_answers(ask, form, expected):
    assert expected in ask(form)


def test_control_characters_in_data_are_spelled_out(ask, tmp_path):
    (tmp_path / "rows.csv").write_text("1,\x1b[2Jx\n")
    printed = ask(f'(setv rows (read-data "{tmp_path}/rows.csv")) rows')
    printed += ask("(show-table (make-table [(cons (read-label (get rows 0)) 1)]))")
    assert "\x1b" not in printed
    assert printed.count(r"\x1b[2Jx") == 3


@pytest.mark.parametrize("width", [20, 41, 79])
def test_wrapping_changes_only_white_space(width):
    value = linked(Cons(Cons(i, "a"), Vector(range(i))) for i in range(15))
    wrapped = lisp_repr(value, width)
    assert max(map(len, wrapped.split("\n"))) <= width
    assert wrapped.split() == lisp_repr(value).split()


def test_forms_on_the_command_line_print_their_values_whole():
    done = knn_hy_command("-c", "(cons 3 1) (setv x 1) data")
    assert done.stdout.startswith("(3 . 1)\n#(#(14.23")
    assert (done.stdout.count("#("), done.stderr, done.returncode) == (179, "", 0)


def test_an_error_stops_a_pipe_with_status_1():
    done = knn_hy_command(input="1\n(classify (aref data 0) train 0)\n2\n")
    assert (done.stdout, done.returncode) == ("1\n", 1)
    assert done.stderr == "error: <stdin>, line 2: k must be at least 1, not 0\n"


def test_a_file_prints_only_what_it_prints(tmp_path):
    (tmp_path / "beside.py").write_text("VALUE = 7")
    program = "\ufeff(import sys beside)\r\nN\r\n(print __name__ beside.VALUE (get sys.argv 1))"
    (tmp_path / "program.hy").write_text(program, encoding="utf-8")
    done = knn_hy_command("run", tmp_path / "program.hy", "-x")
    assert (done.stdout, done.stderr, done.returncode) == ("__main__ 7 -x\n", "", 0)


@pytest.mark.parametrize("arguments", [["-c", "data"], ["study"]])
def test_a_closed_pipe_is_quiet(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*KNN_HY, *arguments], stdout=writing, stderr=subprocess.PIPE, timeout=60)
    os.close(writing)
    assert (done.stderr, done.returncode) == (b"", 141)


def test_starting_imports_nothing_heavy():
    heavy = '(import sys) (import knn-hy.shell.repl) (& (set sys.modules) #{"numpy" "scipy"})'
    assert knn_hy_command("-c", heavy).stdout == "#{}\n"


@pytest.mark.parametrize(
    ("closing", "printed", "status"),
    [
        ("<&-", b"", 0),
        (">&-", b"knn-hy: standard output is closed\n", 1),
        ("--version >/dev/full", b"knn-hy: [Errno 28] No space left on device\n", 1),
    ],
)
def test_a_closed_or_full_standard_stream_is_no_crash(closing, printed, status):
    command = ["sh", "-c", f'exec "$@" {closing}', "sh", *KNN_HY]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    assert (done.stderr, done.returncode) == (printed, status)
