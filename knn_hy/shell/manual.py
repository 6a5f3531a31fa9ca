"""`(help)`, `(doc f)` and `(source f)`, and the call shapes that the toolbar shows."""

import builtins
import inspect
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import hy

import knn_hy
from knn_hy.errors import InputError
from knn_hy.lisp.conditions import Undefined
from knn_hy.lisp.library.inspecting import all_words, usage
from knn_hy.lisp.printer import brief, function_name
from knn_hy.lisp.values import SYMBOLS
from knn_hy.lisp.words import is_built_in, refuse_absent
from knn_hy.port.tables import Text
from knn_hy.shell.language import HY, Language
from knn_hy.shell.sources import pastable_source

if TYPE_CHECKING:
    from knn_hy.shell.workspace import Workspace

HELP = """\
The article   (read-data file)  (distance x y)  (read-label x)
              (process x train)  (classify x train k)  (make-table pairs)
              (sample data size)  (show-table table)  (chisq-test table)
The lab       (dist x y)  (neighbors x k examples)  (lab.sum ns)  (sumw ns)
              (knn x k examples)  (knnw x k examples)  (read-examples file)
              (hold-out number examples)  (without numbers examples)
              (repetitions examples)  (remove-repetitions examples)
              (naive-bayes examples)  (id3 ...)  (lgg ...)  (search ...)
              (compare-learners number examples)  ?- test(4,C,X), knn(X,3,P).
Data          data (N wines)  train (the article's 45)  iris  loans
Learning      (study 'classify)  (why (classify x train k))  (trace distance)
              (exercise 1)  (check 1)  (doc f)  (source f)  (apropos "map")
Your files    (load-dataset file)  (evaluate file)  (predict train queries)
              (explain train point)  (tune file)  (fit file)  (KNNClassifier)
Your work     (save "mine.lisp")  (load "mine.lisp")  (reset)  (time form)
The shell     (lisp form) and (hy form) choose the language of a form
              (show value) prints a long value whole
              *1 *2 *3 are the last values, *e and (traceback) the last error
Keys          Enter runs a complete form; Alt-Enter adds a line. Tab completes.
              Ctrl-R searches history, Ctrl-X Ctrl-E opens your editor,
              Ctrl-C stops, Ctrl-D leaves."""


class Usage(NamedTuple):
    parameters: list[str]
    documentation: str

    @property
    def summary(self) -> str:
        return self.documentation.partition("\n")[0].replace("`", "")


class Manual:
    """Answers questions about the names in one workspace."""

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace, self._names = workspace, workspace.names

    def help(self, value: Any = None) -> Text:
        """List what there is to call, or describe `value`."""
        if value is None:
            return Text(HELP)
        if isinstance(value, str):
            return self.doc(value)
        return _description(function_name(getattr(value, "__name__", "value")), value)

    def doc(self, written: str) -> Text:
        name = self._name(written)
        if found := self.usage(name):
            return Text(f"({' '.join([name, *found.parameters])})\n{found.documentation}".rstrip())
        return _description(name, self._lookup(name))

    def source(self, written: str) -> Text:
        name = self._name(written)
        if text := self._workspace.journal.source(name.lower()):
            return Text(text)
        if is_built_in(name) and name != "search":
            raise InputError(f"{name} is built into the Lisp; (doc {name}) describes it")
        if text := pastable_source(name.removeprefix("lab."), self._names):
            return Text(text)
        home = str(getattr(value := self._lookup(name), "__module__", ""))
        if callable(value) and home:
            raise InputError(f"{name} is written in Python, in the module {home}")
        raise InputError(f"{name} has no source to show")

    def usage(self, name: str, language: Language | None = None) -> Usage | None:
        """How to call `name`, in `language` if the two differ. No user code runs."""
        in_lisp = (
            usage(SYMBOLS[name.upper()], self._workspace.lisp) if name.upper() in SYMBOLS else None
        )
        function = self.find(name) or self.find(name.lower())
        if in_lisp and (language is not HY or not callable(function)):
            return Usage(*in_lisp)
        if not callable(function):
            return None
        is_documented = inspect.isroutine(function) or inspect.isclass(function)
        return Usage(_parameters(function), (is_documented and inspect.getdoc(function)) or "")

    def find(self, name: str) -> Any:
        """Hy's macro or value with the dotted `name`, or None. No user code runs."""
        first, *attributes = (hy.mangle(part) if part else "" for part in name.split("."))
        value = next((scope[first] for scope in self._scopes() if first in scope), None)
        for attribute in attributes:
            found = inspect.getattr_static(value, attribute, None)
            value = getattr(value, attribute) if inspect.isroutine(found) else found
        return value

    def attributes(self, name: str) -> list[str]:
        value = self.find(name)
        return [] if value is None else [hy.unmangle(each) for each in dir(value)]

    def words(self) -> list[str]:
        """Every name that there is to type."""
        keys = {*knn_hy.ML_NAMES, *(key for scope in self._scopes() for key in scope)}
        in_hy = {hy.unmangle(key) for key in keys if not key.startswith(("_", "lisp:"))}
        return sorted(
            in_hy | {str(name) for name in all_words(self._workspace.lisp) if name[0] != "_"}
        )

    def _scopes(self) -> list[dict[str, Any]]:
        """Where Hy looks for a name, in order."""
        return [
            self._names["_hy_macros"],
            self._names,
            vars(builtins)["_hy_macros"],
            vars(builtins),
        ]

    def _name(self, written: str) -> str:
        """The name in `f`, `'f`, `#'f` or `"f"`, spelled as Hy has it."""
        name = str(written).lstrip("#'").strip('"')
        if not name or name.startswith("("):
            raise InputError("give a name, as in (doc classify)")
        spellings = [word for word in self.words() if word.lower() == name.lower()]
        name = name if name in spellings or not spellings else spellings[0]
        if (key := hy.mangle(name)) in knn_hy.ML_NAMES and key not in self._names:
            self._workspace.offer(**{key: getattr(knn_hy, key)})
        return name

    def _lookup(self, name: str) -> Any:
        if (value := self.find(name)) is None:
            refuse_absent(name)
            raise Undefined(name, "undefined-function")
        return value


def _parameters(function: Any) -> list[str]:
    """The parameters of `function` as a Hy call spells them, if it says what they are."""
    try:
        return [*_spelled(inspect.signature(function))]
    except (TypeError, ValueError):
        return []


def _spelled(signature: inspect.Signature) -> Iterator[str]:
    for parameter in signature.parameters.values():
        name = hy.unmangle(parameter.name)
        if parameter.kind is parameter.VAR_POSITIONAL:
            yield f"{name}..."
        elif parameter.kind is parameter.KEYWORD_ONLY:
            yield f":{name}"
        elif parameter.kind is not parameter.VAR_KEYWORD and not name.startswith("_"):
            yield name if parameter.default is parameter.empty else f"[{name}]"


def _description(name: str, value: Any) -> Text:
    if not callable(value) and not inspect.ismodule(value):
        return Text(f"{name} is a {type(value).__name__}: {brief(value)}")
    call = f"({' '.join([name, *_parameters(value)])})" if callable(value) else name
    return Text(f"{call}\n{inspect.getdoc(value) or ''}".rstrip())
