"""The experiments of Ashlock and Lathrop (1996), with their uncertainty."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from porstheory.claims.printed import FIGURE_7
from porstheory.common.defaults import SEED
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
from porstheory.tables.model import Cell, Column, Markup, Plot, Table
from porstheory.tables.registry import entry
from porstheory.tables.trials import (
    EVENTS,
    LABELS,
    PAPER,
    UNIT,
    method_sentence,
    runs_sentence,
    samples_of,
)

if TYPE_CHECKING:
    pass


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
        for event, count in zip(EVENTS, pair, strict=True)
    }
    p_values = {key: count.p_value() for key, count in cells.items() if count.printed is not None}
    adjusted = dict(zip(p_values, holm(list(p_values.values())) if p_values else [], strict=True))
    rows: dict[str, list[list[Cell]]] = {event: [] for event in EVENTS}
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
            f"of {PAPER}. {method_sentence(runs, seed)}",
            columns,
            rows[event],
            [note] * bool(p_values),
        )
        for event, subject in zip(EVENTS, subjects, strict=True)
    }


@entry("solution-times", "experiments")
def solution_times(runs: int = CURVE_RUNS, seed: int = SEED) -> dict[str, Table | Plot]:
    """Times to solution for Figures 6, 11 and 12, with tests of their differences."""
    from porstheory.tables.runs import comparison_table, success_plot, summary_table

    trials = [*FIGURE_6, *FIGURE_11, *FIGURE_12[:-1]]
    samples = samples_of(trials, runs, seed)
    plain, star, single, both = FIGURE_6
    pairs = [(star, plain), (single, plain), (both, plain), (star, single), (both, single)]
    pairs += [(trial, Trial(trial.init)) for trial in trials if trial.crossover != "plain"]
    pairs.append((single, Trial("T", "Ts")))
    about = f"on PORS at {NODES} nodes, for Figures 6, 11 and 12 of {PAPER}. {LABELS}"
    method = method_sentence(runs, seed)
    return {
        "solution-times": summary_table(samples, UNIT, f"Times to solution {about} {method}"),
        "solution-times-compared": comparison_table(
            samples,
            UNIT,
            f"Times to solution compared {about} {method}",
            pairs=[(first.label, second.label) for first, second in pairs],
        ),
        "figure6-bands": success_plot(
            samples_of(FIGURE_6, runs, seed),
            UNIT,
            f"Figure 6 of {PAPER} with its uncertainty: the share of populations that have found "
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
        f"Readings of the Markov crossover in section 7 of {PAPER}, at {NODES} nodes, each "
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
        f"The minimal description problem of {PAPER}, which the paper does not run: the share of "
        "runs whose fittest tree has the value $k$, and also the least possible size $m(k)$, with "
        "exact 95% intervals. The fitter tree is the nearer in value, then the smaller. The first "
        rf"trees are from $\mathcal{{T}}$. {runs_sentence(runs, seed)}",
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
