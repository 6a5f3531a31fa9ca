"""Vector arithmetic on 32-bit words that each pack two numbers or four category codes.

Each operation folds one word of a strip of rows and the same word of a query into running
totals, with one lane for each row.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding, ir

from knn_hy.ml.engine.kernels.compiling import instruction
from knn_hy.ml.engine.kernels.vectors import call, defined, shuffle


def _has(feature: str) -> bool:
    """Whether numba compiles for an x86 CPU with this feature."""
    if not binding.get_process_triple().startswith("x86_64"):
        return False
    if numba.config.CPU_FEATURES is not None:
        return f"+{feature}" in numba.config.CPU_FEATURES.split(",")
    return bool(numba.config.ENABLE_AVX and binding.get_host_cpu_features().get(feature))


# The totals of four queries against a strip fill half of the registers: AVX-512 has 32 of 16
# words, AVX2 16 of 8 words, and NEON 32 of 4 words.
STRIP = 64 if _has("avx512bw") else 16
# LLVM does not reliably find the x86 instruction for `_pair_products` by itself.
_PRODUCTS = {
    "avx512bw": ("llvm.x86.avx512.pmaddw.d.512", 16),
    "avx2": ("llvm.x86.avx2.pmadd.wd", 8),
}
NATIVE_PRODUCTS = next((native for feature, native in _PRODUCTS.items() if _has(feature)), None)


def _split(builder: Any, vector: Any, bits: int) -> Any:
    """The same bits, seen as lanes of another size."""
    lanes = vector.type.count * vector.type.element.width // bits
    return builder.bitcast(vector, ir.VectorType(ir.IntType(bits), lanes))


def _filled(like: Any, value: int) -> Any:
    return ir.Constant(like.type, [value] * like.type.count)


def _lanewise(builder: Any, name: str, first: Any, *others: Any) -> Any:
    suffix = f"v{first.type.count}i{first.type.element.width}"
    return call(builder, f"llvm.{name}.{suffix}", first.type, first, *others)


def _pair_products(builder: Any, left: Any, right: Any) -> Any:
    """Multiply 16-bit lanes, and add each two neighbours into a word."""
    halves = left.type.count
    if NATIVE_PRODUCTS is None:
        wide = ir.VectorType(ir.IntType(32), halves)
        products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
        even, odd = (shuffle(builder, products, products, range(at, halves, 2)) for at in (0, 1))
        return builder.add(even, odd)
    name, words = NATIVE_PRODUCTS
    if halves == 2 * words:
        return call(builder, name, ir.VectorType(ir.IntType(32), words), left, right)
    low, high = (
        _pair_products(builder, *(shuffle(builder, side, side, lanes) for side in (left, right)))
        for lanes in (range(halves // 2), range(halves // 2, halves))
    )
    return shuffle(builder, low, high, range(halves // 2))


def _pair_gaps(builder: Any, row: Any, query: Any) -> Any:
    differences = builder.sub(_split(builder, row, 16), _split(builder, query, 16))
    return _lanewise(builder, "abs", differences, ir.IntType(1)(0))


def _pair_sums(builder: Any, halves: Any) -> Any:
    return _pair_products(builder, halves, _filled(halves, 1))


def _fold(build: Callable[..., Any]) -> Callable[..., Any]:
    def typer(_typing: Any, totals: Any, row: Any, query: Any, costs: Any) -> Any:
        return defined(totals, (totals, row, query, costs), build)

    typer.__name__ = build.__name__
    return instruction(typer)


def _finish(build: Callable[..., Any]) -> Callable[..., Any]:
    return instruction(lambda _typing, totals: defined(totals, (totals,), build))


@_fold
def add_products(builder: Any, totals: Any, row: Any, query: Any, _costs: Any) -> Any:
    products = _pair_products(builder, _split(builder, row, 16), _split(builder, query, 16))
    return builder.add(totals, products)


@_fold
def add_gaps(builder: Any, totals: Any, row: Any, query: Any, _costs: Any) -> Any:
    return builder.add(totals, _pair_sums(builder, _pair_gaps(builder, row, query)))


@_fold
def keep_widest_gaps(builder: Any, totals: Any, row: Any, query: Any, _costs: Any) -> Any:
    """Keeps two maxima in each word, which `larger_half` joins."""
    gaps = _pair_gaps(builder, row, query)
    return _split(builder, _lanewise(builder, "smax", _split(builder, totals, 16), gaps), 32)


@_fold
def add_mismatches(builder: Any, totals: Any, row: Any, query: Any, costs: Any) -> Any:
    """Keeps four sums in each word, which stop at 255, and which `byte_sums` joins."""
    totals, row, query, costs = (_split(builder, part, 8) for part in (totals, row, query, costs))
    paid = builder.and_(builder.sext(builder.icmp_unsigned("!=", row, query), costs.type), costs)
    return _split(builder, _lanewise(builder, "uadd.sat", totals, paid), 32)


@_finish
def unchanged(_builder: Any, totals: Any) -> Any:
    return totals


@_finish
def larger_half(builder: Any, totals: Any) -> Any:
    low = builder.and_(totals, _filled(totals, 0xFFFF))
    return _lanewise(builder, "smax", low, builder.lshr(totals, _filled(totals, 16)))


@_finish
def byte_sums(builder: Any, totals: Any) -> Any:
    halves = _split(builder, totals, 16)
    low = builder.and_(halves, _filled(halves, 0xFF))
    return _pair_sums(builder, builder.add(low, builder.lshr(halves, _filled(halves, 8))))
