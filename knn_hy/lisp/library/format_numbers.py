"""The digits that `format` prints for ~D, ~F, ~E and ~$."""

from decimal import ROUND_HALF_UP, Context, Decimal
from math import copysign

from knn_hy.lisp.conditions import Unsupported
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
    if not decimals and abs(number) % 10 == 0.5 and abs(number) > 1:
        return Decimal(int(abs(number)))  # of 10 and 11, SBCL takes the one with fewer digits
    unit = Decimal(1).scaleb(-min(decimals, _MOST_DECIMALS))
    return Decimal(abs(number)).quantize(unit, context=_WIDE_ENOUGH)


def split_at_point(number: float, decimals: int | None) -> tuple[str, str]:
    """The digits before the point, with no leading 0, and those after it."""
    text = f"{_rounded(number, _MOST_DECIMALS if decimals is None else decimals):f}"
    whole, _, fraction = text.partition(".")
    return whole.lstrip("0"), fraction.rstrip("0").ljust(decimals or 0, "0")


def _to_fit(number: float, digits: int) -> tuple[str, str]:
    """As `split_at_point`, with that many `digits` in all, unless there is room for none."""
    whole, fraction = split_at_point(number, None)
    if digits > 0:
        decimals = digits - len(whole)
        would_carry = len(split_at_point(number, max(decimals, 0))[0]) > len(whole)
        whole, fraction = split_at_point(number, max(decimals + would_carry, 0))
    return whole, fraction.rstrip("0") or "0" * (not whole)


def fixed(number: float, width: int | None, decimals: int | None, always_sign: bool) -> str:
    """What ~F prints, before any padding."""
    prefix = sign(number, always_sign)
    whole, fraction = split_at_point(number, decimals)
    if width is not None and decimals is None:
        whole, fraction = _to_fit(number, width - len(prefix) - 1)
    room = 2 if width is None else width - len(f"{prefix}{whole}.{fraction}")
    wants_zero_after = not fraction and decimals != 0
    if not whole and (room > 0 or wants_zero_after):
        whole, room = "0", room - 1
    return f"{prefix}{whole}.{'0' if wants_zero_after and room > 0 else fraction}"


def exponential(number: float, decimals: int, places: int, always_sign: bool) -> str:
    """What ~E prints, before any padding."""
    shortest = Decimal(repr(number)).normalize()
    exponent = shortest.adjusted() if number else 0
    if shortest.as_tuple().digits[decimals + 1 :] == (5,):
        raise Unsupported(f"~E cannot tell which way SBCL would round {number}; use ~F")
    mantissa = fixed(float(shortest.scaleb(-exponent)), None, decimals, always_sign)
    return f"{mantissa}e{exponent:+0{places + 1}}"
