"""Hash tables."""

from typing import Any

from knn_hy.lisp.conditions import LispError
from knn_hy.lisp.equality import HashTable
from knn_hy.lisp.library.arguments import as_function, wrong_type
from knn_hy.lisp.library.sets import hash_test
from knn_hy.lisp.values import NIL, Cons, Values
from knn_hy.lisp.words import defun, many_values


def _as_table(value: Any) -> HashTable:
    if type(value) is not HashTable:
        raise wrong_type(value, "a hash table")
    return value


@defun("make-hash-table", "size rehash-size rehash-threshold")
def make_hash_table(*, test: Any = None, **hints: Any) -> HashTable:
    """An empty table, whose keys are compared by `eq`, `eql`, `equal` or `equalp`."""
    if not (name := hash_test(test)):
        raise LispError("the test of a hash table is EQ, EQL, EQUAL or EQUALP")
    return HashTable(name)


@defun("gethash")
@many_values
def gethash(item: Any, table: Any, default: Any = NIL) -> Values:
    """The value that `table` holds for `item`, or `default`; and whether it holds one."""
    entry = _as_table(table).entry(item)
    return Values((entry[1], True) if entry else (default, NIL))


@defun("(setf gethash)")
def set_gethash(value: Any, item: Any, table: Any, default: Any = NIL) -> Any:
    _as_table(table)[item] = value
    return value


@defun("remhash", predicate=True)
def remhash(item: Any, table: Any) -> bool:
    """Take `item` out of `table`, and say whether it was there."""
    return _as_table(table).remove(item)


@defun("clrhash")
def clrhash(table: Any) -> Any:
    """Empty `table`."""
    _as_table(table).clear()
    return table


@defun("maphash")
def maphash(function: Any, table: Any) -> Any:
    """Call `function` on each key of `table` and its value."""
    function = as_function(function)
    for key, value in _as_table(table).items():
        function(key, value)
    return NIL


@defun("hash-table-count")
def hash_table_count(table: Any) -> int:
    """How many keys `table` has."""
    return len(_as_table(table))


@defun("%entries")
def entries(table: Any) -> Any:
    """The entries of `table`, for `loop` to read one by one with `%next-entry`."""
    return _as_table(table).items()


@defun("%next-entry")
def next_entry(entries: Any) -> Any:
    return Cons(*entry) if (entry := next(entries, None)) else NIL
