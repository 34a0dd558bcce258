"""Compiled primitives on trees stored as `porstheory.maxproblem.layout` says."""

import numpy as np

from porstheory.compiled.bits import bit_count, bit_length
from porstheory.compiled.jit import inline
from porstheory.compiled.lanes import load, store, where
from porstheory.compiled.pointers import Pointer, viewed
from porstheory.maxproblem.layout import WIDTH
from porstheory.maxproblem.plan import Plan


@inline
def depth_of(position: int) -> int:
    """Return the depth of a position."""
    return bit_length(position) - 1


@inline
def is_operator(plan: Plan, tree: Pointer, position: int) -> bool:
    """Return whether the tree has ``+`` or ``*`` at a position."""
    return _field(plan, tree, position, 1) != 0


@inline
def set_operator(plan: Plan, tree: Pointer, position: int, product: bool) -> None:
    """Turn the leaf at a position into an operator over two leaves."""
    words = viewed(tree, np.int64) + (position >> 6)
    words[0] |= 1 << (position & 63)
    words[plan.half] |= product << (position & 63)


@inline
def size_of(plan: Plan, tree: Pointer) -> int:
    """Return the number of nodes."""
    size = 1
    for index in range(plan.half):
        size += 2 * bit_count(tree[index])
    return size


@inline
def copy(plan: Plan, target: Pointer, tree: Pointer) -> None:
    """Copy a tree."""
    at = 0
    while True:
        store(target + at, load(tree + at, WIDTH))
        at += WIDTH
        if at >= 2 * plan.half:
            break


@inline
def is_deeper(plan: Plan, tree: Pointer, position: int, depth: int) -> bool:
    """Return whether the subtree at a position is deeper than `depth`."""
    found, start, width = 0, position << depth, 1 << depth
    while True:
        found |= _field(plan, tree, start, min(width, 64))
        start, width = start + 64, width - 64
        if width <= 0:
            return found != 0


@inline
def graft(plan: Plan, tree: Pointer, cut: int, donor: Pointer, source: int) -> bool:
    """Put `donor`'s subtree at `source`, which must fit, at `cut`; return whether that is a change.

    A `source` below the deepest level stands for a leaf.
    """
    changes, width = 0, 1
    while cut < 1 << plan.depth:
        for offset in range(0, width, 64):
            for half in (0, plan.half):
                count = min(width, 64)
                new = _field(plan, donor + half, source + offset, count)
                change = new ^ _field(plan, tree + half, cut + offset, count)
                viewed(tree, np.int64)[half + ((cut + offset) >> 6)] ^= change << (cut & 63)
                changes |= change
        cut, source, width = 2 * cut, 2 * source, 2 * width
    return changes != 0


@inline
def _field(plan: Plan, bits: Pointer, start: int, count: int) -> int:
    """Return `count` bits, up to 64, from an aligned `start`. Past the last operator they are 0."""
    inside = start < 1 << plan.depth
    field = bits[where(inside, start >> 6, 0)] >> np.uint64(start & 63)
    return where(inside, np.int64(field & (~np.uint64(0) >> np.uint64(64 - count))), 0)
