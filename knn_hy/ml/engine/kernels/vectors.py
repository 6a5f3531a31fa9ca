"""A small vector type for numba. LLVM maps it onto whatever registers the CPU has."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable

from knn_hy.ml.engine.kernels.compiling import instruction


class Vector(types.Type):
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(name=f"Vector({dtype}, {lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Vector) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.lanes))


def defined(result: Any, arguments: tuple[Any, ...], build: Callable[..., Any]) -> Any:
    """What numba wants of an instruction, from `build(builder, *values)`."""
    return result(*arguments), lambda _context, builder, _, values: build(builder, *values)


def call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    """Call one of LLVM's own functions."""
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def shuffle(builder: Any, first: Any, second: Any, lanes: Any) -> Any:
    picks = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), list(lanes))
    return builder.shuffle_vector(first, second, picks)


def _fold_halves(builder: Any, value: Any, combine: Callable[..., Any], lanes: int) -> Any:
    while (half := value.type.count // 2) >= lanes:
        value = combine(*(shuffle(builder, value, value, range(at, at + half)) for at in (0, half)))
    return value


def _address(context: Any, builder: Any, array: Any, values: Any, target: Any) -> Any:
    data = context.make_array(array)(context, builder, values[0]).data
    pointer = context.get_value_type(target).as_pointer()
    return builder.bitcast(builder.gep(data, [values[1]]), pointer)


@instruction
def load(_typing: Any, array: Any, start: Any, lanes: Any) -> Any:
    """`lanes` items of a contiguous array, from the flat position `start`."""
    vector = Vector(array.dtype, lanes.literal_value)

    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, values, vector), align=1)

    return vector(array, types.intp, lanes), build


@instruction
def store(_typing: Any, array: Any, start: Any, vector: Any) -> Any:
    """The reverse of `load`. Floats that go into an array of integers are rounded."""
    stored = Vector(array.dtype, vector.lanes)

    def build(context: Any, builder: Any, _: Any, values: Any) -> None:
        value = values[2]
        if stored != vector:
            value = call(builder, f"llvm.rint.v{vector.lanes}f64", value.type, value)
            value = builder.fptosi(value, ir.VectorType(ir.IntType(32), vector.lanes))
            value = builder.trunc(value, context.get_value_type(stored))
        builder.store(value, _address(context, builder, array, values, stored), align=1)

    return types.void(array, types.intp, vector), build


@instruction
def repeated(_typing: Any, scalar: Any, lanes: Any) -> Any:
    count = lanes.literal_value

    def build(builder: Any, value: Any, _: Any) -> Any:
        blank = ir.Constant(ir.VectorType(value.type, count), None)
        first = builder.insert_element(blank, value, ir.IntType(32)(0))
        return shuffle(builder, first, blank, [0] * count)

    return defined(Vector(scalar, count), (scalar, lanes), build)


@instruction
def as_floats(_typing: Any, integers: Any) -> Any:
    floats = ir.VectorType(ir.FloatType(), integers.lanes)
    result = Vector(types.float32, integers.lanes)
    return defined(result, (integers,), lambda builder, value: builder.sitofp(value, floats))


@instruction
def multiply_add(_typing: Any, left: Any, right: Any, addend: Any) -> Any:
    """Fused where the CPU can, so only for estimates."""

    def build(builder: Any, *values: Any) -> Any:
        name = f"llvm.fmuladd.v{left.lanes}f{left.dtype.bitwidth}"
        return call(builder, name, values[0].type, *values)

    return defined(left, (left, right, addend), build)


@instruction
def prefetch(_typing: Any, array: Any, position: Any) -> Any:
    """Start fetching the cache line at a flat position."""

    def build(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = _address(context, builder, array, values, types.uint8)
        reading, keep_close, data = map(ir.IntType(32), (0, 3, 1))
        call(builder, "llvm.prefetch.p0", ir.VoidType(), address, reading, keep_close, data)

    return types.void(array, types.intp), build


@instruction
def lane_sum(_typing: Any, vector: Any) -> Any:
    """The sum of the lanes, in no particular order."""

    def build(builder: Any, value: Any) -> Any:
        total = _fold_halves(builder, value, builder.fadd, 1)
        return builder.extract_element(total, ir.IntType(32)(0))

    return defined(vector.dtype, (vector,), build)


@instruction
def at_most(_typing: Any, vector: Any, limits: Any) -> Any:
    """A bit for each lane that is at most its limit."""

    def build(builder: Any, left: Any, right: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<=", left, right), ir.IntType(vector.lanes))
        return builder.zext(bits, ir.IntType(64))

    return defined(types.int64, (vector, limits), build)


@instruction
def any_negative(_typing: Any, singles: Any) -> Any:
    """Whether some lane has its sign bit set. Far quicker than `at_most`."""

    def build(builder: Any, value: Any) -> Any:
        words = builder.bitcast(value, ir.VectorType(ir.IntType(32), singles.lanes))
        words = _fold_halves(builder, words, builder.or_, 8)
        signs = builder.icmp_signed("<", words, ir.Constant(words.type, None))
        return builder.icmp_unsigned("!=", builder.bitcast(signs, ir.IntType(8)), ir.IntType(8)(0))

    return defined(types.boolean, (singles,), build)


@instruction
def all_set(_typing: Any, words: Any) -> Any:
    whole = ir.IntType(words.lanes * words.dtype.bitwidth)

    def build(builder: Any, value: Any) -> Any:
        return builder.icmp_unsigned("==", builder.bitcast(value, whole), whole(-1))

    return defined(types.boolean, (words,), build)


@instruction
def count_bits(_typing: Any, bits: Any) -> Any:
    return defined(types.int64, (bits,), lambda builder, value: builder.ctpop(value))


@instruction
def lowest_bit(_typing: Any, bits: Any) -> Any:
    never_zero = ir.IntType(1)(1)
    return defined(types.int64, (bits,), lambda builder, value: builder.cttz(value, never_zero))


def _choice(name: str) -> Callable[..., Any]:
    """Promising that there are no NaNs makes it one instruction."""

    def typer(_typing: Any, left: Any, right: Any) -> Any:
        def build(builder: Any, one: Any, other: Any) -> Any:
            suffix = f"v{left.lanes}f{left.dtype.bitwidth}"
            chosen = call(builder, f"llvm.{name}.{suffix}", one.type, one, other)
            chosen.fastmath.add("nnan")
            return chosen

        return defined(left, (left, right), build)

    return instruction(typer)


smaller, larger = _choice("minnum"), _choice("maxnum")


def _define_operator(symbol: Any, name: str) -> None:
    def typer(left: Any, right: Any) -> Any:
        return left if isinstance(left, Vector) and left == right else None

    type_callable(symbol)(lambda _context: typer)
    lower = lower_builtin(symbol, Vector, Vector)
    lower(lambda _context, builder, _, values: getattr(builder, name)(*values))


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")
