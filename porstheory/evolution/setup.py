"""The settings of the steady-state GA, checked."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from porstheory.common import checks
from porstheory.common.defaults import POPULATION
from porstheory.evolution.crossover import Crossover, as_crossover
from porstheory.evolution.layout import MAX_SIZE
from porstheory.evolution.sampler import Sampler, as_sampler, checked_size
from porstheory.theory.maximum import max_value
from porstheory.trees.tree import Tree, as_tree

if TYPE_CHECKING:
    import networkx as nx

    from porstheory.evolution.topology import Topology

#: The most trees in a population.
MAX_POPULATION = 1_000_000
#: The most mating events in a run.
MAX_MATINGS = 10**12


@dataclass(frozen=True, init=False, eq=False)
class Setup:
    """One set-up of the GA of Ashlock and Lathrop (1996), section 4.1. The defaults are theirs.

    A mating event copies two distinct members, crosses the copies, mutates and chops each, and
    keeps the best two of the four. A run ends when a tree is optimal, or the budget is spent.

    Parameters
    ----------
    size : int
        The size of the first trees, and the most nodes that chopping leaves. With a `target` it
        may be left out, and is then the size of Lemma 8's tree.
    init : sampler, str or list of trees
        The first population: from a sampler, from the generator of the family with this name,
        ``"uniform"`` on T, or the given trees, repeated in order if the population is larger.
    population : int, optional
        By default 500, or the number of vertices in `topology`, or of the given trees.
    max_matings : int
        A run's budget of mating events.
    crossover : MarkovCrossover, InheritedCrossover or str
        ``"plain"`` exchanges subtrees at nodes chosen uniformly, the root included. ``"Ts"``,
        ``"Ts*"`` and ``"inherited"`` name the other kinds with their defaults.
    crossover_rate : float
        The chance that a mating event has a crossover.
    mutation : sampler or str
        Grows the subtree of equal size that replaces one chosen uniformly.
    mutation_rate : float
        The chance that a child is mutated.
    chop_left : float
        The chance that chopping a ``+`` keeps its left operand.
    ties : {"parents", "children"}
        Who survives when a parent and a child are equally fit.
    target : int, optional
        Seek a minimal description of this number, not the largest value. The fitter tree is the
        nearer in value, and then the smaller. A tree is optimal if it has m(target) nodes.
    topology : networkx graph, optional
        A member lives at each vertex. The first parent is uniform over the vertices, and its mate
        over its neighbours (its successors, in a directed graph). Weights and loops are ignored.
    """

    size: int
    init: Sampler | tuple[Tree, ...]
    population: int
    max_matings: int
    crossover: Crossover
    crossover_rate: float
    mutation: Sampler
    mutation_rate: float
    chop_left: float
    ties: str
    target: int | None
    #: m(target), if there is a target.
    target_size: int | None
    topology: Topology | None

    def __init__(
        self,
        size: int | None = None,
        *,
        init: Sampler | str | Iterable[Tree | str] = "T",
        population: int | None = None,
        max_matings: int = 25_000,
        crossover: Crossover | str = "plain",
        crossover_rate: float = 1.0,
        mutation: Sampler | str = "T",
        mutation_rate: float = 0.5,
        chop_left: float = 0.5,
        ties: str = "parents",
        target: int | None = None,
        topology: nx.Graph | None = None,
    ) -> None:
        target = None if target is None else _checked_target(target)
        vars(self).update(
            size=checked_size(_roomy_size(target) if size is None and target else size),
            max_matings=checks.whole(max_matings, "max_matings", 0, MAX_MATINGS),
            crossover=as_crossover(crossover),
            crossover_rate=checks.probability(crossover_rate, "crossover_rate"),
            mutation=as_sampler(mutation, "mutation"),
            mutation_rate=checks.probability(mutation_rate, "mutation_rate"),
            chop_left=checks.probability(chop_left, "chop_left"),
            ties=checks.one_of(ties, "rule for ties", ("parents", "children")),
            target=target,
            topology=_topology(topology),
        )
        vars(self)["init"] = _start(init, self.size)
        vars(self)["population"] = self._population(population)
        vars(self)["target_size"] = target and _target_size(target, self.size)

    def settings(self) -> dict[str, Any]:
        """Return all that decides the results, bar the seed, as JSON holds it."""
        settings = {
            name: value.settings() if hasattr(value, "settings") else value
            for name, value in vars(self).items()
        }
        if isinstance(self.init, tuple):
            digest = hashlib.sha256(" ".join(tree.code for tree in self.init).encode()).hexdigest()
            settings["init"] = {"kind": "given", "trees": len(self.init), "sha256": digest}
        return settings

    def _population(self, asked: int | None) -> int:
        given = len(self.init) if isinstance(self.init, tuple) else 0
        vertices = self.topology.vertices if self.topology else 0
        usual = vertices or given or POPULATION
        count = checks.whole(usual if asked is None else asked, "population", 2, MAX_POPULATION)
        if vertices and count != vertices:
            raise checks.InputError(f"population is {count}, but the graph has {vertices} vertices")
        if given > count:
            raise checks.InputError(f"population is {count}, but init has {given} trees")
        return count


def _topology(graph: nx.Graph | None) -> Topology | None:
    if graph is None:
        return None
    from porstheory.evolution.topology import Topology

    return Topology.of(graph)


def _start(init: object, size: int) -> Sampler | tuple[Tree, ...]:
    if isinstance(init, str) or not isinstance(init, Iterable):
        return as_sampler(init, "init")
    trees = tuple(map(as_tree, checks.listed(init, "init", 1, MAX_POPULATION)))
    for number, tree in enumerate(trees, 1):
        if tree.size > size:
            raise checks.InputError(f"tree {number} of init has {tree.size} nodes, over {size}")
    return trees


def _checked_target(target: int) -> int:
    from porstheory.theory.minimal import MAX_VALUE

    return checks.whole(target, "target", 1, MAX_VALUE, "the fewest nodes are known only that far")


def _roomy_size(target: int) -> int:
    from porstheory.theory.bounds import binary_tree

    return min(binary_tree(target).size, MAX_SIZE)


def _target_size(target: int, size: int) -> int:
    from porstheory.theory.minimal import min_size

    if target > (most := max_value(size)):  # spare the search for m(target)
        raise checks.InputError(f"size is {size}, whose largest value is {most}, not {target}")
    least = min_size(target)
    if least > size:
        raise checks.InputError(f"size is {size}, but the value {target} needs {least} nodes")
    return least
