"""Evaluate a form: expand it, compile it and run it."""

from typing import Any

from knn_hy.lisp import macros  # noqa: F401 (fills the table of macros)
from knn_hy.lisp.compiler import Compiler, Scope, Source
from knn_hy.lisp.conditions import Unsupported
from knn_hy.lisp.environment import Environment, running
from knn_hy.lisp.forms import is_call, parts
from knn_hy.lisp.library.arguments import as_symbol
from knn_hy.lisp.reader import Reader
from knn_hy.lisp.values import NIL, Cons, Values
from knn_hy.lisp.words import defun, is_built_in, many_values, refuse_absent

LONGEST_EXPANSION = 1000
# SBCL's other macros expand into its own internals.
_EXPANDED_AS_IN_SBCL = ("when", "unless")
_NOT_MACROS = """block flet function if labels let let* not progn quote return-from setq the
unwind-protect""".split()


def evaluate(form: Any, environment: Environment, source: Source = Source()) -> Any:  # noqa: B008
    """The value or `Values` of `form`. The forms of a `progn` run one by one, as if typed."""
    if is_call(form, "progn"):
        result = NIL
        for each in parts(form)[1:]:
            result = evaluate(each, environment, source)
        return result
    compiler = Compiler(environment, source._replace(line=source.lines.get(id(form), source.line)))
    try:
        expanded = _expanded(form, compiler)
        function = None if is_call(expanded, "progn") else compiler.function_of(expanded)
    except Exception as error:
        vars(error).setdefault("place", (source.name, compiler.line))
        raise
    return function() if function else evaluate(expanded, environment, compiler.source)


def _expanded(form: Any, compiler: Compiler) -> Any:
    """`form`, expanded until it is no call of a macro."""
    for _ in range(LONGEST_EXPANSION):
        if type(form) is not Cons or not (expand := compiler.macro(form.car, Scope())):
            return form
        form = compiler.expanded(expand, form)
    raise Unsupported(f"the expansion of {form.car.name} does not end")


def read_forms(text: str) -> list[Any]:
    reader, forms = Reader(text), []
    while not reader.at_end():
        forms.append(reader.read())
    return forms


@defun("eval")
@many_values
def eval_(form: Any) -> Any:
    """The values of `form`, which sees only global names."""
    return evaluate(form, running.get())


@defun("macroexpand-1")
@many_values
def macroexpand_1(form: Any) -> Values:
    """`form` with its macro expanded once, and whether it had one."""
    head = as_symbol(form.car) if type(form) is Cons and isinstance(form.car, str) else None
    if head is None or head in _NOT_MACROS:
        return Values((form, NIL))
    compiler = Compiler(running.get(), Source())
    expand = compiler.macro(head, Scope())
    refuse_absent(head)
    if is_built_in(head) and head not in _EXPANDED_AS_IN_SBCL and (expand or head == "lambda"):
        raise Unsupported(f"SBCL's expansion of {head.name} is not here; try macroexpand-1")
    return Values((compiler.expanded(expand, form), True) if expand else (form, NIL))


@defun("macroexpand")
@many_values
def macroexpand(form: Any) -> Values:
    """`form`, expanded until it is no call of a macro, and whether it was one."""
    for turn in range(LONGEST_EXPANSION):
        form, was_macro = macroexpand_1(form)
        if was_macro is NIL:
            return Values((form, turn > 0 or NIL))
    raise Unsupported(f"the expansion of {form.car.name} does not end")
