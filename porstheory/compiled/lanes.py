"""Short vectors for compiled code, which LLVM maps to whatever SIMD the processor has.

Lanes take the operators ``+ - * & | >> < > == !=`` item by item, as numpy arrays do, with lanes or
a scalar on the right. Integer lanes are unsigned and wrap. Every count is a constant.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes = Any


class _LanesType(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(_LanesType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        item = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(item, lanes.count))


@intrinsic(prefer_literal=True)
def load(typing: Any, address: Any, count: Any) -> Any:
    """Return the `count` items at a pointer."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(builder.bitcast(args[0], vector.as_pointer()), align=1)

    return _LanesType(address.dtype, count.literal_value)(address, count), emit


@intrinsic
def store(typing: Any, address: Any, lanes: Any) -> Any:
    """Write the lanes at a pointer."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[1], builder.bitcast(args[0], args[1].type.as_pointer()), align=1)

    return types.void(address, lanes), emit


@intrinsic(prefer_literal=True)
def indices(typing: Any, count: Any) -> Any:
    """Return 0, 1, ..., count - 1 as 16-bit lanes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_value_type(signature.return_type)(list(range(count.literal_value)))

    return _LanesType(types.uint16, count.literal_value)(count), emit


@intrinsic
def where(typing: Any, condition: Any, chosen: Any, other: Any) -> Any:
    """Return `chosen` where the condition holds, else `other`: for lanes, or for scalars.

    Unlike ``if``, it asks for no jump, and so costs the same when the outcome is a coin toss.
    """
    result = chosen if isinstance(chosen, _LanesType) else typing.unify_pairs(chosen, other)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        both = (_spread(context, builder, args[i], signature.args[i], result) for i in (1, 2))
        choice = builder.select(args[0], *both)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return result(condition, chosen, other), emit


@intrinsic
def to_bits(typing: Any, condition: Any) -> Any:
    """Return the int64 whose bit i tells whether the condition holds in lane i."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(condition.count)), ir.IntType(64))

    return types.int64(condition), emit


@intrinsic(prefer_literal=True)
def from_bits(typing: Any, bits: Any, count: Any) -> Any:
    """Invert `to_bits`, for the lowest `count` bits."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        low = builder.trunc(args[0], ir.IntType(count.literal_value))
        return builder.bitcast(low, context.get_value_type(signature.return_type))

    return _LanesType(types.boolean, count.literal_value)(bits, count), emit


@intrinsic
def unzip(typing: Any, lanes: Any) -> Any:
    """Return the lanes at even places, and those at odd places."""
    pair = types.UniTuple(_LanesType(lanes.dtype, lanes.count // 2), 2)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        places = (_places(list(range(first, lanes.count, 2))) for first in (0, 1))
        halves = [builder.shuffle_vector(args[0], args[0], each) for each in places]
        return context.make_tuple(builder, pair, halves)

    return pair(lanes), emit


@intrinsic
def converted(typing: Any, lanes: Any, dtype: Any) -> Any:
    """Return integer or boolean lanes as floats, or as wider or narrower integers."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wanted = context.get_value_type(signature.return_type)
        if isinstance(dtype.dtype, types.Float):
            return builder.uitofp(args[0], wanted)
        wider = wanted.element.width > args[0].type.element.width
        return (builder.zext if wider else builder.trunc)(args[0], wanted)

    return _LanesType(dtype.dtype, lanes.count)(lanes, dtype), emit


@intrinsic
def largest(typing: Any, lanes: Any) -> Any:
    """Return the largest of some integer lanes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = args[0].type
        name = f"llvm.vector.reduce.umax.v{vector.count}{vector.element}"
        kind = ir.FunctionType(vector.element, [vector])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)

    return lanes.dtype(lanes), emit


def _places(places: list[int]) -> Any:
    return ir.VectorType(ir.IntType(32), len(places))(places)


def _spread(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    """Convert `value` to the type `wanted`; a scalar fills every lane."""
    if given == wanted or not isinstance(wanted, _LanesType):
        return context.cast(builder, value, given, wanted)
    item = context.cast(builder, value, given, wanted.dtype)
    first = builder.insert_element(context.get_value_type(wanted)(None), item, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _places([0] * wanted.count))


def _define(function: Any, instruction: str) -> None:
    compares = not instruction[0].isalpha()

    @type_callable(function)
    def _type(context: Any) -> Any:
        def typer(left: Any, right: Any) -> Any:
            if isinstance(left, _LanesType) and (right == left or isinstance(right, types.Number)):
                return _LanesType(types.boolean, left.count) if compares else left
            return None

        return typer

    @lower_builtin(function, _LanesType, _LanesType)
    @lower_builtin(function, _LanesType, types.Number)
    def _emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes, other = signature.args
        operands = args[0], _spread(context, builder, args[1], other, lanes)
        real = isinstance(lanes.dtype, types.Float)
        if compares:
            return (builder.fcmp_ordered if real else builder.icmp_unsigned)(instruction, *operands)
        return getattr(builder, f"f{instruction}" if real else instruction)(*operands)


for _function, _instruction in {
    operator.add: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.and_: "and_",
    operator.or_: "or_",
    operator.rshift: "lshr",
    operator.lt: "<",
    operator.gt: ">",
    operator.eq: "==",
    operator.ne: "!=",
}.items():
    _define(_function, _instruction)
