"""Take forms apart, and build them from templates."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar

from knn_hy.lisp.conditions import LispError
from knn_hy.lisp.printer import brief
from knn_hy.lisp.reader import COMMA, COMMA_AT, QUOTE, Reader
from knn_hy.lisp.values import NIL, Cons, String, Symbol, intern, linked, symbol
from knn_hy.lisp.words import MACROS, Arity

Binding = tuple[Any, Any]  # a variable, and the form that gives its value
_Expander = TypeVar("_Expander", bound=Callable[..., Any])


def malformed(message: str) -> LispError:
    return LispError(message, "program-error")


def parts(form: Any) -> list[Any]:
    """The items of a `form` that must be a proper list."""
    items, end = form.split() if type(form) is Cons else ([], form)
    if end is not NIL:
        raise malformed(f"expected a list, not {brief(form)}")
    return items


def is_call(form: Any, head: str) -> bool:
    return type(form) is Cons and type(form.car) is Symbol and form.car == head


def quoted(form: Any) -> Any:
    """The datum of a literal `form`, or None if it takes evaluation to tell."""
    if is_call(form, QUOTE):
        return form.cdr.car
    return None if type(form) is Cons or (type(form) is Symbol and form.home != ":") else form


def function_symbol(name: Any) -> Any:
    """The symbol under which a function is kept. That of `(setf f)` is `|(SETF F)|`."""
    if is_call(name, "setf") and len(name) == 2 and type(name[1]) is Symbol:
        return intern(f"(SETF {name[1].home}{name[1].name})")
    return name


def split_body(body: Any, *, documented: bool = False) -> tuple[Any, list[Any], list[Any]]:
    """The documentation of `body` or NIL, its `declare` forms, and the forms that run."""
    documentation, declarations, forms = NIL, [], list(body)
    while forms:
        if is_call(forms[0], "declare"):
            declarations.append(forms.pop(0))
        elif documented and documentation is NIL and type(forms[0]) is String and forms[1:]:
            documentation = forms.pop(0)
        else:
            break
    return documentation, declarations, forms


def fill(template: str, **holes: Any) -> Any:
    """Backquote for Python: the form `template`, with each `,hole` and `,@hole` filled in."""

    def filled(form: Any) -> Any:
        if is_call(form, COMMA):
            return as_form(holes[form.cdr.car])
        if type(form) is not Cons:
            return form
        if is_call(form.car, COMMA_AT):
            return linked(map(as_form, holes[form.car.cdr.car]), filled(form.cdr))
        return Cons(filled(form.car), filled(form.cdr))

    return filled(_read(template))


def as_form(value: Any) -> Any:
    """`value` with Python's lists made Lisp's."""
    return linked(map(as_form, value)) if type(value) in (list, tuple) else value


@cache
def _read(template: str) -> Any:
    return Reader(f"`{template}").read().cdr.car


def expander(name: str, function: Callable[..., Any]) -> Callable[[Cons], Any]:
    """A macro made of a Python `function`, which is given the form's arguments."""
    arity = Arity.of(function)

    @wraps(function)
    def expand(form: Cons) -> Any:
        arguments = parts(form)[1:]
        arity.check(name, len(arguments))
        return function(*arguments)

    return expand


def defmacro(name: str) -> Callable[[_Expander], _Expander]:
    def add(function: _Expander) -> _Expander:
        MACROS[symbol(name)] = expander(name, function)
        return function

    return add
