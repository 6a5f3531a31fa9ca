"""The special forms that bind and assign variables."""

import ast
from collections.abc import Sequence
from typing import Any

from knn_hy.lisp.compiler import python
from knn_hy.lisp.compiler.core import Compiler, Scope, special_form
from knn_hy.lisp.compiler.python import assign, attribute, load
from knn_hy.lisp.forms import Binding, malformed, parts, split_body
from knn_hy.lisp.library.types import declared_type_check
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import NIL, Cons


@special_form("setq")
def setq(c: Compiler, scope: Scope, many: bool, *pairs: Any) -> ast.expr:
    """Give each variable its new value in turn, and return the last."""
    if len(pairs) % 2:
        raise malformed("SETQ takes a value for each variable")
    result = c.constant(NIL)
    for name, form in zip(pairs[::2], pairs[1::2], strict=True):
        c.discard(result)
        c.check_variable(name)
        value = c.compile(form, scope)
        if variable := scope.variables.get(name):
            result = c.use(variable, assigning=True)
            c.emit(assign(variable.name, value))
        else:
            result = c.call(attribute(c.constant(c.environment[name]), "assign"), value)
    return result


@special_form("let")
def let(c: Compiler, scope: Scope, many: bool, bindings: Any, *body: Any) -> ast.expr:
    """Run `body` with each variable bound to its value. The values are all found first."""
    pairs = [*map(_binding, parts(bindings))]
    if len({brief(name) for name, _ in pairs}) < len(pairs):
        raise malformed(f"a variable stands twice in {brief(bindings)}")
    values = [(name, c.saved(c.compile(form, scope))) for name, form in pairs]
    return with_bindings(c, scope, many, values, body)


@special_form("let*")
def let_star(c: Compiler, scope: Scope, many: bool, bindings: Any, *body: Any) -> ast.expr:
    """As `let`, but each value can use the variables before it."""
    return with_bindings(c, scope, many, [*map(_binding, parts(bindings))], body)


def _binding(item: Any) -> Binding:
    name, *form = parts(item) if type(item) is Cons else [item]
    if len(form) > 1:
        raise malformed(f"{brief(item)} is not a variable and its value")
    return name, form[0] if form else NIL


def with_bindings(
    c: Compiler, scope: Scope, many: bool, bindings: list[Binding], body: Sequence[Any]
) -> ast.expr:
    """Bind each name in turn, to a form or to a compiled value, and then run `body`."""
    _, declarations, forms = split_body(body)
    specifiers = [parts(each) for declaration in declarations for each in parts(declaration)[1:]]
    declared = [name for each in specifiers if each[:1] == ["special"] for name in each[1:]]
    typed = [each[each[0] == "type" :] for each in specifiers if each[1:]]
    for index, (name, form) in enumerate(bindings):
        c.check_variable(name)
        if name in c.environment.specials and c.environment[name].is_constant:
            raise malformed(f"{name.name} is a constant, so it cannot be bound")
        value = form if isinstance(form, ast.expr) else c.compile(form, scope)
        value = _checked(c, value, [kind for kind, *names in typed if name in names])
        if name in declared or name in c.environment.specials:
            entry, result = c.constant(c.environment[name]), c.new_name()
            previous = c.saved(c.call(attribute(entry, "bind"), value))
            with c.apart() as inside:
                inner = scope.plus("variables", {name: None})
                c.emit(assign(result, with_bindings(c, inner, many, bindings[index + 1 :], body)))
            unbind = ast.Expr(c.call(attribute(entry, "unbind"), previous))
            c.emit(python.try_finally(inside, [unbind]))
            return load(result)
        variable = c.new_variable(name, value)
        c.emit(variable.binding)
        scope = scope.plus("variables", {name: variable})
    return c.sequence(forms, scope.plus("variables", dict.fromkeys(declared)), many)


@special_form("the")
def the(c: Compiler, scope: Scope, many: bool, kind: Any, form: Any) -> ast.expr:
    """The values of `form`, the first of which must be of the type `kind`."""
    return _checked(c, c.compile(form, scope, many), [kind])


def _checked(c: Compiler, value: ast.expr, kinds: list[Any]) -> ast.expr:
    for check in filter(None, map(declared_type_check, kinds)):
        value = c.call(check, value)
    return value
