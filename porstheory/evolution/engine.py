"""The steady-state GA of Ashlock and Lathrop (1996), section 4.1, compiled."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from porstheory.common.arrays import aligned_zeros
from porstheory.compiled.bits import pick
from porstheory.compiled.jit import inline, kernel, routine
from porstheory.compiled.lanes import where
from porstheory.compiled.pointers import Pointer, pointer, scratch, watch
from porstheory.compiled.random import copy_state, word
from porstheory.evolution.binding import draw_levels, weigh_edges
from porstheory.evolution.growth import grow
from porstheory.evolution.layout import ROOM, SPACE, WIDTH, Nodes
from porstheory.evolution.nodes import copy, evaluate, size_at
from porstheory.evolution.operators import Parent, breed, choose_cuts
from porstheory.evolution.plan import FAR, INHERITED, SIZES, Plan
from porstheory.evolution.recipe import ROOT

_DROPPED = -(2**63)


class Population(NamedTuple):
    """The members of one run. Each has `stride` places in `trees` and in `sums`."""

    trees: Nodes
    sums: NDArray[np.float64]
    stride: int
    sizes: NDArray[np.int64]
    scores: NDArray[np.int64]


class Outcomes(NamedTuple):
    """What each run of a batch leaves. Trees are padded with zeros."""

    solved: NDArray[np.bool_]
    matings: NDArray[np.int64]
    values: NDArray[np.int64]
    best: Nodes
    #: The last populations, or an array with no members if they are not wanted.
    populations: Nodes


def empty_population(plan: Plan) -> Population:
    """Return the space that the runs of `plan` need."""
    stride = -(-plan.size // WIDTH) * WIDTH
    places = plan.population * stride
    sums = np.zeros(places if plan.binding.weighted else 0)
    sizes, scores = np.zeros((2, plan.population), np.int64)
    return Population(aligned_zeros((places,), np.uint16, 2 * ROOM), sums, stride, sizes, scores)


@kernel
def run_batch(
    plan: Plan,
    states: NDArray[np.uint64],
    members: Population,
    outcomes: Outcomes,
    stop: NDArray[np.uint8],
) -> None:
    """Do a run from each starting state."""
    for run in range(len(states)):
        rng = pointer(states) + 4 * run
        solved, matings = _populate(rng, plan, members, pointer(stop)), 0
        if not solved and not stop[0]:
            solved, matings = _evolve(rng, plan, members, pointer(stop))
        if stop[0]:
            return
        outcomes.solved[run], outcomes.matings[run] = solved, matings
        best = 0
        for index in range(plan.population):
            if members.scores[index] > members.scores[best]:
                best = index
        tree, size, _ = member(members, best)
        outcomes.values[run] = evaluate(tree, size)
        for node in range(size):
            outcomes.best[run, node] = tree[node]
        for index in range(outcomes.populations.shape[1]):
            tree, size, _ = member(members, index)
            for node in range(size):
                outcomes.populations[run, index, node] = tree[node]


@routine
def _populate(state: Pointer, plan: Plan, members: Population, stop: Pointer) -> bool:
    """Make the first population, and return whether it holds an optimal tree."""
    rng, fresh = scratch(4, np.uint64), scratch(SPACE, np.uint16) + WIDTH
    copy_state(rng, state)
    solved = False
    for index in range(plan.population):
        if len(plan.given):
            size, given = 0, pointer(plan.given) + index % len(plan.given) * plan.size
            while size < plan.size and size_at(given, size):
                fresh[size] = given[size]
                size += 1
        else:
            size = plan.size
            grow(rng, pointer(plan.init), fresh, size, ROOT)
        if plan.binding.kind == INHERITED:
            draw_levels(rng, plan.binding, fresh, size)
        score = _score(plan, fresh, size)
        _admit(plan, members, index, fresh, size, score)
        solved |= score == plan.goal
        if watch(stop):
            break
    copy_state(state, rng)
    return solved


@routine
def _evolve(state: Pointer, plan: Plan, members: Population, stop: Pointer) -> tuple[bool, int]:
    """Return whether an optimal tree arose, and after how many mating events the run ended."""
    rng, space = scratch(4, np.uint64), scratch(SPACE, np.uint16) + WIDTH
    copy_state(rng, state)
    scores = pointer(members.scores)
    for event in range(plan.max_matings):
        i, j = _choose_parents(rng, plan)
        first, second = member(members, i), member(members, j)
        worse = where(scores[i] <= scores[j], i, j)
        better, bar = i + j - worse, scores[worse] - plan.edge
        p, q = choose_cuts(rng, plan, first, second)
        a, a_size = breed(rng, plan, space, first, p, second.tree, q, bar)
        a_score = _score(plan, a, a_size) if a_size else _DROPPED
        b, b_size = breed(rng, plan, space + ROOM, second, q, first.tree, p, bar)
        b_score = _score(plan, b, b_size) if b_size else _DROPPED
        if max(a_score, b_score) > bar:  # keep the best two of the four
            if b_score > a_score:
                a, a_size, a_score, b, b_size, b_score = b, b_size, b_score, a, a_size, a_score
            if b_score > scores[better] - plan.edge:
                _admit(plan, members, better, b, b_size, b_score)
            _admit(plan, members, worse, a, a_size, a_score)
            if a_score == plan.goal:
                return True, event + 1
        if watch(stop):
            break
    return False, plan.max_matings


@inline
def _choose_parents(rng: Pointer, plan: Plan) -> tuple[int, int]:
    first, rest = pick(word(rng), plan.population)
    if len(plan.starts):
        starts = pointer(plan.starts) + first
        return first, pointer(plan.neighbours)[starts[0] + pick(rest, starts[1] - starts[0])[0]]
    other = pick(rest, plan.population - 1)[0]
    return first, other + (other >= first)


@inline
def _score(plan: Plan, tree: Pointer, size: int) -> int:
    value = evaluate(tree, size)
    return -min(abs(value - plan.target), FAR) * SIZES - size if plan.target else value


@inline
def member(members: Population, index: int) -> Parent:
    """Return the member at `index`."""
    start = index * members.stride
    size = pointer(members.sizes)[index]
    return Parent(pointer(members.trees) + start, size, pointer(members.sums) + start)


@inline
def _admit(
    plan: Plan, members: Population, index: int, tree: Pointer, size: int, score: int
) -> None:
    place = member(members, index)
    copy(place.tree, tree, size)
    pointer(members.sizes)[index], pointer(members.scores)[index] = size, score
    if plan.binding.weighted:
        weigh_edges(plan.binding, tree, size, place.sums)
