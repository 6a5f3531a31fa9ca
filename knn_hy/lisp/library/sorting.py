"""Sorting by SBCL's algorithms, which decide where ties go and what is left of a sorted list."""

from operator import attrgetter
from typing import Any

from knn_hy.lisp.library.arguments import as_function, cells, items, like, overwrite
from knn_hy.lisp.values import NIL, Cons, String, is_nil, relinked
from knn_hy.lisp.words import Function, defun

_SHORTEST_MERGE = 4  # SBCL sorts fewer items by insertion, and moves the items, not the pairs
_SHORTCUT_FROM = 8  # from here on, it first looks whether the two halves are in order already


@defun("sort")
def sort(sequence: Any, predicate: Any, *, key: Any = NIL) -> Any:
    """`sequence`, which is used up, in the order of `predicate`. Only a list's sort is stable."""
    if type(sequence) is Cons or sequence is NIL:
        return stable_sort(sequence, predicate, key=key)
    return _sorted_vector(_heap_sorted, sequence, predicate, key)


@defun("stable-sort")
def stable_sort(sequence: Any, predicate: Any, *, key: Any = NIL) -> Any:
    """As `sort`, and equal items keep their order."""
    if type(sequence) is not Cons:
        return _sorted_vector(_merge_sorted, sequence, predicate, key)
    return relinked(_merge_sorted(cells(sequence), *_order(predicate, key)))


def _order(predicate: Any, key: Any) -> tuple[Function, Function]:
    """Whether one key comes before another, and the key of the item in a pair."""
    before = as_function(predicate)
    part = None if is_nil(key) else as_function(key)
    key_of = (lambda pair: part(pair.car)) if part else attrgetter("car")
    return getattr(before, "predicate", before), key_of


def _sorted_vector(method: Function, sequence: Any, predicate: Any, key: Any) -> Any:
    pairs = method([Cons(item, NIL) for item in items(sequence)], *_order(predicate, key))
    values = [pair.car for pair in pairs]
    can_change = isinstance(sequence, list | String)
    return overwrite(sequence, 0, values) if can_change else like(sequence, values)


def _merge_sorted(pairs: list[Cons], before: Function, key_of: Function) -> list[Cons]:
    if (size := len(pairs)) < _SHORTEST_MERGE:
        for end in range(1, size):
            key = key_of(pairs[end])
            while end and not is_nil(before(key, key_of(earlier := pairs[end - 1]))):
                earlier.car, pairs[end].car = pairs[end].car, earlier.car
                end -= 1
        return pairs
    left = _merge_sorted(pairs[: size // 2], before, key_of)
    right = _merge_sorted(pairs[size // 2 :], before, key_of)
    if size >= _SHORTCUT_FROM:
        if is_nil(before(key_of(right[0]), key_of(left[-1]))):
            return left + right
        if not is_nil(before(key_of(right[-1]), key_of(left[0]))):
            return right + left
    return _merged(left, right, before, key_of)


def _merged(left: list[Cons], right: list[Cons], before: Function, key_of: Function) -> list[Cons]:
    """A key is found only as its item comes to the front, in case finding it has an effect."""
    merged, taken, earlier_key, later_key = [], 0, key_of(left[0]), key_of(right[0])
    for index, earlier in enumerate(left):
        earlier_key = key_of(earlier) if index else earlier_key
        while (answer := before(later_key, earlier_key)) is True or (
            answer is not False and answer is not NIL and not is_nil(answer)
        ):
            merged.append(right[taken])
            if (taken := taken + 1) == len(right):
                return merged + left[index:]
            later_key = key_of(right[taken])
        merged.append(earlier)
    return merged + right[taken:]


def _heap_sorted(heap: list[Cons], before: Function, key_of: Function) -> list[Cons]:
    def sift_down(root: int, size: int) -> None:
        while children := range(2 * root + 1, min(2 * root + 3, size)):
            largest, largest_key = root, key_of(heap[root])
            for child in children:
                if not is_nil(before(largest_key, key := key_of(heap[child]))):
                    largest, largest_key = child, key
            if largest == root:
                return
            heap[root], heap[largest], root = heap[largest], heap[root], largest

    for root in reversed(range(len(heap) // 2)):
        sift_down(root, len(heap))
    for size in reversed(range(1, len(heap))):
        heap[0], heap[size] = heap[size], heap[0]
        sift_down(0, size)
    return heap
