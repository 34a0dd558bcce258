"""Binding strengths in compiled code (Ashlock and Lathrop 1996, sections 7 and 8)."""

import numpy as np

from porstheory.compiled.bits import lowest_bit
from porstheory.compiled.jit import inline
from porstheory.compiled.lanes import load, to_bits
from porstheory.compiled.pointers import Pointer, pointer
from porstheory.compiled.random import below, happens, word
from porstheory.evolution.layout import KIND, LEVEL_SHIFT, LEVELS, STO, WIDTH
from porstheory.evolution.nodes import faults, first_store, size_at
from porstheory.evolution.plan import (
    BY_FAMILY,
    BY_NODES,
    NOT_STAR,
    NOT_TS,
    UNDER_STORE,
    Binding,
)

_STEP = WIDTH // 2


@inline
def weigh_edges(binding: Binding, tree: Pointer, size: int, sums: Pointer) -> None:
    """Write the running sums of the edges' weights. An edge is known by its lower node."""
    weights, total = pointer(binding.weights), 0.0
    first = first_store(tree, size) if binding.kind == BY_FAMILY else 0
    for index in range(size - 1):
        if binding.kind == BY_NODES:
            edge = _edge_class(tree[index + 1], tree[index])
        elif binding.kind == BY_FAMILY:
            stacked, misplaced = faults(tree, index, first)
            edge = (stacked & 1) * NOT_TS + (misplaced & 1) * NOT_STAR
        else:
            edge = np.int64(tree[index]) >> LEVEL_SHIFT & (LEVELS - 1)
        total += weights[edge]
        sums[index] = total


@inline
def choose_edge(rng: Pointer, binding: Binding, size: int, sums: Pointer) -> int:
    """Return the lower node of a random edge, or the root if there is no edge."""
    if not binding.weighted or size == 1:
        return below(rng, size - 1)
    point = np.int64(word(rng) >> np.uint64(12)) * 2.0**-52 * sums[size - 2]
    at, above = -_STEP, 0
    while not above:  # the last sum is above the point, so what follows it does not matter
        at += _STEP
        above = to_bits(load(sums + at, _STEP) > point)
    return at + lowest_bit(above)


@inline
def binds(
    rng: Pointer, binding: Binding, child: Pointer, size: int, root: int, donor: Pointer, graft: int
) -> bool:
    """Decide whether the subtree at `root`, which was `donor`'s at `graft`, stays in `child`."""
    if binding.kind == BY_NODES:
        strength = pointer(binding.strengths)[_edge_class(child[root + 1], child[root])]
        return happens(rng, strength) | (root == size - 1)
    first, stacked, misplaced = first_store(child, size), 0, 0
    for at in range(0, size, WIDTH):
        found = faults(child, at, first)
        stacked |= found[0] & ((1 << min(size - 1 - at, WIDTH)) - 1)
        misplaced |= found[1] & ((1 << min(size - at, WIDTH)) - 1)
    if binding.one_sided:
        misplaced |= 0 <= graft - first_store(donor, graft + 1) < size_at(donor, graft)
    broken = (stacked != 0) * NOT_TS + (misplaced != 0) * NOT_STAR
    return happens(rng, pointer(binding.strengths)[broken])


@inline
def draw_levels(rng: Pointer, binding: Binding, tree: Pointer, size: int) -> None:
    """Give the edge above each of `size` nodes a fresh inherited strength."""
    for index in range(size):
        cleared = np.int64(tree[index]) & ~((LEVELS - 1) << LEVEL_SHIFT)
        tree[index] = cleared | below(rng, binding.levels) << LEVEL_SHIFT


@inline
def _edge_class(following: int, node: int) -> np.int64:
    """A node's parent is a ``Sto`` exactly if the node that follows it is one."""
    return (np.int64(following) & STO) * UNDER_STORE + (np.int64(node) & KIND)
