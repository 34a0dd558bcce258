"""Growth, selection, crossover and mutation (Barton and Pryor 2002, "Genetic Operators").

Each operator changes a copy of its first parent, and returns false if it surely left it as it was.
"""

import numpy as np

from porstheory.compiled.bits import pick
from porstheory.compiled.jit import inline
from porstheory.compiled.lanes import where
from porstheory.compiled.pointers import Pointer, scratch
from porstheory.compiled.random import CERTAIN, below, word
from porstheory.maxproblem.heap import depth_of, graft, is_deeper, is_operator, set_operator
from porstheory.maxproblem.plan import Plan
from porstheory.maxproblem.setup import MAX_DEPTH

_POSITIONS = 2 ** (MAX_DEPTH + 1)


@inline
def grow(rng: Pointer, plan: Plan, tree: Pointer, root: int, least: int, greatest: int) -> bool:
    """Grow a limb from the leaf at `root`.

    Nodes above the depth `least` are operators, those at the depth `greatest` are leaves, and
    those between are ``+``, ``*`` or a leaf with equal chance.
    """
    queue = scratch(_POSITIONS, np.int16)
    queue[0], head, tail = root, 0, 1
    while head < tail and queue[head] < 1 << greatest:
        position = np.int64(queue[head])
        head += 1
        node = below(rng, where(position < 1 << least, 2, 3))
        if node < 2:
            set_operator(plan, tree, position, node == 1)
            queue[tail], queue[tail + 1] = 2 * position, 2 * position + 1
            tail += 2
    return tail > 1


@inline
def select(rng: Pointer, plan: Plan, values: Pointer, order: Pointer) -> int:
    """Return the winner of a tournament; among equals, the first drawn.

    `order` is any permutation of the population, and is shuffled as far as the draw needs.
    """
    winner, best, bits = 0, -1.0, np.uint64(0)
    for drawn in range(plan.tournament):
        if not drawn & 1:
            bits = word(rng)
        offset, bits = pick(bits, plan.population - drawn)
        rival = order[drawn + offset]
        order[drawn + offset], order[drawn] = order[drawn], rival
        winner = where(values[rival] > best, rival, winner)
        best = where(values[rival] > best, values[rival], best)
    return winner


@inline
def choose_node(rng: Pointer, plan: Plan, tree: Pointer) -> int:
    """Return the position of a node chosen uniformly."""
    while True:
        position = below(rng, 2 << plan.depth)
        if is_operator(plan, tree, position >> 1) | (position == 1):
            return position


@inline
def cross(rng: Pointer, plan: Plan, child: Pointer, mate: Pointer) -> bool:
    """Replace a subtree by one of the mate's, unless that would make the child too deep."""
    cut, source = choose_node(rng, plan, child), choose_node(rng, plan, mate)
    if is_deeper(plan, mate, source, plan.depth - depth_of(cut)):
        return False
    return graft(plan, child, cut, mate, source)


@inline
def mutate_limb(rng: Pointer, plan: Plan, child: Pointer) -> bool:
    """Replace a subtree by a new limb, whose greatest depth is uniform over what fits."""
    cut = choose_node(rng, plan, child)
    greatest = depth_of(cut) + below(rng, plan.depth - depth_of(cut) + 1)
    pruned = graft(plan, child, cut, child, _POSITIONS)
    return grow(rng, plan, child, cut, 0, greatest) | pruned


@inline
def mutate_nodes(rng: Pointer, plan: Plan, child: Pointer) -> bool:
    """Swap each operator for the other with the chance `node_rate`.

    The 64 nodes of a word draw their uniform numbers together, a binary digit at a time, until
    each has differed from the rate: then it is known to be below it or above it.
    """
    for index in range(plan.half):
        undecided, swapped, digit = child[index], np.uint64(0), CERTAIN
        if plan.node_rate == CERTAIN:
            undecided, swapped = swapped, undecided
        while undecided and digit > 1:
            digit >>= 1
            differing = undecided & word(rng)
            swapped |= where(plan.node_rate & digit != 0, differing, np.uint64(0))
            undecided ^= differing
        child[plan.half + index] ^= swapped
    return True
