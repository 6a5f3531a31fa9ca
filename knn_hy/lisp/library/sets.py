"""Lists as sets and as tables. Results come in SBCL's order, which the standard leaves open."""

from collections.abc import Callable
from typing import Any

from knn_hy.lisp.equality import KEYS, HashTable
from knn_hy.lisp.library.arguments import (
    TEST_KEYS,
    Test,
    as_function,
    as_list,
    comparison,
    keyed,
    list_items,
    same_as,
    satisfying,
    wrong_type,
)
from knn_hy.lisp.library.lists import car, cdr, cons
from knn_hy.lisp.values import NIL, Cons, is_nil, linked, symbol
from knn_hy.lisp.words import FUNCTIONS, defun

_HASHED_UNION = 80  # from this length on, SBCL's union uses a hash table, and its order


def _tail_from(matches: Test, list: Any) -> Any:
    rest = as_list(list)
    while rest is not NIL and not matches(rest.car):
        rest = rest.cdr if type(rest.cdr) is Cons else as_list(rest.cdr)
    return rest


@defun("member", TEST_KEYS)
def member(item: Any, list: Any, **options: Any) -> Any:
    """The rest of `list` from `item` on, or NIL."""
    return _tail_from(same_as(item, **options), list)


@defun("member-if")
def member_if(predicate: Any, list: Any, *, key: Any = NIL) -> Any:
    """The rest of `list` from the first item that satisfies `predicate`, or NIL."""
    return _tail_from(satisfying(predicate, key), list)


def _pair_where(matches: Test, half: Callable[[Any], Any], pairs: Any) -> Any:
    rest = as_list(pairs)
    while rest is not NIL and (rest.car is NIL or not matches(half(rest.car))):
        rest = rest.cdr if type(rest.cdr) is Cons else as_list(rest.cdr)
    return rest.car


@defun("assoc", TEST_KEYS)
def assoc(item: Any, pairs: Any, **options: Any) -> Any:
    """The first of `pairs` whose `car` is `item`, or NIL."""
    return _pair_where(same_as(item, **options), car, pairs)


@defun("assoc-if")
def assoc_if(predicate: Any, pairs: Any, *, key: Any = NIL) -> Any:
    """The first of `pairs` whose `car` satisfies `predicate`, or NIL."""
    return _pair_where(satisfying(predicate, key), car, pairs)


@defun("rassoc", TEST_KEYS)
def rassoc(item: Any, pairs: Any, **options: Any) -> Any:
    """The first of `pairs` whose `cdr` is `item`, or NIL."""
    return _pair_where(same_as(item, **options), cdr, pairs)


@defun("acons")
def acons(key: Any, value: Any, pairs: Any) -> Cons:
    """`pairs`, with the pair of `key` and `value` in front."""
    return cons(Cons(key, value), pairs)


@defun("pairlis")
def pairlis(keys: Any, values: Any, pairs: Any = NIL) -> Any:
    """`pairs`, with a pair of each key and its value in front, the last first."""
    firsts, seconds = list_items(keys), list_items(values)
    if len(firsts) != len(seconds):
        raise wrong_type(values, "as long as the list of keys")
    return linked([*map(Cons, firsts, seconds)][::-1], pairs)


@defun("adjoin", "test test-not")
def adjoin(item: Any, list: Any, *, key: Any = NIL, **tests: Any) -> Any:
    """`list`, with `item` in front unless it is there already."""
    [wanted] = keyed(key, [item])
    return list if member(wanted, list, key=key, **tests) else cons(item, list)


def hash_test(test: Any = None, test_not: Any = None) -> str | None:
    """The name of the test, if it is one that a hash table can stand in for."""
    if test is None:
        return "eql" if test_not is None else None
    function = as_function(test)
    named = (
        name for name in KEYS if function in (FUNCTIONS[name].function, FUNCTIONS[name].direct)
    )
    return next(named, None) if test_not is None else None


def _among(others: list[Any], key: Any = NIL, **tests: Any) -> Test:
    """A test of whether an item matches one of `others`."""
    keys = keyed(key, others)
    part = as_function(symbol("identity") if is_nil(key) else key)
    if test := hash_test(**tests):
        stand_in = KEYS[test]
        known = set(map(stand_in, keys))
        return lambda item: stand_in(part(item)) in known
    same = comparison(**tests)

    def is_among(item: Any) -> bool:
        wanted = part(item)
        return any(same(wanted, other) for other in keys)

    return is_among


@defun("union", "test test-not")
def union(one: Any, other: Any, *, key: Any = NIL, **tests: Any) -> Any:
    """A list of the items that are in either list."""
    is_first_shorter = len(list_items(one)) < len(list_items(other))
    shorter, longer = (one, other) if is_first_shorter else (other, one)
    short, long = list_items(shorter), list_items(longer)
    if len(short) >= _HASHED_UNION and (test := hash_test(**tests)):
        table = HashTable(test)
        for part, item in zip(keyed(key, long + short), long + short, strict=True):
            table[part] = item
        return linked([item for _, item in table.items()][::-1])
    is_known = _among(short, key, **tests)
    return linked([item for item in long if not is_known(item)][::-1], as_list(shorter))


@defun("intersection", TEST_KEYS)
def intersection(one: Any, other: Any, **options: Any) -> Any:
    """A list of the items that are in both lists."""
    return linked([*filter(_among(list_items(other), **options), list_items(one))][::-1])


@defun("set-difference", TEST_KEYS)
def set_difference(one: Any, other: Any, **options: Any) -> Any:
    """A list of the items of `one` that are not in `other`."""
    if as_list(other) is NIL:
        return as_list(one)
    is_known = _among(list_items(other), **options)
    return linked([item for item in list_items(one) if not is_known(item)][::-1])


@defun("subsetp", TEST_KEYS, predicate=True)
def subsetp(one: Any, other: Any, **options: Any) -> bool:
    """Whether every item of `one` is in `other`."""
    return all(map(_among(list_items(other), **options), list_items(one)))
