"""Numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5, with a currency or a unit."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

_WRITTEN = re.compile(
    r"(?P<sign>[-+]?)(?P<currency>[$€£¥₹]?) ?"
    r"(?P<digits>-?[.,]?\d(?:[\d.,' ]{0,40}\d)?\.?(?:[eE][-+]?\d{1,3})?)"
    r" ?(?P<unit>[%$€£¥₹]|°?[^\W\d_]{1,8}(?:/[^\W\d_]{1,4})?)?"
)
# As in "2nd" and "2. Married", where the letters are no unit.
_NUMBERED = re.compile(r"\d*(1st|2nd|3rd|\dth)|\d+\. ?[^\W\d_]{3,}", re.IGNORECASE)
_WITH_MARK = {
    mark: re.compile(
        rf"-?(\d*|[1-9]\d{{0,2}}(?:[{other}' ]\d\d)*(?:[{other}' ]\d{{3}})+)"
        rf"([{mark}]\d*)?([eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}


class Number(NamedTuple):
    """The value of a text under each decimal mark, NaN where it has none."""

    with_point: float = math.nan
    with_comma: float = math.nan
    unit: str = ""

    @property
    def marks(self) -> str:
        """The decimal marks under which the text is a number."""
        return "." * (not math.isnan(self.with_point)) + "," * (not math.isnan(self.with_comma))

    @property
    def is_ambiguous(self) -> bool:
        return len(self.marks) == 2 and self.with_point != self.with_comma


@lru_cache(maxsize=2**14)
def parse_number(text: str) -> Number:
    plain = unicodedata.normalize("NFKC", text).strip().replace("−", "-").replace("’", "'")
    if plain.lower().lstrip("+-") in ("inf", "infinity", "∞"):
        return Number(math.inf, math.inf)
    if plain.startswith("(") and plain.endswith(")"):  # as accountants write a loss
        plain = f"-{plain[1:-1]}"
    written = _WRITTEN.fullmatch(plain)
    if not written or _NUMBERED.fullmatch(plain):
        return Number()
    sign = -1 if written["sign"] == "-" else 1
    with_point, with_comma = (sign * _value(written["digits"], mark) for mark in ".,")
    return Number(with_point, with_comma, written["currency"] + (written["unit"] or ""))


def _value(digits: str, mark: str) -> float:
    if not _WITH_MARK[mark].fullmatch(digits):
        return math.nan
    return float(re.sub(rf"[^-+\deE{mark}]", "", digits).replace(",", "."))


def is_number(text: str) -> bool:
    return bool(parse_number(text).marks)


def is_bare_number(text: str) -> bool:
    return is_number(text) and not parse_number(text).unit


def marks_shown(numbers: Iterable[Number]) -> set[str]:
    """The decimal marks that some of these numbers cannot do without."""
    return {number.marks for number in numbers} & {".", ","}


def format_number(value: float) -> str:
    """The shortest text that reads back as `value`, with no ".0"."""
    return repr(float(value)).removesuffix(".0")
