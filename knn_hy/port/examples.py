"""The lab's examples. They print as its Prolog facts, and Lisp can take them apart as lists."""

from typing import Any, NamedTuple

from knn_hy.prolog.values import Pair, prolog_repr


class Attributes(dict[str, Any]):
    """An instance: `[emp=yes, buy=car]`. To Lisp it is a list of (name . value) pairs."""

    def __repr__(self) -> str:
        pairs = (f"{prolog_repr(name)}={prolog_repr(value)}" for name, value in self.items())
        return f"[{', '.join(pairs)}]"

    @property
    def car(self) -> Pair:
        return Pair(*next(iter(self.items())))

    @property
    def cdr(self) -> list[Pair]:
        return [Pair(name, value) for name, value in self.items()][1:]


class Example(NamedTuple):
    """One fact of a data file: `example(4, approve, [emp=yes, buy=car])`."""

    number: Any
    label: Any
    attributes: dict[str, Any]

    def __repr__(self) -> str:
        parts = (self.number, self.label, Attributes(self.attributes))
        return f"example({', '.join(map(prolog_repr, parts))})"

    @property
    def car(self) -> Any:
        return self.number

    @property
    def cdr(self) -> list[Any]:
        return [self.label, Attributes(self.attributes)]
