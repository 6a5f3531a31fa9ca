"""What `is` and the comparisons evaluate: exact integers, and doubles."""

import math
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from knn_hy.prolog.database import as_goal, indicator, shown
from knn_hy.prolog.errors import BadArgument, integer, wrong_type
from knn_hy.prolog.terms import PrologError, Term, deref

Number = int | float

MAX_BITS = 1_000_000


def evaluate(term: Term) -> Number:
    term = deref(term)
    if type(term) is int or type(term) is float:
        return term
    if type(term) not in (str, tuple):
        raise wrong_type("evaluable", term)
    call = as_goal(term)
    if (function := _FUNCTIONS.get(indicator(call))) is None:
        raise PrologError(f"Arithmetic: `{shown(indicator(call))}' is not a function here")
    arguments = [evaluate(argument) for argument in call[:0:-1]]  # the last one first
    try:
        result: Number = function(*reversed(arguments))
    except PrologError:
        raise
    except ZeroDivisionError:
        raise _evaluation_error("zero_divisor") from None
    except OverflowError:
        raise _evaluation_error("float_overflow") from None
    except ValueError:
        raise _evaluation_error("undefined") from None
    if type(result) is float and not math.isfinite(result):
        raise _evaluation_error("float_overflow")
    if type(result) is int:
        _check_size(result.bit_length())
    return result


def comparable(one: Term, other: Term) -> tuple[Number, Number]:
    """The values of two expressions, both as floats if either is one."""
    x, y = evaluate(one), evaluate(other)
    if type(x) is not type(y) and max(abs(x), abs(y)) <= sys.float_info.max:
        return float(x), float(y)
    return x, y


def _evaluation_error(cause: str) -> PrologError:
    return BadArgument(f"Arithmetic: evaluation error: `{cause}'")


def _check_size(bits: int) -> None:
    if bits > MAX_BITS:
        raise PrologError(f"Arithmetic: an integer is over the limit of {MAX_BITS:,} bits")


def _divide(x: Number, y: Number) -> Number:
    if type(x) is type(y) is int:
        return x // y if x % y == 0 else float(x) / float(y)
    if x == y == 0:
        raise ValueError
    return x / y


def _power(x: Number, y: Number) -> Number:
    if y == 0:
        return 1
    if x == 0 and y < 0:
        raise ZeroDivisionError
    if type(x) is int and x in (0, 1):
        return x
    if type(x) is int and type(y) is int and (y > 0 or x == -1):
        _check_size((abs(x).bit_length() - 1) * y)
        return int(x ** abs(y))
    return math.pow(x, y)


def _quotient(x: int, y: int) -> int:
    """Rounded towards zero."""
    return math.trunc(Fraction(x, y))


def _round(x: Number) -> int:
    """A half goes away from zero."""
    whole = math.floor(abs(Fraction(x)) + Fraction(1, 2))
    return whole if x >= 0 else -whole


def _sign(x: Number) -> Number:
    return x and type(x)(1 if x > 0 else -1)


def _extreme(pick: Callable[..., Number]) -> Callable[[Number, Number], Number]:
    """`max` or `min`. Of an integer and a float that are equal, both take the float."""
    return lambda x, y: (x if type(x) is float else y) if x == y else pick(x, y)


def _on_integers(function: Callable[[int, int], int]) -> Callable[[Number, Number], int]:
    return lambda x, y: function(integer(x), integer(y))


_FUNCTIONS: dict[tuple[str, int], Callable[..., Any]] = {
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("*", 2): operator.mul,
    ("/", 2): _divide,
    ("**", 2): _power,
    ("^", 2): _power,
    ("//", 2): _on_integers(_quotient),
    ("rem", 2): _on_integers(lambda x, y: x - y * _quotient(x, y)),
    ("div", 2): _on_integers(operator.floordiv),
    ("mod", 2): _on_integers(operator.mod),
    ("gcd", 2): _on_integers(math.gcd),
    ("min", 2): _extreme(min),
    ("max", 2): _extreme(max),
    ("-", 1): operator.neg,
    ("+", 1): operator.pos,
    ("abs", 1): abs,
    ("sign", 1): _sign,
    ("float", 1): float,
    ("integer", 1): _round,
    ("round", 1): _round,
    ("truncate", 1): math.trunc,
    ("floor", 1): math.floor,
    ("ceiling", 1): math.ceil,
    ("sqrt", 1): math.sqrt,
    ("exp", 1): math.exp,
    ("log", 1): lambda x: -math.inf if x == 0 else math.log(float(x)),
    ("sin", 1): math.sin,
    ("cos", 1): math.cos,
    ("pi", 0): lambda: math.pi,
    ("e", 0): lambda: math.e,
}
