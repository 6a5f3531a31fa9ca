"""The shell's own macros for Lisp. `hy_commands.hy` has the same for Hy."""

from typing import Any

from knn_hy.lisp.forms import fill, parts
from knn_hy.lisp.printer import lisp_repr
from knn_hy.lisp.values import Cons, String, symbol
from knn_hy.lisp.words import Function


def _name(form: Any) -> String:
    return String(lisp_repr(form).lower())


def doc(name: Any) -> Any:
    """How to call `name`, and what it does."""
    return fill("(_shell-doc ,name)", name=_name(name))


def source(name: Any) -> Any:
    """The definition of `name`, which you can paste back and change."""
    return fill("(_shell-source ,name)", name=_name(name))


def why(call: Any) -> Any:
    """Show the vote behind a call of `classify`, `knn` or `knnw`."""
    name, *arguments = parts(call) if type(call) is Cons else [call]
    return fill("(_shell-why ,name ,@arguments)", name=_name(name), arguments=arguments)


def lisp(*forms: Any) -> Any:
    """Run `forms` as Lisp, whatever they look like."""
    return fill("(progn ,@forms)", forms=forms)


MACROS: dict[Any, Function] = {symbol(each.__name__): each for each in (doc, source, why, lisp)}
