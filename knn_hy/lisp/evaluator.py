"""Evaluate a form: expand it, compile it and run it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from knn_hy.lisp import macros  # noqa: F401 (fills the table of macros)
from knn_hy.lisp.compiler import Compiler, Scope, Source
from knn_hy.lisp.compiler.core import DEEPEST_EXPANSION
from knn_hy.lisp.conditions import Unsupported
from knn_hy.lisp.environment import Environment, running
from knn_hy.lisp.forms import is_call, parts
from knn_hy.lisp.library.arguments import as_symbol
from knn_hy.lisp.values import NIL, Cons, Values
from knn_hy.lisp.words import defun, is_built_in, many_values, refuse_absent

# SBCL's other macros expand into its own internals.
_EXPANDED_AS_IN_SBCL = ("when", "unless")
_NOT_MACROS = """block flet function if labels let let* not progn quote return-from setq the
unwind-protect""".split()


def evaluate(form: Any, environment: Environment, source: Source) -> Any:
    """The value or `Values` of `form`. The forms of a `progn` run one by one, as if typed."""
    result, waiting = NIL, [(form, source.line, 0)]
    while waiting:
        form, line, expansions = waiting.pop()
        line = source.lines.get(id(form), line)
        compiler = Compiler(environment, source._replace(line=line))
        with _noting_place(compiler):
            if type(form) is Cons and (expand := compiler.macro(form.car, Scope())):
                if expansions >= DEEPEST_EXPANSION:
                    raise Unsupported(f"the expansion of {form.car.name} does not end")
                waiting.append((compiler.expanded(expand, form), line, expansions + 1))
                continue
            if is_call(form, "progn") and form.cdr is not NIL:
                waiting += [(each, line, expansions) for each in reversed(parts(form)[1:])]
                continue
            function = compiler.function_of(form)
        result = function()
    return result


@contextmanager
def _noting_place(compiler: Compiler) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        vars(error).setdefault("place", (compiler.source.name, compiler.line))
        raise


@defun("eval")
@many_values
def eval_(form: Any) -> Any:
    """The values of `form`, which sees only global names."""
    return evaluate(form, running.get(), Source())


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
        raise Unsupported(f"SBCL's expansion of {head.name} is not here")
    return Values((compiler.expanded(expand, form), True) if expand else (form, NIL))


@defun("macroexpand")
@many_values
def macroexpand(form: Any) -> Values:
    """`form`, expanded until it is no call of a macro, and whether it was one."""
    for turn in range(DEEPEST_EXPANSION):
        form, was_macro = macroexpand_1(form)
        if was_macro is NIL:
            return Values((form, turn > 0 or NIL))
    raise Unsupported(f"the expansion of {form.car.name} does not end")
