"""What is absent is refused by name, and an error says where it is."""

import pytest


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("(string-capitalize x)", "STRING-CAPITALIZE"),
        ("(mapcar #'char-upcase x)", "CHAR-UPCASE"),
        ("(mapcar 'char-upcase x)", "CHAR-UPCASE"),
        ("(catch 'a x)", "CATCH"),
        ("(let ((*print-base* 2)) x)", "*PRINT-BASE*"),
        ("(make-array 3 :displaced-to x)", ":DISPLACED-TO"),
        ("(setf (get x 'a) 1)", "GET"),
        ("(loop for s being the symbols collect s)", "SYMBOLS"),
        ('(format t "~10<~a~>" x)', "~10<"),
        ('(error "~r" x)', "~R"),
        ("(typep x 'pathname)", "PATHNAME"),
        ("(list #.(+ 1 2))", "#."),
    ],
)
def test_what_is_absent_is_refused_as_it_is_defined(ask, body, name):
    printed = ask(f"(defun f (x) (when nil {body}))")
    assert printed.startswith("error: Common Lisp's")
    assert name in printed
    assert ask("(fboundp 'f)") == "NIL"


@pytest.mark.parametrize(
    ("forms", "message"),
    [
        ("(car (aref data 0))", "error: CAR: #(14.23 1.71"),
        ("(aref data -1)", "error: AREF: index -1 is outside a vector of length 178"),
        ("(defun f (x) (+ x 1)) (f 'a)", "error: in F: +: A is not a number"),
        ("(defun f (x) x) (f 1 2)", "error: F takes 1 argument, not 2"),
        ("(defun f () (cons 1))", "error: CONS takes 2 arguments, not 1"),
        ("(defun count (x) x)", "COUNT is Common Lisp's own word"),
        ("(mapcar car '((1)))", "the function is #'car"),
        ("(defun f (x) (len x)) (f 1)", "that is Hy's, and this form is Lisp"),
        ("(defvar v [1 2])", "brackets and braces are Hy's"),
        ("[(loop)]", "loop is Lisp's, and this form is Hy"),
        ("(sum (neighbors (get loans 0) 3 loans))", "the sheet's is lab.sum"),
        ("(dolist x)", "error: DOLIST: X does not fit"),
        ("(funcall (block b (lambda () (return-from b))))", "a block that has already ended"),
        ("(ignore-errors (sqrt -1))", "complex number"),
        ("(defun f (n) (1+ (f n))) (ignore-errors (f 1))", "in F: the recursion went too deep"),
        ("(defun f (n) (apply #'f (list n))) (f 1)", "in F: the recursion went too deep"),
        ("(defmacro m (x) `(list (m ,x))) (m 1)", "the expansion of M does not end"),
        ("(defmacro m () '(progn (m))) (m)", "the expansion of M does not end"),
        ("(defmacro m (&rest x) `(m ,@x ,@x)) (m 1)", "M is given over 50,000 arguments"),
        ("(expt 2 (expt 10 12))", "over 50,000,000 bits"),
        ("(make-array '(100000 100000))", "over the limit"),
    ],
)
def test_an_error_names_its_cause(ask, forms, message):
    assert message in ask(forms)
    assert ask("(+ 1 2)") == "3"


def test_an_error_in_a_file_gives_the_faulty_line_and_only_the_users_calls(ask, tmp_path):
    file = tmp_path / "mine.lisp"
    file.write_text("(defun mean (xs)\n  (print xs)\n  (/ (reduce #'+ xs)\n     (length xs)))\n")
    ask(f'(load "{file}") (defn means [lists] (mapcar mean lists))')
    assert ask("(means '((1) ()))").endswith(f"{file}, line 3: in MEAN: /: division by zero")
    assert ask("(traceback)").split("\n")[1:] == [
        f"  0: (MEAN NIL)  ; {file}, line 3",
        "  1: (means ((1) NIL))",
    ]
    file.write_text("(defun f ()\n  1\n  (tagbody))\n")
    assert f"{file}, line 3: Common Lisp's TAGBODY" in ask(f'(load "{file}")')
    file.write_text("1\n\n(defn f []\n  (/ 1 0))\n(f)")
    assert f"{file}, line 4: in f: ZeroDivisionError" in ask(f'(load "{file}")')


def test_the_port_can_be_traced_with_its_rows_shortened(ask):
    printed = ask("(trace classify distance) (classify (aref data 0) train 3)").split("\n")
    assert printed[1].startswith("  0: (CLASSIFY #(14.23 1.71 2.43 ... 11 more) #(#(")
    assert (len(printed), printed[-2]) == (94, "  0: CLASSIFY returned 1")
    assert max(map(len, printed)) < 90
    assert ask("(untrace) (classify (aref data 0) train 3)") == "T\n1"


def test_a_file_is_written_whole_or_left_as_it_was(ask, tmp_path):
    file = tmp_path / "notes.txt"
    file.write_text("old")
    assert "exists" in ask(f'(with-open-file (s "{file}" :direction :output) (princ 1 s))')
    options = ":direction :output :if-exists :supersede"
    assert "CAR" in ask(f'(with-open-file (s "{file}" {options}) (princ 1 s) (car 1))')
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
