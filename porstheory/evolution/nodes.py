"""Compiled primitives on trees stored as `porstheory.evolution.layout` says.

Vectors read and write past a tree's ends, so each tree has slack on both sides.
"""

import numpy as np

from porstheory.compiled.bits import lowest_bit
from porstheory.compiled.jit import inline
from porstheory.compiled.lanes import indices, load, store, to_bits, where
from porstheory.compiled.pointers import Pointer, scratch
from porstheory.evolution.layout import ONE, RCL, ROOM, SIZE_SHIFT, STO, WIDTH

_TOTALS, _STEP = 2 * ROOM, 8


@inline
def size_at(tree: Pointer, index: int) -> int:
    """Return the size of the subtree whose root is at `index`."""
    return np.int64(tree[index]) >> SIZE_SHIFT  # type: ignore[return-value]


@inline
def evaluate(tree: Pointer, size: int) -> int:
    """Return the tree's value.

    Every value is a sum of leaves, so a ``Sto`` stores what the running total has gained since
    its subtree began. The loop has a fixed step, and what it reads past the tree does not matter.
    """
    totals = scratch(_TOTALS, np.int64) + ROOM
    totals[0] = total = memory = start = 0
    while start < size:
        for index in range(start, start + _STEP):
            node = np.int64(tree[index])
            total += where(node & RCL != 0, memory, (node & ONE) // ONE)
            totals[index + 1] = total
            stores = node & STO != 0
            before = totals[index + 1 - (node >> SIZE_SHIFT)]
            memory = where(stores, total - before, memory)
        start += _STEP
    return totals[size]


@inline
def splice(child: Pointer, host: Pointer, size: int, cut: int, donor: Pointer, graft: int) -> int:
    """Write `host`, with its subtree at `cut` replaced by `donor`'s at `graft`; return the size."""
    start = cut + 1 - size_at(host, cut)
    growth = size_at(donor, graft) - size_at(host, cut)
    root = cut + growth  # where the graft's root lands
    at = 0
    while True:
        index = indices(WIDTH) + at
        after = load(host + (at - growth), WIDTH)
        ancestor = index - root < after >> SIZE_SHIFT
        after = where(ancestor, after + (growth << SIZE_SHIFT), after)
        rest = where(index < root + 1, load(donor + (at + graft - root), WIDTH), after)
        store(child + at, where(index < start, load(host + at, WIDTH), rest))
        at += WIDTH
        if at >= size + growth:
            return size + growth


@inline
def copy(target: Pointer, tree: Pointer, size: int) -> None:
    """Copy a tree, and whatever follows it up to the end of a vector."""
    for at in range(0, size, WIDTH):
        store(target + at, load(tree + at, WIDTH))


@inline
def first_store(tree: Pointer, size: int) -> int:
    """Return the index of the first ``Sto`` to finish, or `size` if there is none."""
    for at in range(0, size, WIDTH):
        stores = to_bits(load(tree + at, WIDTH) & STO != 0)
        if stores:
            return min(at + lowest_bit(stores), size)
    return size


@inline
def faults(tree: Pointer, at: int, first: int) -> tuple[int, int]:
    """Return bit masks of the nodes, in the vector at `at`, that break each family's rule.

    They are each ``Sto`` below a ``Sto`` (for Ts), and each leaf of the wrong kind for its side of
    the `first` store (for T*). The root has no parent, so its bit in the first mask is void.
    """
    nodes = load(tree + at, WIDTH)
    stacked = nodes & load(tree + (at + 1), WIDTH) & STO != 0
    misplaced = where(indices(WIDTH) + at < first, nodes & RCL, nodes & ONE) != 0
    return to_bits(stacked), to_bits(misplaced)


@inline
def force_leaves(tree: Pointer, size: int, first: int) -> None:
    """Turn each ``1`` that follows the `first` store into ``Rcl``."""
    for at in range(0, size, WIDTH):
        nodes, index = load(tree + at, WIDTH), indices(WIDTH) + at
        recalls = where(index < first, nodes, nodes + (nodes & ONE))  # RCL is twice ONE
        store(tree + at, where(index < size, recalls, nodes))
