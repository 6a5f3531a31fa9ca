"""SWI-Prolog's operators, for the reader and the writer."""

from typing import NamedTuple

_TABLE = r"""
    1200 xfx :- --> =>
    1200 fx  :- ?-
    1150 fx  dynamic discontiguous initialization meta_predicate module_transparent multifile
    1150 fx  public table thread_initialization thread_local volatile
    1105 xfy |
    1100 xfy ;
    1050 xfy -> *->
    1000 xfy ,
     900 fy  \+
     800 xfx :=
     700 xfx = \= == \== =@= \=@= @< @=< @> @>= =.. is =:= =\= < =< > >= as >:< :<
     600 xfy :
     500 yfx + - /\ \/
     400 yfx * / // mod rem div rdiv xor << >>
     200 xfx **
     200 xfy ^
     200 fy  - + \
       1 fx  $
"""

CLAUSE_PRIORITY, ARGUMENT_PRIORITY = 1200, 999


class Operator(NamedTuple):
    """An operator's priority, and the highest that each of its operands may have."""

    name: str
    priority: int
    operands: tuple[int, ...]


def _operators(arity: int) -> dict[str, Operator]:
    found: dict[str, Operator] = {}
    for number, kind, *names in map(str.split, _TABLE.strip().split("\n")):
        priority = int(number)
        operands = tuple(priority - (side == "x") for side in kind.replace("f", ""))
        if len(operands) == arity:
            found |= {name: Operator(name, priority, operands) for name in names}
    return found


PREFIX, INFIX = _operators(1), _operators(2)
