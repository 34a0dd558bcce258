"""Growing random trees (Ashlock and Lathrop 1996, section 4.1), for the GA and the samplers."""

import numpy as np
from numpy.typing import NDArray

from porstheory.compiled.bits import pick
from porstheory.compiled.jit import inline, kernel
from porstheory.compiled.lanes import indices, load, store, where
from porstheory.compiled.pointers import Pointer, pointer, viewed
from porstheory.compiled.random import word
from porstheory.evolution.layout import PLUS, ROOM, SIZE_SHIFT, STO, Nodes
from porstheory.evolution.nodes import first_store, force_leaves
from porstheory.evolution.recipe import (
    BELOW_PLUS,
    BELOW_STORE,
    OUTCOME_BITS,
    ROOT,
    ROWS,
    SMALL,
    STENCILS,
    Recipe,
)

#: The most trees that are grown together.
PLOTS = 64
_QUEUE = PLOTS * ROOM
#: The length of a *garden*: the plots to be filled, and then two queues of plots for `grow`.
GARDEN = PLOTS + 2 * _QUEUE
# A plot's low bits are its row of a recipe.
_ROW_BITS = (3 * ROOM).bit_length()


@inline
def plot(start: int, size: int, place: int) -> int:
    """Return, as one number, where a subtree is wanted and what stands above it."""
    return (start << _ROW_BITS) + place * ROOM + size


@inline
def extent(wanted: int) -> tuple[int, int]:
    """Return the start and the size of a plot."""
    return wanted >> _ROW_BITS, wanted & (ROOM - 1)


@inline
def grow(rng: Pointer, recipe: Pointer, nodes: Pointer, garden: Pointer, count: int) -> None:
    """Fill the first `count` plots of `garden` with random trees; other nodes stay as they are.

    Large plots are split until all are small, and each small one then gets a whole subtree.
    """
    large, small = garden + PLOTS, garden + (PLOTS + _QUEUE)
    ends = 0, 0
    for index in range(count):
        ends = _enqueue(large, small, ends, garden[index])
    head = 0
    while head < ends[0]:
        start, size = extent(large[head])
        left = _choose(rng, recipe, large[head])
        nodes[start + size - 1] = size << SIZE_SHIFT | where(left == 0, STO, PLUS)
        place = where(left == 0, BELOW_STORE, BELOW_PLUS)
        ends = _enqueue(large, small, ends, plot(start, left, place))
        ends = _enqueue(large, small, ends, plot(start + left, size - 1 - left, place))
        head += 1
    stencils = viewed(recipe + STENCILS, np.uint16)
    for index in range(ends[1]):
        start, size = extent(small[index])
        stencil = load(stencils + _choose(rng, recipe, small[index]) * SMALL, SMALL)
        store(nodes + start, where(indices(SMALL) < size, stencil, load(nodes + start, SMALL)))
    for index in range(count if recipe[0] else 0):
        start, size = extent(garden[index])
        force_leaves(nodes + start, size, first_store(nodes + start, size))


@inline
def _enqueue(large: Pointer, small: Pointer, ends: tuple[int, int], wanted: int) -> tuple[int, int]:
    large[ends[0]] = small[ends[1]] = wanted
    size = extent(wanted)[1]
    return ends[0] + (size > SMALL), ends[1] + ((size > 0) & (size <= SMALL))


@inline
def _choose(rng: Pointer, recipe: Pointer, wanted: int) -> np.int64:
    row = np.int64(recipe[ROWS + (wanted & ((1 << _ROW_BITS) - 1))])
    index, rest = pick(word(rng), row >> 32)
    slot = recipe[(row & 0xFFFFFFFF) + index]
    return np.int64(where(rest < slot, slot >> OUTCOME_BITS, slot)) & ((1 << OUTCOME_BITS) - 1)


@kernel
def grow_rows(
    state: NDArray[np.uint64], recipe: Recipe, rows: Nodes, garden: NDArray[np.int64]
) -> None:
    """Fill each row with a random tree. The last row needs a vector's slack after it."""
    count, size = rows.shape
    for first in range(0, count, PLOTS):
        plots = min(PLOTS, count - first)
        for index in range(plots):
            garden[index] = plot((first + index) * size, size, ROOT)
        grow(pointer(state), pointer(recipe), pointer(rows), pointer(garden), plots)
