"""Python values that print as the Prolog terms that they stand for."""

from typing import Any

from knn_hy.prolog.writer import writeq


def prolog_repr(value: object) -> str:
    """`value` as an older Prolog writes it: six digits, and quotes only where needed."""
    if isinstance(value, float):
        return f"{value:g}"
    return writeq(str(value)) if isinstance(value, str) else repr(value)


class Pair(tuple[Any, ...]):
    """Values joined by dashes: `1-reject`. To Lisp it is the cons (1 . reject)."""

    def __new__(cls, *values: Any) -> "Pair":
        return super().__new__(cls, values)

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        return "-".join(map(prolog_repr, self))

    @property
    def car(self) -> Any:
        return self[0]

    @property
    def cdr(self) -> Any:
        return self[1] if len(self) == 2 else Pair(*self[1:])


class Terms(list[Any]):
    """A Prolog list: `[2-reject, 1-approve]`."""

    item_repr = staticmethod(prolog_repr)  # for the prompt, which wraps long lists

    def __repr__(self) -> str:
        return f"[{', '.join(map(prolog_repr, self))}]"
