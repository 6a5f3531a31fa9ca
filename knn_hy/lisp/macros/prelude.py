"""`defmacro`, and the macros of `macros.lisp`, each compiled when it is first used."""

from functools import cached_property
from importlib.resources import files
from typing import Any

from knn_hy.lisp.bridge import one_valued
from knn_hy.lisp.compiler import Compiler, Source
from knn_hy.lisp.compiler.lambda_lists import destructured
from knn_hy.lisp.environment import Environment
from knn_hy.lisp.forms import defmacro, fill, malformed, parts, split_body
from knn_hy.lisp.library.arguments import as_integer, as_list, is_symbol
from knn_hy.lisp.printer import brief
from knn_hy.lisp.reader import Reader
from knn_hy.lisp.values import Cons, gensym, linked, symbol
from knn_hy.lisp.words import MACROS, Function, defun

_ENVIRONMENT = Environment()  # so that nothing that a user defines can change these macros


@defmacro("destructuring-bind")
def destructuring_bind(pattern: Any, list: Any, *body: Any) -> Any:
    """Run `body` with the variables of `pattern` bound to the parts of `list`."""
    return fill("(let* ,bindings ,@body)", bindings=destructured(pattern, list), body=body)


@defmacro("defmacro")
def defmacro_(name: Any, parameters: Any, *body: Any) -> Any:
    """Define a macro: `body` turns a call's forms into the form that runs in its place."""
    documentation, declarations, forms = split_body(body, documented=True)
    return fill(
        """(%defmacro ',name
             (%named-lambda ,name (,call)
               (destructuring-bind ,parameters (cdr ,call) ,@declarations ,@forms))
             ',parameters ,documentation)""",
        name=name,
        call=gensym(),
        parameters=parameters,
        declarations=declarations,
        forms=forms,
        documentation=documentation,
    )


@defmacro("declare")
def declare(*declarations: Any) -> Any:
    """At the start of a body, make variables special. Other declarations change nothing."""
    raise malformed("DECLARE belongs at the start of a body")


class _LispMacro:
    """A `defmacro` in macros.lisp."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _form(self) -> Any:
        return Reader(self.text).read()

    @property
    def lambda_list(self) -> Any:
        return self._form[2]

    @property
    def __doc__(self) -> str:  # type: ignore[override]
        return str(self._form[3])

    @cached_property
    def _expander(self) -> Function:
        template = "(lambda (call) (destructuring-bind ,parameters (cdr call) ,@body))"
        form = fill(template, parameters=self.lambda_list, body=self._form[4:])
        return one_valued(Compiler(_ENVIRONMENT, Source("macros.lisp")).function_of(form)())

    def __call__(self, form: Cons) -> Any:
        return self._expander(form)


_TEXT = files(__package__).joinpath("macros.lisp").read_text("utf-8")
for _definition in _TEXT.split("\n(defmacro ")[1:]:
    MACROS[symbol(_definition.split()[0])] = _LispMacro(f"(defmacro {_definition}")


# What those macros call


@defun("%docstring")
def docstring(body: Any) -> Any:
    return split_body(parts(body), documented=True)[0]


@defun("%declarations")
def declarations(body: Any) -> Any:
    return linked(split_body(parts(body))[1])


@defun("%statements")
def statements(body: Any) -> Any:
    """The forms of a loop's body. An atom there is a tag for `go`, and does not run."""
    forms = split_body(parts(body))[2]
    if strays := [form for form in forms if not (type(form) in (Cons, int) or is_symbol(form))]:
        raise malformed(f"{brief(strays[0])} cannot stand alone in the body of a loop")
    return linked([form for form in forms if type(form) is Cons])


defun("%list")(lambda value: as_list(value))
defun("%integer")(lambda value: as_integer(value))
