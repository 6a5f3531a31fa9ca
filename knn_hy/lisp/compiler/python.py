"""Short ways to write Python's syntax tree."""

import ast
from typing import Any, TypeVar

_Node = TypeVar("_Node", ast.expr, ast.stmt)


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def named(name: str, value: ast.expr) -> ast.NamedExpr:
    return ast.NamedExpr(ast.Name(name, ast.Store()), value)


def attribute(owner: ast.expr, name: str) -> ast.Attribute:
    return ast.Attribute(owner, name, ast.Load())


def call(function: ast.expr, *arguments: ast.expr, **options: ast.expr) -> ast.Call:
    keywords = [ast.keyword(name, value) for name, value in options.items()]
    return ast.Call(function, [*arguments], keywords)


def is_not(one: ast.expr, other: ast.expr) -> ast.Compare:
    return ast.Compare(one, [ast.IsNot()], [other])


def suite(statements: list[ast.stmt]) -> list[ast.stmt]:
    return statements or [ast.Pass()]


def try_finally(body: list[ast.stmt], cleanup: list[ast.stmt]) -> ast.Try:
    return ast.Try(suite(body), [], [], suite(cleanup))


def try_except(body: list[ast.stmt], kind: ast.expr, name: str, handler: list[ast.stmt]) -> ast.Try:
    return ast.Try(suite(body), [ast.ExceptHandler(kind, name, handler)], [], [])


def function(
    name: str,
    body: list[ast.stmt],
    positional: tuple[str, ...] = (),
    defaults: tuple[ast.expr, ...] = (),
    rest: str | None = None,
    captured: tuple[str, ...] = (),
) -> ast.FunctionDef:
    """A `def`. It keeps the values that the `captured` names have as it is made."""
    parameters = ast.arguments(
        posonlyargs=[*map(ast.arg, positional)],
        args=[],
        vararg=ast.arg(rest) if rest else None,
        kwonlyargs=[*map(ast.arg, captured)],
        kw_defaults=[*map(load, captured)],
        defaults=[*defaults],
    )
    fields: dict[str, Any] = {"name": name, "args": parameters, "body": body, "decorator_list": []}
    return ast.FunctionDef(**fields)


def on_line(node: _Node, line: int) -> _Node:
    node.lineno = node.end_lineno = line
    node.col_offset = node.end_col_offset = 0
    return node


class Unboxing(ast.NodeTransformer):
    """Turns each use of a boxed variable `x` into `box[0]`."""

    def __init__(self, boxes: dict[str, str]) -> None:
        self._boxes = boxes

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self._boxes:
            return node
        return ast.Subscript(load(self._boxes[node.id]), ast.Constant(0), node.ctx)
