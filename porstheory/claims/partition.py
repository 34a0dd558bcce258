"""The partition of a tree's nodes at its first store (Ashlock and Lathrop 1996, section 7).

P holds the nodes that finish before the first store does, and Q those that finish after it. So
the subtrees with nodes of both are those whose roots lie above that store.
"""

import functools
from fractions import Fraction

from porstheory.claims.rewrites import first_store
from porstheory.theory.family import FAMILIES
from porstheory.theory.rule import GrowthRule
from porstheory.trees import shape
from porstheory.trees.tree import ARITY, STO, Tree


def mixed_roots(tree: Tree) -> list[int]:
    """Return the roots, in prefix order, of the subtrees that have nodes of both P and Q."""
    if STO not in tree.code:
        return []
    store, sizes = first_store(tree).start, shape.sizes(tree.code, ARITY)
    return [node for node in range(store) if node + sizes[node] > store]


def mean_mixed_roots(size: int, *, uniform: bool) -> Fraction:
    """Return the mean number of `mixed_roots` over Ts*: uniformly, or under its generator."""
    rule = GrowthRule(FAMILIES["Ts*"])

    @functools.cache
    def weigh(n: int, below_store: bool) -> tuple[Fraction, Fraction, Fraction]:
        """Return the weight of trees without a store, with one, and of their mixed roots."""
        free, stored, mixed = Fraction(n == 1), Fraction(0), Fraction(0)
        if n > 1 and (chance := rule.store_chance(n, below_store=below_store)):
            weight = 1 if uniform else chance
            inner_free, inner_stored, inner_mixed = weigh(n - 1, True)
            stored += weight * (inner_free + inner_stored)
            mixed += weight * (inner_mixed + inner_stored)
        for left in range(1, n - 1):
            weight = 1 if uniform else (1 - chance) / (n - 2)
            left_free, left_stored, left_mixed = weigh(left, False)
            right_free, right_stored, right_mixed = weigh(n - 1 - left, False)
            right = right_free + right_stored
            with_store = left_stored * right + left_free * right_stored
            free += weight * left_free * right_free
            stored += weight * with_store
            mixed += weight * (left_mixed * right + left_free * right_mixed + with_store)
        return free, stored, mixed

    free, stored, mixed = weigh(size, False)
    return mixed / (free + stored)
