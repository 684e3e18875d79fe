"""Random bits and two machine operations, cheap enough for the innermost loops."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from .compiler import inlined

U: Any = np.uint64  # an unsigned index spares Numba's test for a negative one


@inlined
def random_bits(state: Any) -> tuple[Any, Any]:
    """SplitMix64 (Steele, Lea and Flood, 2014): the next state, and 64 random bits."""
    state = U(state) + U(0x9E3779B97F4A7C15)
    z = (state ^ (state >> U(30))) * U(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> U(27))) * U(0x94D049BB133111EB)
    return state, z ^ (z >> U(31))


@inlined
def random_unit(state: Any) -> tuple[Any, float]:
    """The next state, and a uniform number in [0, 1)."""
    state, bits = random_bits(state)
    return state, float(np.int64(bits >> U(11))) * 2.0**-53


@inlined
def random_below(state: Any, count: Any) -> tuple[Any, Any]:
    """The next state, and a uniform integer below `count`, biased by at most count/2⁶⁴."""
    state, bits = random_bits(state)
    return state, np.int64(high_product(bits, U(count)))


def _high_product(_: Any, a: Any, b: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(builder.zext(args[0], wide), builder.zext(args[1], wide))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return types.uint64(types.uint64, types.uint64), build


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        byte, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [byte], kind)
        address = builder.bitcast(builder.gep(data, [args[1]]), byte)
        builder.call(function, [address, word(0), word(3), word(1)])
        return context.get_dummy_value()

    return types.void(array, types.int64), build


high_product: Any = intrinsic(_high_product)  # the top 64 bits of a 128-bit product
prefetch: Any = intrinsic(_prefetch)  # start loading array[index], without waiting for it


@inlined
def next_unit(state: Any) -> float:
    """`random_unit`, for a generator kept in the `random` field of a record."""
    state.random, value = random_unit(state.random)
    return value


@inlined
def next_below(state: Any, count: Any) -> int:
    """`random_below`, for a generator kept in the `random` field of a record."""
    state.random, value = random_below(state.random, count)
    return value


def record(*fields: str) -> np.dtype[Any]:
    """The type of a kernel's state: its generator, and some integers."""
    return np.dtype([("random", "u8"), *((name, "i8") for name in fields)], align=True)


@inlined
def among(values: Any, start: int, stop: int, value: Any) -> bool:
    """Whether `value` is in values[start:stop], without a branch."""
    found = False
    for i in range(start, stop):
        found |= values[U(i)] == value
    return found
