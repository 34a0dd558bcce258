"""The census: how many trees of a size have each value. It does not assume Theorem 1."""

import functools
from collections import defaultdict

from porstheory.common.checks import whole
from porstheory.theory.family import Family, family_named
from porstheory.theory.rule import GrowthRule
from porstheory.theory.weights import ADDED, ROOT, STORED, WholeWeights
from porstheory.trees.tree import ONE

#: The most nodes for a census.
MAX_CENSUS_SIZE = 40

#: For each final memory, the weight of each value.
Outcomes = dict[int, dict[int, int]]


def value_counts(size: int, family: str = "T") -> dict[int, int]:
    """Return the number of trees of `size` nodes in `family` with each value, by rising value.

    >>> value_counts(3)
    {0: 2, 1: 3, 2: 1}
    """
    return value_weights(family_named(family), size)[0]


def value_weights(source: Family | GrowthRule, size: int) -> tuple[dict[int, int], int]:
    """Return the total weight of the trees with each value, as numerators and a denominator."""
    size = whole(size, "size", 1, MAX_CENSUS_SIZE)
    weights = WholeWeights(source, size)

    @functools.cache
    def trees(n: int, memory: int, place: int, last: bool) -> Outcomes:
        found: Outcomes = defaultdict(lambda: defaultdict(int))
        if n == 1:
            for leaf, weight in weights.leaves[memory > 0].items():
                found[0 if last else memory][1 if leaf == ONE else memory] += weight
            return found
        store, plus = weights.nodes[n, place]
        if store:
            for value, weight in trees(n - 1, memory, STORED, True)[0].items():
                found[0 if last else value][value] += store * weight
        for left, split in weights.splits[n].items() if plus else ():
            for middle, firsts in trees(left, memory, ADDED, False).items():
                for final, seconds in trees(n - 1 - left, middle, ADDED, last).items():
                    totals = found[final]
                    for first, weight in firsts.items():
                        weight *= plus * split
                        for second, other in seconds.items():
                            totals[first + second] += weight * other
        return found

    return dict(sorted(trees(size, 0, ROOT, True)[0].items())), weights.scale[size]
