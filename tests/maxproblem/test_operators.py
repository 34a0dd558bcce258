"""The compiled GP's draws against the oracle's exact laws."""

import functools
import random
from collections import Counter
from fractions import Fraction as F
from math import comb

import pytest

from porstheory import maxproblem
from tests import max_harness as harness
from tests import max_oracle as oracle
from tests.evolution_oracle import at, paths, replaced, size
from tests.laws import assert_follows, image, independent, surely, then, uniform
from tests.max_oracle import Setup

SUM, PRODUCT = ("+", "c", "c"), ("*", "c", "c")
A, B, C = ("+", PRODUCT, "c"), ("*", SUM, ("+", "c", PRODUCT)), ("+", SUM, PRODUCT)

ANY = Setup(tournament=1, min_init_depth=0, max_init_depth=0)
COPY = ANY.but(mutate_below=0, cross_below=0)
CROSS = ANY.but(mutate_below=0, cross_below=1)
LIMB = ANY.but(mutate_below=1, limb_rate=1)
NODES = ANY.but(mutate_below=1, limb_rate=0)


def check(setup, parents, wrong, draws=150_000):
    law, other = (oracle.child(each, parents) for each in (setup, setup.but(**wrong)))
    assert_follows(harness.children(setup, parents, draws, 1), law, unlike=other)


def along(*routes):
    """Return the smallest tree with these paths, and operators drawn from a fixed seed."""
    rng = random.Random(str(routes))

    def built(routes):
        if not any(routes):
            return "c"
        sides = ([route[1:] for route in routes if route[:1] == (side,)] for side in (1, 2))
        return rng.choice("+*"), *map(built, sides)

    return built(routes)


def route(depth, seed):
    return tuple(random.Random(seed).choices((1, 2), k=depth))


def full(depth, operators):
    """Return the full tree that has ``operators(height)`` at each height above the leaves."""
    return (operators(depth), *[full(depth - 1, operators)] * 2) if depth else "c"


@pytest.mark.parametrize(
    ("depth", "least", "greatest", "wrong"),
    [(0, 0, 0, (0, 1)), (1, 0, 1, (1, 1)), (2, 2, 2, (1, 2)), (3, 0, 3, (0, 2)), (8, 1, 3, (0, 3))],
)
def test_growth(depth, least, greatest, wrong):
    setup = Setup(depth=depth, min_init_depth=least, max_init_depth=greatest, population=200_000)
    counts = harness.after(setup, 0, 1)
    assert_follows(counts, oracle.grown(least, greatest), unlike=oracle.grown(*wrong))


def labels(tree, path):
    """Return the nodes that lie along a path, as far as the tree reaches."""
    return "c" if tree == "c" else tree[0] + labels(tree[path[0]], path[1:])


@functools.cache
def grown_labels(least, greatest):
    def completed(node):
        return (
            surely(node)
            if node == "c"
            else image(grown_labels(least - 1, greatest - 1), node.__add__)
        )

    return then(oracle.nodes(least, greatest), completed)


@pytest.mark.parametrize(
    ("setup", "least", "greatest"),
    [(Setup(), 3, 5), (Setup(depth=11, min_init_depth=1, max_init_depth=11), 1, 11)],
    ids=repr,
)
def test_growth_of_deep_trees_along_paths(setup, least, greatest):
    counts = harness.after(setup.but(population=3_000), 0, 1)
    for path in (1,) * 11, (2,) * 11, route(11, 1):
        found = image(counts, functools.partial(labels, path=path))
        assert_follows(
            found, grown_labels(least, greatest), unlike=grown_labels(least - 1, greatest)
        )


#: Their values are 1/4, 1/2, 3/4, 3/4 and 1.
RIVALS = [PRODUCT, "c", A, ("+", "c", PRODUCT), SUM]


@pytest.mark.parametrize("entrants", [1, 2, 3, 4, 5])
def test_tournaments(entrants):
    wrong = {"tournament": entrants - 1 or 2}
    check(COPY.but(depth=2, tournament=entrants), RIVALS, wrong, 40_000)


def test_a_tournament_among_100_trees_has_four_distinct_entrants():
    def summed(count):
        return "c" if count == 1 else ("+", summed(count // 2), summed(count - count // 2))

    trees = [summed(count) for count in random.Random(1).sample(range(1, 101), 100)]
    counts = harness.children(Setup(mutate_below=0, cross_below=0), trees, 1_000_000, 1)
    distinct = {rank: F(comb(rank - 1, 3), comb(100, 4)) for rank in range(4, 101)}
    repeated = {rank: F(rank**4 - (rank - 1) ** 4, 100**4) for rank in range(1, 101)}
    assert_follows(image(counts, lambda tree: 2 * oracle.value(tree)), distinct, unlike=repeated)


def test_the_members_of_a_generation_are_independent():
    setup, parents = Setup(depth=1, tournament=2), ["c", PRODUCT, PRODUCT]
    law, wrong = (
        independent(*[oracle.child(each, parents)] * 3) for each in (setup, setup.but(tournament=1))
    )
    assert_follows(harness.generations(setup, parents, 20_000, 1), law, unlike=wrong)


@pytest.mark.parametrize(
    ("depth", "parents"), [(1, [SUM, PRODUCT]), (2, [A, C]), (3, [A, B]), (4, [B])]
)
def test_crossover(depth, parents):
    check(CROSS.but(depth=depth), parents, {"cross_below": F(9, 10)})


def test_each_parent_of_a_crossover_wins_its_own_tournament():
    check(CROSS.but(depth=3, tournament=2), [A, B, C], {"tournament": 3}, 30_000)


@pytest.mark.parametrize("depth", [5, 6, 7, 8, 9, 10, 11])
def test_crossover_across_word_boundaries(depth):
    parents = [along((2,) * depth, route(depth, 1)), along(route(depth - 1, 2))]
    check(CROSS.but(depth=depth), parents, {"depth": depth + 1}, 30_000)


@pytest.mark.parametrize(("depth", "parent"), [(1, "c"), (2, A), (3, "c"), (3, B)])
def test_limb_mutation(depth, parent):
    check(LIMB.but(depth=depth), [parent], {"mutate_below": F(19, 20), "cross_below": 0})


@pytest.mark.parametrize("depth", [7, 8, 11])
def test_limb_mutation_across_word_boundaries(depth):
    path = route(depth, 3)
    parent = along(path)
    kept = labels(parent, path)

    def law(limit):
        def renewed(cut):
            if cut != path[: len(cut)]:
                return surely(kept)
            limbs = then(uniform(range(limit - len(cut) + 1)), lambda most: grown_labels(0, most))
            return image(limbs, kept[: len(cut)].__add__)

        return then(uniform(paths(parent)), renewed)

    counts = harness.children(LIMB.but(depth=depth), [parent], 15_000, 1)
    assert_follows(
        image(counts, lambda tree: labels(tree, path)), law(depth), unlike=law(depth + 2)
    )


@pytest.mark.parametrize("rate", [None, F(1, 2), F(1, 200), F(2, 3), 0, 1])
def test_node_mutation(rate):
    setup = NODES.but(depth=3) if rate is None else NODES.but(depth=3, node_rate=rate)
    check(setup, [B, "c"], {"node_rate": abs(setup.node_rate - F(1, 50))})


@pytest.mark.parametrize("path", [(1,) * 7, (2,) * 8, route(11, 4)], ids=len)
def test_node_mutation_across_word_boundaries(path):
    check(NODES.but(depth=len(path)), [along(path)], {"node_rate": F(11, 50)}, 50_000)


def test_node_mutation_of_a_full_tree_swaps_each_operator_alike():
    parent = full(8, lambda _: "+")
    counts = harness.children(NODES.but(node_rate=F(1, 10)), [parent], 1_000, 1)
    inner = [path for path in paths(parent) if len(path) < 8]
    swaps = [(p, n) for tree, n in counts.items() for p in inner if at(tree, p)[0] == "*"]
    places = Counter(path for path, times in swaps for _ in range(times))
    assert_follows(places, uniform(inner), unlike=uniform(inner + inner[:64]))

    def binomial(rate):
        return {k: comb(255, k) * rate**k * (1 - rate) ** (255 - k) for k in range(256)}

    totals = image(counts, lambda tree: str(tree).count("*"))
    assert_follows(totals, binomial(F(1, 10)), unlike=binomial(F(3, 25)))


@pytest.mark.parametrize(
    ("given", "wrong"),
    [
        ({}, {"cross_below": F(17, 20)}),
        ({}, {"limb_rate": F(21, 50)}),
        ({"mutate_below": F(1, 10), "cross_below": F(3, 10)}, {"cross_below": F(2, 5)}),
        ({"mutate_below": F(3, 5), "cross_below": F(1, 5)}, {"cross_below": F(4, 5)}),
        ({"limb_rate": F(1, 5), "node_rate": F(7, 10)}, {"limb_rate": F(1, 4)}),
    ],
    ids=str,
)
def test_the_mix_of_operators(given, wrong):
    check(ANY.but(depth=2, **given), [A, C, "c"], wrong)


@pytest.mark.parametrize(("most", "wrong"), [(7, 9), (8, 9), (9, 8), (14, 15)])
def test_a_child_over_max_nodes_is_its_first_parent(most, wrong):
    parents = [A, C] if most < 14 else [("+", C, A)]
    check(ANY.but(depth=3, max_nodes=most), parents, {"max_nodes": wrong}, 100_000)


def test_max_nodes_counts_the_nodes_of_every_word():
    parents = [along((2,) * 10), along(route(10, 1))]
    check(CROSS.but(depth=11, max_nodes=21), parents, {"max_nodes": 23}, 30_000)


@pytest.mark.parametrize(
    ("setup", "wrong"),
    [
        (Setup(population=1, tournament=1, max_generations=6), {"node_rate": F(1, 4)}),
        (Setup(population=2, tournament=2, max_generations=1), {"tournament": 1}),
    ],
    ids=repr,
)
def test_short_runs(setup, wrong):
    setup = setup.but(depth=2, islands=1, min_init_depth=1, max_init_depth=2)
    runs = maxproblem.evolve(harness.real(setup), runs=200_000, rng=1, workers=1)
    found = zip(runs.best_values.tolist(), runs.generations.tolist(), strict=True)
    assert_follows(found, oracle.endings(setup), unlike=oracle.endings(setup.but(**wrong)))


@pytest.mark.parametrize("depth", range(12))
def test_evolved_trees_stay_whole_and_keep_their_values(depth):
    setup = Setup(depth=depth, population=40, max_init_depth=min(depth, 9), tournament=2)
    for generations in (1, 2, 150):
        counts = harness.after(setup, generations, depth)  # which checks each tree and its float
        assert counts.total() == 40
        assert max(map(oracle.depth, counts)) <= depth
    for tree in list(counts)[:3]:
        assert oracle.value(tree, 0.5) == pytest.approx(oracle.value(tree), rel=1e-12)


def test_evolved_trees_stay_within_max_nodes():
    assert max(map(size, harness.after(Setup(max_nodes=70), 300, 1))) == 69


@pytest.mark.parametrize("depth", range(3, 12))
def test_the_float_of_a_mutant_of_an_optimum_tells_whether_it_is_optimal(depth):
    best = full(depth, lambda height: "+" if height < 4 else "*")
    parent = replaced(best, route(depth - 1, 1), PRODUCT)
    setup = CROSS.but(depth=depth)
    mutants = harness.children(setup, [best, parent], 3_000 >> max(depth - 5, 0), 1)
    goal = oracle.optimum(depth)
    verdicts = {(oracle.value(tree, 0.5) == goal, exact(tree) == goal) for tree in mutants}
    assert verdicts == {(True, True), (False, False)}


@functools.cache
def exact(tree):
    if tree == "c":
        return F(1, 2)
    return exact(tree[1]) + exact(tree[2]) if tree[0] == "+" else exact(tree[1]) * exact(tree[2])


@pytest.mark.parametrize(("depth", "budget"), [(3, 2), (4, 15), (5, 80), (6, 400)])
def test_a_run_is_solved_exactly_when_its_tree_is_optimal(depth, budget):
    runs = maxproblem.evolve(
        depth, population=30, islands=2, max_generations=budget, runs=200, rng=1
    )
    values = [exact(harness.nested(tree)) for tree in runs.best_trees]
    assert runs.solved.tolist() == [value == oracle.optimum(depth) for value in values]
    assert runs.best_values.tolist() == pytest.approx(values, rel=1e-12)
    assert 0 < runs.solved.sum() < 200
