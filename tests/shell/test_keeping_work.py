"""Definitions are saved and loaded, and the shell runs inside Python and Jupyter."""

from fractions import Fraction

import pytest
from jupyter_client.manager import start_new_kernel
from oracles import knn_hy_command

import knn_hy

WORK = """
(defun twice (x) (+ x 1))
(defun twice (x) ; the right one
  (* 2 x))
(defmacro unless-zero (n form) `(if (zerop ,n) 0 ,form))
(defstruct point x)
(let ((calls 0)) (defun count-call () (incf calls)))
(import math)
(defn root [x] (math.sqrt x))
(/ (twice 3) 4)
(defvar *ratio* *1)
(push 1 (cdr (setf cell (list 0))))
(defmacro define-one (name) `(defun ,name () 1))
(define-one made)
(defparameter *stack* (list 3 2 1))
(pop *stack*)
(dolist (x '(8 9)) (push x *stack*))
(print 'not-a-definition)
"""
USE = "(list (twice 4) (unless-zero 1 2) (make-point) (count-call) (root 9) *ratio* (made) *stack*)"


@pytest.mark.parametrize("name", ["mine.lisp", "mine.hy"])
def test_saved_definitions_come_back(ask, tmp_path, name):
    file = tmp_path / name
    ask(WORK)
    assert ask(f'(save "{file}")').startswith("Saved")
    assert "; the right one" in file.read_text()
    assert "(+ x 1)" not in file.read_text()
    assert "not-a-definition" not in file.read_text()
    expected = "(8 2 #S(POINT :X NIL) 1 3.0 3/2 1 (9 8 2 1))"
    assert ask(f'(reset) (load "{file}") {USE}') == f"T\n{expected}"
    assert knn_hy_command("--load", file, "-c", USE).stdout == f"{expected}\n"


def test_saving_never_loses_what_a_file_holds(ask, tmp_path):
    file = tmp_path / "mine.lisp"
    save = f'(save "{file}")'
    file.write_text("(notes)")
    assert "was not written by save" in ask(f"(defun f () 1) {save}")
    assert file.read_text() == "(notes)"
    assert "Saved 1" in ask(f'(save "{file}" :overwrite t)')
    assert "defines f, which would be lost" in ask(f"(reset) (defun g () 2) {save}")
    assert "Saved 2" in ask(f'(load "{file}") {save}')
    file.write_text(file.read_text() + "; a note\n")
    assert "has been edited" in ask(save)


def test_python_gets_plain_values_from_all_three_languages():
    shell = knn_hy.Shell()
    value = shell.eval("""(list 1/2 'a "b" (cons 1 2) (vector t nil) #2A((1) (2)))""")
    assert value == [Fraction(1, 2), "a", "b", (1, 2), [True, None], [[1], [2]]]
    assert [type(each) for each in value] == [Fraction, str, str, tuple, list, list]
    assert shell.eval("(defun dist (x y) 2) (lfor [d _] (neighbors (get loans 0) 1 loans) d)") == [
        2
    ]
    assert shell.eval("?- test(4,_,_X), neighbors(_X,1,L).")[0]["L"] == [(2, "approve")]
    assert knn_hy.Shell().eval("(dist (first loans) (first loans))") == 0
    with pytest.raises(knn_hy.InputError, match="CAR: 1 is not a list"):
        shell.eval("(car 1)")


def test_a_notebook_cell_in_a_real_kernel(tmp_path, monkeypatch):
    for variable in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(variable, str(tmp_path))
    manager, client = start_new_kernel()

    def run(cell):
        outputs = []
        reply = client.execute_interactive(cell, output_hook=outputs.append, timeout=60)
        text = "".join(output["content"].get("text", "") for output in outputs)
        return reply["content"]["status"], text

    try:
        assert run("%load_ext knn_hy") == ("ok", "")
        assert run('%%knn\n(defun f (x) (princ "hi") x)\n[1]') == ("ok", "F\n[1]\n")
        assert run("%%knn\n(f 2)\n?- X is 1 + 1.") == ("ok", "hi\n2\nX = 2.\n")
        assert run("%knn (car 1)") == ("error", "UsageError: CAR: 1 is not a list\n")
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_a_stop_signal_leaves_no_draft_of_what_lisp_was_writing(tmp_path):
    stopped_midway = """(import os time knn-hy.outfiles [whole-file])
        (defn write [] (with [(whole-file "out")] (os.kill (os.getpid) 15) (time.sleep 30)))
        (defun run () (funcall write)) (run)"""
    done = knn_hy_command("-c", stopped_midway, cwd=tmp_path)
    assert (done.returncode, [*tmp_path.iterdir()]) == (-15, [])
