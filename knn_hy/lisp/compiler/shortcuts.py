"""The commonest calls, written out in place for their commonest arguments, as SBCL does too.

(+ a b) becomes `a + b if type(a) is type(b) is int else add(a, b)`.
"""

import ast
from typing import TYPE_CHECKING, Any

from knn_hy.lisp.compiler import python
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
    arguments = [*map(python.load, names)]
    quick: ast.expr
    match arguments:
        case [a, b] if word in _ARITHMETIC:
            kind, quick = int, ast.BinOp(a, _ARITHMETIC[word], b)
        case [a, b] if word in _ORDERS:
            kind, quick = int, ast.Compare(a, [_ORDERS[word]], [b])
        case [a] if word in _STEPS:
            kind, quick = int, ast.BinOp(a, _STEPS[word], ast.Constant(1))
        case [a] if word in _HALVES:
            kind, quick = Cons, python.attribute(a, _HALVES[word])  # type: ignore[assignment]
        case _:
            return None
    first, *others = (c.call(type, python.named(*each)) for each in zip(names, values, strict=True))
    are_usual = ast.Compare(first, [ast.Is()] * len(values), [*others, c.constant(kind)])
    return ast.IfExp(are_usual, quick, c.call(function, *arguments))
