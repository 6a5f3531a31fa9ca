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

from knn_hy.lisp.conditions import LispError
from knn_hy.lisp.environment import running
from knn_hy.lisp.equality import NUMBERS
from knn_hy.lisp.library.arguments import as_integer, wrong_type
from knn_hy.lisp.printer import lisp_repr
from knn_hy.lisp.values import FIXNUMS, symbol
from knn_hy.lisp.words import CONSTANTS, defun

_PLAIN = frozenset({int, float})
LOW, HIGH = -1e308, 1e308  # a result between these has not overflowed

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


def normalised(number: Any) -> Any:
    """A whole ratio is an integer, and an infinite float is an error."""
    if type(number) is Fraction:
        return number.numerator if number.denominator == 1 else number
    if type(number) is float and not math.isfinite(number):
        raise LispError("the result is too large for a float", "floating-point-overflow")
    return number


# Arithmetic. These three are where programs spend their time, so each starts with the common case.


def add(a: Any, b: Any) -> Any:
    if type(a) in _PLAIN and type(b) in _PLAIN and LOW < (result := a + b) < HIGH:
        return result
    return normalised(as_number(a) + as_number(b))


def subtract(a: Any, b: Any) -> Any:
    if type(a) in _PLAIN and type(b) in _PLAIN and LOW < (result := a - b) < HIGH:
        return result
    return normalised(as_number(a) - as_number(b))


def multiply(a: Any, b: Any) -> Any:
    if type(a) in _PLAIN and type(b) in _PLAIN and LOW < (result := a * b) < HIGH:
        return result
    return normalised(as_number(a) * as_number(b))


def divide(a: Any, b: Any) -> Any:
    a, b = as_number(a), as_number(b)
    is_exact = float not in (type(a), type(b))
    if not b:
        raise _division_by_zero(*((a, b) if is_exact else (float(a), float(b))))
    if type(a) is int and type(b) is int and not a % b:
        return a // b
    return normalised(Fraction(a, b) if is_exact else a / b)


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
    if type(total) is float and 0.0 < total < HIGH:
        return total
    may_be_minus_zero = numbers and not total
    return reduce(add, numbers[1:], numbers[0]) if may_be_minus_zero else normalised(total)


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
    return normalised(Fraction(as_number(number)))


@defun("random")
def random(limit: Any) -> Any:
    """A number from 0 up to but not including `limit`: the one that SBCL would draw."""
    return running.get().random.random(as_number(limit))
