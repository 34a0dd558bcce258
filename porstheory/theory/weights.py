"""A weight for each node of a tree, such that the product counts it or gives its chance."""

import math
from fractions import Fraction

from porstheory.theory.family import Family
from porstheory.theory.rule import GrowthRule
from porstheory.trees.tree import ONE, RCL

#: Where a subtree stands: at the root, as the operand of a ``Sto``, or as an operand of a ``+``.
ROOT, STORED, ADDED = PLACES = range(3)


def leaf_weights(source: Family | GrowthRule, stored: bool) -> dict[str, Fraction]:
    """Return the weight of each leaf that may stand before, or after, the first store."""
    if family_of(source).forced_leaves:
        return {RCL if stored else ONE: Fraction(1)}
    if isinstance(source, Family):
        return {ONE: Fraction(1), RCL: Fraction(1)}
    return {ONE: Fraction(source.one), RCL: 1 - Fraction(source.one)}


def node_weights(source: Family | GrowthRule, size: int, place: int) -> tuple[Fraction, Fraction]:
    """Return the weights of a ``Sto``, and of a ``+`` with any one split, atop `size` nodes."""
    if isinstance(source, Family):
        return Fraction(not (source.single_stores and place == STORED)), Fraction(1)
    store = Fraction(source.store_chance(size, below_store=place == STORED, root=place == ROOT))
    return store, (1 - store) / max(size - 2, 1)


def family_of(source: Family | GrowthRule) -> Family:
    """Return the family whose trees are weighed."""
    return source if isinstance(source, Family) else source.family


class WholeWeights:
    """The same weights as whole numbers, for trees of up to `size` nodes.

    With these, each subtree of n nodes weighs ``scale[n]`` times its true weight, so sums over
    trees need no fractions. For a family every scale is 1.
    """

    def __init__(self, source: Family | GrowthRule, size: int) -> None:
        leaves = [leaf_weights(source, stored) for stored in (False, True)]
        scale = [1, math.lcm(*(weight.denominator for weight in leaves[0].values()))]
        self.scale = scale
        #: The leaves of positive weight, before and after the first store.
        self.leaves = [
            {leaf: int(weight * scale[1]) for leaf, weight in choice.items() if weight}
            for choice in leaves
        ]
        #: For each size, the factor of each size of the left operand of a ``+``.
        self.splits: dict[int, dict[int, int]] = {}
        #: For each size and place, the factors of a ``Sto`` and of a ``+``.
        self.nodes: dict[tuple[int, int], tuple[int, int]] = {}
        for n in range(2, size + 1):
            pairs = {left: scale[left] * scale[n - 1 - left] for left in range(1, n - 1)}
            common = math.lcm(*pairs.values())
            self.splits[n] = {left: common // pair for left, pair in pairs.items()}
            weights = [node_weights(source, n, place) for place in PLACES]
            shares = [(store / scale[n - 1], plus / common) for store, plus in weights]
            scale.append(math.lcm(*(share.denominator for pair in shares for share in pair)))
            for place, (store, plus) in zip(PLACES, shares, strict=True):
                self.nodes[n, place] = int(store * scale[n]), int(plus * scale[n])
