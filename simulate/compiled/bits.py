"""Random bits and two machine operations, cheap enough for the innermost loops.

The `random_` functions take a generator's state and return the next one, so that it can stay in a
register. The `next_` functions keep it in a record.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from .compiler import inlined
from .records import RandomRecord, Unsigned

# Casts, which to a type checker give plain integers. An unsigned index spares Numba's test for a
# negative one. Both sides of a bit operation must be unsigned too, or the result is signed.
U = cast("Callable[[object], int]", np.uint64)
signed = cast("Callable[[object], int]", np.int64)

LOW_HALF = 2**32 - 1  # masks the lower of two numbers that share 64 bits


@inlined
def random_bits(random: Unsigned) -> tuple[Unsigned, Unsigned]:
    """SplitMix64 (Steele, Lea and Flood, 2014): the next state, and 64 random bits."""
    random = U(random) + U(0x9E3779B97F4A7C15)
    mixed = (random ^ (random >> U(30))) * U(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> U(27))) * U(0x94D049BB133111EB)
    return random, mixed ^ (mixed >> U(31))


@inlined
def random_unit(random: Unsigned) -> tuple[Unsigned, float]:
    """The next state, and a uniform number in [0, 1) from the top 53 bits."""
    random, bits = random_bits(random)
    return random, float(np.int64(bits >> U(11))) * 2.0**-53


@inlined
def random_below(random: Unsigned, count: int) -> tuple[Unsigned, int]:
    """The next state, and a uniform integer below `count`, biased by at most count/2⁶⁴."""
    random, bits = random_bits(random)
    return random, signed(high_product(bits, U(count)))


@inlined
def next_unit(state: RandomRecord) -> float:
    """A uniform number in [0, 1)."""
    state.random, value = random_unit(state.random)
    return value


@inlined
def next_below(state: RandomRecord, count: int) -> int:
    """A uniform integer below `count`."""
    state.random, value = random_below(state.random, count)
    return value


@inlined
def among(values: np.ndarray, start: int, stop: int, value: int) -> bool:
    """Whether `value` is in values[start:stop], without a branch."""
    found = False
    for i in range(start, stop):
        found |= values[U(i)] == value
    return found


# Numba's intrinsics. Each gives its signature, and a function that writes its LLVM instructions.
# Their arguments are Numba's and llvmlite's own objects, which have no annotations.


def _high_product(typing_context: object, a: object, b: object) -> tuple[object, object]:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> object:
        wide = ir.IntType(128)
        product = builder.mul(builder.zext(args[0], wide), builder.zext(args[1], wide))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return types.uint64(types.uint64, types.uint64), build


def _prefetch(typing_context: object, array: types.Type, index: object) -> tuple[object, object]:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> object:
        pointer = ir.IntType(8).as_pointer()
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), pointer)
        # LLVM's codes for: to be read, kept in the nearest cache, and data rather than code.
        builder.call(function, [address, word(0), word(3), word(1)])
        return context.get_dummy_value()

    return types.void(array, types.int64), build


_intrinsic: Any = intrinsic

# The top 64 bits of a 128-bit product. With random bits and a count, that is an index below the
# count, and the product's lower bits are still random.
high_product: Callable[[Unsigned, Unsigned], Unsigned] = _intrinsic(_high_product)

# Start loading array[index], without waiting for it.
prefetch: Callable[[np.ndarray, Unsigned], None] = _intrinsic(_prefetch)
