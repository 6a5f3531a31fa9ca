"""`(help)`, `(doc f)` and `(source f)`, and the call shapes that the toolbar shows."""

import builtins
import inspect
from collections.abc import Iterator
from typing import Any

import hy
from hy.models import Expression, String, Symbol

import knn_hy
from knn_hy.errors import InputError
from knn_hy.image.sources import hy_source
from knn_hy.lisp.printer import lisp_repr
from knn_hy.port.tables import Text

HELP = """\
The article   (read-data file)  (distance x y)  (read-label x)
              (process x train)  (classify x train k)  (make-table pairs)
              (sample data size)  (show-table table)  (chisq-test table)
The lab       (dist x y)  (neighbors x k examples)  (lab.sum ns)  (sumw ns)
              (knn x k examples)  (knnw x k examples)  (read-examples file)
              (hold-out number examples)  (without numbers examples)
              (repetitions examples)  (remove-repetitions examples)
              (naive-bayes examples)  (id3 ...)  (lgg ...)  (search ...)
              (compare-learners number examples)
Data          data (N wines)  train (the article's 45)  iris  loans
Your files    (load-dataset file)  (evaluate file)  (predict train queries)
              (explain train point)  (tune file)  (KNNClassifier)
The shell     (study 'classify)  (doc f)  (source f)  (time form)  (reset)
              (show value) prints a long value whole
              *1 *2 *3 are the last values, *e and (traceback) the last error
Keys          Enter runs a complete form; Alt-Enter adds a line. Tab completes.
              Ctrl-R searches history, Ctrl-C stops, Ctrl-D leaves."""

_DEFINERS = [Symbol(word) for word in ("defn", "defun", "defmacro", "defclass")]


class Manual:
    """Answers questions about the names in one image."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names
        self.definitions: dict[str, tuple[Any, str]] = {}

    def help(self, value: Any = None) -> Text:
        """List what there is to call, or describe `value`."""
        if value is None:
            return Text(HELP)
        return _description(hy.unmangle(getattr(value, "__name__", "value")), value)

    def doc(self, form: Any) -> Text:
        name = _name(form)
        return _description(name, self._lookup(name))

    def source(self, form: Any) -> Text:
        name = _name(form)
        value = self._lookup(name)
        for defined, text in self.definitions.values():
            if defined is value:
                return Text(text)
        if str(getattr(value, "__module__", "")).startswith("knn_hy."):
            own_name = hy.unmangle(value.__name__)
            if ".ml." not in value.__module__ and (found := hy_source(own_name)):
                return Text(found)
        try:
            return Text(inspect.getsource(value).rstrip())
        except (OSError, TypeError):
            raise InputError(f"{name} has no source to show") from None

    def remember(self, form: Any, lines: list[str]) -> None:
        """Keep the text of `form`, which has just run, if it is a definition."""
        if isinstance(form, Expression) and len(form) > 2 and form[0] in _DEFINERS:
            name = str(form[1] if isinstance(form[1], Symbol) else form[2])
            own = lines[form.start_line - 1 : form.end_line]
            own[-1] = own[-1][: form.end_column]
            own[0] = own[0][form.start_column - 1 :]
            self.definitions[name] = self.find(name), "\n".join(own)

    def find(self, name: str) -> Any:
        """The macro or value with the dotted `name`, or None. No user code runs."""
        first, *attributes = (hy.mangle(part) if part else "" for part in name.split("."))
        value = next((scope[first] for scope in self.scopes() if first in scope), None)
        for attribute in attributes:
            found = inspect.getattr_static(value, attribute, None)
            value = getattr(value, attribute) if inspect.isroutine(found) else found
        return value

    def scopes(self) -> list[dict[str, Any]]:
        """Where a name is looked for, in order."""
        core_macros = vars(builtins)["_hy_macros"]
        return [self._names["_hy_macros"], self._names, core_macros, vars(builtins)]

    def words(self) -> list[str]:
        """Every name that there is to type."""
        keys = {*knn_hy.ML_NAMES, *(key for scope in self.scopes() for key in scope)}
        return sorted(hy.unmangle(key) for key in keys if not key.startswith("_"))

    def _lookup(self, name: str) -> Any:
        if (value := self.find(name)) is None:
            raise NameError(name=hy.mangle(name))
        return value


def parameters(function: Any) -> list[str] | None:
    """The parameters of `function` as a Hy call spells them, if it says what they are."""
    try:
        return [*_spelled(inspect.signature(function))]
    except (TypeError, ValueError):
        return None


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
        return Text(f"{name} is a {type(value).__name__}: {lisp_repr(value, 78, 3)}")
    usage = f"({' '.join([name, *(parameters(value) or [])])})" if callable(value) else name
    return Text(f"{usage}\n{inspect.getdoc(value) or ''}".rstrip())


def _name(form: Any) -> str:
    """The name in `f`, `'f`, `#'f`, `"f"` or `lab.f`."""
    if isinstance(form, Symbol | String):
        return str(form)
    if isinstance(form, Expression) and len(form) > 1:
        if form[0] == Symbol("."):
            return ".".join(map(_name, form[1:]))
        if form[0] in (Symbol("quote"), Symbol("function")):
            return _name(form[1])
    raise InputError("give a name, as in (doc classify)")
