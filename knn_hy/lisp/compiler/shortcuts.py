"""The commonest calls, written out in place for their commonest arguments, as SBCL does too.

(+ a b) becomes `a + b if type(a) is type(b) is int else add(a, b)`, and likewise for floats.
"""

import ast
from typing import TYPE_CHECKING, Any

from knn_hy.lisp.compiler import python
from knn_hy.lisp.compiler.python import load, named
from knn_hy.lisp.library.numbers import HIGH, LOW
from knn_hy.lisp.values import Cons
from knn_hy.lisp.words import Function

if TYPE_CHECKING:
    from knn_hy.lisp.compiler.core import Compiler

_ARITHMETIC = {"+": ast.Add(), "-": ast.Sub(), "*": ast.Mult()}
_STEPS = {"1+": ast.Add(), "1-": ast.Sub()}
_ORDERS = {"=": ast.Eq(), "<": ast.Lt(), ">": ast.Gt(), "<=": ast.LtE(), ">=": ast.GtE()}
_HALVES = {"car": "car", "first": "car", "cdr": "cdr", "rest": "cdr"}


def with_shortcut(c: "Compiler", word: str, function: Function, values: list[ast.expr]) -> Any:
    """A call of `function`, the built-in `word`, that is skipped where it can be; or None."""
    names = [c.new_name() for _ in values]
    arguments, evaluated = [*map(load, names)], [*map(named, names, values)]

    def all_are(kind: type, operands: list[Any]) -> ast.expr:
        first, *others = (c.call(type, each) for each in operands)
        return ast.Compare(first, [ast.Is()] * len(operands), [*others, c.constant(kind)])

    call = c.call(function, *arguments)
    match arguments:
        case [a, b] if word in _ARITHMETIC:
            exact, result = ast.BinOp(a, _ARITHMETIC[word], b), c.new_name()
            bounds: list[ast.expr] = [named(result, exact), ast.Constant(HIGH)]
            is_finite = ast.Compare(ast.Constant(LOW), [ast.Lt()] * 2, bounds)
            will_do = ast.BoolOp(ast.And(), [all_are(float, arguments), is_finite])
            return ast.IfExp(all_are(int, evaluated), exact, ast.IfExp(will_do, load(result), call))
        case [a, b] if word in _ORDERS:
            holds = ast.Compare(a, [_ORDERS[word]], [b])
            are_alike = [all_are(int, evaluated), all_are(float, arguments)]
            return ast.IfExp(ast.BoolOp(ast.Or(), are_alike), holds, call)
        case [a] if word in _STEPS:
            return ast.IfExp(
                all_are(int, evaluated), ast.BinOp(a, _STEPS[word], ast.Constant(1)), call
            )
        case [a] if word in _HALVES:
            return ast.IfExp(all_are(Cons, evaluated), python.attribute(a, _HALVES[word]), call)
    return None
