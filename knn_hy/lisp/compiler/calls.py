"""Calls of functions. A call of a built-in one is checked as it is compiled."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, Any

from knn_hy.lisp.compiler import python
from knn_hy.lisp.compiler.python import attribute, load
from knn_hy.lisp.compiler.shortcuts import with_shortcut
from knn_hy.lisp.conditions import absent
from knn_hy.lisp.forms import is_call, malformed, quoted
from knn_hy.lisp.library.arguments import any_function
from knn_hy.lisp.library.format_control import parse_control
from knn_hy.lisp.library.types import type_test
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import NIL, String, Symbol, Values, is_keyword, primary, symbol
from knn_hy.lisp.words import ALLOW_OTHER_KEYS, FUNCTIONS, Builtin, refuse_absent

if TYPE_CHECKING:
    from knn_hy.lisp.compiler.core import Compiler, Scope

_FUNCALL = symbol("funcall")


def compile_call(
    c: Compiler, scope: Scope, many: bool, head: Any, arguments: list[Any]
) -> ast.expr:
    if is_call(head, "lambda"):
        head, arguments = _FUNCALL, [head, *arguments]
    if type(head) is not Symbol or is_keyword(head):
        raise malformed(f"{brief(head)} is not the name of a function. Is a quote missing?")
    if head in scope.functions:
        function: ast.expr = c.use(scope.functions[head])
    elif head is _FUNCALL and arguments:
        # A direct call, since Python's C stack would limit a recursion through `funcall`.
        _check_literal("function", arguments[0])
        designator, *values = c.in_order(arguments, scope)
        return _unpacked(c, c.call(c.call(any_function, designator), *values), many)
    elif head in FUNCTIONS:
        return _builtin_call(c, scope, many, FUNCTIONS[head], arguments)
    else:
        refuse_absent(head)
        function = attribute(c.constant(c.environment[head]), "function")
    return _unpacked(c, c.call(function, *c.in_order(arguments, scope)), many)


def _unpacked(c: Compiler, call: ast.expr, many: bool) -> ast.expr:
    """The first value of a `call` that may have several, unless all are wanted."""
    if many:
        c.frame.gives_many_values = True
        return call
    name = c.new_name()
    is_single = python.is_not(c.call(type, python.named(name, call)), c.constant(Values))
    return ast.IfExp(is_single, load(name), c.call(primary, load(name)))


def _builtin_call(
    c: Compiler, scope: Scope, many: bool, builtin: Builtin, arguments: list[Any]
) -> ast.expr:
    count = len(builtin.arity.names) if builtin.keys else len(arguments)
    builtin.arity.check(builtin.name, len(arguments[:count]))
    keys, plist = arguments[count::2], arguments[count:]
    is_spelled_out = len(plist) % 2 == 0 and all(map(is_keyword, keys))
    names = _parameters(builtin, keys) if is_spelled_out and ALLOW_OTHER_KEYS not in keys else None
    for name, form in [*zip(builtin.arity.names, arguments), *zip(names or [], plist[1::2])]:  # noqa: B905
        _check_literal(name, form)

    values = c.in_order(arguments, scope)
    if names is None or len(set(names)) < len(names):
        call = c.call(builtin.function, *values)
    else:
        direct = getattr(builtin.direct, "binary", builtin.direct) if count == 2 else builtin.direct
        options = dict(zip(names, values[count + 1 :: 2], strict=True))
        shortcut = with_shortcut(c, builtin.name, direct, values)
        call = shortcut or c.call(direct, *values[:count], **options)
        if builtin.is_predicate:
            return ast.BoolOp(ast.Or(), [call, c.constant(NIL)])
    return _unpacked(c, call, many) if hasattr(builtin.direct, "many_values") else call


def _parameters(builtin: Builtin, keys: list[Symbol]) -> list[str]:
    for key in keys:
        if key not in builtin.keys:
            raise absent(f"keyword {brief(key)} of {builtin.name.name}")
    return [builtin.keys[key] for key in keys]


def _check_literal(parameter: str, form: Any) -> None:
    """Refuse now what would be refused when the call runs. The parameter's name gives its role."""
    value = quoted(form)
    if parameter in ("function", "predicate", "key", "test") and type(value) is Symbol:
        refuse_absent(value)
    elif parameter == "control" and type(value) is String:
        parse_control(str(value))
    elif parameter in ("kind", "element_type") and value is not None:
        type_test(value)
