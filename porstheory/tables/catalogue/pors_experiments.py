"""The experiments of Ashlock and Lathrop (1996), run afresh: as printed, and with uncertainty."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from porstheory.claims.printed import FIGURE_7
from porstheory.common.defaults import SEED
from porstheory.common.digits import to_text
from porstheory.experiments.pors_paper import (
    CELL_RUNS,
    CURVE_RUNS,
    FIGURE_6,
    FIGURE_11,
    FIGURE_12,
    NODES,
    SECTION_5_RUNS,
    SECTION_7_RUNS,
    Trial,
    outcomes,
    reading_trials,
)
from porstheory.tables.model import Cell, Column, Differs, Markup, Plot, Table
from porstheory.tables.registry import entry
from porstheory.theory.family import FAMILIES

if TYPE_CHECKING:
    from porstheory.claims.figure7 import Count
    from porstheory.experiments.statistics import Sample

_PAPER = "Ashlock and Lathrop (1996)"
_UNIT = "mating events"
_EVENTS = {"initial_success": "Initial success", "final_failure": "Final failure"}
_ALPHA = 0.05
_LABELS = "A set-up is named by its first population's family; crossover is plain unless named."


@entry("figure6", "paper")
def figure6(runs: int = SECTION_5_RUNS, seed: int = SEED) -> Plot:
    """The share of populations solved at 16 nodes, from each family."""
    subject = "by the family of the first population"
    return _curves(6, subject, FIGURE_6, runs, seed, bands=False)


@entry("figure7", "paper")
def figure7(
    sizes: Sequence[int] = tuple(FIGURE_7), runs: int = SECTION_5_RUNS, seed: int = SEED
) -> Table:
    """Initial successes and final failures, by size and family."""
    from porstheory.claims.figure7 import counts

    def cell(count: Count) -> Cell:
        if not count.p_value() < _ALPHA:
            return count.ours
        printed = f"{count.printed} of {SECTION_5_RUNS}"
        return Differs(count.ours, count.printed if runs == SECTION_5_RUNS else printed)

    found = counts(sizes, runs, seed)
    note = (
        "Counts are random, so a cell is marked only if it differs from that in our copy of the "
        f"paper by more than chance (Fisher's exact test, $p < {_ALPHA}$ for that cell alone)."
    )
    return Table(
        f"Populations, out of {runs:,}, that held an optimal PORS tree of $k$ nodes at the start "
        "(initial success), and that never found one (final failure), by the family of the first "
        f"population. It is Figure 7 of {_PAPER}, run afresh. {method_sentence(runs, seed)}",
        [
            Column("k", "$k$"),
            *(
                Column(f"{name}_{key}", heading, f"${family.latex}$")
                for name, family in FAMILIES.items()
                for key, heading in _EVENTS.items()
            ),
        ],
        [
            [k, *(cell(count) for pair in row.values() for count in pair)]
            for k, row in found.items()
        ],
        [note] * any(k in FIGURE_7 for k in found),
    )


@entry("figure11", "paper")
def figure11(runs: int = SECTION_7_RUNS, seed: int = SEED) -> Plot:
    """Success curves with and without Ts generation and Ts Markov crossover."""
    subject = r"with and without $\mathcal{T}_s$ generation and Markov crossover"
    return _curves(11, subject, FIGURE_11, runs, seed, remark=_LABELS)


@entry("figure12", "paper")
def figure12(runs: int = SECTION_7_RUNS, seed: int = SEED) -> Plot:
    """Success curves with and without Ts* generation and Ts* Markov crossover."""
    subject = r"with and without $\mathcal{T}_s^*$ generation and Markov crossover"
    remark = (
        f"{_LABELS} The last curve is our addition: the operator as the paper's Figure 13 explains "
        "it, with weak binding for any subtree that spans the first store."
    )
    return _curves(12, subject, FIGURE_12, runs, seed, remark=remark)


@entry("figure7-intervals", "experiments")
def figure7_intervals(
    sizes: Sequence[int] = tuple(FIGURE_7), runs: int = CELL_RUNS, seed: int = SEED
) -> dict[str, Table | Plot]:
    """Figure 7 with exact intervals, and a test of each printed cell."""
    from porstheory.claims.figure7 import counts
    from porstheory.experiments.statistics import holm, success_rate
    from porstheory.tables.runs import estimate_cells, estimate_columns, p_value_cell

    cells = {
        (event, k, name): count
        for k, row in counts(sizes, runs, seed).items()
        for name, pair in row.items()
        for event, count in zip(_EVENTS, pair, strict=True)
    }
    p_values = {key: count.p_value() for key, count in cells.items() if count.printed is not None}
    adjusted = dict(zip(p_values, holm(list(p_values.values())) if p_values else [], strict=True))
    rows: dict[str, list[list[Cell]]] = {event: [] for event in _EVENTS}
    for key, count in cells.items():
        event, k, name = key
        tested: list[Cell] = [None] * 3
        if count.printed is not None:
            tested = [count.printed / SECTION_5_RUNS]
            tested += [p_value_cell(p_values[key]), p_value_cell(adjusted[key])]
        ours = estimate_cells(success_rate(count.happened))
        rows[event].append([k, Markup(Trial(name).label), count.ours, *ours, *tested])
    columns = [
        Column("k", "$k$"),
        Column("family", "Family"),
        Column("count", "Count"),
        *estimate_columns("share", "Our share", ".3f"),
        Column("printed", "Printed share", spec=".2f"),
        Column("p", "$p$", "Fisher's test", ".2g"),
        Column("p_holm", "Holm's $p$", "Fisher's test", ".2g"),
    ]
    note = (
        "The exact two-sided test is of our count against the paper's, which is of "
        f"{SECTION_5_RUNS} runs. Holm's correction is over all {len(p_values)} tests of initial "
        "successes and final failures."
    )
    subjects = (
        "held an optimal PORS tree of $k$ nodes at the start",
        "never found an optimal PORS tree of $k$ nodes",
    )
    return {
        f"figure7-intervals-{event.partition('_')[0]}": Table(
            f"Populations that {subject}, with exact 95% intervals, beside our copy of Figure 7 "
            f"of {_PAPER}. {method_sentence(runs, seed)}",
            columns,
            rows[event],
            [note] * bool(p_values),
        )
        for event, subject in zip(_EVENTS, subjects, strict=True)
    }


@entry("solution-times", "experiments")
def solution_times(runs: int = CURVE_RUNS, seed: int = SEED) -> dict[str, Table | Plot]:
    """Times to solution for Figures 6, 11 and 12, with tests of their differences."""
    from porstheory.tables.runs import comparison_table, success_plot, summary_table

    trials = [*FIGURE_6, *FIGURE_11, *FIGURE_12[:-1]]
    samples = _samples(trials, runs, seed)
    plain, star, single, both = FIGURE_6
    pairs = [(star, plain), (single, plain), (both, plain), (star, single), (both, single)]
    pairs += [(trial, Trial(trial.init)) for trial in trials if trial.crossover != "plain"]
    pairs.append((single, Trial("T", "Ts")))
    about = f"on PORS at {NODES} nodes, for Figures 6, 11 and 12 of {_PAPER}. {_LABELS}"
    method = method_sentence(runs, seed)
    return {
        "solution-times": summary_table(samples, _UNIT, f"Times to solution {about} {method}"),
        "solution-times-compared": comparison_table(
            samples,
            _UNIT,
            f"Times to solution compared {about} {method}",
            pairs=[(first.label, second.label) for first, second in pairs],
        ),
        "figure6-bands": success_plot(
            _samples(FIGURE_6, runs, seed),
            _UNIT,
            f"Figure 6 of {_PAPER} with its uncertainty: the share of populations that have found "
            f"an optimal PORS tree of {NODES} nodes, by the family of the first population. "
            + method,
        ),
    }


@entry("crossover-readings", "experiments")
def crossover_readings(runs: int = SECTION_7_RUNS, seed: int = SEED) -> Table:
    """Each reading of Markov crossover against plain crossover."""
    from porstheory.experiments.statistics import compare, holm, restricted_mean
    from porstheory.tables.runs import estimate_cells, estimate_columns, p_value_cell

    markov = [*reading_trials("Ts*", "Ts*"), *reading_trials("Ts", "Ts")]
    markov += [Trial("T", "Ts"), Trial("T", "Ts*")]
    trials = []
    for trial in markov:
        trials += [Trial(trial.init), trial]
    found = outcomes(trials, runs, seed)
    results = {trial: compare(found[trial], found[Trial(trial.init)]) for trial in markov}
    adjusted = dict(zip(markov, holm([one.p_value for one in results.values()]), strict=True))
    rows = []
    for trial, (solved, matings) in found.items():
        cells: list[Cell] = ["plain", None, None, None, None, None]
        if trial in results:
            tested = [*estimate_cells(results[trial].ratio), p_value_cell(adjusted[trial])]
            cells = [Markup(Trial(trial.crossover).label), trial.reading, *tested]
        times = [solved.mean(), restricted_mean(solved, matings).value]
        rows.append([Markup(Trial(trial.init).label), *cells[:2], *times, *cells[2:]])
    return Table(
        f"Readings of the Markov crossover in section 7 of {_PAPER}, at {NODES} nodes, each "
        "against plain crossover from the same family. The paper finds little difference for "
        rf"$\mathcal{{T}}_s$, and a ratio well above 1 for $\mathcal{{T}}_s^*$. "
        + method_sentence(runs, seed),
        [
            Column("init", "First trees"),
            Column("crossover", "Crossover"),
            Column("reading", "Reading"),
            Column("success_rate", "Share solved", spec=".3f"),
            Column("mean", "Mean time", spec=".0f"),
            *estimate_columns("ratio", "Ratio to plain", ".2f"),
            Column("p_holm", "$p$", spec=".2g"),
        ],
        rows,
        [
            "The list was fixed before any of it was run. By default a new subtree has 1 to 3 "
            "nodes and is grown with no regard to its place, and an edge is judged by its whole "
            "tree. New leaf, new up to 7: it has 1 node, or 1 to 7. In context: it is grown to fit "
            "its place. Local: an edge is weak if its own child breaks a rule. Figure 13: a "
            "subtree that spans the first store binds weakly.",
            "Times are in mating events, restricted to the budget; intervals are 95% for each row "
            "alone. $p$ is of the log-rank test, with Holm's correction over all rows.",
        ],
    )


@entry("evolved-descriptions", "experiments")
def evolved_descriptions(runs: int = 50, seed: int = SEED) -> Table:
    """Evolved descriptions of target numbers, scored against the exact m(k)."""
    from porstheory.experiments.descriptions import TARGETS, describe
    from porstheory.experiments.statistics import success_rate
    from porstheory.tables.runs import estimate_cells, estimate_columns

    rows: list[list[Cell]] = []
    for target in TARGETS:
        setup, hit, minimal, excess = describe(target, runs, seed)
        shares = [*estimate_cells(success_rate(hit)), *estimate_cells(success_rate(minimal))]
        extra = [excess.mean(), excess.max()] if len(excess) else [None, None]
        rows.append([target, setup.target_size, setup.size, *shares, *extra])
    return Table(
        f"The minimal description problem of {_PAPER}, which the paper does not run: the share of "
        "runs whose fittest tree has the value $k$, and also the least possible size $m(k)$, with "
        "exact 95% intervals. The fitter tree is the nearer in value, then the smaller. The first "
        rf"trees are from $\mathcal{{T}}$. {_runs(runs, seed)}",
        [
            Column("k", "$k$"),
            Column("m", "$m(k)$"),
            Column("size", "Size limit"),
            *estimate_columns("hit", "Right value", ".2f"),
            *estimate_columns("minimal", "Minimal", ".2f"),
            Column("mean_excess", "mean", "Excess nodes", ".2f"),
            Column("most_excess", "most", "Excess nodes"),
        ],
        rows,
        [
            "The limit on a tree's size is that of the paper's Lemma 8, so where it is $m(k)$ any "
            "right value is minimal. Excess nodes are over the runs with the right value."
        ],
    )


def _samples(trials: Iterable[Trial], runs: int, seed: int) -> dict[str, Sample]:
    return {Markup(trial.label): found for trial, found in outcomes(trials, runs, seed).items()}


def _curves(
    number: int,
    subject: str,
    trials: Iterable[Trial],
    runs: int,
    seed: int,
    *,
    remark: str = "",
    bands: bool = True,
) -> Plot:
    from porstheory.tables.runs import success_plot

    samples = _samples(trials, runs, seed)
    sentences = [
        f"The share of populations that have found an optimal PORS tree of {NODES} nodes,",
        f"{subject}.",
        f"It is Figure {number} of {_PAPER}, run afresh.",
        remark,
        method_sentence(runs, seed),
    ]
    return success_plot(samples, _UNIT, " ".join(filter(None, sentences)), bands=bands)


def _runs(runs: int, seed: int) -> str:
    setup = Trial("T").setup()
    return (
        f"Each set-up has {runs:,} run{'s' * (int(runs) != 1)} of {setup.population} trees and at "
        f"most {setup.max_matings:,} mating events; seed {to_text(seed)}."
    )


def method_sentence(runs: int, seed: int) -> str:
    """Return what a caption says of how the paper's GA was run."""
    return (
        rf"{_runs(runs, seed)} The root of a first tree from $\mathcal{{T}}_s$ or "
        r"$\mathcal{T}_s^*$ is never a store: the paper does not say so, but that fits its "
        "Figure 7."
    )
