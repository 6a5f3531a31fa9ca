"""The walk over a form, and the bookkeeping of variables and of the order of evaluation.

A form compiles to a Python expression, after emitting any statements that must run first.
"""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import wraps
from itertools import count
from typing import Any, NamedTuple

from knn_hy.lisp.compiler import python
from knn_hy.lisp.compiler.calls import compile_call
from knn_hy.lisp.compiler.python import assign, attribute, call, is_not, load
from knn_hy.lisp.conditions import Unsupported, absent
from knn_hy.lisp.environment import Environment
from knn_hy.lisp.forms import malformed, parts
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import MAY_BE_NIL, NIL, Cons, Symbol, is_keyword, symbol
from knn_hy.lisp.words import CONSTANTS, MACROS, SPECIAL_FORMS, Arity, Function, standard

DEEPEST_EXPANSION = 1000
WIDEST_FORM = 50_000
_NO_NAMES: Mapping[Any, Any] = {}


class Source(NamedTuple):
    """Where a form came from. `lines` has the line of each list in it, by the list's id."""

    name: str = "<lisp>"
    line: int = 1
    lines: Mapping[int, int] = _NO_NAMES


@dataclass
class Frame:
    """A Python function that is being written."""

    outer: "Frame | None" = None
    open_loops: int = 0
    gives_many_values: bool = False
    nonlocals: set[str] = field(default_factory=set)
    boxes: set[str] = field(default_factory=set)


@dataclass
class Variable:
    """A lexical variable, which is a Python local.

    Python's closures would share one local between the turns of a loop. So a variable that is
    bound in a loop and captured lives in a box, made anew at each binding.
    """

    name: str
    frame: Frame
    is_in_loop: bool
    binding: ast.Assign
    is_used: bool = False


@dataclass(frozen=True)
class Scope:
    """The lexical names around a form. A variable that is declared special maps to None."""

    variables: Mapping[Any, Variable | None] = field(default_factory=dict)
    functions: Mapping[Any, Variable] = field(default_factory=dict)
    blocks: Mapping[Any, tuple[Variable, bool]] = field(default_factory=dict)

    def plus(self, namespace: str, names: Mapping[Any, Any]) -> "Scope":
        return replace(self, **{namespace: {**getattr(self, namespace), **names}})


class Compiler:
    """Compiles one top-level form. `many` asks for all of a form's values, not just the first."""

    def __init__(self, environment: Environment, source: Source) -> None:
        self.environment, self.source, self.line = environment, source, source.line
        self.frame = Frame()
        self._code: list[ast.stmt] = []
        self._constants: dict[str, Any] = {"NIL": NIL, "__environment__": environment}
        self._boxes: dict[str, str] = {}
        self._serial_numbers = count(1)
        self._depth = 0
        self._last_macro: Any = None  # of the user's

    def function_of(self, form: Any) -> Function:
        """A function of no arguments that evaluates `form`."""
        self.emit(ast.Return(self.compile(form, Scope(), many=True)))
        tree = ast.Module([python.on_line(python.function("#", self._code), self.line)], [])
        if self._boxes:
            python.Unboxing(self._boxes).visit(tree)
        try:
            code = compile(ast.fix_missing_locations(tree), self.source.name, "exec")
        except SyntaxError:
            raise Unsupported("loops and bindings are nested too deeply: split the form") from None
        exec(code, self._constants)
        return self._constants["#"]  # type: ignore[no-any-return]

    def compile(self, form: Any, scope: Scope, many: bool = False) -> ast.expr:
        if type(form) is Symbol and not is_keyword(form):
            return self._variable_value(form, scope)
        if type(form) is not Cons:
            return self.constant(form)
        outer_line, self.line = self.line, self.source.lines.get(id(form), self.line)
        self._depth += 1
        head, *arguments = parts(form)
        if self._depth > DEEPEST_EXPANSION:
            raise Unsupported(f"the expansion of {brief(self._last_macro or head)} does not end")
        if expand := self.macro(head, scope):
            result = self.compile(self.expanded(expand, form), scope, many)
        elif type(head) is Symbol and head in SPECIAL_FORMS:
            result = SPECIAL_FORMS[head](self, scope, many, arguments)
        else:
            result = compile_call(self, scope, many, head, arguments)
        # After an error both stay as they are, so `line` is the faulty one.
        self._depth, self.line = self._depth - 1, outer_line
        return result

    def macro(self, head: Any, scope: Scope) -> Function | None:
        if type(head) is not Symbol or head in scope.functions:
            return None
        entry = self.environment.globals.get(head)
        return MACROS.get(head) or (entry.macro if entry else None)

    def expanded(self, expand: Function, form: Cons) -> Any:
        if len(form) > WIDEST_FORM:
            raise Unsupported(f"{brief(form.car)} is given over {WIDEST_FORM:,} arguments")
        self._last_macro = self._last_macro if form.car in MACROS else form.car
        try:
            return expand(form)
        except Exception as error:
            vars(error).setdefault("macro", form.car)
            raise

    def sequence(self, forms: Sequence[Any], scope: Scope, many: bool = False) -> ast.expr:
        for form in forms[:-1]:
            self.discard(self.compile(form, scope))
        return self.compile(forms[-1] if forms else NIL, scope, many)

    def in_order(self, forms: Sequence[Any], scope: Scope) -> list[ast.expr]:
        """Expressions for `forms`. One is saved if a later one needs statements to run first."""
        values: list[ast.expr] = []
        saved = 0
        for form in forms:
            with self.apart() as statements:
                value = self.compile(form, scope)
            if statements:
                values[saved:] = map(self.saved, values[saved:])
                saved = len(values)
                self._code += statements
            values.append(value)
        return values

    def truth(self, value: ast.expr) -> ast.expr:
        """A Python test of whether `value` is not NIL. It is `is_nil`, written out."""
        match value:
            case ast.Constant():
                return ast.Constant(True)
            case ast.Name("NIL"):
                return ast.Constant(False)
            case ast.BoolOp(ast.Or(), [predicate, _]):
                return predicate
            case ast.IfExp(test, then, otherwise):
                return ast.IfExp(test, self.truth(then), self.truth(otherwise))
        name = self.new_name()
        is_lisps = ast.Compare(
            self.call(type, load(name)), [ast.NotIn()], [self.constant(MAY_BE_NIL)]
        )
        is_true = ast.BoolOp(ast.Or(), [is_lisps, load(name)])
        return ast.BoolOp(ast.And(), [is_not(python.named(name, value), load("NIL")), is_true])

    # Variables

    def new_variable(self, label: str, value: ast.expr) -> Variable:
        """The caller emits its `binding`."""
        name = self.new_name(label)
        return Variable(name, self.frame, self.frame.open_loops > 0, assign(name, value))

    def use(self, variable: Variable, *, assigning: bool = False) -> ast.Name:
        variable.is_used = True
        if variable.frame is not self.frame and variable.is_in_loop:
            self._box(variable)
        elif variable.frame is not self.frame and assigning:
            self.frame.nonlocals.add(variable.name)
        return load(variable.name)

    def _box(self, variable: Variable) -> None:
        if variable.name not in self._boxes:
            box = self._boxes[variable.name] = self.new_name("box")
            variable.binding.targets = [ast.Name(box, ast.Store())]
            variable.binding.value = ast.List([variable.binding.value], ast.Load())
        closure = self.frame
        while closure.outer and closure.outer is not variable.frame:
            closure = closure.outer
        closure.boxes.add(self._boxes[variable.name])

    def _variable_value(self, name: Symbol, scope: Scope) -> ast.expr:
        if variable := scope.variables.get(name):
            return self.use(variable)
        if name in CONSTANTS:
            return self.constant(CONSTANTS[name])
        self.check_variable(name)
        return self.call(attribute(self.constant(self.environment[name]), "value"))

    def check_variable(self, name: Any) -> None:
        if type(name) is not Symbol or is_keyword(name) or name in CONSTANTS:
            raise malformed(f"{brief(name)} cannot be a variable")
        if name in standard().variables and name not in self.environment.specials:
            raise absent(f"variable {name.name}")

    # Python code

    def new_name(self, label: str = "") -> str:
        return f"{label}#{next(self._serial_numbers)}"

    def constant(self, value: Any) -> ast.expr:
        if value is True or type(value) in (int, float):
            return ast.Constant(value)
        name = "NIL" if value is NIL else f"constant {id(value)}"
        self._constants[name] = value
        return load(name)

    def call(self, function: Any, *arguments: ast.expr, **options: ast.expr) -> ast.expr:
        callee = function if isinstance(function, ast.expr) else self.constant(function)
        return python.on_line(call(callee, *arguments, **options), self.line)

    def emit(self, *statements: ast.stmt) -> None:
        for statement in statements:
            has_line = hasattr(statement, "lineno")
            self._code.append(statement if has_line else python.on_line(statement, self.line))

    def discard(self, value: ast.expr) -> None:
        if not isinstance(value, ast.Name | ast.Constant):
            self.emit(ast.Expr(value))

    def saved(self, value: ast.expr) -> ast.expr:
        """`value` as it is now, whatever runs later."""
        if isinstance(value, ast.Constant):
            return value
        self.emit(assign(name := self.new_name(), value))
        return load(name)

    @contextmanager
    def apart(self) -> Iterator[list[ast.stmt]]:
        """Gather the statements that are emitted meanwhile, for the caller to place."""
        outer, self._code = self._code, []
        yield self._code
        self._code = outer


Rule = Callable[..., ast.expr]


def special_form(name: str) -> Callable[[Rule], Rule]:
    """Add a rule that takes the compiler, the scope, `many`, and then the form's own parts."""

    def add(rule: Rule) -> Rule:
        arity = Arity.of(rule, skipped=3)

        @wraps(rule)
        def checked(c: Compiler, scope: Scope, many: bool, arguments: list[Any]) -> ast.expr:
            arity.check(name, len(arguments))
            return rule(c, scope, many, *arguments)

        SPECIAL_FORMS[symbol(name)] = checked
        return rule

    return add
