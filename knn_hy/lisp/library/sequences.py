"""Words that treat lists, vectors and strings alike."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from knn_hy.lisp.conditions import LispError
from knn_hy.lisp.library.arguments import (
    as_count,
    as_function,
    cells,
    items,
    like,
    overwrite,
    span,
    walk,
)
from knn_hy.lisp.library.arrays import aref, set_aref
from knn_hy.lisp.library.lists import applied, nthcdr
from knn_hy.lisp.library.numbers import plus, total_of
from knn_hy.lisp.library.types import sequence_of_type
from knn_hy.lisp.values import LONGEST_LIST, NIL, Cons, Vector, is_nil, linked, relinked, symbol
from knn_hy.lisp.words import Function, defun

_NO_VALUE: Any = object()
_USUAL_KINDS: dict[str, Function] = {"vector": Vector, "list": linked}
_SUMS = (plus, symbol("+"))


@defun("length")
def length(sequence: Any) -> int:
    """How many items `sequence` has."""
    return len(sequence if type(sequence) is Vector else items(sequence))


def _cell_at(list: Any, index: Any) -> Cons:
    if type(cell := nthcdr(index, list)) is not Cons:
        raise LispError(f"index {index} is outside a list of length {len(list)}", "type-error")
    return cell


@defun("elt")
def elt(sequence: Any, index: Any) -> Any:
    """Item `index` of `sequence`, counting from 0."""
    if type(sequence) is Cons or sequence is NIL:
        return _cell_at(sequence, index).car
    span(length(sequence), index, as_count(index) + 1)
    return aref(sequence, index)


@defun("(setf elt)")
def set_elt(value: Any, sequence: Any, index: Any) -> Any:
    if type(sequence) is Cons or sequence is NIL:
        _cell_at(sequence, index).car = value
        return value
    span(length(sequence), index, as_count(index) + 1)
    return set_aref(value, sequence, index)


def part(sequence: Any, start: Any, end: Any) -> list[Any]:
    is_list_start = type(sequence) is Cons and type(end) is int and 0 <= end <= LONGEST_LIST
    values = [*islice(walk(sequence), end)] if is_list_start else items(sequence)
    indices = span(len(values), start, end)
    return values[indices.start : indices.stop]


@defun("subseq")
def subseq(sequence: Any, start: Any, end: Any = NIL) -> Any:
    """A copy of `sequence` from `start` up to `end`."""
    return like(sequence, part(sequence, start, end))


@defun("(setf subseq)")
def set_subseq(values: Any, sequence: Any, start: Any, end: Any = NIL) -> Any:
    replace(sequence, values, start1=start, end1=end)
    return values


@defun("copy-seq")
def copy_seq(sequence: Any) -> Any:
    """A new sequence of the same items."""
    return like(sequence, items(sequence))


@defun("reverse")
def reverse(sequence: Any) -> Any:
    """A copy of `sequence`, backwards."""
    return like(sequence, items(sequence)[::-1])


@defun("nreverse")
def nreverse(sequence: Any) -> Any:
    """As `reverse`, but it uses up `sequence`."""
    if type(sequence) is not Cons:
        return overwrite(sequence, 0, items(sequence)[::-1])
    return relinked(cells(sequence)[::-1])


@defun("concatenate")
def concatenate(kind: Any, *sequences: Any) -> Any:
    """A 'list, 'vector or 'string of the items of all `sequences`."""
    return sequence_of_type(kind, [*chain.from_iterable(map(items, sequences))])


@defun("fill")
def fill(sequence: Any, item: Any, *, start: Any = 0, end: Any = NIL) -> Any:
    """Make every item of `sequence` be `item`."""
    return overwrite(sequence, start, [item] * len(span(length(sequence), start, end)))


@defun("replace")
def replace(
    target: Any, source: Any, *, start1: Any = 0, end1: Any = NIL, start2: Any = 0, end2: Any = NIL
) -> Any:
    """Copy as much of `source` as fits into `target`."""
    room = len(span(length(target), start1, end1))
    return overwrite(target, start1, part(source, start2, end2)[:room])


@defun("map")
def map_(kind: Any, function: Any, sequence: Any, *others: Any) -> Any:
    """A 'list, 'vector or 'string of `function` applied across the sequences. NIL makes none."""
    for each in (sequences := (sequence, *others)):
        if type(each) is not Vector:
            sequences = (*map(items, sequences),)
            break
    function = as_function(function)
    results = map(function, *sequences) if others else applied(function, sequences[0])
    if isinstance(kind, str) and (make := _USUAL_KINDS.get(kind[:])):  # Lisp's symbol, or Hy's
        return make(results)
    values = [*results]
    return NIL if is_nil(kind) else sequence_of_type(kind, values)


@defun("reduce", "key from-end start end initial-value")
def reduce(function: Any, sequence: Any, **options: Any) -> Any:
    """Combine the items of `sequence` with `function`, two at a time, from the left."""
    if function in _SUMS and type(sequence) is Vector and len(sequence) > 1 and not options:
        return total_of(sequence)
    return _folded(as_function(function), sequence, **options)


def _folded(
    function: Function,
    sequence: Any,
    key: Any = NIL,
    from_end: Any = NIL,
    start: Any = 0,
    end: Any = NIL,
    initial_value: Any = _NO_VALUE,
) -> Any:
    values = part(sequence, start, end)
    is_backwards = not is_nil(from_end)
    rest = iter(values[::-1] if is_backwards else values)
    rest = rest if is_nil(key) else map(as_function(key), rest)
    result = next(rest, _NO_VALUE) if initial_value is _NO_VALUE else initial_value
    if result is _NO_VALUE:
        return function()
    combine = getattr(function, "binary", function)
    for value in rest:
        result = combine(value, result) if is_backwards else combine(result, value)
    return result


def _across(sequences: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    return zip(*map(walk, sequences), strict=False)


@defun("some")
def some(predicate: Any, sequence: Any, *sequences: Any) -> Any:
    """The first result of `predicate` across the sequences that is not NIL."""
    function = as_function(predicate)
    for arguments in _across((sequence, *sequences)):
        if not is_nil(result := function(*arguments)):
            return result
    return NIL


@defun("every", predicate=True)
def every(predicate: Any, sequence: Any, *sequences: Any) -> bool:
    """Whether `predicate` holds all across the sequences."""
    function = as_function(predicate)
    return some(lambda *arguments: is_nil(function(*arguments)), sequence, *sequences) is NIL


@defun("notany", predicate=True)
def notany(predicate: Any, sequence: Any, *sequences: Any) -> bool:
    """Whether `predicate` holds nowhere across the sequences."""
    return some(predicate, sequence, *sequences) is NIL


@defun("notevery", predicate=True)
def notevery(predicate: Any, sequence: Any, *sequences: Any) -> bool:
    """Whether `predicate` fails somewhere across the sequences."""
    return not every(predicate, sequence, *sequences)
