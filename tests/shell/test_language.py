"""A top-level form is wholly Lisp or wholly Hy, and the two share what is defined."""

import pytest
from oracles import knn_hy_command

from knn_hy.shell.workspace import Workspace

LISP = """\
(lisp (len x))
(defun f (x) (len x))
(let ((sum 0)) sum)
(print (let ((range 3)) range))
(loop for x in xs)
(do ((i 0 (1+ i))) ((= i 3)))
(do () (t))
(cond ((> 1 2) 1) (t 2))
(dolist (x xs))
(defmacro m (x) x)
(mapcar #'car xs)
(+ 1/2 1)
(find #\\[ s)
`(a ,b)
(complex 1 2)
(SETF X 1)"""
HY = """\
(hy (/ 1 2))
(defn f [x] (loop))
(setv x 1)
(let [x 1] x)
(do (print 1) (print 2))
(do ((fn [] 1)) ((fn [] 2)))
(do ((adder 1) 2) (print 3))
(cond (> 1 2) 1 True 2)
(dolist [x xs])
(defmacro m [x] x)
(print [1 2])
(print (len data))
(get data 0)
(lab.sum *1)
(.upper "a")
x.label
(list (map str data))
(map 'vector read-label train)
(print f"{N}")
(print True)
(+ 1_000 1)
`(a ~b)
(search loans)"""
EITHER = """\
(/ 1 2)
(/= a 2)
data
(classify (aref data 0) train 3)
(evaluate iris :k 5)
(print '(len 3))
(length '(~ p))
(position 'sum #(min sum))
(list '|a[b| 1)
(if (> 1 2) "a" "b")
(push 1 xs)
(search "a" "b")
(doc loop)"""


@pytest.mark.parametrize(("forms", "language"), [(LISP, "Lisp"), (HY, "Hy"), (EITHER, None)])
def test_the_rule(forms, language):
    workspace = Workspace()
    assert [form for form in forms.split("\n") if workspace.language_at(form) != language] == []


@pytest.mark.parametrize(
    ("forms", "printed"),
    [
        ("(let [a 1 b (+ a 1)] [a b])", "[1 2]"),
        ("(do (setv X 1 x 2) #(X x))", "#(1 2)"),
        ("(isinstance (map str [1]) map)", "True"),
        ("(dict :AB 1)", '{"AB" 1}'),
        ("(list (map str (range 2)))", '["0" "1"]'),
        ('(isinstance (list "ab") list)', "True"),
        ("[(if 0 1 2) (/ 1 2) (round 2.567 1) 1e-05 None]", "[2 0.5 2.6 1e-05 None]"),
        ('(hy (format 0.5 ".0%"))', '"50%"'),
        ("(setv x 8) (hy (/= x 2)) x", "4.0"),
        ("(hy (print 1 'a))", "1 a"),
        ("(hy.eval '(+ 1 (len [2 3])))", "3"),
        ("(hy '(a 1))", "'(a 1)"),
        ("(defmacro twice [x] (if (= x '0) '(- 1) `(* 2 ~x))) (twice 0)", "-1"),
        ('(defreader up (.upper (.parse-one-form &reader))) #up "a"', '"A"'),
        ("(defn count [xs] (len xs)) (count data)", "178"),
        ("(import time [time]) (> (time) 0)", "True"),
        ("(let [x 1] (defn f [] x)) (let [x 2] x) (f)", "2\n1"),
        ('(try (int "x") (except [ValueError] (sum [1 2])))', "3"),
        ('(match [1 2] [a b] f"{a}-{b}")', '"1-2"'),
        ("(setv n 5) (+ n 1) (+ N 1)", "6\n179"),
        ("[1] #\\( 'a ; x\n[2] `(,N) [3]", "[1]\n#\\(\nA\n[2]\n(178)\n[3]"),
    ],
)
def test_hy_is_exactly_hy(ask, forms, printed):
    assert ask(forms) == printed


@pytest.mark.parametrize(
    ("forms", "last_line"),
    [
        ("(defun add (x &key (k 1)) (+ x k)) [(add 1 :k 3)]", "[4]"),
        ("(defun depth (n) (if (= n 0) 0 (1+ (depth (1- n))))) [(depth 10000)]", "[10000]"),
        ("(defun halves (n) (floor n 2)) [(halves 7)]", "[3]"),
        ("(defun yes (x) (if x 'yes 'no)) (lfor x [0 False None] (yes x))", "[YES NO NO]"),
        ("(defn big [x [limit 1]] (> x limit)) (list (big 2) (big 2 :limit 5))", "(T NIL)"),
        ("(setv big (fn [x] (> x 1))) (if (funcall big 0) 'yes 'no)", "NO"),
        ("(defvar *p* 1) (defn p [] *p*) (let ((*p* 2)) (p))", "2"),
        ("(defun get-k () k) (do (setv k 3) [(get-k)])", "[3]"),
        ('(defvar name "wine") [(+ name ".csv")]', '["wine.csv"]'),
        ("(defun f () 1) (defun g () (f)) (defn f [] 2) (g)", "2"),
        ("(defun sample () 1) (defvar sample 2) (list (sample) sample)", "(1 2)"),
        ("(defvar a-b 1) (defvar a_b 2)", "error: A_B and A-B are one name to Hy: rename one"),
        ("(read_label (aref data 0)) (classify (aref data 0) train 3)", "1"),
        ("(defun half () (/ N 2)) (for [n [1 2]] n) (list (half) (/ N 4))", "(89 89/2)"),
        ("(defun size (l) (if l (1+ (size (cdr l))) 0)) [(size []) (size [1])]", "[0 1]"),
        ("(setv xs [1 2]) (equal xs '(1 2))", "T"),
        ("(import numpy) (defn big [x] (> (numpy.mean x) 9)) (if (big '(1 2)) 'yes 'no)", "NO"),
        ("""(defvar w (sort (copy-seq "ba") #'char<)) [(+ w "!") (.upper w)]""", '["ab!" "AB"]'),
        ("(defvar half (lambda (x) (floor x 2))) [(half 5)]", "[2]"),
        ("(defun halver () (lambda (x) (floor x 2))) [((halver) 5)]", "[2]"),
        ("(defvar f #'classify) (eq f #'classify)", "T"),
        ("(defn f [[a None] [b True]] (repr [a b])) (f nil :b nil)", '"[None, False]"'),
        ("(defun range (n) (list n)) (range 3)", "(3)"),
        ("(setv xs [1 2 3]) (list (car xs) (cdr xs) (aref xs 2))", "(1 (2 3) 3)"),
        ("(mapcar #'cdr (neighbors (first loans) 2 loans))", "(approve approve)"),
        ("(count 'SETOSA iris :key #'read-label)", "50"),
        ("(case (classify (aref iris 0) iris 3) (setosa 1) (t 2))", "1"),
    ],
)
def test_the_two_share_data_and_functions(ask, forms, last_line):
    assert ask(forms).split("\n")[-1] == last_line


def test_a_redefined_distance_may_take_rows_of_text(ask):
    ask("(defun distance (x y) (loop for i below 2 count (string/= (aref x i) (aref y i))))")
    assert ask("""(classify #("a" "b") '(#("x" "y" far) #("a" "c" near)) 1)""") == "NEAR"


def test_what_could_be_either_is_hy_in_a_hy_file_or_when_asked(tmp_path):
    (tmp_path / "half.hy").write_text("(print (/ 1 2))")
    assert knn_hy_command("--hy", "-c", "(/ 1 2) (lisp (/ 1 2))").stdout == "0.5\n1/2\n"
    done = knn_hy_command("--load", tmp_path / "half.hy", "-c", "(/ 1 2)")
    assert done.stdout == "0.5\n1/2\n"
