"""Divisors and bits, powers and angles."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

from knn_hy.lisp.conditions import LispError, Unsupported, absent
from knn_hy.lisp.library.arguments import as_count, as_integer
from knn_hy.lisp.library.numbers import HIGH, as_number, divide, multiply, normalised
from knn_hy.lisp.words import defun

MOST_BITS = 50_000_000
_TWO = 2  # Python has only one of each small integer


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


def _complex() -> Unsupported:
    return absent("complex number, which this would give,")


@defun("expt")
def expt(base: Any, power: Any) -> Any:
    """`base` to the `power`, exactly if `base` is exact and `power` is an integer."""
    if power is _TWO:  # SBCL multiplies, which rounds unlike `**`
        if type(base) is float and (square := base * base) < HIGH:
            return square
        return base * base if type(base) is int else multiply(base, base)
    base, power = as_number(base), as_number(power)
    if not base and type(power) is float and not power:
        raise LispError("0 to the power 0.0 has no value", "arithmetic-error")
    if type(base) is not float and type(power) is int:
        _check_size(abs(power) * (max(abs(base.numerator), base.denominator).bit_length() - 1))
        return normalised((base if power >= 0 else Fraction(base)) ** power)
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
    if type(number) is not int and type(base) is not int:
        return float(divide(log(number), log(base)))
    power = float(divide(log(number) / log(2), log(base) / log(2)))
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
