import functools
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from porstheory import InputError, max_value, optimal_trees
from porstheory.theory import chances
from porstheory.theory.census import value_counts
from porstheory.theory.family import FAMILIES
from porstheory.theory.rule import GrowthRule
from tests import oracles

HALF = Fraction(1, 2)
PRINTED = (True, HALF, HALF)
SETTINGS = [
    PRINTED,
    (False, HALF, HALF),
    (True, Fraction(2, 7), Fraction(3, 5)),
    (True, Fraction(0), Fraction(1)),
    (False, Fraction(1), Fraction(0)),
]
every_rule = pytest.mark.parametrize(
    "rule",
    [GrowthRule(family, *settings) for family in FAMILIES.values() for settings in SETTINGS],
    ids=lambda rule: f"{rule.family.name},{rule.root_store},{rule.store},{rule.one}",
)


def grown(size, family, root_store, store, one):
    """Follow section 4.1 down every branch, and return the chance of each tree that it reaches."""

    @functools.cache
    def grow(k, stored, parent):
        if k == 1 and "*" in family:
            return [("Rcl" if stored else "1", stored, Fraction(1))]
        if k == 1:
            return [("1", stored, one), ("Rcl", stored, 1 - one)]
        if k == 2:
            chance = Fraction(1)
        elif ("s" in family and (k == 3 or parent == "Sto")) or not (parent or root_store):
            chance = Fraction(0)
        else:
            chance = store
        found = [(("Sto", tree), True, chance * p) for tree, _, p in grow(k - 1, stored, "Sto")]
        for split in range(1, k - 1):
            for left, middle, p in grow(split, stored, "+"):
                for right, after, q in grow(k - 1 - split, middle, "+"):
                    found.append((("+", left, right), after, (1 - chance) / (k - 2) * p * q))
        return [outcome for outcome in found if outcome[2]]

    return {tree: chance for tree, _, chance in grow(size, False, None) if chance}


@every_rule
def test_the_chances_are_those_of_brute_force(rule, deep):
    family = rule.family.name
    for size in range(1, 11 if deep else 9):
        trees = grown(size, family, rule.root_store, rule.store, rule.one)
        assert sum(trees.values()) == 1
        for tree in oracles.all_trees(size) if deep or size < 7 else ():
            assert chances.tree_probability(rule, oracles.text(tree)) == trees.get(tree, 0)

        values = Counter()
        for tree, chance in trees.items():
            values[oracles.value(tree)] += chance
        assert list(chances.value_probabilities(rule, size).items()) == sorted(values.items())
        assert chances.optimum_probability(rule, size) == values[max_value(size)]

        members = oracles.family_trees(size, family)
        gaps = sum(abs(trees.get(tree, 0) - Fraction(1, len(members))) for tree in members)
        assert chances.distance_from_uniform(rule, size) == gaps / 2


@pytest.mark.parametrize("family", FAMILIES)
def test_each_printed_generator_reaches_exactly_its_family(family):
    for size in range(1, 9):
        assert set(grown(size, family, *PRINTED)) == set(oracles.family_trees(size, family))
    reached = chances.value_probabilities(GrowthRule(FAMILIES[family]), 16)
    assert list(reached) == list(value_counts(16, family))


@every_rule
def test_the_chance_of_an_optimum_is_that_of_its_value_and_of_its_trees(rule):
    for size in range(9, 17):
        values = chances.value_probabilities(rule, size)
        assert sum(values.values()) == 1
        assert chances.optimum_probability(rule, size) == values.get(max_value(size), 0)
    for size in 22, 38, 189:
        expected = sum(chances.tree_probability(rule, tree) for tree in optimal_trees(size))
        assert chances.optimum_probability(rule, size) == expected


SIZED = {
    chances.value_probabilities: chances.MAX_VALUES_SIZE,
    chances.optimum_probability: chances.MAX_OPTIMUM_SIZE,
    chances.distance_from_uniform: chances.MAX_DISTANCE_SIZE,
}
RULE = GrowthRule(FAMILIES["T"])


@pytest.mark.parametrize("function", SIZED)
def test_sizes_and_rules_are_checked(function):
    assert function(RULE, np.int8(12)) == function(RULE, 12)
    for size in 0, 2.5, "9", SIZED[function] + 1:
        with pytest.raises(InputError, match="size must"):
            function(RULE, size)
    with pytest.raises(InputError, match="GrowthRule"):
        function("T", 5)
    for store in Fraction(3, 2), Fraction(1, chances.MAX_DENOMINATOR + 1):
        with pytest.raises(InputError, match="store must"):
            function(GrowthRule(FAMILIES["T"], store=store), 5)


def test_a_biased_rule_has_a_lower_limit_for_its_distance():
    rule = GrowthRule(FAMILIES["T"], store=Fraction(1, 3))
    with pytest.raises(InputError, match="size must"):
        chances.distance_from_uniform(rule, chances.MAX_BIASED_DISTANCE_SIZE + 1)


def test_trees_are_checked():
    deep = "(Sto " * chances.MAX_TREE_SIZE + "1" + ")" * chances.MAX_TREE_SIZE
    for tree in "(+ 1)", 7, deep:
        with pytest.raises(InputError):
            chances.tree_probability(RULE, tree)


def test_results_are_fractions_of_plain_integers():
    for found in chances.tree_probability(RULE, "1"), chances.optimum_probability(RULE, 188):
        assert (type(found), type(found.numerator)) == (Fraction, int)
