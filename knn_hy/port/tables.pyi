from collections.abc import Sequence
from typing import Any, NamedTuple

_Table = Sequence[tuple[tuple[Any, Any], int]]

class Text(str): ...

class ChiSquared(NamedTuple):
    statistic: float
    df: int
    p_value: float
    method: str

def cross_tabulate(table: _Table) -> tuple[list[Any], list[list[int]]]: ...
def show_table(table: _Table) -> Text: ...
def chisq_tail(statistic: float, df: int) -> float: ...
def chisq_test(counts: Sequence[Sequence[int]]) -> ChiSquared: ...
