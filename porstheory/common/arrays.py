"""Arrays for vector instructions."""

import math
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
