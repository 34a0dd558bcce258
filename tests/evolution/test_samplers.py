"""The compiled generator's draws against exact chances."""

from collections import Counter
from fractions import Fraction as F

import pytest

import porstheory as pt
from tests import evolution_harness as harness
from tests import evolution_oracle as oracle
from tests import oracles
from tests.evolution_oracle import MarkovSampler, UniformSampler
from tests.laws import assert_follows, either, image, independent, surely, then, uniform, weighted

FAMILIES = ["T", "T*", "Ts", "Ts*"]
PRINTED = [MarkovSampler(family=family) for family in FAMILIES]
ROOTLESS = [sampler.but(root_store=False) for sampler in PRINTED]
OWN = [
    MarkovSampler(store=F(2, 7), one=F(4, 5)),
    MarkovSampler(family="T*", store=F(1, 10)),
    MarkovSampler(family="Ts", store=F(9, 10), one=F(1, 3), root_store=False),
    MarkovSampler(family="Ts*", store=F(3, 4)),
]
EXTREME = [MarkovSampler(store=0, one=1), MarkovSampler(family="Ts", store=1, one=0)]
UNIFORM = [UniformSampler(family=family) for family in FAMILIES]


def near(sampler):
    """Return a sampler that is easily mistaken for this one."""
    if isinstance(sampler, UniformSampler):
        return MarkovSampler(family=sampler.family)
    return sampler.but(store=sampler.store + (F(1, 14) if sampler.store <= F(1, 2) else -F(1, 8)))


@pytest.mark.parametrize("sampler", PRINTED + ROOTLESS + OWN + EXTREME + UNIFORM, ids=repr)
def test_whole_small_trees(sampler):
    sizes, counts = range(1, 9), Counter()
    for size in sizes:  # equal shares vary less than random ones, so no false alarm is added
        counts.update(harness.sampled(sampler, size, 8_000, size))
    law, wrong = (
        then(uniform(sizes), lambda size, each=each: oracle.grown(each, size))
        for each in (sampler, near(sampler))
    )
    assert_follows(counts, law, unlike=wrong)


@pytest.mark.parametrize(
    ("sampler", "size"),
    [(each, 11 if "*" in each.family else 9) for each in PRINTED + ROOTLESS + OWN + UNIFORM[::2]]
    + [(PRINTED[2], 10), (UNIFORM[1], 9), (UNIFORM[3], 10), (EXTREME[0], 11), (EXTREME[1], 11)],
    ids=repr,
)
def test_whole_trees_past_the_table_of_small_ones(sampler, size, deep):
    counts = harness.sampled(sampler, size, 1_000_000 if deep else 60_000, 1)
    assert_follows(counts, oracle.grown(sampler, size), unlike=oracle.grown(near(sampler), size))


def value_law(sampler, size):
    if isinstance(sampler, UniformSampler):
        return weighted(pt.Trees(size, sampler.family).value_counts().items())
    return harness.real(sampler).value_probabilities(size)


@pytest.mark.parametrize("sampler", PRINTED + ROOTLESS + OWN + UNIFORM, ids=repr)
def test_values_at_16_nodes_in_the_first_population(sampler):
    init = harness.real(sampler)
    runs = pt.evolve(16, init=init, population=2, max_matings=0, runs=150_000, rng=1, workers=1)
    law, wrong = (
        image(independent(*[value_law(each, 16)] * 2), max) for each in (sampler, near(sampler))
    )
    assert_follows(runs.best_values.tolist(), law, unlike=wrong)


def top(code):
    """Return how many Sto nodes, up to 2, the tree starts with, or its left operand's size."""
    if code[0] == "S":
        return "SS" if code[1] == "S" else "S"
    missing = 1
    for index, node in enumerate(code[1:], 1):
        missing += (node == "+") - (node in "1R")
        if not missing:
            return index


def top_law(sampler, size):
    if isinstance(sampler, MarkovSampler):
        stores = either(oracle.store_chance(sampler, size - 1, "Sto"), surely("SS"), surely("S"))
        return either(oracle.store_chance(sampler, size, None), stores, uniform(range(1, size - 1)))
    # A starred tree is fixed by its shape. Count the trees that start with + and with Sto.
    leaves = 1 if "*" in sampler.family else 2
    every, stores = {1: leaves}, {1: 0}
    for n in range(2, size + 1):
        stores[n] = every[n - 1] - ("s" in sampler.family) * stores[n - 1]
        splits = {k: every[k] * every[n - 1 - k] for k in range(1, n - 1)}
        every[n] = stores[n] + sum(splits.values())
    twice = 0 if "s" in sampler.family else stores[size - 1]
    return weighted([("SS", twice), ("S", stores[size] - twice), *splits.items()])


@pytest.mark.parametrize(
    ("sampler", "size"),
    [(each, 33) for each in PRINTED + ROOTLESS[2:] + OWN[:2] + UNIFORM]
    + [(PRINTED[3], 188), (ROOTLESS[0], 188), (UNIFORM[2], 188)],
    ids=repr,
)
def test_the_roots_of_large_trees(sampler, size):
    trees = harness.real(sampler).sample(size, 20_000, rng=1)
    wrong = top_law(
        near(sampler) if sampler not in ROOTLESS else sampler.but(root_store=True), size
    )
    assert_follows((top(tree.code) for tree in trees), top_law(sampler, size), unlike=wrong)


@pytest.mark.parametrize("sampler", PRINTED + UNIFORM, ids=repr)
def test_large_trees_are_of_their_size_and_family(sampler):
    for size in (31, 32, 33, 63, 64, 65, 129, 188):
        trees = harness.real(sampler).sample(size, 40, rng=size)
        family = pt.Trees(size, sampler.family)
        assert all(pt.Tree(tree.code) in family for tree in trees)


def test_leaves_are_forced_where_the_first_store_comes_late():
    sampler, family = pt.MarkovSampler("T*", store=0), pt.Trees(101, "T*")
    trees = sampler.sample(101, 3_000, rng=1) + pt.MarkovSampler("T*", store=1).sample(101)
    assert all(tree in family for tree in trees)


def test_a_seed_fixes_a_sample_and_a_long_one_does_not_repeat():
    sampler = pt.UniformSampler()
    assert sampler.sample(30, 50, rng=1) == sampler.sample(30, 50, rng=1)
    assert sampler.sample(30, 50, rng=1) != sampler.sample(30, 50, rng=2)
    assert len({tree.code for tree in sampler.sample(50, 40_000, rng=1)}) == 40_000
    assert sampler.sample(30, 0) == []


@pytest.mark.parametrize("sampler", PRINTED + ROOTLESS + OWN, ids=repr)
def test_a_samplers_exact_answers_are_those_of_its_own_rule(sampler):
    law, real = oracle.grown(sampler, 6), harness.real(sampler)
    assert {tree: real.probability(oracles.text(tree)) for tree in law} == law
    values = image(law, oracles.value)
    assert real.value_probabilities(6) == values
    assert real.optimum_probability(6) == values[4]


def test_a_chance_must_be_short_enough_to_be_written_down():
    assert pt.MarkovSampler(store=F(5e-324)).settings()
    with pytest.raises(pt.InputError, match="denominator of store"):
        pt.MarkovSampler(store=F(1, 10**5000))
