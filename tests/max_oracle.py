"""The exact laws of the GP of Barton and Pryor (2002), sharing no code with the package.

A tree is ``"c"`` or ``(operator, left, right)``. The settings have the names of the package's, and
the defaults of Tables 2 and 3.
"""

import functools
import itertools
from fractions import Fraction

from tests.evolution_oracle import at, paths, replaced, size
from tests.laws import Settings, either, image, independent, surely, then, uniform

HALF = Fraction(1, 2)


class Setup(Settings):
    depth, population, islands, tournament = 8, 100, 8, 4
    min_init_depth, max_init_depth, max_nodes, max_generations = 3, 5, None, None
    mutate_below, cross_below, limb_rate, node_rate = HALF, Fraction(9, 10), HALF, Fraction(1, 5)


@functools.cache
def depth(tree):
    return 0 if tree == "c" else 1 + max(depth(tree[1]), depth(tree[2]))


def value(tree, leaf=HALF):
    if tree == "c":
        return leaf
    left, right = value(tree[1], leaf), value(tree[2], leaf)
    return left + right if tree[0] == "+" else left * right


@functools.cache
def optimum(levels):
    """Both operators rise with their operands, so the best tree has the best operands."""
    return max(2 * optimum(levels - 1), optimum(levels - 1) ** 2) if levels else HALF


def nodes(least, greatest):
    """Return the law of a new node, `least` and `greatest` levels above those two depths."""
    return uniform("c" if greatest == 0 else "+*" if least > 0 else "+*c")


@functools.cache
def grown(least, greatest):
    def completed(node):
        if node == "c":
            return surely(node)
        below = grown(least - 1, greatest - 1)
        return independent(surely(node), below, below)

    return then(nodes(least, greatest), completed)


def selected(setup, population):
    """Return the law of a tournament's winner: the first of the fittest among distinct entrants."""
    values = {tree: value(tree) for tree in population}
    return uniform(
        max(entrants, key=values.get)
        for entrants in itertools.permutations(population, setup.tournament)
    )


def crossed(setup, first, second):
    def child(cut, source):
        limb = at(second, source)
        return replaced(first, cut, limb) if len(cut) + depth(limb) <= setup.depth else first

    return uniform(itertools.starmap(child, itertools.product(paths(first), paths(second))))


def limb_mutated(setup, tree):
    def renewed(cut):
        limbs = then(uniform(range(setup.depth - len(cut) + 1)), lambda most: grown(0, most))
        return image(limbs, lambda limb: replaced(tree, cut, limb))

    return then(uniform(paths(tree)), renewed)


def node_mutated(setup, tree):
    if tree == "c":
        return surely(tree)
    node = either(setup.node_rate, surely("+" if tree[0] == "*" else "*"), surely(tree[0]))
    return independent(node, node_mutated(setup, tree[1]), node_mutated(setup, tree[2]))


def child(setup, population):
    """Return the law of one member of the next generation (the report's Figure 2)."""
    parents = selected(setup, population)
    crossing = max(setup.cross_below - setup.mutate_below, 0)
    operators = {
        lambda tree: limb_mutated(setup, tree): setup.mutate_below * setup.limb_rate,
        lambda tree: node_mutated(setup, tree): setup.mutate_below * (1 - setup.limb_rate),
        lambda tree: then(parents, lambda mate: crossed(setup, tree, mate)): crossing,
        surely: 1 - setup.mutate_below - crossing,
    }
    operators = {operator: chance for operator, chance in operators.items() if chance}

    def bred(first):
        law = then(operators, lambda operator: operator(first))
        if setup.max_nodes is None:
            return law
        return image(law, lambda tree: tree if size(tree) <= setup.max_nodes else first)

    return then(parents, bred)


def endings(setup):
    """Return the law of how a run on one island ends: its best value and its generations."""

    def noted(population, best, generation):
        return tuple(sorted(population, key=str)), max(best, *map(value, population)), generation

    @functools.cache
    def following(population):
        law = independent(*[child(setup, population)] * setup.population)
        return image(law, lambda trees: tuple(sorted(trees, key=str)))

    def step(state):
        population, best, generation = state
        if best == optimum(setup.depth):
            return surely(state)
        return image(following(population), lambda trees: noted(trees, best, generation + 1))

    law = independent(*[grown(setup.min_init_depth, setup.max_init_depth)] * setup.population)
    law = image(law, lambda population: noted(population, 0, 0))
    noted = functools.cache(noted)
    for _ in range(setup.max_generations):
        law = then(law, step)
    return image(law, lambda state: state[1:])
