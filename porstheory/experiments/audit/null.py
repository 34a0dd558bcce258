"""The exact chances that a sample is tested against.

A uniform tree, like one from the paper's generator, grows by independent choices: a subtree of a
given place and size is a ``Sto``, or a ``+`` with some size of left operand.
"""

import functools
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from porstheory.evolution.sampler import MarkovSampler, Sampler
from porstheory.experiments.audit.measures import Ints, Nodes
from porstheory.experiments.statistics import Floats
from porstheory.theory.census import value_counts
from porstheory.theory.family import Family
from porstheory.theory.grammar import START
from porstheory.theory.sequences import symbol_counts
from porstheory.theory.weights import ADDED, PLACES, ROOT, STORED, node_chances
from porstheory.trees.tree import ONE, RCL

#: The most nodes at which values are tested against the uniform distribution.
MAX_UNIFORM_VALUES_SIZE = 36
#: The most nodes at which values are tested against a generator.
MAX_MARKOV_VALUES_SIZE = 24
#: The most nodes for `Null.classes`.
MAX_CLASSES_SIZE = 30
#: The most classes from which `Null.classes` goes on to a larger size.
MAX_CLASSES = 10_000

#: Kinds of node that are counted in each tree, by the sizes of the subtree and its left operand.
TALLIES: dict[str, Callable[[Ints | int, Ints], NDArray[np.bool_]]] = {
    "+ nodes": lambda size, left: left > 0,
    "forks": lambda size, left: (left > 1) & (left < size - 2),
}


class Null:
    """The distribution of `sampler`, for trees of up to `largest` nodes."""

    def __init__(self, sampler: Sampler, largest: int) -> None:
        self.sampler, self.largest = sampler, largest
        self.family = sampler.rule.family
        #: The chance of each choice, by place, size and left operand's size. 0 is a ``Sto``.
        self.choices = np.zeros((len(PLACES), largest + 1, largest))
        self.choices[:, 1, 0] = 1
        one = 0.5
        if isinstance(sampler, MarkovSampler):
            one = float(sampler.rule.one)
            for place in PLACES:
                for size in range(2, largest + 1):
                    row = self.choices[place, size]
                    row[0], row[1 : size - 1] = map(float, node_chances(sampler.rule, size, place))
        else:
            _fill_uniform(self.choices, self.family)
        #: The chances of ``1`` and ``Rcl``, or just 1 where the leaves are forced.
        self.leaves = np.array([1.0] if self.family.forced_leaves else [one, 1 - one])
        with np.errstate(divide="ignore"):
            self._logs, self._leaf_logs = np.log(self.choices), np.log(self.leaves)

    def log_chances(self, nodes: Nodes, places: Ints) -> Floats:
        """Return the logarithm of each tree's chance."""
        logs = self._logs[places, nodes.sizes, nodes.lefts]
        for leaf, log in zip((ONE, RCL), self._leaf_logs, strict=False):
            np.copyto(logs, log, where=nodes.are(leaf))
        return logs.sum(axis=0)

    def values(self, size: int) -> dict[int, float]:
        """Return the chance of each value, by rising value; none if `size` is out of reach."""
        return _values(self.sampler, size)

    @functools.cached_property
    def tallies(self) -> dict[str, Floats]:
        """For each of `TALLIES`, the chance of each count (the column) at each size (the row)."""
        # Generating functions are multiplied at roots of unity, so each is right to about 1e-15.
        span = self.largest // 2 + 1
        roots = np.exp(-2j * np.pi * np.arange(span // 2 + 1) / span)
        found = {}
        for name, counted in TALLIES.items():
            at = np.ones((len(PLACES), self.largest + 1, len(roots)), complex)
            for size in range(2, self.largest + 1):
                pairs = at[ADDED, 1 : size - 1] * at[ADDED, size - 2 : 0 : -1]
                marked = counted(size, np.arange(1, size - 1))
                plus, store = self.choices[:, size, 1 : size - 1], self.choices[:, size, :1]
                at[:, size] = (plus * marked) @ pairs * roots + (plus * ~marked) @ pairs
                at[:, size] += store * at[STORED, size - 1]
            found[name] = np.fft.irfft(at[ROOT], span).clip(0, 1)
        return found

    @functools.cached_property
    def coincidences(self) -> Floats:
        """For each size, the chance that two trees are equal. It is at least 1e-300."""
        same = np.full((len(PLACES), self.largest + 1), self.leaves @ self.leaves)
        for size in range(2, self.largest + 1):
            pairs = same[ADDED, 1 : size - 1] * same[ADDED, size - 2 : 0 : -1]
            below = np.append(same[STORED, size - 1], pairs)
            same[:, size] = self.choices[:, size, : size - 1] ** 2 @ below
        return np.maximum(same[ROOT], 1e-300)

    @functools.cached_property
    def classes(self) -> dict[int, tuple[Floats, Floats]]:
        """For the smaller sizes, each chance that a tree can have, and how many trees have it."""
        found = {(place, 1): _merged([(self.leaves, self.leaves * 0 + 1)]) for place in PLACES}
        for size in range(2, min(self.largest, MAX_CLASSES_SIZE) + 1):
            if len(found[ADDED, size - 1][0]) > MAX_CLASSES:
                break
            below = [found[STORED, size - 1]]
            for left in range(1, size - 1):
                (p, m), (q, n) = found[ADDED, left], found[ADDED, size - 1 - left]
                below.append((np.outer(p, q).ravel(), np.outer(m, n).ravel()))
            for place in PLACES:
                parts = zip(self.choices[place, size], below, strict=False)
                found[place, size] = _merged([(chance * p, n) for chance, (p, n) in parts])
        return {size: classes for (place, size), classes in found.items() if place == ROOT}


null_of = functools.lru_cache(maxsize=4)(Null)


@functools.lru_cache(maxsize=64)
def _values(sampler: Sampler, size: int) -> dict[int, float]:
    if isinstance(sampler, MarkovSampler):
        exact = sampler.value_probabilities(size) if size <= MAX_MARKOV_VALUES_SIZE else {}
        return {value: float(chance) for value, chance in exact.items()}
    counts = value_counts(size, sampler.family) if size <= MAX_UNIFORM_VALUES_SIZE else {}
    total = sum(counts.values())
    return {value: count / total for value, count in counts.items()}


def _fill_uniform(choices: Floats, family: Family) -> None:
    """Give each choice its share of the trees. Forced leaves follow from the shape."""
    largest = choices.shape[2]
    free = "L" if family.forced_leaves else START
    operand = free + "'" * family.single_stores
    counts = symbol_counts(largest, family.name, [free, operand])
    added, stored = (
        np.array([math.log(count) if count else -math.inf for count in counts[symbol]])
        for symbol in (free, operand)
    )
    for size in range(2, largest + 1):
        ways = np.append(stored[size - 1], added[1 : size - 1] + added[size - 2 : 0 : -1])
        choices[:, size, : size - 1] = np.exp(ways - added[size])
        if family.single_stores and size > 2:
            choices[STORED, size, : size - 1] = np.append(0, np.exp(ways[1:] - stored[size]))


def _merged(parts: list[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    chances, counts = map(np.concatenate, zip(*parts, strict=True))
    chances, counts = chances[chances > 0], counts[chances > 0]
    _, first, each = np.unique(np.log(chances).round(9), return_index=True, return_inverse=True)
    return chances[first], np.bincount(each, counts).astype(float)
