"""The built-in predicates that need no database and no output. `solver` says how they answer."""

import operator
from collections.abc import Callable, Iterator
from functools import cmp_to_key
from itertools import count, groupby
from typing import Any

from knn_hy.prolog.arithmetic import comparable, evaluate
from knn_hy.prolog.database import Indicator, as_body, as_goal
from knn_hy.prolog.errors import integer, natural, proper_list, wrong_type
from knn_hy.prolog.solver import Builtin
from knn_hy.prolog.terms import (
    EMPTY,
    MAX_PARTS,
    Term,
    Var,
    compare,
    copy,
    make_list,
    split_list,
    too_large,
    variables,
)

_MOST_ARGUMENTS_OF_CALL = 8
_standard_order = cmp_to_key(compare)


def call(goal: Term, *more: Term) -> Term:
    whole = (*as_goal(goal), *more)
    return as_body(whole if len(whole) > 1 else whole[0])


def findall(template: Term, goal: Term, results: Term) -> Term:
    found: list[Term] = []

    def keep_and_fail() -> bool:
        found.append(copy(template))
        return False

    return ";", (",", ("call", goal), keep_and_fail), lambda: ("=", results, make_list(found))


def between(low: Term, high: Term, number: Term) -> bool | Iterator[Term]:
    is_endless = high in ("inf", "infinite")
    low, high = integer(low), None if is_endless else integer(high)
    if type(number) is not Var:
        return low <= integer(number) and (is_endless or number <= high)
    return (("=", number, n) for n in (count(low) if is_endless else range(low, high + 1)))


def length(term: Term, size: Term) -> Any:
    items, tail = split_list(term)
    if type(size) is not Var:
        natural(size)
    if tail is EMPTY:
        return "=", size, len(items)
    if type(tail) is not Var:
        raise wrong_type("list", term)

    def of_length(n: int) -> Term:
        if n > MAX_PARTS:
            raise too_large()
        return ",", ("=", tail, make_list(Var() for _ in range(n - len(items)))), ("=", size, n)

    if type(size) is Var:
        return size is not tail and map(of_length, count(len(items)))
    return size >= len(items) and of_length(size)


def msort(term: Term, result: Term) -> Term:
    return "=", result, make_list(sorted(proper_list(term), key=_standard_order))


def sort(term: Term, result: Term) -> Term:
    alike = groupby(sorted(proper_list(term), key=_standard_order), key=_standard_order)
    return "=", result, make_list(next(group) for _, group in alike)


def keysort(term: Term, result: Term) -> Term:
    pairs = proper_list(term)
    for pair in pairs:
        if type(pair) is not tuple or pair[0] != "-" or len(pair) != 3:
            raise wrong_type("pair", pair)
    return "=", result, make_list(sorted(pairs, key=lambda pair: _standard_order(pair[1])))


def univ(term: Term, parts: Term) -> Term:
    if type(term) is not Var:
        return "=", parts, make_list(term if type(term) is tuple else [term])
    if not (items := proper_list(parts)):
        raise wrong_type("non_empty_list", parts, "Domain")
    if type(items[0]) in (Var, tuple) or (items[1:] and type(items[0]) is not str):
        raise wrong_type("atom", items[0])
    return "=", term, tuple(items) if items[1:] else items[0]


def must_be(kind: str, term: Term) -> bool:
    """The checks that library.pl makes."""
    if kind == "list":
        proper_list(term)
    else:
        integer(term)
    return True


def _type_test(*types: type) -> Builtin:
    return lambda term: type(term) in types


def _by_value(relation: Callable[[Any, Any], bool]) -> Builtin:
    return lambda one, other: relation(*comparable(one, other))


def _by_order(relation: Callable[[Any, Any], bool]) -> Builtin:
    return lambda one, other: relation(compare(one, other), 0)


_RELATIONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)

BUILTINS: dict[Indicator, Builtin] = {
    ("fail", 0): lambda: False,
    ("false", 0): lambda: False,
    **{("call", arity + 1): call for arity in range(_MOST_ARGUMENTS_OF_CALL)},
    ("findall", 3): findall,
    ("between", 3): between,
    ("$between", 3): between,
    ("length", 2): length,
    ("is", 2): lambda result, expression: ("=", result, evaluate(expression)),
    **{
        (name, 2): _by_value(relation)
        for name, relation in zip(r"=:= =\= < =< > >=".split(), _RELATIONS, strict=True)
    },
    **{
        (name, 2): _by_order(relation)
        for name, relation in zip(r"== \== @< @=< @> @>=".split(), _RELATIONS, strict=True)
    },
    ("sort", 2): sort,
    ("msort", 2): msort,
    ("keysort", 2): keysort,
    ("var", 1): _type_test(Var),
    ("nonvar", 1): lambda term: type(term) is not Var,
    ("atom", 1): _type_test(str),
    ("integer", 1): _type_test(int),
    ("float", 1): _type_test(float),
    ("number", 1): _type_test(int, float),
    ("compound", 1): _type_test(tuple),
    ("atomic", 1): lambda term: type(term) not in (Var, tuple),
    ("is_list", 1): lambda term: split_list(term)[1] is EMPTY,
    ("ground", 1): lambda term: not variables(term),
    ("=..", 2): univ,
    ("copy_term", 2): lambda term, fresh: ("=", fresh, copy(term)),
    ("$must_be", 2): must_be,
}
