"""Whole mating events and short runs, through `pt.evolve`, against the oracle's exact laws."""

from fractions import Fraction as F

import networkx as nx
import pytest

from tests import evolution_harness as harness
from tests import evolution_oracle as oracle
from tests.evolution_harness import tree_of
from tests.evolution_oracle import InheritedCrossover, MarkovCrossover, MarkovSampler, Setup
from tests.laws import assert_follows, image

ZERO, ONE, TWO = map(tree_of, ["(Sto Rcl)", "(+ Rcl 1)", "(+ (Sto 1) Rcl)"])
TWIN, THREE = tree_of("(Sto (+ 1 1))"), tree_of("(+ 1 (+ 1 1))")
STACK, SUM, NOTHING = map(tree_of, ["(Sto (Sto 1))", "(+ 1 1)", "(+ Rcl Rcl)"])


def seen(ending):
    """The root has no edge above it, so its level cannot be seen."""
    population, *rest = ending
    return tuple(oracle.relabelled(tree, oracle.kind(tree)) for tree in population), *rest


def check(setup, wrong, draws=150_000):
    law, other = (image(oracle.endings(each), seen) for each in (setup, setup.but(**wrong)))
    assert_follows(harness.endings(setup, draws, 1), law, unlike=other)


@pytest.mark.parametrize(("ties", "other"), [(None, "children"), ("children", "parents")])
@pytest.mark.parametrize(
    ("parents", "given"),
    [
        ([ZERO, ONE], {}),
        ([ONE, ONE], {}),
        ([TWO, TWIN], {"mutation_rate": 0}),
        ([SUM, ZERO], {"crossover_rate": F(1, 2)}),
        ([THREE, TWO], {"mutation_rate": 0}),
        (
            [SUM, STACK],
            {"crossover": MarkovCrossover(new_size=5, strong=F(1, 2)), "mutation_rate": 0},
        ),
        ([TWO, SUM], {"crossover": MarkovCrossover(binding="Ts*"), "mutation_rate": 0}),
    ],
    ids=str,
)
def test_the_best_two_of_four_survive(parents, given, ties, other):
    setup = Setup(size=6, init=parents, max_matings=1, **given)
    check(setup.but(ties=ties) if ties else setup, {"ties": other})


def test_a_child_too_small_to_win_may_still_win_by_its_new_subtree():
    crossover = MarkovCrossover(binding="Ts*", new_size=5)
    setup = Setup(size=6, init=[SUM, SUM], crossover=crossover, max_matings=1, mutation_rate=0)
    check(setup, {"crossover": crossover.but(new_size=6)})


@pytest.mark.parametrize(
    ("target", "parents", "given", "wrong"),
    [
        (3, [TWO, TWIN], {}, {"ties": "children"}),
        (3, [TWO, TWIN], {"ties": "children"}, {"target": 4}),
        (2, [TWIN, THREE], {}, {"target": None}),
        (2, [TWO, TWIN], {"ties": "children"}, {"ties": "parents"}),
        (1, [THREE, STACK], {}, {"target": 2}),
        (4, [ZERO, ONE], {"mutation_rate": F(1, 2)}, {"target": None}),
    ],
    ids=str,
)
def test_a_target_prefers_the_nearer_tree_and_then_the_smaller(target, parents, given, wrong):
    setup = Setup(size=6, init=parents, target=target, max_matings=1, mutation_rate=0)
    check(setup.but(**given), wrong)


#: Both children of any two members are ``1``, and replace them, so the result shows who mated.
MARKING = Setup(size=3, init=["Rcl"], max_matings=1, mutation=MarkovSampler(one=1), mutation_rate=1)
ODD = nx.Graph([("d", "a", {"weight": 9}), ("a", "a"), ("a", "b"), ("b", "c"), ("a", "c")])
DIRECTED = nx.DiGraph([(3, 0), (0, 1), (0, 2), (1, 2), (2, 0), (2, 3)])


@pytest.mark.parametrize(
    ("graph", "wrong"),
    [
        (None, nx.complement(nx.path_graph(20))),
        (nx.complete_graph(20), nx.turan_graph(20, 19)),
        (nx.lollipop_graph(5, 4), nx.complete_graph(9)),
        (ODD, nx.complete_graph(4)),
        (nx.MultiGraph([(0, 1), (0, 1), (0, 2), (1, 2), (2, 3)]), nx.complete_graph(4)),
        (DIRECTED, DIRECTED.reverse()),
    ],
    ids=["none", "complete", "lollipop", "weights and loops", "parallel edges", "directed"],
)
def test_who_mates(graph, wrong):
    check(MARKING.but(population=len(wrong), topology=graph), {"topology": wrong})


CROWD = Setup(size=6, init=[ZERO, SUM, ONE, STACK], max_matings=1, mutation_rate=0)


@pytest.mark.parametrize("graph", [None, ODD, DIRECTED], ids=["none", "odd", "directed"])
@pytest.mark.parametrize("ties", ["parents", "children"])
def test_where_the_survivors_go(graph, ties):
    check(CROWD.but(topology=graph, ties=ties), {"topology": nx.cycle_graph(4)})


def test_the_complete_graph_is_the_plain_ga():
    plain = Setup(size=5, init=[ZERO, SUM, ONE], max_matings=2, mutation_rate=0)
    counts = harness.endings(plain.but(topology=nx.complete_graph(3)), 150_000, 1)
    wrong = oracle.endings(plain.but(topology=nx.path_graph(3)))
    assert_follows(counts, oracle.endings(plain), unlike=wrong)


@pytest.mark.parametrize(
    ("setup", "wrong"),
    [
        (Setup(size=3, population=2, max_matings=4), {"mutation_rate": F(2, 5)}),
        (Setup(size=3, population=3, max_matings=2, ties="children"), {"ties": "parents"}),
        (Setup(size=5, population=2, max_matings=0), {"init": MarkovSampler(store=F(9, 20))}),
        (Setup(size=4, init=[ZERO, ONE], population=5, max_matings=0), {"population": 4}),
        (
            Setup(size=4, init=[STACK, ONE], max_matings=3, mutation_rate=0, ties="children").but(
                crossover=MarkovCrossover(weak=F(1, 4), new_size=1)
            ),
            {"crossover": MarkovCrossover(weak=F(1, 3), new_size=1)},
        ),
    ],
    ids=repr,
)
def test_short_runs(setup, wrong):
    check(setup, wrong)


INHERITED = InheritedCrossover(levels=(F(1, 5), F(9, 10)), redraw_rate=0)


@pytest.mark.parametrize(
    ("crossover", "parents", "given", "wrong"),
    [
        (INHERITED, [NOTHING, ONE], {}, {"neutral": True}),
        (INHERITED.but(neutral=True), [NOTHING, ONE], {}, {"neutral": False}),
        (INHERITED, [NOTHING, "1"], {}, {"neutral": True}),
        (INHERITED, [NOTHING, ZERO], {"size": 3}, {"levels": (F(1, 2), F(9, 10))}),
        (INHERITED, [NOTHING, ZERO], {"max_matings": 2}, {"neutral": True}),
        (INHERITED, [ONE, ZERO], {"mutation_rate": F(1, 2)}, {"neutral": True}),
        (InheritedCrossover(levels=INHERITED.levels), [ONE, ZERO], {}, {"redraw_rate": 0}),
        (INHERITED.but(levels=(F(1, 10), F(1, 3), 1)), [ONE, "1"], {}, {"neutral": True}),
        (InheritedCrossover(), [ZERO, "1"], {"max_matings": 0}, {"levels": (F(1, 2),) * 15}),
    ],
    ids=lambda each: repr(each) if isinstance(each, InheritedCrossover) else "",
)
def test_inherited_strengths(crossover, parents, given, wrong):
    setup = Setup(size=5, init=parents, max_matings=1, mutation_rate=0, ties="children")
    check(setup.but(crossover=crossover, **given), {"crossover": crossover.but(**wrong)})
