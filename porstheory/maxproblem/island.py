"""One population and its generations (Barton and Pryor 2002, "Solution Procedure")."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from porstheory.common.arrays import aligned_zeros
from porstheory.common.parallel import stop_flag
from porstheory.compiled.jit import inline, kernel
from porstheory.compiled.lanes import where
from porstheory.compiled.pointers import Pointer, pointer, scratch, viewed, watch
from porstheory.compiled.random import copy_state, happens, word
from porstheory.maxproblem.evaluation import LEAF, evaluate
from porstheory.maxproblem.heap import copy, size_of
from porstheory.maxproblem.layout import BIRTH, HEADER, VALUE, WIDTH, Words
from porstheory.maxproblem.operators import cross, grow, mutate_limb, mutate_nodes, select
from porstheory.maxproblem.plan import Plan

_COPY, _CROSS, _NODES, _LIMB = range(4)


class Islands(NamedTuple):
    """The islands that one process holds. The first five arrays have a row for each."""

    states: Words
    generations: NDArray[np.int64]
    #: The population of an even generation, and that of an odd one.
    trees: Words
    values: NDArray[np.float64]
    #: The record of the best tree that the island has made; among equals, the earliest.
    champions: Words
    #: Working space: a float for each position, and five lists of members.
    floats: NDArray[np.float64]
    lists: NDArray[np.int64]
    #: Once another thread sets this byte, work ends early and leaves the islands unusable.
    stop: NDArray[np.uint8]


def bytes_needed(plan: Plan) -> int:
    """Return about how much memory `empty_islands` takes for all the islands."""
    member, champion = 2 * (2 * plan.half + 1), HEADER + 2 * plan.half
    return 8 * (plan.islands * (plan.population * member + champion) + 5 * plan.population)


def empty_islands(plan: Plan, count: int) -> Islands:
    """Return the space for `count` islands."""
    floats = aligned_zeros((2 * max(2**plan.depth, WIDTH),), np.float64)
    floats[:] = LEAF
    return Islands(
        states=np.zeros((count, 4), np.uint64),
        generations=np.zeros(count, np.int64),
        trees=aligned_zeros((count, 2, plan.population, 2 * plan.half), np.uint64),
        values=np.zeros((count, 2, plan.population)),
        champions=np.zeros((count, HEADER + 2 * plan.half), np.uint64),
        floats=floats,
        lists=np.zeros((5, plan.population), np.int64),
        stop=np.frombuffer(stop_flag(), np.uint8),
    )


@kernel
def start(plan: Plan, islands: Islands, index: int, state: Words) -> None:
    """Make an island's generation 0, from the random stream that starts at `state`."""
    rng = pointer(islands.states) + 4 * index
    copy_state(rng, pointer(state))
    trees, values = _population(plan, islands, index, 0)
    for member in range(plan.population):
        if is_stopped(islands):
            return
        tree = trees + member * 2 * plan.half
        for at in range(2 * plan.half):
            tree[at] = 0
        grow(rng, plan, tree, 1, plan.min_init_depth, plan.max_init_depth)
        values[member] = _fitness(plan, islands, tree)
    islands.generations[index] = islands.champions[index, VALUE] = 0
    _note_champion(plan, islands, index, 0)


@kernel
def advance(plan: Plan, islands: Islands, index: int, until: int) -> None:
    """Breed an island up to the generation `until`, or until it has made an optimal tree."""
    rng = scratch(4, np.uint64)
    copy_state(rng, pointer(islands.states) + 4 * index)
    generation = islands.generations[index]
    while generation < until and value_of(_champion(plan, islands, index)) < plan.goal:
        _breed(rng, plan, islands, index, generation)
        if is_stopped(islands):
            return
        generation += 1
        _note_champion(plan, islands, index, generation)
    islands.generations[index] = generation
    copy_state(pointer(islands.states) + 4 * index, rng)


@kernel
def offer(plan: Plan, islands: Islands, index: int, record: Words) -> None:
    """Hand an island the global best. Once it is old enough, that replaces its worst tree."""
    if islands.generations[index] > plan.accept_after:
        trees, values = _population(plan, islands, index, islands.generations[index])
        worst = 0
        for member in range(plan.population):
            if values[member] < values[worst]:
                worst = member
        copy(plan, trees + worst * 2 * plan.half, pointer(record) + HEADER)
        values[worst] = value_of(pointer(record))


@inline
def is_stopped(islands: Islands) -> bool:
    """Return whether the work is no longer wanted. One generation may take minutes."""
    return watch(pointer(islands.stop)) != 0


@inline
def value_of(record: Pointer) -> float:
    """Return the value of the tree in a record."""
    return viewed(record, np.float64)[VALUE]


@inline
def _breed(rng: Pointer, plan: Plan, islands: Islands, index: int, generation: int) -> None:
    """Make the generation that follows `generation`.

    Every child's operator is drawn first, and the children are then made operator by operator,
    which spares the processor a wrong guess at each child.
    """
    parents, values = _population(plan, islands, index, generation)
    children, new_values = _population(plan, islands, index, generation + 1)
    length, lists = 2 * plan.half, pointer(islands.lists)
    order, counts = lists + 4 * plan.population, scratch(4, np.int64)
    for operator in range(4):
        counts[operator] = 0
    for member in range(plan.population):
        order[member] = member
        draw, mutation = np.int64(word(rng) >> np.uint64(2)), _NODES + happens(rng, plan.limb_rate)
        operator = where(draw < plan.mutate_below, mutation, np.int64(draw < plan.cross_below))
        lists[operator * plan.population + counts[operator]] = member
        counts[operator] += 1
    for operator in range(4):
        for place in range(counts[operator]):
            if place & 127 == 127 and is_stopped(islands):
                return
            member = lists[operator * plan.population + place]
            child, first = children + member * length, select(rng, plan, values, order)
            copy(plan, child, parents + first * length)
            new_values[member] = values[first]
            if operator == _CROSS:
                changed = cross(
                    rng, plan, child, parents + select(rng, plan, values, order) * length
                )
            elif operator == _LIMB:
                changed = mutate_limb(rng, plan, child)
            else:
                changed = operator == _NODES and mutate_nodes(rng, plan, child)
            if not changed:
                continue
            if plan.max_nodes < 2 << plan.depth and size_of(plan, child) > plan.max_nodes:
                copy(plan, child, parents + first * length)
            else:
                new_values[member] = _fitness(plan, islands, child)


@inline
def _fitness(plan: Plan, islands: Islands, tree: Pointer) -> float:
    """Return the tree's value in floats. All optimal trees get the same, however they round."""
    value = evaluate(plan, tree, pointer(islands.floats))
    return where(value > plan.threshold, plan.optimum, value)


@inline
def _note_champion(plan: Plan, islands: Islands, index: int, generation: int) -> None:
    trees, values = _population(plan, islands, index, generation)
    champion = _champion(plan, islands, index)
    for member in range(plan.population):
        if values[member] > value_of(champion):
            viewed(champion, np.float64)[VALUE], champion[BIRTH] = values[member], generation
            copy(plan, champion + HEADER, trees + member * 2 * plan.half)


@inline
def _champion(plan: Plan, islands: Islands, index: int) -> Pointer:
    return pointer(islands.champions) + index * (HEADER + 2 * plan.half)


@inline
def _population(
    plan: Plan, islands: Islands, index: int, generation: int
) -> tuple[Pointer, Pointer]:
    first = (2 * index + (generation & 1)) * plan.population
    return pointer(islands.trees) + first * 2 * plan.half, pointer(islands.values) + first
