"""The special forms that make and name functions."""

import ast
from collections.abc import Sequence
from typing import Any

from knn_hy.lisp.compiler import python
from knn_hy.lisp.compiler.core import Compiler, Frame, Scope, special_form
from knn_hy.lisp.compiler.lambda_lists import MISSING, parameters_of
from knn_hy.lisp.compiler.python import assign, attribute, load
from knn_hy.lisp.compiler.variables import with_bindings
from knn_hy.lisp.forms import fill, function_symbol, is_call, malformed, parts, split_body
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import Symbol, linked
from knn_hy.lisp.words import (
    FUNCTIONS,
    is_built_in,
    many_values,
    refuse_absent,
    refuse_redefinition,
)


@special_form("function")
def function(c: Compiler, scope: Scope, many: bool, name: Any) -> ast.expr:
    """The function called `name`. It is also written #'name."""
    if is_call(name, "lambda"):
        return c.compile(name, scope)
    if type(name := function_symbol(name)) is not Symbol:
        raise malformed(f"{brief(name)} is not the name of a function")
    if name in scope.functions:
        return c.use(scope.functions[name])
    if name in FUNCTIONS:
        return c.constant(FUNCTIONS[name].function)
    if is_built_in(name) or c.macro(name, scope):
        raise malformed(f"{name.name} is a macro or a special form, not a function")
    refuse_absent(name)
    return c.call(attribute(c.constant(c.environment[name]), "defined_function"))


@special_form("lambda")
def lambda_(c: Compiler, scope: Scope, many: bool, parameters: Any, *body: Any) -> ast.expr:
    """A function with no name, which keeps the variables around it."""
    _, declarations, forms = split_body(body, documented=True)
    return _closure(c, scope, "lambda", parameters, [*declarations, *forms])


@special_form("%lambda")
def hidden_lambda(c: Compiler, scope: Scope, many: bool, parameters: Any, *body: Any) -> ast.expr:
    """A macro's own function, which a traceback leaves out."""
    return _closure(c, scope, "", parameters, [*body])


@special_form("%named-lambda")
def named_lambda(
    c: Compiler, scope: Scope, many: bool, name: Any, parameters: Any, *body: Any
) -> ast.expr:
    refuse_redefinition(label := function_symbol(name))
    _, declarations, forms = split_body(body, documented=True)
    block = fill("(block ,name ,@forms)", name=name if label is name else name[1], forms=forms)
    return _closure(c, scope, label, parameters, [*declarations, block])


def _closure(c: Compiler, scope: Scope, label: str, lambda_list: Any, body: list[Any]) -> ast.expr:
    found = parameters_of(lambda_list)
    outer, frame = c.frame, Frame(c.frame)
    c.frame = frame
    names = [*found.required, *found.optional]
    variables = {name: c.new_variable("", load("NIL")) for name in names}
    positional = tuple(variable.name for variable in variables.values())
    rest = c.new_name() if found.rest else None
    with c.apart() as statements:
        if found.rest and rest:
            variables[found.rest] = c.new_variable("", c.call(linked, load(rest)))
            c.emit(variables[found.rest].binding)
        inner = scope.plus("variables", variables)
        c.emit(ast.Return(with_bindings(c, inner, True, found.bindings, body)))
    c.frame = outer
    if frame.nonlocals:
        statements.insert(0, ast.Nonlocal(sorted(frame.nonlocals)))
    name, defaults = c.new_name(label), (c.constant(MISSING),) * len(found.optional)
    c.emit(python.function(name, statements, positional, defaults, rest, (*frame.boxes,)))
    return c.call(many_values, load(name)) if frame.gives_many_values else load(name)


@special_form("flet")
def flet(c: Compiler, scope: Scope, many: bool, definitions: Any, *body: Any) -> ast.expr:
    """Run `body` with local functions, which cannot call one another."""
    return _with_functions(c, scope, many, definitions, body, recursive=False)


@special_form("labels")
def labels(c: Compiler, scope: Scope, many: bool, definitions: Any, *body: Any) -> ast.expr:
    """Run `body` with local functions, which can call themselves and one another."""
    return _with_functions(c, scope, many, definitions, body, recursive=True)


def _with_functions(
    c: Compiler, scope: Scope, many: bool, definitions: Any, body: Sequence[Any], recursive: bool
) -> ast.expr:
    found = [parts(definition) for definition in parts(definitions)]
    if any(len(definition) < 2 for definition in found):
        raise malformed("a local function needs a name and a list of parameters")
    variables = [c.new_variable("", load("NIL")) for _ in found]
    c.emit(*(variable.binding for variable in variables))
    names = [function_symbol(definition[0]) for definition in found]
    inner = scope.plus("functions", dict(zip(names, variables, strict=True)))
    for variable, definition in zip(variables, found, strict=True):
        closure = named_lambda(c, inner if recursive else scope, False, *definition)
        c.emit(assign(variable.name, closure))
    return with_bindings(c, inner, many, [], body)
