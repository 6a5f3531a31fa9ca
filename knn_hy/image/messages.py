"""Say in a line what went wrong, with a hint where Common Lisp habits are the cause."""

import difflib
import re

import hy
from hy.errors import HyLanguageError
from hy.models import Expression

import knn_hy
from knn_hy.errors import InputError, MissingExtraError, described
from knn_hy.image.image import Image
from knn_hy.image.reader import parts
from knn_hy.terminal import printable

_INSTEAD = {
    "loop": "use dolist, dotimes, do or Hy's lfor",
    "case ecase typecase": "use cond or Hy's match",
    "flet labels macrolet": "use defun, or let with a lambda",
    "block return-from tagbody go catch throw": "use return, inside a loop",
    "values multiple-value-bind multiple-value-list nth-value": "return a list",
    "destructuring-bind": "use Hy's (let [[a b] items] ...)",
    "make-hash-table gethash remhash maphash getf": "use assoc, or Hy's {} and get",
    "defstruct defmethod defgeneric make-instance": "use Hy's defclass",
    "defconstant": "use defparameter",
    "error warn handler-case ignore-errors unwind-protect": "use Hy's raise and try",
    "pushnew rotatef psetf psetq prog1 rplaca rplacd": "use setf or push",
    "mapcan maplist nconc list* make-list butlast": "use mapcar, append, cons or subseq",
    "delete delete-if delete-duplicates substitute": "use remove, remove-if or map",
    "union intersection set-difference adjoin": "use remove-if or Hy's #{} sets",
    "rassoc assoc-if member-if position-if notany notevery": "use find-if, every or some",
    "string string= string-equal string-upcase parse-integer": "use equal, str or int",
    "stringp symbolp vectorp integerp floatp typep type-of": "use isinstance or type",
    "rem isqrt signum rational gcd": "use mod, floor or Python's math",
    "write write-line write-string pprint": "use princ or format",
    "make-random-state *random-state*": "(reset) restarts the generator",
    "load in-package defpackage": "use knn-hy run FILE, or Hy's import",
    "ql:quickload asdf:load-system": "ppcre:split is already loaded",
}
_SIGNS = {
    "object is not callable": "Is a quote missing, or does a variable have a function's name?",
    "eval() arg 1": "This eval is Python's; for a form, use hy.eval.",
    "set expected at most": "This set is Python's; to assign, use setf.",
}
HINTS = {word: hint for words, hint in _INSTEAD.items() for word in words.split()}


def message(error: BaseException, image: Image) -> str:
    """What to tell the user about `error`, which `image` has just raised."""
    if isinstance(error, HyLanguageError):
        return _lacking_in_form(image) or _about_syntax(error)
    if isinstance(error, NameError) and error.name:
        return _about_name(error.name, image)
    if isinstance(error, RecursionError):
        return "the recursion went too deep"
    if isinstance(error, InputError | MissingExtraError | OSError):
        return described(error)
    first_line = str(error).strip().partition("\n")[0]
    text = printable(f"{type(error).__name__}: {first_line}".removesuffix(": "))
    return "\n".join([text, *(hint for sign, hint in _SIGNS.items() if sign in text)])


def _about_syntax(error: HyLanguageError) -> str:
    if isinstance(error, hy.PrematureEndOfInput):
        return "the input ends in the middle of a form"
    text = " ".join(str(error.msg).split())
    text = re.sub(r"expanding macro \S+ \S*(Input|Type)Error: ", "", text)
    return printable(re.sub(r"\b(_hy_|lisp_)", "", text))


def _about_name(key: str, image: Image) -> str:
    if key in knn_hy.ML_NAMES:
        try:
            getattr(knn_hy, key)
        except MissingExtraError as error:
            return str(error)
    name = hy.unmangle(key)
    if name in HINTS:
        return _lacking(name)
    guesses = difflib.get_close_matches(name, image.manual.words(), 1, 0.75)
    return printable(name) + " is not defined" + "".join(f"; did you mean {g}?" for g in guesses)


def _lacking_in_form(image: Image) -> str | None:
    """A missing special form often fails to compile before its name is ever looked up."""
    heads = (str(part[0]) for part in parts(image.form) if isinstance(part, Expression) and part)
    return next((_lacking(h) for h in heads if h in HINTS and not image.is_defined(h)), None)


def _lacking(word: str) -> str:
    return f"Common Lisp's {word} is not here: {HINTS[word]}"
