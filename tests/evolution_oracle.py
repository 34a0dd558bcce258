"""The exact laws of the GA of Ashlock and Lathrop (1996), sharing no code with the package.

Trees are those of `tests.oracles`. A *path* leads from the root to a node, by the indices of
operands. Where strengths are inherited, each label ends in that of the edge above it: ``"Sto:1"``
has level 1. The settings have the names of the package's, and the papers' defaults.
"""

import functools
import itertools
from fractions import Fraction

from tests import oracles
from tests.laws import Settings, either, image, independent, surely, then, uniform, weighted
from tests.oracles import label, operands

HALF = Fraction(1, 2)


class MarkovSampler(Settings):
    family, root_store, store, one = "T", True, HALF, HALF


class UniformSampler(Settings):
    family = "T"


class MarkovCrossover(Settings):
    binding, strong, weak, weakest = "Ts", Fraction(95, 100), Fraction(5, 100), Fraction(1, 100)
    new_size, generator, in_context, edges, one_sided = 3, None, False, "tree", False


class InheritedCrossover(Settings):
    levels = tuple(Fraction(5, 100) + Fraction(90, 100) * step / 15 for step in range(16))
    redraw_rate, neutral = HALF, False


class Setup(Settings):
    size = population = target = topology = crossover = None
    init = mutation = MarkovSampler()
    max_matings, crossover_rate, mutation_rate, chop_left, ties = 25_000, 1, HALF, HALF, "parents"


@functools.cache
def size(tree):
    return 1 + sum(map(size, operands(tree)))


def paths(tree):
    """Return the path to each node, in the order in which the nodes finish."""
    parts = enumerate(operands(tree), 1)
    return [*((index, *path) for index, part in parts for path in paths(part)), ()]


def at(tree, path):
    for index in path:
        tree = tree[index]
    return tree


def replaced(tree, path, new):
    if not path:
        return new
    return (*tree[: path[0]], replaced(tree[path[0]], path[1:], new), *tree[path[0] + 1 :])


def relabelled(tree, name):
    return (name, *tree[1:]) if operands(tree) else name


def kind(tree):
    return label(tree).partition(":")[0]


def bare(tree):
    """Return the tree without its levels."""
    return (kind(tree), *map(bare, tree[1:])) if operands(tree) else kind(tree)


def has_store(tree):
    return "Sto" in str(tree)


def store_chance(sampler, nodes, parent):
    """Return the chance that section 4.1 starts a subtree of two or more nodes with ``Sto``."""
    if nodes == 2:
        return 1
    if "s" in sampler.family and (nodes == 3 or parent == "Sto"):
        return 0
    return sampler.store if parent or sampler.root_store else 0


@functools.cache
def grown(sampler, nodes, parent=None, stored=False):
    """Return the law of a new subtree below `parent`; `stored` is whether a Sto has finished."""
    if isinstance(sampler, UniformSampler):
        assert (parent, stored) == (None, False)
        return uniform(oracles.family_trees(nodes, sampler.family))
    if nodes == 1 and "*" in sampler.family:
        return surely("Rcl" if stored else "1")
    if nodes == 1:
        return either(sampler.one, surely("1"), surely("Rcl"))

    def added(left):
        rights = grown(sampler, nodes - 1 - size(left), "+", stored or has_store(left))
        return image(rights, lambda right: ("+", left, right))

    chance, stores, sums = store_chance(sampler, nodes, parent), {}, {}
    if chance > 0:
        stores = image(grown(sampler, nodes - 1, "Sto", stored), lambda tree: ("Sto", tree))
    if chance < 1:
        lefts = then(uniform(range(1, nodes - 1)), lambda k: grown(sampler, k, "+", stored))
        sums = then(lefts, added)
    return either(chance, stores, sums)


def redrawn(setup, tree, path):
    """Return the law of the tree once the edge above one node has drawn a new level."""
    node = at(tree, path)
    names = [f"{kind(node)}:{level}" for level in range(len(setup.crossover.levels))]
    return uniform(replaced(tree, path, relabelled(node, name)) for name in names)


def with_levels(setup, law):
    """Return the law of new trees, whose edges all draw a level if strengths are inherited."""

    def drawn(tree):
        law = surely(tree)
        for path in paths(tree):
            law = then(law, functools.partial(redrawn, setup, path=path))
        return law

    return then(law, drawn) if isinstance(setup.crossover, InheritedCrossover) else law


def first_store(tree):
    """Return the path to the first Sto to finish, or None."""
    return next((path for path in paths(tree) if kind(at(tree, path)) == "Sto"), None)


def follows_a_store(tree, path):
    """Return whether some Sto finishes before the subtree at `path` starts."""
    return any(has_store(at(tree, path[:k])[1]) for k, index in enumerate(path) if index == 2)


def strength(crossover, tree, path):
    """Return the strength by which the edge above `path` is chosen."""
    parent, child = label(at(tree, path[:-1])), label(at(tree, path))
    if isinstance(crossover, InheritedCrossover):
        return 1 if crossover.neutral else crossover.levels[int(child.partition(":")[2])]
    if isinstance(crossover.binding, dict):
        return crossover.binding.get((parent, child), crossover.strong)
    if crossover.binding == "Ts*" and crossover.edges == "tree":
        return 1
    wrong_leaf = "1" if follows_a_store(tree, path) else "Rcl"
    broken = parent == child == "Sto" or (crossover.binding == "Ts*" and child == wrong_leaf)
    return crossover.weak if broken else crossover.strong


def cuts(crossover, tree):
    if crossover is None or size(tree) == 1:
        return uniform(paths(tree))
    return weighted((p, 1 / Fraction(strength(crossover, tree, p))) for p in paths(tree) if p)


def binding_chance(crossover, child, cut, donor, source):
    if crossover.binding != "Ts*":
        return strength(crossover, child, cut) if cut else 1
    single, starred = (oracles.in_family(child, family) for family in ("Ts", "T*"))
    if crossover.one_sided and has_store(donor) and first_store(donor)[: len(source)] == source:
        starred = False
    return (crossover.weakest, crossover.weak, crossover.strong)[single + starred]


@functools.cache
def new_subtrees(crossover, *context):
    family = "T" if isinstance(crossover.binding, dict) else crossover.binding
    generator = crossover.generator or MarkovSampler(family=family)
    return then(uniform(range(1, crossover.new_size + 1)), lambda k: grown(generator, k, *context))


def crossed(crossover, host, cut, donor, source):
    child = replaced(host, cut, at(donor, source))
    if not isinstance(crossover, MarkovCrossover):
        return surely(child)
    context = ()
    if crossover.in_context and cut:
        context = label(at(host, cut[:-1])), follows_a_store(host, cut)
    regrown = image(new_subtrees(crossover, *context), lambda new: replaced(host, cut, new))
    return either(binding_chance(crossover, child, cut, donor, source), surely(child), regrown)


def mutated(setup, tree):
    def renewed(path):
        news = with_levels(setup, grown(setup.mutation, size(at(tree, path))))
        return image(news, lambda new: replaced(tree, path, new))

    return then(uniform(paths(tree)), renewed)


@functools.cache
def chopped(setup, tree):
    if size(tree) <= setup.size:
        return surely(tree)
    return either(setup.chop_left, chopped(setup, tree[1]), chopped(setup, tree[-1]))


@functools.cache
def finished(setup, tree):
    """Return the law of a child that crossover has left as `tree`."""

    def drifted(tree):
        changed = then(uniform(paths(tree)), functools.partial(redrawn, setup, tree))
        return either(setup.crossover.redraw_rate, changed, surely(tree))

    law = surely(tree)
    if setup.mutation_rate:
        law = either(setup.mutation_rate, mutated(setup, tree), law)
    if isinstance(setup.crossover, InheritedCrossover) and setup.crossover.redraw_rate:
        law = then(law, drifted)
    return then(law, functools.partial(chopped, setup))


@functools.cache
def children(setup, first, second):
    """Return the joint law of the first parent's child and the second's."""
    crossover, finish = setup.crossover, functools.partial(finished, setup)

    def exchanged(points):
        a = crossed(crossover, first, points[0], second, points[1])
        b = crossed(crossover, second, points[1], first, points[0])
        return independent(then(a, finish), then(b, finish))

    copies, crosses = {}, {}
    if setup.crossover_rate < 1:
        copies = independent(finish(first), finish(second))
    if setup.crossover_rate > 0:
        crosses = then(independent(cuts(crossover, first), cuts(crossover, second)), exchanged)
    return either(setup.crossover_rate, crosses, copies)


@functools.cache
def fitness(target, tree):
    value = oracles.value(bare(tree))
    return (-abs(value - target), -size(tree)) if target else value


@functools.cache
def best_fitness(target, most):
    """Return the fitness of an optimal tree, by trying every tree."""
    best = []
    for nodes in range(1, most + 1):
        best.append(max(fitness(target, tree) for tree in oracles.all_trees(nodes)))
        if target and best[-1][0] == 0:
            break
    return max(best)


def survivors(setup, parents, young):
    """Return who takes the first parent's place and the second's."""
    four = (*parents, *young)
    score = [fitness(setup.target, tree) for tree in four]
    # Among equals the second parent comes before the first, and the first child before the second.
    order = (1, 0, 2, 3) if setup.ties == "parents" else (2, 3, 1, 0)
    kept = sorted(order, key=score.__getitem__, reverse=True)[:2]
    vacant = [place for place in sorted((0, 1), key=score.__getitem__) if place not in kept]
    heirs = dict(zip(vacant, (index for index in kept if index > 1), strict=True))
    return tuple(four[heirs.get(place, place)] for place in (0, 1))


@functools.cache
def mated(setup, *parents):
    return image(children(setup, *parents), functools.partial(survivors, setup, parents))


def couples(setup, count):
    """Return the law of the two parents' places."""
    if setup.topology is None:
        return uniform(itertools.permutations(range(count), 2))
    graph, place = setup.topology, list(setup.topology).index
    return then(uniform(graph), lambda v: uniform((place(v), place(w)) for w in graph[v] if w != v))


def endings(setup):
    """Return the law of how a run ends: its population, whether it is solved, and its matings."""
    if isinstance(setup.init, list):
        given = itertools.islice(itertools.cycle(setup.init), setup.population or len(setup.init))
        firsts = list(map(surely, given))
    else:
        firsts = [grown(setup.init, setup.size)] * setup.population
    pairs, goal = couples(setup, len(firsts)), best_fitness(setup.target, setup.size)

    def judged(population, matings):
        return population, any(fitness(setup.target, tree) == goal for tree in population), matings

    def step(state):
        population, solved, matings = state

        def event(places):
            def placed(pair):
                heirs = dict(zip(places, pair, strict=True))
                return judged(
                    tuple(heirs.get(*each) for each in enumerate(population)), matings + 1
                )

            return image(mated(setup, *(population[place] for place in places)), placed)

        return surely(state) if solved else then(pairs, event)

    law = independent(*(with_levels(setup, first) for first in firsts))
    law = image(law, lambda population: judged(population, 0))
    for _ in range(setup.max_matings):
        law = then(law, step)
    return law
