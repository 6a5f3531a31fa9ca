"""The special forms that choose, repeat and leave. Those with a `%` serve the built-in macros."""

import ast
from typing import Any

from knn_hy.lisp.compiler import python
from knn_hy.lisp.compiler.core import Compiler, Scope, special_form
from knn_hy.lisp.compiler.python import assign, attribute, load
from knn_hy.lisp.compiler.variables import with_bindings
from knn_hy.lisp.conditions import Exit, as_condition
from knn_hy.lisp.forms import malformed
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import NIL, Cons, Symbol, all_values, linked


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
    # Python 3.11 blames a Ctrl-C on the statement before the loop, which must be in its `try`.
    c.emit(assign(c.new_name(), load("NIL")))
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
        c.emit(assign(result, with_bindings(c, scope, many, condition, [handler])))
    c.emit(python.try_except(inside, c.constant(Exception), caught, handling))
    return load(result)
