"""Common Lisp as typed, held to SBCL."""

from pathlib import Path

import pytest
from oracles import article_forms, forms_in, knn_hy_command, sbcl, squeezed

VARIATIONS = forms_in((Path(__file__).parent / "variations.lisp").read_text())


def without_notes(text):
    return squeezed("\n".join(line for line in text.split("\n") if not line.startswith(";")))


def test_the_whole_article_piped_in_prints_what_sbcl_prints(shared, tmp_path):
    forms = article_forms(shared)
    assert len(forms) == 15
    expected = " ".join(sbcl(forms, tmp_path))
    (tmp_path / "wine.csv").unlink()
    done = knn_hy_command(input="\n".join(forms), cwd=tmp_path)
    assert (squeezed(done.stdout), done.stderr, done.returncode) == (expected, "", 0)


def test_its_examples_run_on_the_preloaded_port(shared, tmp_path, ask):
    forms = article_forms(shared)
    examples = [
        (form, printed)
        for form, printed in zip(forms, sbcl(forms, tmp_path), strict=True)
        if not form.startswith("(def")
    ]
    assert [(form, squeezed(ask(form))) for form, _ in examples] == examples


def test_pasting_it_with_another_sample_size_acts_as_a_fresh_lisp(shared, tmp_path, ask):
    forms = [form.replace("45", "30").upper() for form in article_forms(shared)]
    forms = [form.replace("WINE.CSV", "wine.csv") for form in forms]
    ask("(random 1000)")
    assert [squeezed(ask(form)) for form in forms] == sbcl(forms, tmp_path)


def test_variations_print_what_sbcl_prints(shared, tmp_path, ask):
    definitions = [form for form in article_forms(shared) if form.startswith("(def")]
    expected = sbcl(definitions + VARIATIONS, tmp_path)[len(definitions) :]
    ours = [without_notes(ask(form)) for form in VARIATIONS]
    different = [row for row in zip(VARIATIONS, ours, expected, strict=True) if row[1] != row[2]]
    assert not different, "\n".join(map(str, different))


@pytest.mark.parametrize(
    ("forms", "printed"),
    [
        ("(let [a 1 b (+ a 1)] [a b])", "[1 2]"),
        ("(do (setv X 1 x 2) #(X x))", "#(1 2)"),
        ("(do ((fn [] 1)) ((fn [] 2)))", "2"),
        ("(list (map str (range 2)))", '["0" "1"]'),
        ('(isinstance (list "ab") list)', "T"),
        ("(cond (> 1 2) (str 1) (< 1 2) (str 2))", '"2"'),
        ('(format 0.5 ".0%")', '"50%"'),
        ("(len (list train))", "45"),
        ("(setv x 8) (/= x 2) x", "4.0"),
        ('(print 1 \'a) (print "text")', "1 a\ntext"),
        ("(hy.eval '(+ 1 (len [2 3])))", "3"),
        ('(setv form \'(if (= N 178) "yes" "no")) (hy.eval form)', '"yes"'),
        ("(defmacro twice [x] (if (= x '0) '(- 1) `(* 2 ~x))) [(twice 0) (twice 4)]", "[-1 8]"),
        ('(defreader up (.upper (.parse-one-form &reader))) #up "a"', '"A"'),
        ("(defn pop [xs] (.pop xs)) (pop [1 2])", "2"),
        ("(import time [time]) (> (time) 0)", "T"),
        ("(let [x 1] (defn f [] x)) (let [x 2] x) (f)", "2\n1"),
        ("(defclass A [] (setv n 3)) (. (A) n)", "3"),
        ('(try (int "x") (except [ValueError] (sum [1 2])))', "3"),
        ('(match [1 2] [a b] f"{a}-{b}")', '"1-2"'),
    ],
)
def test_ordinary_hy_keeps_working(ask, forms, printed):
    assert ask(forms) == printed


@pytest.mark.parametrize(
    ("form", "hint"),
    [
        ("(loop for i from 1 to 3 collect i)", "loop is not here: use dolist"),
        ("(flet ((f () 1)) (f))", "flet is not here"),
        ("(defun f (x) (case x (1 'a))) (f 1)", "case is not here: use cond"),
        ("(setf (gethash 1 (make-hash-table)) 2)", "gethash is not here"),
        ("(multiple-value-bind (q r) (floor 7 2) r)", "multiple-value-bind is not here"),
        ("(defmacro m (x) `(+ ,x 1))", "macros are written the Hy way"),
        ('(format t "~{~a~}" nil)', "but not ~{"),
        ("(let ((length 3)) (length data))", "does a variable have a function's name?"),
        ("(car (aref data 0))", "is not a list"),
        ("(aref data -1)", "index -1 is outside a vector of length 178"),
    ],
)
def test_what_we_lack_gets_a_hint(ask, form, hint):
    assert hint in ask(form)


def test_a_local_wine_file_comes_before_the_bundled_one(ask, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert ask('(length (read-data "wine.csv"))') == "178"
    (tmp_path / "wine.csv").write_text("1,2,a\n")
    assert ask('(read-data "wine.csv")') == "#(#(1 2 a))"


def test_text_labels_equal_their_symbols(ask):
    assert ask("(count 'SETOSA iris :key #'read-label)") == "50"
    assert ask("(!= (read-label (aref iris 0)) 'setosa)") == "NIL"
