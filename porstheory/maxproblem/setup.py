"""The settings of the parallel GP of Barton and Pryor (2002), checked."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from porstheory.common import checks

#: The greatest depth of an evolved tree. At depth 12 the optimum, 2^1024, is past any float.
MAX_DEPTH = 11
#: The most trees, over all islands.
MAX_TREES = 1_000_000
#: The most generations in a run.
MAX_GENERATIONS = 10**9

_CHANCES = ("mutate_below", "cross_below", "limb_rate", "node_rate", "send_rate")


@dataclass(frozen=True)
class Setup:
    """One set-up of the GP, for ``+`` and ``*`` over 0.5. The defaults are Tables 2 and 3.

    Parameters
    ----------
    depth : int
        MAXTREEDEPTH, with the root at depth 0. It fixes ANSWER, which is ``optimum(depth)``.
    population : int
        POPSIZE, the number of trees on each island.
    islands : int
        PROCESS less one, for the master.
    min_init_depth, max_init_depth : int, optional
        MININITDEPTH and MAXINITDEPTH. By default 3 and 5, or as near as the depth allows.
    max_nodes : int, optional
        MAXNODES. A larger child is replaced by its first parent. By default it is 2^(depth + 1),
        which no tree reaches.
    tournament : int
        SELECTNUM: the fittest of this many distinct trees is selected.
    mutate_below, cross_below : float
        PROBMU and PROBCR, thresholds on one uniform draw. Below the first a child is a mutant,
        else below the second a crossover, and else a copy.
    limb_rate : float
        PROBLB, the share of mutations that grow a new limb. The others swap nodes.
    node_rate : float
        PROBND (or PROBNS), the chance that such a mutation swaps any one ``+`` or ``*``.
    accept_after : int
        USEGLOBALITER: an island accepts the global best only in later generations.
    send_rate : float
        PROBSND, the chance that a send reaches any one island.
    send_interval : int
        SENDTIME: the master sends once more than this many generations have passed.
    max_generations : int, optional
        A run's budget; the report has none. By default it is 5,000, tripled for each level of
        depth past 8.
    """

    depth: int = 8
    _: KW_ONLY
    population: int = 100
    islands: int = 8
    min_init_depth: int | None = None
    max_init_depth: int | None = None
    max_nodes: int | None = None
    tournament: int = 4
    mutate_below: float = 0.5
    cross_below: float = 0.9
    limb_rate: float = 0.5
    node_rate: float = 0.2
    accept_after: int = 50
    send_rate: float = 0.5
    send_interval: int = 30
    max_generations: int | None = None

    def __post_init__(self) -> None:
        def settle(
            name: str, least: int, most: int, default: int | None = None, hint: str = ""
        ) -> int:
            given = getattr(self, name)
            number = checks.whole(default if given is None else given, name, least, most, hint)
            vars(self)[name] = number
            return number

        depth = settle("depth", 0, MAX_DEPTH, hint="deeper trees have values past any float")
        population = settle("population", 1, MAX_TREES)
        settle("islands", 1, MAX_TREES // population, hint=f"{MAX_TREES:,} trees is the limit")
        settle("tournament", 1, population, hint="its trees are distinct members of a population")
        asked = 0 if self.min_init_depth is None else settle("min_init_depth", 0, depth)
        deepest = settle("max_init_depth", asked, depth, min(max(5, asked), depth))
        settle("min_init_depth", 0, deepest, min(3, deepest))
        settle("max_nodes", 2 ** (deepest + 1) - 1, 2**62, 2 ** (depth + 1))
        settle("accept_after", 0, MAX_GENERATIONS)
        settle("send_interval", 0, MAX_GENERATIONS)
        settle("max_generations", 0, MAX_GENERATIONS, 5_000 * 3 ** max(depth - 8, 0))
        vars(self).update({name: checks.probability(vars(self)[name], name) for name in _CHANCES})

    def settings(self) -> dict[str, Any]:
        """Return all that decides the results, bar the seed, as JSON holds it."""
        return dict(vars(self))
