"""Vectors, and arrays of any rank."""

import math
from numbers import Integral
from typing import Any

from knn_hy.lisp.conditions import LispError
from knn_hy.lisp.equality import STRINGS
from knn_hy.lisp.library.arguments import (
    LARGEST_ARRAY,
    as_character,
    as_count,
    as_integer,
    as_size,
    as_text,
    items,
    list_items,
    storage,
    wrong_type,
)
from knn_hy.lisp.library.types import is_vector, type_name
from knn_hy.lisp.printer import brief
from knn_hy.lisp.values import NIL, Array, Char, String, Vector, character, is_nil, linked
from knn_hy.lisp.words import defun

_BIT_TYPES = ("BIT", "(UNSIGNED-BYTE 1)", "(INTEGER 0 1)", "(MOD 2)")
_BLANKS: dict[str, Any] = dict.fromkeys(["single-float", "double-float", "short-float"], 0.0)
_BLANKS |= dict.fromkeys(["character", "base-char", "standard-char"], character("\0"))


@defun("vector")
def vector(*items: Any) -> Vector:
    """A vector of `items`."""
    return Vector(items)


@defun("make-array", "initial-element initial-contents element-type fill-pointer adjustable")
def make_array(dimensions: Any, **options: Any) -> Any:
    """An array of zeros. `dimensions` is a length, or a list of them."""
    if type(dimensions) is int and 0 <= dimensions <= LARGEST_ARRAY and not options:
        return Vector((0,) * dimensions)
    return _array(dimensions, **options)


def _array(
    dimensions: Any,
    initial_element: Any = None,
    initial_contents: Any = None,
    element_type: Any = None,
    fill_pointer: Any = NIL,
    adjustable: Any = NIL,
) -> Any:
    sizes = [
        *map(as_count, [dimensions] if isinstance(dimensions, Integral) else list_items(dimensions))
    ]
    blank = 0 if element_type is None else _BLANKS.get(type_name(element_type), 0)
    if initial_contents is None:
        values = Vector([blank if initial_element is None else initial_element])
        values *= as_size(math.prod(sizes))
    elif initial_element is None:
        values = Vector(_flattened(initial_contents, sizes))
    else:
        raise LispError("give :INITIAL-ELEMENT or :INITIAL-CONTENTS, not both")
    if len(sizes) != 1:
        if not is_nil(fill_pointer):
            raise LispError("only a vector can have a fill pointer")
        return Array(tuple(sizes), values)
    if not is_nil(fill_pointer):
        values.spare = []
        set_fill_pointer(len(values) if fill_pointer is True else fill_pointer, values)
    values.holds_bits = element_type is not None and brief(element_type) in _BIT_TYPES
    if type(blank) is not Char:
        return values
    string = String("".join(map(as_character, values)))
    string.characters = values
    return string


def _flattened(contents: Any, sizes: list[int]) -> list[Any]:
    level = [contents]
    for size in sizes:
        rows = [items(row) for row in level]
        if wrong := [row for row in rows if len(row) != size]:
            raise LispError(f"{brief(linked(wrong[0]))} does not have {size} items")
        level = [item for row in rows for item in row]
    return level


def _dimensions(array: Any) -> tuple[int, ...]:
    if type(array) is Array:
        return array.dimensions
    if not is_vector(array):
        raise wrong_type(array, "an array")
    active = _active(array)
    return (len(active) + len(getattr(active, "spare", None) or ()),)


def _active(vector: Any) -> list[Any]:
    return storage(vector) if type(vector) is String else items(vector)


def _place(array: Any, indices: tuple[Any, ...]) -> tuple[list[Any], int]:
    """The Python list that holds an item of `array`, and where."""
    dimensions, offset = _dimensions(array), 0
    if len(indices) != len(dimensions):
        raise LispError(f"the array has rank {len(dimensions)}, not {len(indices)}")
    for index, size in zip(indices, dimensions, strict=True):
        if not 0 <= as_integer(index) < size:
            where = f"a vector of length {size}" if len(indices) == 1 else f"0 to {size - 1}"
            raise LispError(f"index {index} is outside {where}", "type-error")
        offset = offset * size + index
    if type(array) is Array:
        return array.items, offset
    active: Any = _active(array)
    return (active, offset) if offset < len(active) else (active.spare, len(active) - offset - 1)


@defun("aref")
def aref(array: Any, index: Any = None, *more: Any) -> Any:
    """The item of `array` at these indices, counting from 0."""
    if type(index) is int and isinstance(array, list) and not more and 0 <= index < len(array):
        return array[index]
    if type(array) is Array and len(more) == 1 and len(array.dimensions) == 2:
        rows, columns = array.dimensions
        if type(index) is type(more[0]) is int and 0 <= index < rows and 0 <= more[0] < columns:
            return array.items[index * columns + more[0]]
    holder, offset = _place(array, () if index is None else (index, *more))
    return holder[offset]


@defun("(setf aref)")
def set_aref(value: Any, array: Any, *indices: Any) -> Any:
    index = indices[0] if len(indices) == 1 else None
    if type(array) is Vector and type(index) is int and 0 <= index < len(array):
        array[index] = value
        return value
    holder, offset = _place(array, indices)
    if type(array) is not Array:
        storage(array)  # refuses what cannot be changed
    holder[offset] = as_character(value) if type(array) is String else value
    return value


@defun("svref")
def svref(vector: Any, index: Any) -> Any:
    """Item `index` of a `vector` that is no string and has no fill pointer."""
    if type(vector) in STRINGS or getattr(vector, "spare", None) is not None:
        raise wrong_type(vector, "a simple vector")
    return aref(vector, index)


@defun("char")
def char(string: Any, index: Any) -> Any:
    """Character `index` of `string`, counting from 0."""
    if type(string) is not String:
        as_text(string)
    return aref(_active(string), index)


for _name in ("svref", "char"):
    defun(f"(setf {_name})")(lambda value, vector, index: set_aref(value, vector, index))


@defun("array-dimensions")
def array_dimensions(array: Any) -> Any:
    """A list of the lengths of `array`, one for each axis."""
    return linked(_dimensions(array))


@defun("array-dimension")
def array_dimension(array: Any, axis: Any) -> int:
    """The length of `array` along `axis`."""
    return int(aref([*_dimensions(array)], axis))


@defun("array-rank")
def array_rank(array: Any) -> int:
    """How many axes `array` has."""
    return len(_dimensions(array))


# Fill pointers


def _with_fill_pointer(vector: Any) -> tuple[list[Any], list[Any]]:
    """The active items of `vector`, and the spare ones. A Hy list can always grow."""
    active = storage(vector)
    if (spare := getattr(active, "spare", [])) is None:
        raise wrong_type(vector, "a vector with a fill pointer")
    return active, spare


@defun("fill-pointer")
def fill_pointer(vector: Any) -> int:
    """How many items of `vector` are in use."""
    return len(_with_fill_pointer(vector)[0])


@defun("(setf fill-pointer)")
def set_fill_pointer(length: Any, vector: Any) -> Any:
    active, spare = _with_fill_pointer(vector)
    if as_count(length) > len(active) + len(spare):
        raise LispError(f"the fill pointer {length} is beyond the end", "type-error")
    spare += reversed(active[length:])
    del active[length:]
    while len(active) < length:
        active.append(spare.pop())
    return length


@defun("vector-push")
def vector_push(item: Any, vector: Any) -> Any:
    """Add `item` at the fill pointer and return its index, or NIL if `vector` is full."""
    return vector_push_extend(item, vector) if _with_fill_pointer(vector)[1] else NIL


@defun("vector-push-extend")
def vector_push_extend(item: Any, vector: Any, extension: Any = None) -> int:
    """Add `item` to the end of `vector`, which grows if it must, and return its index."""
    active, spare = _with_fill_pointer(vector)
    if not spare and hasattr(active, "spare"):
        blank = character("\0") if type(vector) is String else 0
        spare += [blank] * max(len(active) if extension is None else as_size(extension), 1)
    active.append(as_character(item) if type(vector) is String else item)
    del spare[-1:]
    return len(active) - 1


@defun("vector-pop")
def vector_pop(vector: Any) -> Any:
    """Take the last item off `vector`, and return it."""
    active, spare = _with_fill_pointer(vector)
    if not active:
        raise LispError("there is nothing left to pop")
    spare.append(active.pop())
    return spare[-1]
