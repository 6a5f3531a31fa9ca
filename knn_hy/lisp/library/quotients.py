"""Whole quotients. Each gives the remainder as a second value."""

import math
from typing import Any

from knn_hy.lisp.library.numbers import divide, multiply, subtract
from knn_hy.lisp.values import Values
from knn_hy.lisp.words import defun, many_values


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
