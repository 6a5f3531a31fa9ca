"""Integers and ratios, which are exact, and floats, which are all doubles."""

import math
import operator
import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from numbers import Integral, Real
from typing import Any

from knn_hy.lisp.conditions import LispError, Unsupported, absent
from knn_hy.lisp.environment import running
from knn_hy.lisp.equality import NUMBERS
from knn_hy.lisp.library.arguments import as_count, as_integer, wrong_type
from knn_hy.lisp.printer import lisp_repr
from knn_hy.lisp.values import FIXNUMS, Values, symbol
from knn_hy.lisp.words import CONSTANTS, defun, many_values

MOST_BITS = 50_000_000
_PLAIN = frozenset({int, float})
_TWO = 2  # Python has only one of each small integer

CONSTANTS.update(
    {
        symbol("pi"): math.pi,
        symbol("most-positive-fixnum"): FIXNUMS[-1],
        symbol("most-negative-fixnum"): FIXNUMS[0],
        symbol("most-positive-double-float"): sys.float_info.max,
        symbol("most-negative-double-float"): -sys.float_info.max,
    }
)


def is_number(value: Any) -> bool:
    return type(value) in NUMBERS or (isinstance(value, Real) and not isinstance(value, bool))


def as_number(value: Any) -> Any:
    """`value` as one of our three types, if it is numpy's or Hy's."""
    if type(value) in NUMBERS:
        return value
    if not is_number(value):
        raise wrong_type(value, "a number")
    return int(value) if isinstance(value, Integral) else float(value)


def as_rational(value: Any) -> int | Fraction:
    if type(number := as_number(value)) is float:
        raise wrong_type(value, "an integer or a ratio")
    return number  # type: ignore[no-any-return]


def _result(number: Any) -> Any:
    """A whole ratio is an integer, and an infinite float is an error."""
    if type(number) is Fraction:
        return number.numerator if number.denominator == 1 else number
    if type(number) is float and not math.isfinite(number):
        raise LispError("the result is too large for a float", "floating-point-overflow")
    return number


# Arithmetic. These three are where programs spend their time, so each starts with the common case.


def add(a: Any, b: Any) -> Any:
    if type(a) in _PLAIN and type(b) in _PLAIN and -1e308 < (result := a + b) < 1e308:
        return result
    return _result(as_number(a) + as_number(b))


def subtract(a: Any, b: Any) -> Any:
    if type(a) in _PLAIN and type(b) in _PLAIN and -1e308 < (result := a - b) < 1e308:
        return result
    return _result(as_number(a) - as_number(b))


def multiply(a: Any, b: Any) -> Any:
    if type(a) in _PLAIN and type(b) in _PLAIN and -1e308 < (result := a * b) < 1e308:
        return result
    return _result(as_number(a) * as_number(b))


def divide(a: Any, b: Any) -> Any:
    a, b = as_number(a), as_number(b)
    is_exact = float not in (type(a), type(b))
    if not b:
        raise _division_by_zero(*((a, b) if is_exact else (float(a), float(b))))
    if type(a) is int and type(b) is int and not a % b:
        return a // b
    return _result(Fraction(a, b) if is_exact else a / b)


def _division_by_zero(a: Any, b: Any) -> LispError:
    if type(a) is float and not a:
        return LispError("0.0 divided by 0.0 has no value", "arithmetic-error")
    operation = f"Operation was (/ {lisp_repr(a)} {lisp_repr(b)})."
    report = f"arithmetic error DIVISION-BY-ZERO signalled\n{operation}"
    return LispError("division by zero", "division-by-zero", report)


@defun("+", binary=add)
def plus(*numbers: Any) -> Any:
    """The sum of `numbers`."""
    return total_of(numbers)


def total_of(numbers: Sequence[Any]) -> Any:
    """Added from the left. Python's `sum` makes up for rounding, which SBCL does not."""
    total: Any = 0
    for number in numbers:
        if type(number) is float or type(number) is int:
            total += number
        else:
            total += as_number(number)
    if type(total) is float and 0.0 < total < 1e308:
        return total
    return _result(total) if total or not numbers else reduce(add, numbers[1:], numbers[0])  # -0.0


@defun("*", binary=multiply)
def times(*numbers: Any) -> Any:
    """The product of `numbers`."""
    return reduce(multiply, numbers, 1)


@defun("-", binary=subtract)
def minus(number: Any, *others: Any) -> Any:
    """`number` less the `others` or, with no others, its negative."""
    return reduce(subtract, others, number) if others else -as_number(number)


@defun("/", binary=divide)
def over(number: Any, *others: Any) -> Any:
    """`number` divided by the `others`, exactly unless one is a float. Alone, its reciprocal."""
    return reduce(divide, others, number) if others else divide(1, number)


@defun("1+")
def one_more(number: Any) -> Any:
    """One more than `number`."""
    return number + 1 if type(number) is int else add(number, 1)


@defun("1-")
def one_less(number: Any) -> Any:
    """One less than `number`."""
    return number - 1 if type(number) is int else add(number, -1)


# Comparisons


def _define_comparison(name: str, holds: Callable[[Any, Any], bool], order: str) -> None:
    def of_two(a: Any, b: Any) -> bool:
        if type(a) in NUMBERS and type(b) in NUMBERS:
            return holds(a, b)
        return holds(as_number(a), as_number(b))

    def of_all(number: Any, *others: Any) -> bool:
        if len(others) == 1:
            return of_two(number, others[0])
        return all(holds(a, b) for a, b in pairwise([*map(as_number, (number, *others))]))

    of_all.__doc__ = f"Whether each number is {order} the next."
    defun(name, predicate=True, binary=of_two)(of_all)


_define_comparison("=", operator.eq, "equal to")
_define_comparison("<", operator.lt, "less than")
_define_comparison(">", operator.gt, "greater than")
_define_comparison("<=", operator.le, "at most")
_define_comparison(">=", operator.ge, "at least")


@defun("/=", predicate=True)
def all_different(number: Any, *others: Any) -> bool:
    """Whether no two of the numbers are equal."""
    return len({*map(as_number, (number, *others))}) > len(others)


@defun("min")
def least(number: Any, *others: Any) -> Any:
    """The least of the numbers."""
    return min(map(as_number, (number, *others)))


@defun("max")
def greatest(number: Any, *others: Any) -> Any:
    """The greatest of the numbers."""
    return max(map(as_number, (number, *others)))


@defun("zerop", predicate=True)
def zerop(number: Any) -> bool:
    """Whether `number` is 0."""
    return not as_number(number)


@defun("plusp", predicate=True)
def plusp(number: Any) -> bool:
    """Whether `number` is above 0."""
    return bool(as_number(number) > 0)


@defun("minusp", predicate=True)
def minusp(number: Any) -> bool:
    """Whether `number` is below 0."""
    return bool(as_number(number) < 0)


@defun("evenp", predicate=True)
def evenp(integer: Any) -> bool:
    """Whether `integer` is even."""
    return not as_integer(integer) & 1


@defun("oddp", predicate=True)
def oddp(integer: Any) -> bool:
    """Whether `integer` is odd."""
    return not evenp(integer)


# Quotients. Each gives the remainder as a second value.


@defun("truncate")
@many_values
def truncate(number: Any, divisor: Any = 1) -> Values:
    """The quotient, rounded towards 0, and the remainder."""
    quotient = math.trunc(divide(number, divisor))
    return Values((quotient, subtract(number, multiply(quotient, divisor))))


def _stepped(quotient: int, remainder: Any, divisor: Any, step: int) -> Values:
    return Values((quotient + step, subtract(remainder, step * divisor) if step else remainder))


@defun("floor")
@many_values
def floor(number: Any, divisor: Any = 1) -> Values:
    """The quotient, rounded down, and the remainder."""
    if type(number) is int and type(divisor) is int and divisor:
        return Values(divmod(number, divisor))
    quotient, remainder = truncate(number, divisor)
    is_over = remainder and (number < 0) != (divisor < 0)
    return _stepped(quotient, remainder, divisor, -1 if is_over else 0)


@defun("ceiling")
@many_values
def ceiling(number: Any, divisor: Any = 1) -> Values:
    """The quotient, rounded up, and the remainder."""
    quotient, remainder = truncate(number, divisor)
    is_under = remainder and (number < 0) == (divisor < 0)
    return _stepped(quotient, remainder, divisor, 1 if is_under else 0)


@defun("round")
@many_values
def round_(number: Any, divisor: Any = 1) -> Values:
    """The nearest whole quotient, or the even one of two, and the remainder."""
    quotient, remainder = truncate(number, divisor)
    beyond_half = 2 * abs(remainder) - abs(divisor)
    goes_outwards = beyond_half > 0 or (beyond_half == 0 and quotient % 2)
    outwards = 1 if (remainder < 0) == (divisor < 0) else -1
    return _stepped(quotient, remainder, divisor, outwards if goes_outwards else 0)


@defun("mod")
def mod(number: Any, divisor: Any) -> Any:
    """The remainder of `floor`."""
    if type(number) is int and type(divisor) is int and divisor:
        return number % divisor
    return floor(number, divisor)[1]


@defun("rem")
def rem(number: Any, divisor: Any) -> Any:
    """The remainder of `truncate`."""
    if type(number) is int and type(divisor) is int and number >= 0 and divisor > 0:
        return number % divisor
    return truncate(number, divisor)[1]


# Parts and conversions


@defun("abs")
def absolute(number: Any) -> Any:
    """`number` without its sign."""
    return abs(as_number(number))


@defun("signum")
def signum(number: Any) -> Any:
    """-1, 0 or 1, by the sign of `number`."""
    number = as_number(number)
    one = 1.0 if type(number) is float else 1
    return number and (one if number > 0 else -one)


@defun("numerator")
def numerator(ratio: Any) -> int:
    """The top of `ratio`, in its lowest terms."""
    return as_rational(ratio).numerator


@defun("denominator")
def denominator(ratio: Any) -> int:
    """The bottom of `ratio`, in its lowest terms."""
    return as_rational(ratio).denominator


@defun("float")
def as_float(number: Any, prototype: Any = 0.0) -> float:
    """`number` as a float."""
    if not isinstance(prototype, float):
        raise wrong_type(prototype, "a float")
    return float(as_number(number))


@defun("rational")
def rational(number: Any) -> Any:
    """The exact value of `number`, as an integer or a ratio."""
    return _result(Fraction(as_number(number)))


@defun("random")
def random(limit: Any) -> Any:
    """A number from 0 up to but not including `limit`: the one that SBCL would draw."""
    return running.get().random.random(as_number(limit))


# Integers


def _define_fold(name: str, combine: Callable[[int, int], int], unit: int, result: str) -> None:
    def fold(*integers: Any) -> int:
        return reduce(combine, map(as_integer, integers), unit)

    fold.__doc__ = f"The {result} of `integers`."
    defun(name)(fold)


_define_fold("gcd", math.gcd, 0, "greatest common divisor")
_define_fold("lcm", math.lcm, 1, "least common multiple")
_define_fold("logand", operator.and_, -1, "bitwise and")
_define_fold("logior", operator.or_, 0, "bitwise or")
_define_fold("logxor", operator.xor, 0, "bitwise exclusive or")


@defun("isqrt")
def isqrt(integer: Any) -> int:
    """The square root of `integer`, rounded down."""
    return math.isqrt(as_count(integer))


@defun("ash")
def ash(integer: Any, count: Any) -> int:
    """`integer` shifted left by `count` bits, or right if that is negative."""
    integer, count = as_integer(integer), as_integer(count)
    _check_size(count if integer else 0)
    return integer << count if count >= 0 else integer >> -count  # type: ignore[no-any-return]


def _check_size(bits: int) -> None:
    if bits > MOST_BITS:
        raise Unsupported(f"the result would have over {MOST_BITS:,} bits")


# Powers and angles


def _complex() -> Unsupported:
    return absent("complex number, which this would give,")


@defun("expt")
def expt(base: Any, power: Any) -> Any:
    """`base` to the `power`, exactly if `base` is exact and `power` is an integer."""
    if power is _TWO:  # SBCL multiplies, which rounds unlike `**`
        if type(base) is float and (square := base * base) < 1e308:
            return square
        return base * base if type(base) is int else multiply(base, base)
    base, power = as_number(base), as_number(power)
    if not base and type(power) is float and not power:
        raise LispError("0 to the power 0.0 has no value", "arithmetic-error")
    if type(base) is not float and type(power) is int:
        _check_size(abs(power) * (max(abs(base.numerator), base.denominator).bit_length() - 1))
        return _result((base if power >= 0 else Fraction(base)) ** power)
    if base < 0 and power % 1:
        raise _complex()
    return float(base) ** float(power)


@defun("sqrt")
def sqrt(number: Any) -> float:
    """The square root of `number`."""
    if (number if type(number) is float else as_number(number)) < 0:
        raise _complex()
    return math.sqrt(number)


@defun("log")
def log(number: Any, base: Any = None) -> float:
    """The logarithm of `number`: natural, or to the `base`."""
    if (number := as_number(number)) < 0:
        raise _complex()
    if not number:
        raise LispError("0 has no logarithm", "division-by-zero")
    if base is None:
        return math.log(number)
    if not as_number(base):
        return 0.0
    if type(number) is float and type(base) is float:
        return float(divide(log(number), log(base)))
    if base < 0:
        raise _complex()
    power = float(divide(math.log2(number), math.log2(base)))
    # SBCL rounds this to a single float, which makes (log 1000 10) whole.
    is_whole = float not in (type(number), type(base)) and Fraction(base) ** round(power) == number
    return float(round(power)) if is_whole else power


@defun("atan")
def atan(y: Any, x: Any = None) -> float:
    """The angle whose tangent is `y`, or that of the point (`x`, `y`)."""
    return math.atan(as_number(y)) if x is None else math.atan2(as_number(y), as_number(x))


def _define_real_function(name: str, result: str) -> None:
    def function(number: Any) -> float:
        if name in ("asin", "acos") and abs(as_number(number)) > 1:
            raise _complex()
        return float(compute(as_number(number)))

    compute, function.__doc__ = getattr(math, name), f"{result} `number`."
    defun(name)(function)


_define_real_function("exp", "e to the power")
_define_real_function("sin", "The sine of")
_define_real_function("cos", "The cosine of")
_define_real_function("tan", "The tangent of")
_define_real_function("tanh", "The hyperbolic tangent of")
_define_real_function("asin", "The angle whose sine is")
_define_real_function("acos", "The angle whose cosine is")
