"""The digits that `format` prints for ~D, ~F, ~E and ~$."""

from decimal import ROUND_HALF_UP, Context, Decimal
from math import copysign

from knn_hy.lisp.printer import integer_text

_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_WIDE_ENOUGH = Context(prec=2000, rounding=ROUND_HALF_UP)
_MOST_DECIMALS = 1100  # no double has more


def sign(number: float, always: bool) -> str:
    is_negative = number < 0 or (not number and copysign(1, number) < 0)
    return "-" if is_negative else "+" if always else ""


def in_radix(number: int, radix: int) -> str:
    """The digits of a `number` that is not negative."""
    if radix == 10:
        return integer_text(number)
    digits: list[str] = []
    while number or not digits:
        number, digit = divmod(number, radix)
        digits.append(_DIGITS[digit])
    return "".join(reversed(digits))


def grouped(digits: str, comma: str, size: int) -> str:
    ends = range(len(digits), 0, -size)
    return comma.join(digits[max(end - size, 0) : end] for end in reversed(ends))


def _rounded(number: float, decimals: int) -> Decimal:
    """The shortest digits that read back or, if those are too many, the exact value rounded."""
    shortest = Decimal(repr(abs(number)))
    if -int(shortest.as_tuple().exponent) <= decimals:
        return shortest
    unit = Decimal(1).scaleb(-min(decimals, _MOST_DECIMALS))
    return Decimal(abs(number)).quantize(unit, context=_WIDE_ENOUGH)


def split_at_point(number: float, decimals: int | None) -> tuple[str, str]:
    """The digits before the point, with no leading 0, and those after it."""
    text = f"{_rounded(number, _MOST_DECIMALS if decimals is None else decimals):f}"
    whole, _, fraction = text.partition(".")
    return whole.lstrip("0"), fraction.rstrip("0").ljust(decimals or 0, "0")


def fixed(number: float, width: int | None, decimals: int | None, always_sign: bool) -> str:
    """What ~F prints, before any padding."""
    prefix = sign(number, always_sign)
    whole, fraction = split_at_point(number, decimals)
    if width is not None and decimals is None:
        whole, fraction = split_at_point(number, max(width - len(prefix + whole) - 1, 0))
        fraction = fraction.rstrip("0")
    room = 2 if width is None else width - len(f"{prefix}{whole}.{fraction}")
    wants_zero_after = not fraction and decimals != 0
    if not whole and (room > 0 or wants_zero_after):
        whole, room = "0", room - 1
    return f"{prefix}{whole}.{'0' if wants_zero_after and room > 0 else fraction}"


def exponential(number: float, decimals: int, exponent_digits: int, always_sign: bool) -> str:
    """What ~E prints, before any padding."""
    exponent = Decimal(repr(number)).adjusted() if number else 0
    rounded = _rounded(number, decimals - exponent)
    exponent = rounded.adjusted() if number else 0
    mantissa = f"{rounded.scaleb(-exponent):.{decimals}f}" + "." * (not decimals)
    return f"{sign(number, always_sign)}{mantissa}e{exponent:+0{exponent_digits + 1}}"
