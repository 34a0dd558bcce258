"""The joint law of both children of a mating, before selection, against the oracle's."""

import itertools
from fractions import Fraction as F

import pytest

from tests import evolution_harness as harness
from tests import evolution_oracle as oracle
from tests.evolution_harness import tree_of
from tests.evolution_oracle import MarkovCrossover, MarkovSampler, Setup, UniformSampler
from tests.laws import assert_follows, image, independent

A, B = tree_of("(+ (Sto (+ 1 1)) Rcl)"), tree_of("(Sto (Sto (+ Rcl (Sto 1))))")
C, D = tree_of("(+ 1 (+ (Sto Rcl) 1))"), tree_of("(+ (Sto 1) Rcl)")
SUM, STORE = tree_of("(+ 1 Rcl)"), tree_of("(Sto 1)")
#: It grows only chains of Sto, so that the mutants of a large tree are few enough to list.
CHAINS = MarkovSampler(store=1, one=F(1, 3))


def check(setup, wrong, draws=150_000):
    law, other = (
        image(oracle.children(each, *each.init), frozenset) for each in (setup, setup.but(**wrong))
    )
    assert_follows(harness.children(setup, draws, 1), law, unlike=other)


def large(size, ones):
    """Return a tree of Ts* whose first Sto finishes after a sum of this many ones."""

    def summed(count):
        return (
            "1" if count == 1 else ("+", summed(count // 3 or 1), summed(count - (count // 3 or 1)))
        )

    tree = "Sto", summed(ones)
    for step in itertools.cycle(["Rcl", None, ("+", "Rcl", "Rcl"), ("Sto", "Rcl"), None]):
        room = size - oracle.size(tree)
        if not room:
            return tree
        if step is None:
            tree = ("Sto", tree) if room != 2 and tree[0] != "Sto" else tree
        elif room == 1:
            tree = "Sto", tree
        else:
            tree = "+", tree, step if oracle.size(step) < room else "Rcl"


@pytest.mark.parametrize("parents", [[A, B], [C, C], [A, "1"], [STORE, SUM]], ids=str)
def test_plain_crossover(parents):
    check(Setup(size=11, init=parents, mutation_rate=0), {"crossover_rate": F(24, 25)})


def test_the_two_children_share_their_cuts():
    setup = Setup(size=11, init=[A, B], mutation_rate=0)
    law = oracle.children(setup, A, B)
    apart = independent(image(law, lambda pair: pair[0]), image(law, lambda pair: pair[1]))
    counts = harness.children(setup, 20_000, 2)
    assert_follows(counts, image(law, frozenset), unlike=image(apart, frozenset))


@pytest.mark.parametrize("left", [None, F(1, 5), 0, 1])
def test_chopping(left):
    setup = Setup(size=6, init=[A, C], mutation_rate=0)
    setup = setup if left is None else setup.but(chop_left=left)
    check(setup, {"chop_left": abs(setup.chop_left - F(1, 10))})


@pytest.mark.parametrize(
    ("given", "wrong"),
    [
        ({}, {"mutation": UniformSampler()}),
        ({"mutation_rate": F(1, 10)}, {"mutation_rate": F(11, 100)}),
        ({"mutation_rate": 1, "mutation": UniformSampler()}, {"mutation": MarkovSampler()}),
        ({"mutation": MarkovSampler(family="T*")}, {"mutation_rate": F(23, 50)}),
        (
            {"mutation": MarkovSampler(family="Ts", root_store=False)},
            {"mutation": MarkovSampler(family="Ts")},
        ),
    ],
    ids=repr,
)
def test_mutation(given, wrong):
    check(Setup(size=6, init=[A, STORE], crossover_rate=0, **given), wrong)


@pytest.mark.parametrize(
    ("given", "wrong"),
    [
        ({}, {"mutation_rate": F(23, 50)}),
        ({"crossover_rate": F(3, 10), "mutation_rate": F(1, 4)}, {"crossover_rate": F(17, 50)}),
        ({"mutation_rate": 1, "chop_left": F(4, 5)}, {"chop_left": F(1, 2)}),
    ],
    ids=repr,
)
def test_crossing_then_mutating_then_chopping(given, wrong):
    check(Setup(size=4, init=[D, SUM], **given), wrong)


TABLE = {
    ("+", "+"): F(1, 10),
    ("+", "Sto"): F(1, 5),
    ("+", "1"): F(3, 10),
    ("+", "Rcl"): F(2, 5),
    ("Sto", "+"): F(1, 2),
    ("Sto", "Sto"): F(3, 5),
    ("Sto", "1"): F(7, 10),
    ("Sto", "Rcl"): 1,
}
#: Strengths that make every branch common, and tell each strength from the others.
MILD = {"strong": F(4, 5), "weak": F(2, 5), "weakest": F(1, 10)}
TS, STAR = MarkovCrossover(**MILD), MarkovCrossover(binding="Ts*", **MILD)


@pytest.mark.parametrize(
    ("crossover", "parents", "wrong"),
    [
        (MarkovCrossover(), [D, B], {"weak": F(3, 50)}),
        (MarkovCrossover(), [A, C], {"strong": F(47, 50)}),
        (MarkovCrossover(binding="Ts*"), [A, D], {"weak": F(13, 200)}),
        (MarkovCrossover(binding="Ts*", new_size=1), [B, B], {"weakest": F(1, 50)}),
        (TS, [B, "Rcl"], {"new_size": 4}),
        (TS.but(new_size=5), [STORE, SUM], {"generator": MarkovSampler()}),
        (TS.but(generator=UniformSampler()), [B, STORE], {"generator": MarkovSampler()}),
        (TS.but(in_context=True, new_size=4), [STORE, STORE], {"in_context": False}),
        (STAR, [A, B], {"edges": "local"}),
        (STAR, [C, "1"], {"weak": F(9, 20)}),
        (STAR.but(edges="local"), [B, C], {"edges": "tree"}),
        (STAR.but(one_sided=True), [A, D], {"one_sided": False}),
        (STAR.but(one_sided=True, new_size=1), [A, C], {"one_sided": False}),
        (STAR.but(in_context=True), [A, C], {"in_context": False}),
        (STAR.but(in_context=True, new_size=5), [D, "1"], {"in_context": False}),
        (STAR.but(in_context=True, edges="local", one_sided=True), [A, B], {"edges": "tree"}),
        (MarkovCrossover(binding=TABLE, new_size=1), [C, B], {"binding": TABLE | {("+", "+"): 1}}),
        (MarkovCrossover(binding={("+", "1"): F(1, 4)}), [D, SUM], {"strong": F(9, 10)}),
    ],
    ids=lambda each: repr(each) if isinstance(each, MarkovCrossover) else "",
)
def test_markov_crossover(crossover, parents, wrong):
    setup = Setup(size=11, init=parents, crossover=crossover, mutation_rate=0)
    check(setup, {"crossover": crossover.but(**wrong)})


@pytest.mark.parametrize("crossover", [TS, STAR], ids=["Ts", "Ts*"])
def test_markov_children_are_then_mutated_and_chopped(crossover):
    setup = Setup(size=3, init=[STORE, SUM], crossover=crossover, crossover_rate=F(3, 4))
    check(setup, {"crossover_rate": F(7, 10)})


def test_a_new_subtree_may_be_larger_than_the_trees():
    crossover = TS.but(new_size=40, generator=CHAINS)
    setup = Setup(size=3, init=[STORE, SUM], crossover=crossover, mutation=CHAINS)
    check(setup, {"crossover": crossover.but(new_size=10)})


@pytest.mark.parametrize(
    ("size", "mate"), [(31, A), (32, B), (33, large(33, 3)), (64, A), (65, B), (188, SUM)]
)
def test_crossover_and_chopping_of_large_trees(size, mate):
    setup = Setup(size=size, init=[large(size, size // 4), mate], mutation_rate=0)
    check(setup, {"chop_left": F(1, 10)}, 40_000)


@pytest.mark.parametrize("size", [33, 66, 188])
@pytest.mark.parametrize("mutation", [CHAINS, MarkovSampler(family="T*", store=1)], ids=["T", "T*"])
def test_mutation_of_large_trees(size, mutation):
    parents = [large(size, size // 4), "1"]
    setup = Setup(size=size, init=parents, crossover_rate=0, mutation=mutation)
    check(setup, {"mutation_rate": F(2, 5)}, 20_000)


@pytest.mark.parametrize(
    ("crossover", "size", "ones"),
    [
        (TS, 66, 5),
        (STAR, 33, 3),
        (STAR.but(edges="local"), 66, 17),
        (STAR.but(one_sided=True, in_context=True), 70, 33),
    ],
    ids=repr,
)
def test_markov_crossover_of_large_trees(crossover, size, ones):
    crossover, host = crossover.but(new_size=1), large(size, ones)
    if crossover.edges == "local" or crossover.binding == "Ts":  # give it weak edges far in
        for path in oracle.paths(host)[30::7]:
            if oracle.size(oracle.at(host, path)) == 1:
                host = oracle.replaced(host, path, ("Sto", ("Sto", "1")))
    setup = Setup(size=oracle.size(host) + 2, init=[host, D], crossover=crossover, mutation_rate=0)
    check(setup, {"crossover": crossover.but(weak=F(1, 10))}, 60_000)


def test_crossover_of_the_largest_trees(deep):
    size = 188 if deep else 49
    setup = Setup(size=size, init=[large(size, 20), large(size, 3)], mutation_rate=0, chop_left=1)
    check(setup, {"crossover_rate": F(9, 10)}, 200_000 if deep else 10_000)
