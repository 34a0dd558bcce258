"""The census, the optima, and the generators' exact chances.

The work of a census is exponential in the size, so its largest inputs are its limits.
"""

_SETUP = """
from collections import deque
from itertools import islice
from porstheory.theory.census import value_counts
from porstheory.theory.chances import *
from porstheory.theory.family import FAMILIES
from porstheory.theory.leaders import *
from porstheory.theory.optima import *
from porstheory.theory.rule import GrowthRule
rule = GrowthRule(FAMILIES["T"])
"""

_SIZES = {
    "value_counts({})": (8, 16, 20, 30, 40, 48),
    "leading_counts({0}, leading_floor({0}))": (16, 30, 300),
    "runners_up({})": (15, 30, 300),
    "deque(trees_at_least(16, {}), 0)": (32, 24, 18),
    "deque(islice(trees_with_value(20, 7), {}), 0)": (10, 10_000, 100_000),
    "count_optimal_trees({})": (7, 16, 1_000_000),
    "deque(optimal_trees({}), 0)": (7, 16, 160),
    "macro_factors(next(optimal_trees({})))": (16, 1_000, 10_000),
    "tree_probability(rule, next(optimal_trees({})))": (16, 188, 1_880),
    "value_probabilities(rule, {})": (8, 16, 30),
    "optimum_probability(rule, {})": (16, 188, 1_880),
    "distance_from_uniform(rule, {})": (8, 16, 32),
}
_BUDGETS = {"value_counts(40)": 60}

CASES = [
    (source, _SETUP, source, _BUDGETS.get(source))
    for call, sizes in _SIZES.items()
    for source in map(call.format, sizes)
]
