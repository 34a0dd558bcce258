"""The chance of each choice that a generator makes, as a fraction or as a whole number."""

import math
from fractions import Fraction

from porstheory.theory.rule import GrowthRule
from porstheory.trees.tree import ONE, RCL

#: Where a subtree stands: at the root, as the operand of a ``Sto``, or as an operand of a ``+``.
PLACES = ROOT, STORED, ADDED = 0, 1, 2


def leaf_chances(rule: GrowthRule, stored: bool) -> dict[str, Fraction]:
    """Return the chance of each leaf, before or after the first ``Sto`` has finished."""
    one = Fraction(not stored if rule.family.forced_leaves else rule.one)
    return {ONE: one, RCL: 1 - one}


def node_chances(rule: GrowthRule, size: int, place: int) -> tuple[Fraction, Fraction]:
    """Return the chances that `size` nodes start with ``Sto``, and with ``+`` at a given split."""
    store = Fraction(rule.store_chance(size, below_store=place == STORED, root=place == ROOT))
    return store, (1 - store) / max(size - 2, 1)


class WholeWeights:
    """The same chances as whole numbers, for trees of up to `size` nodes.

    With these, each subtree of n nodes weighs ``scale[n]`` times its chance, so sums over trees
    need no fractions.
    """

    def __init__(self, rule: GrowthRule, size: int) -> None:
        leaves = [leaf_chances(rule, stored) for stored in (False, True)]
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
            weights = [node_chances(rule, n, place) for place in PLACES]
            shares = [(store / scale[n - 1], plus / common) for store, plus in weights]
            scale.append(math.lcm(*(share.denominator for pair in shares for share in pair)))
            for place, (store, plus) in zip(PLACES, shares, strict=True):
                self.nodes[n, place] = int(store * scale[n]), int(plus * scale[n])
