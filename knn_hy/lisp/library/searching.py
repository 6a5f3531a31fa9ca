"""Find, count and remove the items of a sequence that match. Their keywords are handled once."""

from collections.abc import Callable
from typing import Any

from knn_hy.lisp.equality import KEYS
from knn_hy.lisp.library.arguments import (
    TEST_KEYS,
    Test,
    as_integer,
    cells,
    comparison,
    items,
    keyed,
    like,
    same_as,
    satisfying,
    span,
    storage,
    walk,
)
from knn_hy.lisp.library.sequences import part
from knn_hy.lisp.library.sets import hash_test
from knn_hy.lisp.values import NIL, Cons, String, Vector, is_nil, relinked
from knn_hy.lisp.words import defun

_RANGE_KEYS = "start end from-end"
_TWO_RANGES = "start1 end1 start2 end2"


def _matches(
    test: Test,
    values: list[Any],
    start: Any = 0,
    end: Any = NIL,
    from_end: Any = NIL,
    count: Any = NIL,
) -> list[int]:
    """The indices of the first `count` of `values` that pass `test`."""
    indices = span(len(values), start, end)
    most = len(values) if is_nil(count) else as_integer(count)
    found: list[int] = []
    for index in indices if is_nil(from_end) else reversed(indices):
        if len(found) >= most:
            break
        if test(values[index]):
            found.append(index)
    return found


def _first(test: Test, sequence: Any, where: dict[str, Any]) -> tuple[Any, Any]:
    """The index of the first match, and the item; or NIL twice."""
    if where:
        values = items(sequence)
        found = _matches(test, values, count=1, **where)
        return (found[0], values[found[0]]) if found else (NIL, NIL)
    for index, value in enumerate(walk(sequence)):
        if test(value):
            return index, value
    return NIL, NIL


def _position(test: Test, sequence: Any, **where: Any) -> Any:
    """The index of the first {match} in `sequence`, or NIL."""
    return _first(test, sequence, where)[0]


def _find(test: Test, sequence: Any, **where: Any) -> Any:
    """The first {match} in `sequence`, or NIL."""
    return _first(test, sequence, where)[1]


def _count(test: Test, sequence: Any, **where: Any) -> int:
    """How often there is an {match} in `sequence`."""
    return len(_matches(test, items(sequence), **where))


def _remove(test: Test, sequence: Any, **where: Any) -> Any:
    """A copy of `sequence` without any {match}."""
    values = items(sequence)
    return like(sequence, _without(values, _matches(test, values, **where)))


def _delete(test: Test, sequence: Any, **where: Any) -> Any:
    """`sequence`, which is used up, without any {match}."""
    return _cut_out(sequence, _matches(test, items(sequence), **where))


def _without(values: list[Any], indices: list[int]) -> list[Any]:
    unwanted = set(indices)
    return [value for index, value in enumerate(values) if index not in unwanted]


def _cut_out(sequence: Any, indices: list[int]) -> Any:
    """What SBCL leaves: a list is relinked, and a vector's items move down."""
    if type(sequence) is Cons:
        return relinked(_without(cells(sequence), indices))
    kept = _without(items(sequence), indices)
    if type(sequence) in (Vector, String):
        store: Any = storage(sequence)
        store[: len(kept)] = kept
        if store.spare is not None:
            store.spare += reversed(store[len(kept) :])
            del store[len(kept) :]
            return sequence
    return like(sequence, kept)


def _define_family(name: str, work: Callable[..., Any], keys: str) -> None:
    """`name`, `name-if` and `name-if-not`, which differ only in how an item matches."""

    def by_item(item: Any, sequence: Any, **options: Any) -> Any:
        return work(same_as(item, **_taken_tests(options)), sequence, **options)

    def by_predicate(predicate: Any, sequence: Any, *, key: Any = NIL, **where: Any) -> Any:
        return work(satisfying(predicate, key), sequence, **where)

    def by_failure(predicate: Any, sequence: Any, *, key: Any = NIL, **where: Any) -> Any:
        return work(satisfying(predicate, key, wanted=False), sequence, **where)

    summary = (work.__doc__ or "").format
    by_item.__doc__ = summary(match="`item`")
    by_predicate.__doc__ = summary(match="item that satisfies `predicate`")
    by_failure.__doc__ = summary(match="item that fails `predicate`")
    defun(name, f"{TEST_KEYS} {keys}")(by_item)
    defun(f"{name}-if", keys)(by_predicate)
    defun(f"{name}-if-not", keys)(by_failure)


def _taken_tests(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options.pop(name) for name in ("key", "test", "test_not") if name in options}


_define_family("position", _position, _RANGE_KEYS)
_define_family("find", _find, _RANGE_KEYS)
_define_family("count", _count, _RANGE_KEYS)
_define_family("remove", _remove, f"{_RANGE_KEYS} count")
_define_family("delete", _delete, f"{_RANGE_KEYS} count")


@defun("substitute", f"{TEST_KEYS} {_RANGE_KEYS} count")
def substitute(new: Any, old: Any, sequence: Any, **options: Any) -> Any:
    """A copy of `sequence` with `new` in place of each `old`."""
    test, values = same_as(old, **_taken_tests(options)), [*items(sequence)]
    for index in _matches(test, values, **options):
        values[index] = new
    return like(sequence, values)


def _repeats(
    sequence: Any, key: Any = NIL, start: Any = 0, end: Any = NIL, from_end: Any = NIL, **tests: Any
) -> list[int]:
    """The indices of the items that a later one repeats or, `from_end`, an earlier one."""
    keys = dict(enumerate(keyed(key, part(sequence, start, end)), start))
    keeps_last = is_nil(from_end)
    if test := hash_test(**tests):
        order = keys if keeps_last else reversed(keys)
        kept = {KEYS[test](keys[index]): index for index in order}
        return [*keys.keys() - kept.values()]
    same, values, found = comparison(**tests), [*keys.values()], []
    earlier: list[Any] = []
    for index, value in keys.items():
        others = values[index - start + 1 :] if keeps_last else earlier
        if any(same(value, other) for other in others):
            found.append(index)
        else:
            earlier.append(value)
    return found


@defun("remove-duplicates", f"{TEST_KEYS} {_RANGE_KEYS}")
def remove_duplicates(sequence: Any, **options: Any) -> Any:
    """A copy of `sequence` with only the last of each set of like items."""
    return like(sequence, _without(items(sequence), _repeats(sequence, **options)))


@defun("delete-duplicates", f"{TEST_KEYS} {_RANGE_KEYS}")
def delete_duplicates(sequence: Any, **options: Any) -> Any:
    """As `remove-duplicates`, but it uses up `sequence`."""
    return _cut_out(sequence, _repeats(sequence, **options))


def _two_parts(
    one: Any,
    other: Any,
    key: Any = NIL,
    start1: Any = 0,
    end1: Any = NIL,
    start2: Any = 0,
    end2: Any = NIL,
    **tests: Any,
) -> tuple[list[Any], list[Any], Test]:
    firsts, seconds = part(one, start1, end1), part(other, start2, end2)
    return keyed(key, firsts), keyed(key, seconds), comparison(**tests)


@defun("search", f"{TEST_KEYS} {_TWO_RANGES}")
def search(pattern: Any, sequence: Any, *, from_end: Any = NIL, **options: Any) -> Any:
    """The index at which `pattern` first stands in `sequence`, or NIL."""
    wanted, values, same = _two_parts(pattern, sequence, **options)
    places = range(len(values) - len(wanted) + 1)
    for place in places if is_nil(from_end) else reversed(places):
        if all(same(item, values[index]) for index, item in enumerate(wanted, place)):
            return place + options.get("start2", 0)
    return NIL


@defun("mismatch", f"{TEST_KEYS} {_TWO_RANGES}")
def mismatch(one: Any, other: Any, *, from_end: Any = NIL, **options: Any) -> Any:
    """The index in `one` at which the two sequences first differ, or NIL."""
    firsts, seconds, same = _two_parts(one, other, **options)
    step, shared = 1 if is_nil(from_end) else -1, 0
    for first, second in zip(firsts[::step], seconds[::step], strict=False):
        if not same(first, second):
            break
        shared += 1
    if shared == len(firsts) == len(seconds):
        return NIL
    return options.get("start1", 0) + (shared if step == 1 else len(firsts) - shared)
