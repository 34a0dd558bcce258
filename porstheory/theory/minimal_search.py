"""The search for one value's tree, from the root down. docs/minimal.rst has the argument.

A *goal* is a value that a list must add, given the memory and the cost that is left.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from porstheory.common.progress import progress
from porstheory.theory.maximum import max_value
from porstheory.theory.minimal_layers import CHUNK, Ints, cheapest
from porstheory.trees.tree import ONE, PLUS, RCL, STO

# A column a goal: its memory, its value, and its parent's cost and column.
_Goals = NDArray[np.int32]

# Stands for the memory before the first store. No minimal tree stores 0 or 1.
_EMPTY = 1
# A goal is looked up among the maps if fewer slopes than this could meet it.
_SLOPES_TRIED = 16


class Search:
    """The search for a tree with this value and size, when no smaller tree has the value."""

    def __init__(self, value: int, size: int) -> None:
        self.size = size
        self._numbers, self._maps = cheapest(Fraction(2**size, value**3), value, size // 2)
        # A list of cost c adds at most reach[c] times the memory.
        self._reach = np.array([0, 0, *map(max_value, range(1, size + 1))])
        self._found = self._path(size + 1, _EMPTY, value)

    def __bool__(self) -> bool:
        return bool(self._found)

    def code(self) -> str:
        """Return the code of the tree that was found."""
        return _sum(self._terms(self._found))

    def _terms(self, path: list[tuple[int, int, int]]) -> list[str]:
        """Return the list that a path stands for. Each level of recursion halves the cost."""
        terms: list[str] = []
        for (left, held, rest), (cost, memory, value) in itertools.pairwise(path):
            spent = cost - left - 1
            if spent == 1:
                terms = [ONE if value - rest == 1 else RCL, *terms]
            elif held != memory:
                terms = [STO + _sum(self._terms(self._path(spent, memory, held))), *terms]
            else:
                terms = [STO + _sum(terms), *self._terms(self._path(spent, rest, value - rest))]
        return terms

    def _path(self, cost: int, memory: int, value: int) -> list[tuple[int, int, int]]:
        """Return a chain of goals from one that is met back to this one, or an empty list."""
        waiting = defaultdict(list, {cost: [np.array([[memory], [value], [-1], [-1]], np.int32)]})
        visited = {}
        with progress(cost, "layer", "goals") as advance:
            for left in range(cost, 1, -1):
                if left in waiting:
                    goals = np.concatenate(waiting.pop(left), axis=1)
                    goals = goals[:, np.lexsort(goals[1::-1])]
                    visited[left] = goals[:, np.diff(goals[:2], prepend=-1).any(axis=0)]
                    for remains, children in self._children(visited[left], left):
                        waiting[remains].append(children)
                advance(1)
        if not waiting[0]:
            return []
        visited[0] = waiting[0][0]
        path, left, column = [], 0, 0
        while left >= 0:
            memory, value, *parent = visited[left][:, column].tolist()
            path.append((left, memory, value))
            left, column = parent
        return path

    def _children(self, goals: _Goals, left: int) -> Iterator[tuple[int, _Goals]]:
        """Yield the goals that these lead to and that may be met, grouped by the cost left."""
        step = CHUNK // left
        for start in range(0, goals.shape[1], step):
            part = goals[:, start : start + step].astype(np.int64)
            for parent, memory, value, remains in self._moves(part[0], part[1], left):
                kept = np.flatnonzero((value >= 0) & (value <= memory * self._reach[remains]))
                kept = kept[~self._refuted(memory[kept], value[kept], remains[kept])]
                columns = memory[kept], value[kept], np.full_like(kept, left), start + parent[kept]
                children, remains = np.array(columns, np.int32), remains[kept]
                for layer in np.flatnonzero(np.bincount(remains)).tolist():
                    yield layer, children[:, remains == layer]

    def _moves(self, memory: Ints, value: Ints, left: int) -> Iterator[tuple[Ints, ...]]:
        """Yield parents with their children's memory, value and cost left."""
        goal = np.arange(memory.size)
        for leaf in (1, memory):
            yield goal, memory, value - leaf, np.full_like(goal, left - 2)

        # The list is (Sto head) and a tail, and the cheaper of the two is in the layers.
        costs = np.arange(2, (left + 1) // 2)
        goal, spent = np.tile(goal, costs.size), costs.repeat(goal.size)
        memory, value, remains = memory[goal], value[goal], left - 1 - spent
        reach = self._reach[remains]

        least = -(-value // (1 + reach))  # that the head must store
        for heads, low in (
            (self._numbers, np.where(memory == _EMPTY, least, value)),
            (self._maps, np.where(memory == _EMPTY, value, -(-2 * least // memory))),
        ):
            for i, rows in heads.matches(spent, np.maximum(low, 2), value - 1):
                _, slope, height = heads.read(rows)
                stored = height + slope * (memory[i] - 2)
                yield goal[i], stored, value[i] - stored, remains[i]

        low = -(-2 * value // (memory * reach)) - 2
        for i, rows in self._maps.matches(spent, np.maximum(low, 1), value - 2):
            _, slope, height = self._maps.read(rows)
            stored, over = np.divmod(value[i] - height + 2 * slope, slope + 1)
            exact = over == 0
            i = i[exact]
            yield goal[i], memory[i], stored[exact], remains[i]

    def _refuted(self, memory: Ints, value: Ints, cost: Ints) -> NDArray[np.bool_]:
        """Return which goals are shown to fail by trying every slope that a map could have."""
        maps, refuted = self._maps, np.zeros(memory.size, bool)
        known = np.flatnonzero((memory > 2) & (cost < maps.tops.size))
        memory, value, cost = memory[known], value[known], cost[known]
        # With slope a, the height is value - a (memory - 2), which the cost's top limits.
        most = value // memory
        count = most + 1 - np.maximum(-((maps.tops[cost] - value) // (memory - 2)), 0)
        refuted[known] = few = count < _SLOPES_TRIED
        goal, below = np.nonzero(np.arange(_SLOPES_TRIED) < (count * few)[:, None])
        slope: Ints = most[goal] - below
        height = value[goal] - slope * (memory[goal] - 2)
        for i, rows in maps.matches(cost[goal], height, height):
            refuted[known[goal[i[maps.read(rows)[1] == slope[i]]]]] = False
        return refuted


def _sum(terms: list[str]) -> str:
    return PLUS * (len(terms) - 1) + "".join(terms)
