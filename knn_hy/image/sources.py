"""Find a definition's text in the Hy files that are running."""

import re
from importlib.resources import files

from knn_hy.shell.syntax import first_form

_HY_FILES = [
    *(f"port/{name}.hy" for name in ("article", "draw", "tables", "lab", "learners")),
    *("image/words.hy", "port/lisp.hy", "image/forms.hy"),
]


def hy_source(name: str) -> str | None:
    """The text of our Hy definition of `name`, if there is one."""
    start = re.compile(rf"^ *\(def(?:n|macro) (?:lisp-)?{re.escape(name)} \[", re.MULTILINE)
    for path in _HY_FILES:
        text = files("knn_hy").joinpath(path).read_text(encoding="utf-8")
        if match := start.search(text):
            return first_form(text[match.start() :])
    return None
