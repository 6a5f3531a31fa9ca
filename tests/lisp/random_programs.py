"""Seeded random Lisp programs, for SBCL to judge.

Each is one form, thick with what a port gets wrong: shadowed and special bindings, closures made
in loops, assignments inside arguments, early exits, multiple values, zeros and ratios.
"""

import random
import re

PRELUDE = """
(defvar *s* 1)
(defun over (a b) (if (zerop b) (error "by zero") (/ a (1+ (mod (floor b) 3)))))
(defun peek () *s*)
(defun both (x) (values x (1+ x)))
(defstruct box (v 0))
(defmacro twice (form) `(+ ,form ,form))
"""

# In a template, N is a number, L a list of numbers, B a test and P a place. x and y are new
# variables, in scope from the mark ! up to any !!, and f is a new function.
NUMBERS = """
(+ N N) | (- N N N) | (* N -1/2) | (over N N) | (max N N) | (1+ N) | (mod N 3) | (abs N) | (peek)
(values (floor N 2)) | (round N 2) | (nth-value 1 (truncate N 2/3)) | (ceiling N) | (twice N)
(if B N N) | (if N N N) | (or (and B N) N) | (cond (B N) (B N) (t N)) | (or (position 0 L) -1)
(case (mod (floor N) 3) (0 N) ((1 5) N) (otherwise N)) | (prog1 N N) | (progn N N)
(setf P N) | (incf P) | (decf P N) | (progn (rotatef P P) N) | (progn (psetf P N P N) N)
(let ((x N) (y N)) ! N N) | (let* ((x N)) ! (setq x N) N) | (let ((*s* N)) (+ (peek) N))
(funcall (lambda (*s*) (+ N (peek))) N) | (funcall (lambda (x &optional (y 2)) ! N) !! N)
(apply (lambda (&key (x 1) (y 0)) ! N) !! :y N (list :x N :y N))
(multiple-value-bind (x y) (both N) ! N) | (multiple-value-bind (x y) (floor N 2) ! (+ x y N))
(destructuring-bind (x (y) &rest more) (list N (list N) N) ! (+ N (length more)))
(flet ((f (x) ! N)) (+ (f 1) (f 0))) | (labels ((f (n) (if (< n 1) N (+ N (f (1- n)))))) (f 2))
(block out (+ N (if B (return-from out N) N))) | (unwind-protect N (incf P))
(block out (mapc (lambda (x) ! (when B (return-from out N))) '(0 1 2)) 9)
(handler-case (over N N) (error () N)) | (or (ignore-errors (over N 0)) N)
(length L) | (reduce #'+ L) | (reduce #'- L :from-end t :initial-value N) | (count 0 L)
(or (car L) N) | (or (find-if #'plusp L) N) | (apply #'+ N L)
(dotimes (i 3 i) (let ((x i)) ! (when B (return N)) N)) | (dolist (x '(0 1/2 2) 0) ! (incf P N))
(do ((x 0 (1+ x)) (y 1 (+ x y)) (n 0 (1+ n))) ((> n 2) y) ! (progn N))
(do* ((x 0 (1+ x)) (y 1 (+ x y)) (n 0 (1+ n))) ((> n 2) y) ! (progn N))
(loop for x in '(2 0 1) ! sum N) | (loop for x across #(1 0) for y = 1 then x ! maximize N)
(loop repeat 3 with x = 0 ! when B do (incf x N) else count B into y finally (return x))
"""
LISTS = """
(list N N N) | (cons N L) | (append L L) | (reverse L) | (cdr L) | (remove 0 L) | (butlast L)
(multiple-value-list N) | (multiple-value-list (if B (both N) N)) | (remove-duplicates L)
(union L L) | (intersection L L) | (set-difference L L) | (sort (copy-list L) #'<) | `(,N ,@L 0)
(mapcar (lambda (x) ! N) '(0 1 2)) | (mapcar #'floor L) | (remove-if (lambda (x) ! B) '(0 1 2))
(map 'list #'+ L #(1 0 1/2)) | (let ((all (list N))) (push N all) (pushnew N all) (pop all) all)
(let (all) (dolist (x '(0 1 2)) ! (push (lambda () N) all)) (mapcar #'funcall all))
(let (all) (dotimes (x 2) (let ((y x)) ! (push (lambda () (incf y N)) all)))
  (mapcar #'funcall (append all all)))
(mapcar #'funcall (loop for x from 0 to 2 collect (let ((y (* x 2))) ! (lambda () (+ x N)))))
(let (all) (dolist (x '(1 2)) ! (labels ((f (n) (if (< n 1) N (f 0)))) (push #'f all)))
  (mapcar (lambda (g) (funcall g 1)) all))
(loop for x in '(0 1 2) and y in '(5 0) ! if B collect N else append L)
(loop for (x y) on '(1 2 0 4) by #'cddr ! while B collect N)
"""
TESTS = """
(< N N) | (= N N) | (/= N N N) | (zerop N) | (eql N N) | (not B) | (and B B) | (or B B) | N | L
(member N L) | (equal L L) | (integerp N) | (every #'plusp L) | (some #'zerop L) | (null L)
"""
PLACES = """
(car cell) | (aref row (mod (floor N) 2)) | (aref grid 1 (mod (floor N) 2)) | (box-v box) | *s*
(gethash (mod (floor N) 2) table 0) | (getf plist :a 0) | (nth 1 cell)
"""
ATOMS = {"N": "0 0 1 2 -1 3 1/2 -2/3".split(), "L": ["nil", "'(0)", "'(1 0 2)"], "B": ["t", "nil"]}
WHOLE = """(let ((a 0) (b 1) (cell (list 0 1)) (row (vector 0 1)) (grid (make-array '(2 2)))
  (box (make-box)) (table (make-hash-table)) (plist (list)) (*s* 1))
  (list (handler-case {} (simple-error () 'failed)) a b cell row grid box plist *s*
        (gethash 0 table) (gethash 1 table)))"""
TEMPLATES = {
    kind: re.split(r" \| |\n(?! )", text.strip())
    for kind, text in {"N": NUMBERS, "L": LISTS, "B": TESTS, "P": PLACES}.items()
}


def programs(seed, count, depth=4):
    chance = random.Random(seed)

    def form(kind, variables, depth):
        if kind in "NP" and chance.random() < (0.25 if depth > 0 else 0.6):
            return chance.choice(variables)
        if depth <= 0:
            return "(car cell)" if kind == "P" else chance.choice(ATOMS[kind])
        template, pieces, outer = chance.choice(TEMPLATES[kind]), [], variables
        for word in template.replace(",@L", ",@ L").replace(",N", ", N").split():
            if word == "!":
                variables = [*variables, *(name for name in "xy" if _binds(template, name))]
            elif word == "!!":
                variables = outer
            elif word.rstrip(")") in TEMPLATES:
                pieces.append(form(word[0], variables, depth - 1) + word[1:])
            else:
                pieces.append(word.replace("(B", f"({form('B', variables, 0)}"))
        return " ".join(pieces)

    return [WHOLE.format(form(chance.choice("NNL"), ["a", "b"], depth)) for _ in range(count)]


def _binds(template, name):
    return name in template.partition("!")[0].replace("(", " ").replace(")", " ").split()
