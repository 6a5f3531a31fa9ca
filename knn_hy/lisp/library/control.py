"""Functions as values, multiple values, errors, and what symbols name."""

from typing import Any

from knn_hy.lisp.bridge import one_valued
from knn_hy.lisp.conditions import LispError, Unsupported, absent
from knn_hy.lisp.environment import Global, running
from knn_hy.lisp.equality import eql
from knn_hy.lisp.forms import function_symbol
from knn_hy.lisp.library.arguments import (
    any_function,
    as_function,
    as_symbol,
    as_text,
    is_symbol,
    list_items,
)
from knn_hy.lisp.library.format import formatted
from knn_hy.lisp.library.tracing import trace
from knn_hy.lisp.printer import brief
from knn_hy.lisp.streams import note
from knn_hy.lisp.values import (
    NIL,
    SYMBOLS,
    String,
    Symbol,
    Values,
    gensym,
    intern,
    is_keyword,
    is_nil,
    keyword,
    linked,
)
from knn_hy.lisp.words import (
    CONSTANTS,
    FUNCTIONS,
    Function,
    defun,
    is_built_in,
    is_standard,
    many_values,
    refuse_absent,
    refuse_redefinition,
    standard,
)


@defun("funcall")
@many_values
def funcall(function: Any, *arguments: Any) -> Any:
    """Call `function` on `arguments`."""
    return any_function(function)(*arguments)


@defun("apply")
@many_values
def apply(function: Any, argument: Any, *arguments: Any) -> Any:
    """Call `function` on the arguments, the last of which is a list of more."""
    *firsts, rest = argument, *arguments
    return any_function(function)(*firsts, *list_items(rest))


@defun("identity")
def identity(value: Any) -> Any:
    """`value` itself."""
    return value


@defun("not", predicate=True)
def not_(value: Any) -> bool:
    """Whether `value` is NIL."""
    return is_nil(value)


@defun("complement")
def complement(function: Any) -> Function:
    """A function that gives the opposite answer to `function`."""
    function = as_function(function)
    return lambda *arguments: is_nil(function(*arguments)) or NIL


@defun("constantly")
def constantly(value: Any) -> Function:
    """A function that always returns `value`."""
    return lambda *arguments: value


@defun("values")
@many_values
def values(*items: Any) -> Any:
    """Return each of `items` as a value."""
    return items[0] if len(items) == 1 else Values(items)


@defun("values-list")
@many_values
def values_list(list: Any) -> Any:
    """Return each item of `list` as a value."""
    return values(*list_items(list))


@defun("error")
def error(control: Any, *arguments: Any) -> Any:
    """Signal an error, with a message as `format` would make it."""
    if isinstance(control, LispError):
        raise control
    if is_symbol(control):
        raise absent(f"condition {brief(control)}, as an argument of ERROR,")
    message = formatted(as_text(control), arguments)
    raise LispError(message, "simple-error", message)


@defun("%assertion-failed")
def assertion_failed(test: Any) -> Any:
    raise LispError(f"the assertion {brief(test)} failed", "simple-error")


@defun("%fell-through")
def fell_through(value: Any, keys: Any) -> Any:
    raise LispError(f"{brief(value)} is none of the cases {brief(keys)}", "type-error")


# Symbols


@defun("symbol-name")
def symbol_name(symbol: Any) -> String:
    """The name of `symbol`, as a string."""
    symbol = as_symbol(symbol)
    return String(symbol.name if type(symbol) is Symbol else brief(symbol))


@defun("intern")
@many_values
def intern_(name: Any, package: Any = None) -> Values:
    """The symbol with this `name`, and whether there was one already."""
    name = as_text(name)
    if package is not None:
        if str(getattr(package, "name", package)) != "KEYWORD":
            raise Unsupported("there are no packages here, but for KEYWORD")
        return Values((keyword(name), keyword("EXTERNAL")))
    is_inherited = is_standard(name.swapcase())
    status = keyword("INHERITED" if is_inherited else "INTERNAL")
    status_or_new = status if is_inherited or name in SYMBOLS else NIL
    return Values((intern(name), status_or_new))


@defun("gensym")
def gensym_(prefix: Any = "G") -> Symbol:
    """A new symbol that is no other, for a macro's own variables."""
    return gensym(as_text(prefix))


def _is_self_evaluating(symbol: Any) -> bool:
    return type(symbol) is not Symbol or is_keyword(symbol)


def _variable(symbol: Any) -> Global:
    environment = running.get()
    if _is_self_evaluating(symbol) or symbol in CONSTANTS:
        raise LispError(f"{brief(symbol)} is a constant", "program-error")
    if symbol in standard().variables and symbol not in environment.specials:
        raise absent(f"variable {symbol.name}")
    return environment[symbol]


@defun("boundp", predicate=True)
def boundp(symbol: Any) -> bool:
    """Whether `symbol` has a global or dynamic value."""
    symbol = as_symbol(symbol)
    return _is_self_evaluating(symbol) or symbol in CONSTANTS or _variable(symbol).is_bound()


@defun("symbol-value")
def symbol_value(symbol: Any) -> Any:
    """The global or dynamic value of `symbol`."""
    if _is_self_evaluating(symbol := as_symbol(symbol)):
        return symbol
    return CONSTANTS[symbol] if symbol in CONSTANTS else _variable(symbol).value()


@defun("(setf symbol-value)")
def set_symbol_value(value: Any, symbol: Any) -> Any:
    return _variable(as_symbol(symbol)).assign(value)


@defun("fboundp")
def fboundp(name: Any) -> Any:
    """The global function or macro called `name`, or NIL."""
    if _is_self_evaluating(name := as_symbol(function_symbol(name))):
        return NIL
    refuse_absent(name)
    if is_built_in(name):
        return FUNCTIONS[name].function if name in FUNCTIONS else identity
    entry = running.get()[name]
    return entry.macro or (entry.function if entry.python_function else NIL)


@defun("symbol-function")
def symbol_function(symbol: Any) -> Function:
    """The global function called `symbol`."""
    return any_function(as_symbol(symbol))


@defun("(setf symbol-function)")
def set_symbol_function(function: Any, symbol: Any) -> Any:
    refuse_redefinition(symbol)
    running.get().to_define(symbol).define(any_function(function))
    return function


# What the defining macros call


@defun("%defun")
def define_function(name: Any, definition: Any, lambda_list: Any, documentation: Any) -> Any:
    entry = running.get().to_define(function_symbol(name))
    definition.__doc__ = None if documentation is NIL else str(documentation)
    was_traced, entry.untraced = entry.untraced, None
    entry.define(definition)
    entry.lambda_list, entry.documentation["function"] = lambda_list, documentation
    if was_traced:
        trace(linked([name]))
    return name


@defun("%defmacro")
def define_macro(name: Any, expander: Any, lambda_list: Any, documentation: Any) -> Any:
    entry = running.get().to_define(name)
    entry.macro, entry.lambda_list = one_valued(expander), lambda_list
    entry.documentation["function"] = documentation
    return name


@defun("%special")
def proclaim_special(name: Any, documentation: Any = NIL) -> Any:
    refuse_redefinition(name)
    entry = running.get().to_define(name)
    running.get().specials.add(name)
    if documentation is not NIL:
        entry.documentation["variable"] = documentation
    return name


@defun("%defvar")
def define_variable(name: Any, compute: Any, documentation: Any) -> Any:
    refuse_redefinition(name)
    environment = running.get()
    entry = environment[name]
    gives_way = name not in environment.specials and entry.is_preloaded()
    proclaim_special(name, documentation)
    if gives_way:
        environment.on_giving_way(name)
    if gives_way or not entry.is_bound():
        entry.assign(as_function(compute)())
    else:
        note(f"{name} keeps its value, as defvar promises. Change it with setf.")
    return name


@defun("%defconstant")
def define_constant(name: Any, value: Any, documentation: Any) -> Any:
    entry = running.get()[proclaim_special(name, documentation)]
    if not entry.is_constant or not eql(entry.value(), value):
        entry.assign(value)
    entry.is_constant = True
    return name
