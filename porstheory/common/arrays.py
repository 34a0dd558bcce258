"""Allocation of arrays: aligned for vector instructions, or filled in parts."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_LINE = 64


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike, slack: int = 0) -> NDArray[Any]:
    """Return zeros that start on a cache line, with `slack` bytes that may be read on each side."""
    length = math.prod(shape) * np.dtype(dtype).itemsize
    block = np.zeros(length + 2 * slack + _LINE, np.uint8)
    start = slack + -(block.ctypes.data + slack) % _LINE
    return block[start : start + length].view(dtype).reshape(shape)


def joined(parts: Iterable[Sequence[NDArray[Any]]], length: int) -> list[NDArray[Any]]:
    """Return the columns, of `length` rows, of which each part holds the next few rows.

    Unlike ``np.concatenate``, it does not hold all the parts and the result at once.
    """
    columns: list[NDArray[Any]] = []
    start = 0
    for part in parts:
        columns = columns or [np.empty((length, *rows.shape[1:]), rows.dtype) for rows in part]
        for column, rows in zip(columns, part, strict=True):
            column[start : start + len(rows)] = rows
        start += len(part[0])
    return columns
