"""Find a definition's text in the port's Hy files."""

import re
from collections.abc import Mapping
from importlib import import_module
from importlib.resources import files
from types import ModuleType
from typing import Any

import hy

from knn_hy.lisp import for_hy
from knn_hy.shell.syntax import code_tokens, first_form

_PORT_FILES = ("article", "draw", "tables", "lab", "learners")


def _find(name: str) -> tuple[str, str] | None:
    """The port's module that defines `name`, and the definition."""
    start = re.compile(rf"^\(defn {re.escape(name)} \[", re.MULTILINE)
    for module in _PORT_FILES:
        text = files("knn_hy.port").joinpath(f"{module}.hy").read_text(encoding="utf-8")
        if (match := start.search(text)) and (form := first_form(text[match.start() :])):
            return module, form
    return None


def hy_source(name: str) -> str | None:
    """The text of the port's definition of `name`, if there is one."""
    found = _find(name)
    return found[1] if found else None


def pastable_source(name: str, names: Mapping[str, Any]) -> str | None:
    """As `hy_source`, with whatever it needs in order to run among `names`."""
    if not (found := _find(name)):
        return None
    module, text = import_module(f"knn_hy.port.{found[0]}"), found[1]
    if found[0] == "lab":  # at the prompt, `sum` is Python's
        text = re.sub(r"\(sum(?=\s)", "(lab.sum", text)
        text += "\n(setv lab.sum sum)\n(del sum)" * (name == "sum")
    words = dict.fromkeys(
        token.text for token in code_tokens(text) if token.kind in ("symbol", "special")
    )
    needed = [word for word in words if word not in (name, "sum") and _lacks(names, module, word)]
    imports = f"(import knn-hy.port.{found[0]} [{' '.join(needed)}])\n" if needed else ""
    return imports + text


def _lacks(names: Mapping[str, Any], module: ModuleType, word: str) -> bool:
    """Whether `word` is a name of `module`'s that `names` lack, or have only as Lisp's word."""
    key = hy.mangle(word)
    if key not in vars(module):
        return False
    is_lisp_word = module.__name__.endswith(("learners", "tables")) and key in for_hy.words()
    return key not in names or is_lisp_word
