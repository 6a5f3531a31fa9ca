"""The lab's values. Each prints as the Prolog term that it stands for."""

import re
from typing import Any, NamedTuple

from knn_hy.terminal import printable

_BARE_ATOM = re.compile(r"[a-z][A-Za-z0-9_]*")


def prolog_repr(value: object) -> str:
    """`value` as the sheet's Prolog writes it: six digits, and quotes only where needed."""
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, str):
        return str(value) if _BARE_ATOM.fullmatch(value) else f"'{printable(value)}'"
    return repr(value)


class Pair(tuple[Any, ...]):
    """Values joined by dashes: `1-reject`."""

    def __new__(cls, *values: Any) -> "Pair":
        return super().__new__(cls, values)

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        return "-".join(map(prolog_repr, self))


class Terms(list[Any]):
    """A Prolog list: `[2-reject, 1-approve]`."""

    def __repr__(self) -> str:
        return f"[{', '.join(map(prolog_repr, self))}]"


class Attributes(dict[str, Any]):
    """An instance: `[emp=yes, buy=car]`."""

    def __repr__(self) -> str:
        pairs = (f"{prolog_repr(name)}={prolog_repr(value)}" for name, value in self.items())
        return f"[{', '.join(pairs)}]"


class Example(NamedTuple):
    """One fact of a data file: `example(4, approve, [emp=yes, buy=car])`."""

    number: Any
    label: Any
    attributes: dict[str, Any]

    def __repr__(self) -> str:
        parts = (self.number, self.label, Attributes(self.attributes))
        return f"example({', '.join(map(prolog_repr, parts))})"
