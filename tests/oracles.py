"""Programs that we did not write, and a way to run ours as a user would."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from knn_hy.shell.syntax import first_form

ROOT = Path(__file__).parents[1]
KNN_HY = [sys.executable, "-m", "knn_hy"]


def knn_hy_command(*arguments, input=None, **options):
    stdin = subprocess.DEVNULL if input is None else None
    return subprocess.run(
        [*KNN_HY, *map(str, arguments)],
        input=input,
        stdin=stdin,
        capture_output=True,
        text=True,
        timeout=120,
        **options,
    )


def forms_in(text):
    """The bracketed forms that start a line of `text` with a name."""
    return [first_form(text[start.start() :]) for start in re.finditer(r"^\([a-zA-Z]", text, re.M)]


def article_forms(shared):
    return forms_in((shared / "sources" / "article.txt").read_text(encoding="utf-8"))


def sbcl(forms, folder):
    """What a fresh SBCL, reading doubles, prints for each of `forms`."""
    return [squeezed(text) for text in sbcl_transcript("\n".join(forms), folder).split("@@@")[:-1]]


def sbcl_transcript(program, folder, setup=""):
    """What `program` prints, with each form's values and then @@@."""
    if not shutil.which("sbcl"):
        pytest.skip("needs SBCL")
    shutil.copy(ROOT / "wine.csv", folder)
    (folder / "forms.lisp").write_text(program)
    (folder / "driver.lisp").write_text(
        f"""(require :asdf)
        (handler-case
            (let ((*standard-output* (make-broadcast-stream))) (asdf:load-system :cl-ppcre))
          (error () (sb-ext:exit :code 77)))
        (setf *read-default-float-format* 'double-float *print-pretty* t) {setup}
        (with-open-file (in "forms.lisp")
          (loop for form = (read in nil in) until (eq form in)
                do (format t "~&~{{~s~%~}}@@@~%" (multiple-value-list (eval form)))))"""
    )
    done = subprocess.run(
        ["sbcl", "--script", "driver.lisp"], cwd=folder, capture_output=True, text=True, timeout=120
    )
    if done.returncode == 77:
        pytest.skip("needs cl-ppcre")
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def squeezed(text):
    return " ".join(text.split())
