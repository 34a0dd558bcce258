"""Single instructions on 64-bit words that numba does not offer."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


@intrinsic
def lowest_bit(typing: Any, word: Any) -> Any:
    """Return the place of the lowest bit that is set, or 64 if none is."""
    return types.int64(word), lambda _, builder, __, args: builder.cttz(args[0], ir.IntType(1)(0))


@intrinsic
def bit_length(typing: Any, word: Any) -> Any:
    """Return one more than the place of the highest bit that is set, or 0 if none is."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.sub(ir.IntType(64)(64), builder.ctlz(args[0], ir.IntType(1)(0)))

    return types.int64(word), emit


@intrinsic
def bit_count(typing: Any, word: Any) -> Any:
    """Return the number of bits that are set."""
    return types.int64(word), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def pick(typing: Any, word: Any, count: Any) -> Any:
    """Spend part of a random word on a choice from ``range(count)``; return it and the rest.

    These are the high and low halves of ``word * count``. Choices from one word are jointly
    uniform to within a relative error of the product of their counts over 2^64.
    """
    pair = types.Tuple((types.int64, types.uint64))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(each, wide) for each in args))
        halves = builder.lshr(product, wide(64)), product
        return context.make_tuple(builder, pair, [builder.trunc(h, args[0].type) for h in halves])

    return pair(types.uint64, types.int64), emit
