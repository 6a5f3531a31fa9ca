"""The forms that are neither calls nor macros. Those with a `%` serve the built-in macros."""

import ast
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from knn_hy.lisp.compiler import python
from knn_hy.lisp.compiler.core import Compiler, Frame, Scope
from knn_hy.lisp.compiler.lambda_lists import MISSING, Binding, parameters_of
from knn_hy.lisp.compiler.python import assign, attribute, load
from knn_hy.lisp.conditions import Exit, as_condition
from knn_hy.lisp.forms import fill, function_symbol, is_call, malformed, parts, split_body
from knn_hy.lisp.library.types import declared_type_check
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import NIL, Cons, Symbol, all_values, linked, symbol
from knn_hy.lisp.words import (
    FUNCTIONS,
    SPECIAL_FORMS,
    Arity,
    is_built_in,
    many_values,
    refuse_absent,
    refuse_redefinition,
)

Rule = Callable[..., ast.expr]


def special_form(name: str) -> Callable[[Rule], Rule]:
    def add(rule: Rule) -> Rule:
        arity = Arity.of(rule, skipped=3)

        @wraps(rule)
        def checked(c: Compiler, scope: Scope, many: bool, arguments: list[Any]) -> ast.expr:
            arity.check(name, len(arguments))
            return rule(c, scope, many, *arguments)

        SPECIAL_FORMS[symbol(name)] = checked
        return rule

    return add


@special_form("quote")
def quote(c: Compiler, scope: Scope, many: bool, datum: Any) -> ast.expr:
    """`datum` itself, not evaluated."""
    return c.constant(datum)


@special_form("progn")
def progn(c: Compiler, scope: Scope, many: bool, *forms: Any) -> ast.expr:
    """Run `forms` in turn, and return the values of the last."""
    return c.sequence(forms, scope, many)


@special_form("if")
def if_(
    c: Compiler, scope: Scope, many: bool, test: Any, then: Any, otherwise: Any = NIL
) -> ast.expr:
    """`then`, unless `test` is NIL, and then `otherwise`."""
    truth = c.truth(c.compile(test, scope))
    with c.apart() as if_so:
        yes = c.compile(then, scope, many)
    with c.apart() as if_not:
        no = c.compile(otherwise, scope, many)
    if not if_so and not if_not:
        return ast.IfExp(truth, yes, no)
    result = c.new_name()
    c.emit(ast.If(truth, [*if_so, assign(result, yes)], [*if_not, assign(result, no)]))
    return load(result)


@special_form("not")
def not_(c: Compiler, scope: Scope, many: bool, value: Any) -> ast.expr:
    """Whether `value` is NIL."""
    return if_(c, scope, many, value, NIL, True)


@special_form("multiple-value-list")
def multiple_value_list(c: Compiler, scope: Scope, many: bool, form: Any) -> ast.expr:
    """A list of all the values of `form`."""
    return c.call(linked, c.call(all_values, c.compile(form, scope, many=True)))


@special_form("the")
def the(c: Compiler, scope: Scope, many: bool, kind: Any, form: Any) -> ast.expr:
    """The values of `form`, the first of which must be of the type `kind`."""
    return _checked(c, c.compile(form, scope, many), [kind])


def _checked(c: Compiler, value: ast.expr, kinds: list[Any]) -> ast.expr:
    for check in filter(None, map(declared_type_check, kinds)):
        value = c.call(check, value)
    return value


# Variables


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
    return _bound(c, scope, many, values, body)


@special_form("let*")
def let_star(c: Compiler, scope: Scope, many: bool, bindings: Any, *body: Any) -> ast.expr:
    """As `let`, but each value can use the variables before it."""
    return _bound(c, scope, many, [*map(_binding, parts(bindings))], body)


def _binding(item: Any) -> Binding:
    name, *form = parts(item) if type(item) is Cons else [item]
    if len(form) > 1:
        raise malformed(f"{brief(item)} is not a variable and its value")
    return name, form[0] if form else NIL


def _bound(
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
                c.emit(assign(result, _bound(c, inner, many, bindings[index + 1 :], body)))
            unbind = ast.Expr(c.call(attribute(entry, "unbind"), previous))
            c.emit(python.try_finally(inside, [unbind]))
            return load(result)
        variable = c.new_variable(name, value)
        c.emit(variable.binding)
        scope = scope.plus("variables", {name: variable})
    return c.sequence(forms, scope.plus("variables", dict.fromkeys(declared)), many)


# Functions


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
        c.emit(ast.Return(_bound(c, inner, True, found.bindings, body)))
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
    return _bound(c, inner, many, [], body)


# Control


@special_form("block")
def block(c: Compiler, scope: Scope, many: bool, name: Any, *body: Any) -> ast.expr:
    """Run `body`, which `(return-from name value)` can leave."""
    if type(name) is not Symbol and name is not NIL and name is not True:
        raise malformed(f"{brief(name)} cannot be the name of a block")
    tag = c.new_variable("", c.call(Exit))
    with c.apart() as inside:
        value = c.sequence(body, scope.plus("blocks", {name: (tag, many)}), many)
    if not tag.is_used:
        c.emit(*inside)
        return value
    c.frame.gives_many_values |= many
    result, caught = c.new_name(), c.new_name()
    handler = [
        ast.If(python.is_not(load(caught), c.use(tag)), [ast.Raise()], []),
        assign(result, attribute(load(caught), "value")),
    ]
    guarded = [*inside, assign(result, value)]
    c.emit(tag.binding, python.try_except(guarded, c.constant(Exit), caught, handler))
    return load(result)


@special_form("return-from")
def return_from(c: Compiler, scope: Scope, many: bool, name: Any, value: Any = NIL) -> ast.expr:
    """Leave the block or function called `name`, with `value`."""
    if type(name) is Cons or name not in scope.blocks:
        raise malformed(f"there is no block named {brief(name)} to return from")
    tag, wants_many = scope.blocks[name]
    result = c.compile(value, scope, wants_many)
    c.emit(ast.Assign([ast.Attribute(c.use(tag), "value", ast.Store())], result))
    c.emit(ast.Raise(c.use(tag)))
    return c.constant(NIL)


@special_form("%repeat")
def repeat(c: Compiler, scope: Scope, many: bool, *body: Any) -> ast.expr:
    """Run `body` again and again, until a `(%stop)` in it."""
    c.frame.open_loops += 1
    with c.apart() as inside:
        c.discard(c.sequence([*body, NIL], scope))
    c.frame.open_loops -= 1
    c.emit(ast.While(ast.Constant(True), python.suite(inside), []))
    return c.constant(NIL)


@special_form("%stop")
def stop(c: Compiler, scope: Scope, many: bool) -> ast.expr:
    c.emit(ast.Break())
    return c.constant(NIL)


@special_form("unwind-protect")
def unwind_protect(c: Compiler, scope: Scope, many: bool, form: Any, *cleanup: Any) -> ast.expr:
    """Run `form`, and then `cleanup`, however `form` ends."""
    result = c.new_name()
    with c.apart() as inside:
        c.emit(assign(result, c.compile(form, scope, many)))
    with c.apart() as afterwards:
        c.discard(c.sequence(cleanup, scope))
    c.emit(python.try_finally(inside, afterwards))
    return load(result)


@special_form("%on-error")
def on_error(c: Compiler, scope: Scope, many: bool, form: Any, name: Any, handler: Any) -> ast.expr:
    """The values of `form` or, if it fails, those of `handler` with `name` as the condition."""
    result, caught = c.new_name(), c.new_name()
    with c.apart() as inside:
        c.emit(assign(result, c.compile(form, scope, many)))
    with c.apart() as handling:
        condition = [(name, c.call(as_condition, load(caught)))]
        c.emit(assign(result, _bound(c, scope, many, condition, [handler])))
    c.emit(python.try_except(inside, c.constant(Exception), caught, handling))
    return load(result)
