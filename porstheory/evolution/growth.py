"""Growing random trees (Ashlock and Lathrop 1996, section 4.1), for the GA and the samplers."""

import numpy as np
from numpy.typing import NDArray

from porstheory.compiled.bits import pick
from porstheory.compiled.jit import inline, kernel
from porstheory.compiled.lanes import indices, load, store, where
from porstheory.compiled.pointers import Pointer, pointer, scratch, viewed
from porstheory.compiled.random import word
from porstheory.evolution.layout import PLUS, ROOM, SIZE_SHIFT, SPACE, STO, Nodes
from porstheory.evolution.nodes import first_store, force_leaves, size_at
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


@inline
def grow(rng: Pointer, recipe: Pointer, tree: Pointer, size: int, place: int) -> None:
    """Write a random tree of `size` nodes, and leave its surroundings as they are.

    It grows from the root backwards. A left operand waits its turn as a bare size, written where
    its root will be, so there is no stack.
    """
    at, wanted = size - 1, size
    while True:
        outcome = _choose(rng, recipe, place, wanted)
        if wanted <= SMALL:
            stencil = load(viewed(recipe + STENCILS, np.uint16) + outcome * SMALL, SMALL)
            target = tree + (at + 1 - SMALL)
            store(target, where(indices(SMALL) < SMALL - wanted, load(target, SMALL), stencil))
            at -= wanted
            if at < 0:
                break
            wanted, place = size_at(tree, at), BELOW_PLUS
        else:
            tree[at - wanted + where(outcome == 0, 1, outcome)] = outcome << SIZE_SHIFT
            tree[at] = wanted << SIZE_SHIFT | where(outcome == 0, STO, PLUS)
            at, wanted = at - 1, wanted - 1 - outcome
            place = where(outcome == 0, BELOW_STORE, BELOW_PLUS)
    if recipe[0]:
        force_leaves(tree, 0, size, first_store(tree, size))


@inline
def _choose(rng: Pointer, recipe: Pointer, place: int, size: int) -> int:
    row = np.int64(recipe[ROWS + place * ROOM + size])
    index, rest = pick(word(rng), row >> 32)
    slot = recipe[(row & 0xFFFFFFFF) + index]
    return np.int64(where(rest < slot, slot >> OUTCOME_BITS, slot)) & ((1 << OUTCOME_BITS) - 1)  # type: ignore[return-value]


@kernel
def grow_rows(state: NDArray[np.uint64], recipe: Recipe, rows: Nodes) -> None:
    """Fill each row with a random tree."""
    tree = scratch(SPACE, np.uint16) + SMALL
    count, size = rows.shape
    for row in range(count):
        grow(pointer(state), pointer(recipe), tree, size, ROOT)
        for index in range(size):
            rows[row, index] = tree[index]
