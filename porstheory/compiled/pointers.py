"""Bare pointers for compiled code: ``p[i]`` and ``p + i``, with no checks and no reference counts.

The array behind a pointer must outlive it, so take pointers only to a kernel's arguments.
"""

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, type_callable

Pointer = Any


@intrinsic
def pointer(typing: Any, array: Any) -> Any:
    """Return a pointer to the first item of a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.make_array(array)(context, builder, args[0]).data

    return types.CPointer(array.dtype)(array), emit


@intrinsic
def viewed(typing: Any, address: Any, dtype: Any) -> Any:
    """Return the same address as a pointer to items of another type."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], context.get_value_type(signature.return_type))

    return types.CPointer(dtype.dtype)(address, dtype), emit


@intrinsic(prefer_literal=True)
def scratch(typing: Any, count: Any, dtype: Any) -> Any:
    """Return a pointer to `count` items, a constant, that last until the function returns."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        item = context.get_data_type(dtype.dtype)
        block = cgutils.alloca_once(builder, item, size=count.literal_value)
        block.align = 64
        return block

    return types.CPointer(dtype.dtype)(count, dtype), emit


@intrinsic
def watch(typing: Any, flag: Any) -> Any:
    """Read a byte that another thread may change at any time."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(args[0], "monotonic", 1)

    return flag.dtype(flag), emit


@type_callable(operator.add)
def _type_offset(context: Any) -> Any:
    def typer(address: Any, offset: Any) -> Any:
        fits = isinstance(address, types.CPointer) and isinstance(offset, types.Integer)
        return address if fits else None

    return typer


@lower_builtin(operator.add, types.CPointer, types.Integer)
def _offset(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.gep(args[0], [context.cast(builder, args[1], signature.args[1], types.intp)])
