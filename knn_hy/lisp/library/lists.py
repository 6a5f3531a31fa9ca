"""Pairs, and lists as chains of them."""

from collections.abc import Iterable
from typing import Any

from knn_hy.lisp.conditions import LispError
from knn_hy.lisp.equality import eql
from knn_hy.lisp.library.arguments import (
    TEST_KEYS,
    as_count,
    as_function,
    as_list,
    as_size,
    as_tail,
    cells,
    list_items,
    list_walk,
    same_as,
    split_list,
    tails,
    wrong_type,
)
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import NIL, Cons, is_hy_list, is_nil, linked
from knn_hy.lisp.words import Function, defun


@defun("cons")
def cons(first: Any, rest: Any) -> Cons:
    """A pair of `first` and `rest`. If `rest` is a list, so is the pair."""
    return Cons(first, as_tail(rest) if isinstance(rest, list) else rest)


@defun("car first")
def car(pair: Any) -> Any:
    """The first half of `pair`: the first item of a list."""
    try:
        return pair.car
    except AttributeError:
        return as_list(pair[:1] if is_hy_list(pair) else pair).car


@defun("cdr rest")
def cdr(pair: Any) -> Any:
    """The second half of `pair`: the rest of a list."""
    if type(pair) is Cons:
        return pair.cdr
    return as_list(pair).cdr


@defun("rplaca")
def rplaca(pair: Any, first: Any) -> Cons:
    """Change the `car` of `pair`, and return the pair."""
    _changeable(pair).car = first
    return pair  # type: ignore[no-any-return]


@defun("rplacd")
def rplacd(pair: Any, rest: Any) -> Cons:
    """Change the `cdr` of `pair`, and return the pair."""
    _changeable(pair).cdr = rest
    return pair  # type: ignore[no-any-return]


def _changeable(pair: Any) -> Cons:
    if type(pair) is not Cons:
        raise wrong_type(pair, "a pair that can be changed")
    return pair


def _define_path(names: str, path: str) -> None:
    """A word such as `cadr`, whose `path` is "ad", and its `setf`."""
    last, *earlier = [car if letter == "a" else cdr for letter in path]
    earlier.reverse()

    def follow(pair: Any) -> Any:
        for step in earlier:
            pair = step(pair)
        return last(pair)

    def store(value: Any, pair: Any) -> Any:
        for step in earlier:
            pair = step(pair)
        (rplaca if last is car else rplacd)(pair, value)
        return value

    follow.__doc__ = "".join(f"the c{letter}r of " for letter in path).capitalize() + "`pair`."
    if earlier:
        defun(names)(follow)
    for name in names.split():
        defun(f"(setf {name})")(store)


for _path in "aa da dd aaa aad ada daa dad dda ddd dddd".split():
    _define_path(f"c{_path}r", _path)
_define_path("car first", "a")
_define_path("cdr rest", "d")
_define_path("cadr second", "ad")
_define_path("caddr third", "add")
_define_path("cadddr fourth", "addd")
_define_path("fifth", "adddd")


@defun("nthcdr")
def nthcdr(count: Any, list: Any) -> Any:
    """What is left of `list` after `count` items."""
    rest = as_list(list)
    for _ in range(as_count(count)):
        if rest is NIL:
            break
        rest = rest.cdr if type(rest) is Cons else cdr(rest)
    return rest


@defun("nth")
def nth(index: Any, list: Any) -> Any:
    """Item `index` of `list`, counting from 0, or NIL if it is shorter."""
    return car(list[as_count(index) : index + 1] if is_hy_list(list) else nthcdr(index, list))


@defun("(setf nth)")
def set_nth(value: Any, index: Any, list: Any) -> Any:
    if is_hy_list(list):
        list[as_count(index)] = value
    else:
        rplaca(nthcdr(index, list), value)
    return value


@defun("null", predicate=True)
def null(value: Any) -> bool:
    """Whether `value` is the empty list."""
    return is_nil(value) or (is_hy_list(value) and not value)


@defun("endp", predicate=True)
def endp(list: Any) -> bool:
    """Whether `list`, which must be a list, is empty."""
    return type(list) is not Cons and as_list(list) is NIL


@defun("last")
def last(list: Any, count: Any = 1) -> Any:
    """The last `count` pairs of `list`."""
    return nthcdr(max(len(split_list(list)[0]) - as_count(count), 0), list)


@defun("butlast")
def butlast(list: Any, count: Any = 1) -> Any:
    """A copy of `list` without its last `count` items."""
    cars = split_list(list)[0]
    return linked(cars[: max(len(cars) - as_count(count), 0)])


@defun("list")
def list_(*items: Any) -> Any:
    """A list of `items`."""
    return linked(items)


@defun("list*")
def list_star(item: Any, *items: Any) -> Any:
    """The items, consed in turn onto the last of them."""
    *firsts, end = item, *items
    return linked(firsts, as_tail(end))


@defun("make-list")
def make_list(size: Any, *, initial_element: Any = NIL) -> Any:
    """A list of `size` items."""
    return linked([initial_element] * as_size(size))


@defun("append")
def append(*lists: Any) -> Any:
    """A list of the items of all `lists`. It shares the last one."""
    result = as_tail(lists[-1]) if lists else NIL
    for each in reversed(lists[:-1]):
        result = linked(list_items(each), result)
    return result


@defun("nconc")
def nconc(*lists: Any) -> Any:
    """As `append`, but it joins the `lists` themselves."""
    result = as_tail(lists[-1]) if lists else NIL
    for each in map(as_list, reversed(lists[:-1])):
        if each is not NIL:
            last(each).cdr, result = result, each
    return result


@defun("revappend")
def revappend(list: Any, tail: Any) -> Any:
    """`list` backwards, and then `tail`."""
    return linked(list_items(list)[::-1], as_tail(tail))


@defun("copy-list")
def copy_list(list: Any) -> Any:
    """A new list of the same items."""
    return linked(*split_list(list))


@defun("copy-tree")
def copy_tree(tree: Any) -> Any:
    """A copy of `tree` and of every list in it."""
    if type(tree) is not Cons:
        return tree
    cars, end = tree.split()
    return linked([copy_tree(each) for each in cars], end)


@defun("subst", TEST_KEYS)
def subst(new: Any, old: Any, tree: Any, **options: Any) -> Any:
    """`tree` with `new` in place of each `old`. It shares the parts that do not change."""
    is_old = same_as(old, **options)

    def replaced(part: Any) -> Any:
        if is_old(part):
            return new
        if type(part) is not Cons:
            return part
        first, rest = replaced(part.car), replaced(part.cdr)
        return part if first is part.car and rest is part.cdr else Cons(first, rest)

    return replaced(tree)


# Property lists


def _property(plist: Any, key: Any) -> Cons | None:
    """The pair that holds the value of `key`."""
    found = cells(plist)
    for index in range(0, len(found), 2):
        if index + 1 == len(found):
            raise LispError(f"{brief(plist)} has a key with no value", "type-error")
        if eql(found[index].car, key):
            return found[index + 1]
    return None


@defun("getf")
def getf(plist: Any, key: Any, default: Any = NIL) -> Any:
    """What follows `key` in a list of keys and values."""
    return holder.car if (holder := _property(plist, key)) else default


@defun("%putf")
def putf(plist: Any, key: Any, value: Any) -> Any:
    if not (holder := _property(plist, key)):
        return linked([key, value], plist)
    holder.car = value
    return plist


# Mapping


def applied(function: Function, values: Iterable[Any]) -> list[Any]:
    """As Python's `map`, which would limit how deep a recursion through it can go."""
    return [function(value) for value in values]


def _define_map(name: str, over: Function, result: Function, summary: str) -> None:
    def map_lists(function: Any, list: Any, *lists: Any) -> Any:
        function = as_function(function)
        if lists:
            return result([*map(function, over(list), *map(over, lists))], list)
        return result(applied(function, over(list)), list)

    map_lists.__doc__ = summary
    defun(name)(map_lists)


def _listed(results: list[Any], first: Any) -> Any:
    return linked(results)


def _joined(results: list[Any], first: Any) -> Any:
    return nconc(*results)


_define_map("mapcar", list_walk, _listed, "A list of `function` applied across the lists.")
_define_map("mapcan", list_walk, _joined, "As `mapcar`, with the results joined by `nconc`.")
_define_map("maplist", tails, _listed, "As `mapcar`, on each tail rather than each item.")
_define_map("mapcon", tails, _joined, "As `maplist`, with the results joined by `nconc`.")
_define_map("mapc", list_walk, lambda _, first: first, "As `mapcar`, for its effects.")
