"""The findings in the Results and Conclusions of Barton and Pryor (2002), and their tables.

A finding that the report's 500 runs left open states how many should decide it. Every set-up that
it compares then gets that many in a second sample, which has random streams of its own.
"""

from __future__ import annotations

import dataclasses
import functools
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from porstheory.claims.intervals import (
    ALIKE,
    CONFIDENCE,
    FASTER,
    MARGIN,
    MUCH_SLOWER,
    SLOWER,
    Region,
    deeper,
    in_words,
    judged,
    runs_to_decide,
)
from porstheory.claims.ledger import MAX_PAPER, Finding, claim_named
from porstheory.common.defaults import SEED
from porstheory.experiments import max_study
from porstheory.experiments.max_study import FOLDER, RUNS, SWEEPS, Counts, Study, setup_at
from porstheory.maxproblem.tree import ARITY, Tree
from porstheory.papers.barton2002 import claim
from porstheory.papers.barton2002.judging import MOST_CAPPED, NEVER, never_solves, ratios_within
from porstheory.papers.barton2002.sweeps import (
    UNITS,
    all_sweeps,
    capped_share,
    method_sentence,
    sweep_figure,
)
from porstheory.papers.on_demand import run_tables, seeds, statistics
from porstheory.tables.model import Cell, Column, Plot, Table
from porstheory.tables.registry import entry
from porstheory.tables.verdicts import verdict_table
from porstheory.trees import shape

#: An effect is little, or slight, within the factor `MARGIN`, and strong beyond this one.
STRONG = 2
_SLIGHTLY_FASTER, _STRONGLY_SLOWER = (1 / MARGIN, 1), (STRONG, math.inf)

Test = Callable[[Study], Finding]
#: A parameter and two of its values: the time at the first is divided by that at the second.
_Pair = tuple[str, float, float]

#: The test of each finding, by its id in the ledger, for a study of any size and seed.
TESTS: dict[str, Test] = {}
# The runs that the open findings ask for, at each value of a parameter.
_deciding: list[tuple[int, str, float]] = []


def second_sample(runs: int = RUNS, seed: int = SEED) -> Counts:
    """Return the runs of each set-up in the second sample.

    Their numbers follow from the 500 runs of the default seed, so another seed has none, and nor
    has a smaller study.
    """
    if runs < RUNS or seed != SEED:
        return {}
    most = {setup_at(parameter, value): count for count, parameter, value in sorted(_deciding)}
    return {setup: count for setup, count in most.items() if count > runs}


@functools.cache
def _study(folder: Path) -> Study:
    return max_study.study(folder=folder, second=second_sample())


def _finding(id: str, place: str, statement: str) -> Callable[[Test], Test]:
    """Enter a test in the ledger, where it is judged on the default study."""

    def register(test: Test) -> Test:
        TESTS[id] = test
        enter = claim(id, place, statement, kind="study")
        enter(lambda deep: test(_study(max_study.FOLDER.absolute())))
        return test

    return register


def _comparison(
    id: str,
    place: str,
    statement: str,
    pairs: Sequence[_Pair],
    region: Region,
    *,
    some: bool = False,
    deciding: int | None = None,
) -> None:
    """Enter the finding that the ratios of some pairs' times lie in a region.

    `deciding` comes from the ratio that the first sample left least settled: from its interval's
    width, and the gap between its estimate and the region's edge, both in its logarithm.
    """
    if deciding:
        _deciding.extend((deciding, name, value) for name, *values in pairs for value in values)

    @_finding(id, place, statement)
    def test(study: Study) -> Finding:
        setups = [(setup_at(name, above), setup_at(name, below)) for name, above, below in pairs]
        return ratios_within(study, setups, region, some=some, deciding=deciding)


def _pairs(parameter: str, values: Iterable[tuple[float, float]]) -> list[_Pair]:
    return [(parameter, first, second) for first, second in values]


def _all_pairs(parameter: str, least: float = 0, most: float = math.inf) -> list[_Pair]:
    values = [value for value in SWEEPS[parameter].values if least <= value <= most]
    return _pairs(parameter, itertools.combinations(values, 2))


def _both_ways(pairs: list[_Pair]) -> list[_Pair]:
    return pairs + [(parameter, second, first) for parameter, first, second in pairs]


_comparison(
    "max-selectnum-plateau",
    "Results, Figure 11",
    "Past about a tenth of the population, the size of the tournament has little effect. We read: "
    "any two values of SELECTNUM from 10 to 40 are alike.",
    _all_pairs("SELECTNUM", least=10),
    ALIKE,
)
_comparison(
    "max-mutation-slows",
    "Results, Figure 12",
    "The time grows with the chance of mutation. We read: from PROBMU = 0.1, 0.3 and 0.5, a rise "
    "of 0.4 takes longer.",
    _pairs("PROBMU", [(0.5, 0.1), (0.7, 0.3), (0.9, 0.5)]),
    SLOWER,
    deciding=runs_to_decide(RUNS, half_width=0.147, gap=0.137),
)


@_finding(
    "max-mutation-alone",
    "Results, Figure 12",
    "With PROBMU above 0.9, hours of search find no solution. We read: at PROBMU = 1 almost no run "
    "is solved within our cap, which is far shorter.",
)
def _mutation_alone(study: Study) -> Finding:
    return never_solves(study, setup_at("PROBMU", 1))


@_finding(
    "max-crossover-alone",
    "Results, Figure 12",
    "Crossover without mutation cannot solve depth 8. We read: at PROBMU = 0 almost no run is "
    "solved. (Our trial runs had shown otherwise before this test was written.)",
)
def _crossover_alone(study: Study) -> Finding:
    return never_solves(study, setup_at("PROBMU", 0))


_comparison(
    "max-reproduction-slows",
    "Results, Figure 13",
    "Convergence is slower when most children are copies. We read: at PROBMU = 0.1, PROBCR = 0.2 "
    "and 0.4 take longer than 0.9.",
    _pairs("PROBCR", [(0.2, 0.9), (0.4, 0.9)]),
    SLOWER,
)
_comparison(
    "max-some-reproduction",
    "Results, Figure 13",
    "At PROBMU = 0.1, PROBCR = 0.8 to 0.9 is about 3% faster than 1, which makes no copies. We "
    "read, in generations: 0.8 and the standard 0.9 are both slightly faster. A copy can take "
    "fewer seconds than a crossover, so this test cannot exclude the authors' gain in seconds.",
    _pairs("PROBCR", [(0.8, 1), (0.9, 1)]),
    _SLIGHTLY_FASTER,
    # The gap is the report's own 3%.
    deciding=runs_to_decide(RUNS, half_width=0.19, gap=0.03),
)
_comparison(
    "max-mutation-style",
    "Results, Figure 14",
    "Short of limb mutation alone, the style of mutation has little effect. We read: any two "
    "values of PROBLB from 0.1 to 0.9 are alike.",
    _all_pairs("PROBLB", most=0.9),
    ALIKE,
    deciding=runs_to_decide(RUNS, half_width=0.074, gap=0.027),
)
_comparison(
    "max-limbs-alone",
    "Results, Figure 14",
    "Limb mutation alone is the exception. We read: PROBLB = 1 is slower than Table 3's 0.5, by "
    "more than a little.",
    [("PROBLB", 1, 0.5)],
    MUCH_SLOWER,
)
_comparison(
    "max-few-nodes",
    "Results, Figure 15",
    "Node mutation is best on few nodes, at a PROBND of about 0.1. We read: 0.1 is faster than "
    "0.4, 0.7 and 1.",
    _pairs("PROBND", [(0.1, 0.4), (0.1, 0.7), (0.1, 1)]),
    FASTER,
)
_comparison(
    "max-sharing-parameters",
    "Results, Figures 16 to 18",
    "The parameters of sharing have little effect. We read: within each of the sweeps of "
    "USEGLOBALITER, PROBSND and SENDTIME, any two values are alike, but for the delays below 15, "
    "which the report itself finds faster.",
    _all_pairs("USEGLOBALITER") + _all_pairs("PROBSND") + _all_pairs("SENDTIME", least=15),
    ALIKE,
    deciding=runs_to_decide(RUNS, half_width=0.082, gap=0.024),
)
_comparison(
    "max-early-sharing",
    "Results, Figure 16",
    "USEGLOBALITER = 0 is only slightly faster than 450.",
    [("USEGLOBALITER", 0, 450)],
    _SLIGHTLY_FASTER,
)
_comparison(
    "max-rare-sharing",
    "Results, Figure 17",
    "PROBSND = 0.1 is only slightly faster than 1.",
    [("PROBSND", 0.1, 1)],
    _SLIGHTLY_FASTER,
)
_comparison(
    "max-short-delays",
    "Results, Figure 18",
    "A SENDTIME below 15 is faster. We read, in generations: 0 and 10 are each faster than 30, 75 "
    "and 135.",
    _pairs("SENDTIME", itertools.product([0, 10], [30, 75, 135])),
    FASTER,
    deciding=runs_to_decide(RUNS, half_width=0.105, gap=0.055),
)


@claim(
    "max-suboptimal-plus",
    "Results, Global-Best Tree Sharing",
    "As Gathercole and Ross suggest, the GP quickly finds suboptimal trees with $+$ near the root. "
    "We read: with Table 3's settings, when the islands begin to share, the best tree of most runs "
    "has a $+$ in the upper half of the levels, where an optimal tree has none.",
    kind="experiment",
)
def _suboptimal_plus(deep: bool) -> Finding:
    from porstheory.maxproblem import evolve

    runs, standard = deeper(100, deep), max_study.STANDARD
    early = dataclasses.replace(standard, max_generations=standard.accept_after)
    found = evolve(early, runs=runs, rng=seeds.derive(SEED, "suboptimal trees"))
    depths = [topmost_plus(tree) for tree in found.best_trees]
    share = statistics.success_rate(
        [depth < standard.depth / 2 for depth in depths], confidence=CONFIDENCE
    )
    tally = ", ".join(f"{depth} in {count}" for depth, count in sorted(Counter(depths).items()))
    evidence = (
        f"After {early.max_generations} generations of {runs} runs (seed {SEED}), the depth of the "
        f"topmost $+$ is {tally}. The share below depth {standard.depth // 2}, with a 99% "
        f"interval, is {in_words(share)}. That these trees cause the difficulty is not tested."
    )
    return judged([share], (0.5, math.inf), evidence)


def topmost_plus(tree: Tree) -> float:
    """Return the least depth of a ``+`` in a MAX tree, or infinity if it has none."""
    nodes = zip(shape.depths(tree.code, ARITY), tree.code, strict=True)
    return min((depth for depth, node in nodes if node == "+"), default=math.inf)


_comparison(
    "max-limited-sharing",
    "Conclusions",
    "Limits on sharing the global best have little effect. We read: each of USEGLOBALITER = 450, "
    "PROBSND = 0.1 and SENDTIME = 135 is like Table 3.",
    [("USEGLOBALITER", 450, 50), ("PROBSND", 0.1, 0.5), ("SENDTIME", 135, 30)],
    ALIKE,
    # The estimate was on the edge, so this is for a true ratio 2% from it.
    deciding=runs_to_decide(RUNS, half_width=0.069, gap=0.02),
)
_comparison(
    "max-operator-choice",
    "Conclusions",
    "The choice of operator strongly affects the time. We read: some two values of PROBMU differ "
    "strongly.",
    _both_ways(_all_pairs("PROBMU")),
    _STRONGLY_SLOWER,
    some=True,
)
_comparison(
    "max-operator-mix",
    "Conclusions",
    "The mix of operators strongly affects the time. We read: some two values of PROBCR from 0.2 "
    "to 1, which all mix crossover with mutation, differ strongly.",
    _both_ways(_all_pairs("PROBCR", least=0.2)),
    _STRONGLY_SLOWER,
    some=True,
)


@_finding(
    "max-tuning",
    "Conclusions",
    "MAX serves to find good settings. We read: on fresh seeds, the best single change or the best "
    "values combined are faster on MAX than Table 3.",
)
def _tuning(study: Study) -> Finding:
    # The first sample chose these set-ups, and a second one might choose others.
    standard = max_study.STANDARD
    chosen = [setup for setup in study.fresh if setup != standard] or [standard]
    pairs = [(setup, standard) for setup in chosen]
    return ratios_within(study, pairs, FASTER, some=True, results=study.fresh)


@entry("max-study", "max", study=True)
def parameter_study(
    runs: int = RUNS, seed: int = SEED, results: Path = FOLDER
) -> dict[str, Table | Plot]:
    """The report's Figures 11 to 18, the verdicts on its findings, and the best settings."""
    study = max_study.study(runs, seed, results, second_sample(runs, seed))
    figures = {
        f"max-study-figure{s.figure}": sweep_figure(study, name) for name, s in SWEEPS.items()
    }
    return {
        **figures,
        "max-study-findings": _findings(study),
        "max-study-best": _best(study),
        "max-study-sweeps": all_sweeps(study),
    }


def _findings(study: Study) -> Table:
    more = (
        " Where the evidence gives a set-up more runs, they are a fresh sample, whose size was set "
        "by the first."
        if study.second
        else ""
    )
    return verdict_table(
        f"The findings of {MAX_PAPER}, with their verdicts. {method_sentence(study)}{more} "
        f"{UNITS}, for SENDTIME too.",
        [(claim_named(id), test(study)) for id, test in TESTS.items()],
        [
            "A set-up is named by its changes to the report's Table 3, which has PROBMU = "
            f"{max_study.STANDARD.mutate_below} and PROBCR = {max_study.STANDARD.cross_below}.",
            f"Times are alike, or differ slightly, within a factor of {MARGIN}, provided that at "
            f"most {MOST_CAPPED:.0%} of each set-up's runs are capped; they differ strongly beyond "
            f"a factor of {STRONG}. Almost no run means under {NEVER:.0%}.",
            "A finding that is contradicted here may still hold in seconds on the report's "
            "machine. Statements are in our own words, from a machine-extracted copy.",
        ],
    )


def _best(study: Study) -> Table:
    standard = max_study.STANDARD
    samples = {setup: (one["solved"], one["generations"]) for setup, one in study.fresh.items()}
    rows: list[list[Cell]] = []
    for name, setup in max_study.best_settings(study.swept).items():
        cap = setup.max_generations
        mean = statistics.restricted_mean(*samples[setup], horizon=cap)
        ratio = statistics.compare(samples[setup], samples[standard], horizon=cap).ratio
        rows.append(
            [
                name,
                ", ".join(max_study.changes(setup)) or "none",
                capped_share(study.fresh[setup]),
                *run_tables.estimate_cells(mean),
                *(run_tables.estimate_cells(ratio) if setup != standard else [None] * 3),
            ]
        )
    return Table(
        f"The best settings that the sweeps found for the GP of {MAX_PAPER} on MAX, against those "
        "of its Table 3, on fresh seeds that played no part in the choice. "
        f"{method_sentence(study)}",
        [
            Column("setup", "Set-up", width=0.14),
            Column("changes", "Changes to Table 3", width=0.3),
            Column("capped_share", "Share capped", spec=".3f"),
            *run_tables.estimate_columns("mean", "Mean generations", ".1f"),
            *run_tables.estimate_columns("ratio", "Ratio to Table 3", ".3f"),
        ],
        rows,
        [
            "Best means the least mean in the sweeps; PROBMU and PROBCR are combined as a pair. "
            "Brackets hold 95% intervals. A capped run counts as the cap, so where there is "
            "one, the mean is a lower bound. Fewer generations need not be fewer seconds: a larger "
            "tournament, for one, costs more."
        ],
    )
