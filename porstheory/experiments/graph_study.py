"""The paper's GA with its population on a graph, against the same GA with free mating."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from porstheory.common import checks
from porstheory.common.defaults import SEED
from porstheory.experiments.topologies import NAMES, named_graph

if TYPE_CHECKING:
    from porstheory.experiments.pors_paper import Outcome

#: The design. 512 is the nearest number to the paper's 500 that a hypercube can have.
GRAPHS = ("complete", "hypercube", "torus", "cycle")
SIZES, VERTICES, RUNS, BUDGET = (15, 16, 17), 512, 100, 25_000


def graph_outcome(
    graph: str, size: int, runs: int = RUNS, seed: int = SEED, *, max_matings: int = BUDGET
) -> Outcome:
    """Return ``(solved, matings)`` for runs of `size` nodes on the named graph of 512 vertices.

    All else is as in section 4.1 of Ashlock and Lathrop (1996), with the first trees from T. The
    complete graph is the plain GA, which chooses parents by the same distribution.
    """
    solved, matings = _outcome(
        checks.one_of(graph, "graph", ("complete", *NAMES)),
        checks.whole(size, "size", 1),
        checks.whole(runs, "runs", 1),
        checks.whole(seed, "seed"),
        checks.whole(max_matings, "max_matings"),
    )
    return solved.copy(), matings.copy()


@functools.lru_cache(maxsize=64)
def _outcome(graph: str, size: int, runs: int, seed: int, max_matings: int) -> Outcome:
    from porstheory.common.seeds import derive
    from porstheory.evolution.runs import evolve

    found = evolve(
        size,
        population=VERTICES,
        topology=None if graph == "complete" else named_graph(graph, VERTICES),
        max_matings=max_matings,
        runs=runs,
        rng=derive(seed, f"graph/{graph}/{size}"),
    )
    return found.solved, found.matings
