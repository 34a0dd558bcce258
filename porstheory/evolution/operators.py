"""Crossover, mutation and chopping (Ashlock and Lathrop 1996, sections 4.1 and 7)."""

from typing import NamedTuple

import numpy as np

from porstheory.compiled.bits import pick
from porstheory.compiled.jit import inline
from porstheory.compiled.lanes import where
from porstheory.compiled.pointers import Pointer, pointer, scratch
from porstheory.compiled.random import CERTAIN, below, happens, word
from porstheory.evolution.binding import binds, choose_edge, draw_levels
from porstheory.evolution.growth import grow
from porstheory.evolution.layout import ROOM, SPACE, STO
from porstheory.evolution.nodes import first_store, force_leaves, size_at, splice
from porstheory.evolution.plan import BY_FAMILY, BY_NODES, INHERITED, PLAIN, Plan
from porstheory.evolution.recipe import BELOW_PLUS, BELOW_STORE, ROOT


class Parent(NamedTuple):
    """A member of the population."""

    tree: Pointer
    size: int
    #: The running sums of its edges' weights.
    sums: Pointer


@inline
def choose_cuts(rng: Pointer, plan: Plan, first: Parent, second: Parent) -> tuple[int, int]:
    """Return where each parent is cut, or -1 twice if this event has no crossover."""
    if plan.crossover_rate < CERTAIN and not happens(rng, plan.crossover_rate):
        return -1, -1
    if plan.binding.kind == PLAIN:
        cut, rest = pick(word(rng), first.size)
        return cut, pick(rest, second.size)[0]
    cut = choose_edge(rng, plan.binding, first.size, first.sums)
    return cut, choose_edge(rng, plan.binding, second.size, second.sums)


@inline
def breed(
    rng: Pointer,
    plan: Plan,
    child: Pointer,
    host: Parent,
    cut: int,
    donor: Pointer,
    graft: int,
    bar: int,
) -> tuple[Pointer, int]:
    """Make one child in the space at `child`, and return where it starts and its size.

    A child that is too small to score above `bar` cannot survive. It is dropped as soon as that
    is known, and the size returned is 0.
    """
    ceilings, binding = pointer(plan.ceilings), plan.binding
    markov = cut >= 0 and (binding.kind == BY_NODES or binding.kind == BY_FAMILY)
    if cut < 0:
        donor, cut, graft = host.tree, 0, 0
    size = host.size + size_at(donor, graft) - size_at(host.tree, cut)
    if not markov and ceilings[size] <= bar:
        return child, 0
    splice(child, host.tree, host.size, cut, donor, graft)
    if markov:
        if not binds(rng, binding, child, size, cut + size - host.size, donor, graft):
            size = _regrow(rng, plan, child, host, cut)
        if ceilings[size] <= bar:
            return child, 0
    if happens(rng, plan.mutation_rate):
        _mutate(rng, plan, child, size)
    if binding.kind == INHERITED and happens(rng, binding.redraw_rate):
        draw_levels(rng, binding, child + below(rng, size), 1)
    if size > plan.size:
        child, size = _chop(rng, plan, child, size)
        if ceilings[size] <= bar:
            return child, 0
    return child, size


@inline
def _regrow(rng: Pointer, plan: Plan, child: Pointer, host: Parent, cut: int) -> int:
    """Write `host` with a small new subtree at `cut`, and return the size."""
    binding = plan.binding
    generator, fresh = pointer(binding.generator), scratch(SPACE, np.uint16) + ROOM
    added, place = 1 + below(rng, binding.new_size), ROOT
    if binding.in_context and cut < host.size - 1:
        place = BELOW_STORE if host.tree[cut + 1] & STO else BELOW_PLUS
    grow(rng, generator, fresh, added, place)
    start = cut + 1 - size_at(host.tree, cut)
    if binding.in_context and generator[0] and first_store(host.tree, start) < start:
        force_leaves(fresh, 0, added, 0)
    return splice(child, host.tree, host.size, cut, fresh, added - 1)


@inline
def _mutate(rng: Pointer, plan: Plan, tree: Pointer, size: int) -> None:
    """Replace a subtree, chosen uniformly, by a new one of its size."""
    root = below(rng, size)
    count = size_at(tree, root)
    subtree = tree + (root + 1 - count)
    grow(rng, pointer(plan.mutation), subtree, count, ROOT)
    if plan.binding.kind == INHERITED:
        draw_levels(rng, plan.binding, subtree, count)


@inline
def _chop(rng: Pointer, plan: Plan, tree: Pointer, size: int) -> tuple[Pointer, int]:
    """Descend from the root to the first subtree that is small enough."""
    root = size - 1
    while size > plan.size:
        last = size_at(tree, root - 1)
        left = happens(rng, plan.chop_left) & (last < size - 1)
        root = where(left, root - 1 - last, root - 1)
        size = where(left, size - 1 - last, last)
    return tree + (root + 1 - size), size
