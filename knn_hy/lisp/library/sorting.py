"""Sorting by SBCL's algorithms, which decide where ties go and what is left of a sorted list."""

from collections.abc import Callable
from typing import Any

from knn_hy.lisp.library.arguments import as_function, cells, items, like, overwrite
from knn_hy.lisp.values import NIL, Cons, String, is_nil
from knn_hy.lisp.words import defun

_SHORTEST_MERGE = 4  # SBCL sorts fewer items by insertion, and moves the items, not the pairs
_SHORTCUT_FROM = 8  # from here on, it first looks whether the two halves are in order already

_END = Cons(NIL, NIL)

Before = Callable[[Any, Any], Any]


@defun("sort")
def sort(sequence: Any, predicate: Any, *, key: Any = NIL) -> Any:
    """`sequence`, which is used up, in the order of `predicate`. Only a list's sort is stable."""
    if type(sequence) is Cons or sequence is NIL:
        return stable_sort(sequence, predicate, key=key)
    return _put_back(sequence, _heap_sorted([*items(sequence)], _before(predicate, key)))


@defun("stable-sort")
def stable_sort(sequence: Any, predicate: Any, *, key: Any = NIL) -> Any:
    """As `sort`, and equal items keep their order."""
    before = _before(predicate, key)
    if type(sequence) is not Cons:
        pairs = [Cons(item, NIL) for item in items(sequence)]
        return _put_back(sequence, [pair.car for pair in _merge_sorted(pairs, before)])
    rest: Any = NIL
    for cell in reversed(_merge_sorted(cells(sequence), before)):
        cell.cdr, rest = rest, cell
    return rest


def _before(predicate: Any, key: Any) -> Before:
    function = as_function(predicate)
    function = getattr(function, "predicate", function)
    if is_nil(key):
        return function
    part = as_function(key)
    return lambda a, b: function(part(a), part(b))


def _put_back(sequence: Any, values: list[Any]) -> Any:
    can_change = isinstance(sequence, list | String)
    return overwrite(sequence, 0, values) if can_change else like(sequence, values)


def _merge_sorted(pairs: list[Cons], before: Before) -> list[Cons]:
    """`pairs` in the order of their cars."""
    if (size := len(pairs)) < _SHORTEST_MERGE:
        for end in range(1, size):
            while end and not is_nil(before((later := pairs[end]).car, pairs[end - 1].car)):
                end -= 1
                later.car, pairs[end].car = pairs[end].car, later.car
        return pairs
    left = _merge_sorted(pairs[: size // 2], before)
    right = _merge_sorted(pairs[size // 2 :], before)
    if size >= _SHORTCUT_FROM:
        if is_nil(before(right[0].car, left[-1].car)):
            return left + right
        if not is_nil(before(right[-1].car, left[0].car)):
            return right + left
    return _merged(left, right, before)


def _merged(left: list[Cons], right: list[Cons], before: Before) -> list[Cons]:
    merged, rights = [], iter(right)
    later = next(rights)
    for index, earlier in enumerate(left):
        # As `is_nil`, without the cost of calling it.
        while (
            (answer := before(later.car, earlier.car)) is not False
            and answer is not NIL
            and answer is not None
        ):
            merged.append(later)
            if (later := next(rights, _END)) is _END:
                return merged + left[index:]
        merged.append(earlier)
    return [*merged, later, *rights]


def _heap_sorted(heap: list[Any], before: Before) -> list[Any]:
    def sift_down(root: int, size: int) -> None:
        while True:
            largest = root
            for child in range(2 * root + 1, min(2 * root + 3, size)):
                if not is_nil(before(heap[largest], heap[child])):
                    largest = child
            if largest == root:
                return
            heap[root], heap[largest], root = heap[largest], heap[root], largest

    for root in reversed(range(len(heap) // 2)):
        sift_down(root, len(heap))
    for size in reversed(range(1, len(heap))):
        heap[0], heap[size] = heap[size], heap[0]
        sift_down(0, size)
    return heap
