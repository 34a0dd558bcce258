"""The exact chances with which a generator (Ashlock and Lathrop 1996, section 4.1) grows trees."""

import functools
import math
from collections import Counter, defaultdict
from fractions import Fraction

from gmpy2 import mpq

from porstheory.common.checks import instance, probability, whole
from porstheory.theory.family import first_store_end
from porstheory.theory.formulas import closed_form
from porstheory.theory.optima import IRREGULAR_SIZES, optimal_trees, optimum_shape
from porstheory.theory.rule import GrowthRule
from porstheory.theory.weights import (
    ADDED,
    PLACES,
    ROOT,
    STORED,
    WholeWeights,
    leaf_chances,
    node_chances,
)
from porstheory.trees import shape
from porstheory.trees.tree import ARITY, ONE, PLUS, RCL, STO, Tree, as_tree

#: The most nodes for `tree_probability`.
MAX_TREE_SIZE = 20_000
#: The most nodes for `optimum_probability`.
MAX_OPTIMUM_SIZE = 2_000
#: The most nodes for `value_probabilities`.
MAX_VALUES_SIZE = 30
#: The most nodes for `distance_from_uniform`.
MAX_DISTANCE_SIZE = 32
#: The same where `store` or `one` is not a half, so that far fewer trees share a chance.
MAX_BIASED_DISTANCE_SIZE = 22
#: The largest denominator of a rule's `store` and `one`. Every node multiplies by it.
MAX_DENOMINATOR = 10**30

# For each final memory, the weight of each value.
_Outcomes = dict[int, dict[int, int]]


def tree_probability(rule: GrowthRule, tree: Tree | str) -> Fraction:
    """Return the chance that `rule`, asked for a tree of this size, grows `tree`.

    >>> from porstheory.theory.family import FAMILIES
    >>> tree_probability(GrowthRule(FAMILIES["T"]), "(+ (Sto 1) Rcl)")
    Fraction(1, 16)
    """
    _checked(rule)
    tree = as_tree(tree)
    whole(tree.size, "the tree's size", 1, MAX_TREE_SIZE)
    return _fraction(_chance(rule, tree.code, ROOT))


def value_probabilities(rule: GrowthRule, size: int) -> dict[int, Fraction]:
    """Return the chance of each value that a tree of `size` nodes can get, by rising value.

    >>> from porstheory.theory.family import FAMILIES
    >>> value_probabilities(GrowthRule(FAMILIES["T"]), 3)
    {0: Fraction(3, 8), 1: Fraction(1, 2), 2: Fraction(1, 8)}
    """
    size = whole(size, "size", 1, MAX_VALUES_SIZE)
    weights = WholeWeights(_checked(rule), size)

    # The chance of a sum depends on its bracketing, so this cannot flatten sums as the census
    # does. Calls nest at most MAX_VALUES_SIZE deep.
    @functools.cache
    def outcomes(n: int, memory: int, place: int, last: bool) -> _Outcomes:
        """Weigh the subtrees of `n` nodes. If nothing reads their final memory, it counts as 0."""
        found: _Outcomes = defaultdict(lambda: defaultdict(int))
        if n == 1:
            # Where leaves are forced no value is 0, so the memory shows whether a Sto has run.
            for leaf, weight in weights.leaves[memory > 0].items():
                found[0 if last else memory][1 if leaf == ONE else memory] += weight
            return found
        store, plus = weights.nodes[n, place]
        if store:
            for value, weight in outcomes(n - 1, memory, STORED, True)[0].items():
                found[0 if last else value][value] += store * weight
        for left, split in weights.splits[n].items() if plus else ():
            for middle, firsts in outcomes(left, memory, ADDED, False).items():
                scaled = [(first, plus * split * weight) for first, weight in firsts.items()]
                for final, seconds in outcomes(n - 1 - left, middle, ADDED, last).items():
                    totals = found[final]
                    for first, weight in scaled:
                        for second, other in seconds.items():
                            totals[first + second] += weight * other
        return found

    totals = outcomes(size, 0, ROOT, True)[0]
    outcomes.cache_clear()  # it refers to itself, so it would otherwise outlive this call
    return {value: Fraction(totals[value], weights.scale[size]) for value in sorted(totals)}


def optimum_probability(rule: GrowthRule, size: int) -> Fraction:
    """Return the chance that `rule` grows a tree of `size` nodes whose value is f(size).

    >>> from porstheory.theory.family import FAMILIES
    >>> optimum_probability(GrowthRule(FAMILIES["T"]), 6)
    Fraction(1, 256)
    """
    recall = leaf_chances(_checked(rule), stored=True)[RCL]
    size = whole(size, "size", 1, MAX_OPTIMUM_SIZE)

    def store(n: int) -> Fraction:
        return node_chances(rule, n, ADDED)[0]

    def plus(n: int, place: int = ADDED) -> Fraction:
        return node_chances(rule, n, place)[1]

    # A larger optimum is a macro round a smaller one, which is then the operand of a Sto.
    chances: dict[int, mpq] = {}
    for n in range(1, size + 1):
        place = ROOT if n == size else STORED
        if n <= max(IRREGULAR_SIZES):
            chances[n] = sum(_chance(rule, tree.code, place) for tree in optimal_trees(n))
            continue
        twos, threes = optimum_shape(n)
        doubled = bool(twos) * store(n - 2) * recall
        tripled = bool(threes) * store(n - 4) * recall**2 * (plus(3) + plus(n - 2))
        chances[n] = plus(n, place) * (doubled * chances[n - 3] + tripled * chances.pop(n - 5))
    return _fraction(chances[size])


def distance_from_uniform(rule: GrowthRule, size: int) -> Fraction:
    """Return the total variation distance between `rule`'s trees and uniform trees of its family.

    It is half the sum, over the trees of `size` nodes, of the gap between the two chances. Trees
    with equal chances are counted together, so none is visited.

    >>> from porstheory.theory.family import FAMILIES
    >>> distance_from_uniform(GrowthRule(FAMILIES["T"]), 3)
    Fraction(1, 6)
    """
    fair = _checked(rule).store == rule.one == Fraction(1, 2)
    size = whole(size, "size", 1, MAX_DISTANCE_SIZE if fair else MAX_BIASED_DISTANCE_SIZE)
    weights = WholeWeights(rule, size)
    # The number of subtrees of each weight. A forced leaf weighs the same wherever it stands.
    trees = {(1, place): Counter(weights.leaves[0].values()) for place in PLACES}
    for n in range(2, size + 1):
        sums: dict[int, int] = defaultdict(int)
        for left, split in weights.splits[n].items():
            for first, count in trees[left, ADDED].items():
                scaled = split * first
                for second, other in trees[n - 1 - left, ADDED].items():
                    sums[scaled * second] += count * other
        for place in (ROOT,) if n == size else (STORED, ADDED):
            trees[n, place] = Counter()
            below = trees[n - 1, STORED], sums
            for factor, parts in zip(weights.nodes[n, place], below, strict=True):
                for weight, count in parts.items() if factor else ():
                    trees[n, place][factor * weight] += count
    total, scale = closed_form(size, rule.family.name), weights.scale[size]
    excess = sum(n * max(weight * total - scale, 0) for weight, n in trees[size, ROOT].items())
    return Fraction(excess, total * scale)


def _checked(rule: GrowthRule) -> GrowthRule:
    instance(rule, "the rule", GrowthRule)
    for name, chance in ("store", rule.store), ("one", rule.one):
        probability(chance, name)
        whole(Fraction(chance).denominator, f"the denominator of {name}", 1, MAX_DENOMINATOR)
    return rule


def _chance(rule: GrowthRule, code: str, place: int) -> mpq:
    """Return the chance of a subtree that stands at `place`, before any ``Sto`` has finished."""
    cut = first_store_end(code)
    leaves = [leaf_chances(rule, stored) for stored in (False, True)]
    factors = []
    for index, (node, size) in enumerate(zip(code, shape.sizes(code, ARITY), strict=True)):
        if size == 1:
            factors.append(leaves[index >= cut][node])
        else:
            factors.append(node_chances(rule, size, place)[node == PLUS])
        place = STORED if node == STO else ADDED
    return math.prod(factors, start=mpq(1))


def _fraction(number: mpq) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))
