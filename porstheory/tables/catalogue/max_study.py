"""The experiments of Barton and Pryor (2002), run afresh."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from porstheory.claims.ledger import MAX_PAPER, claim_named
from porstheory.common.defaults import SEED
from porstheory.experiments import max_study
from porstheory.experiments.max_study import FOLDER, RUNS, SWEEPS, Study
from porstheory.maxproblem.setup import Setup
from porstheory.tables.model import Cell, Column, Plot, Table
from porstheory.tables.registry import entry
from porstheory.tables.verdicts import verdict_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from porstheory.experiments.store import Result

_UNITS = "The report measures seconds, and we count generations"


@entry("max-depths", "max")
def max_depths(runs: int = 15, seed: int = SEED) -> Table:
    """Generations to solve MAX at depths 4 to 8, with the report's standard settings."""
    from porstheory.experiments import store
    from porstheory.experiments.max_runs import MAX
    from porstheory.tables.runs import summary_table

    setups = {str(depth): Setup(depth) for depth in range(4, 9)}
    found = store.results(MAX, setups, seed=seed, runs=runs, independent=True)
    caption = (
        f"Generations that the GP of {MAX_PAPER} takes to solve MAX, by depth, with the settings "
        f"of its Tables 2 and 3 ({runs:,} runs of each, capped at {setups['8'].max_generations:,} "
        f"generations, seed {seed}). At depth 4 the first trees have depth 4 at most."
    )
    samples = {result.label: (result["solved"], result["generations"]) for result in found}
    return summary_table(samples, "generations", caption, heading="Depth")


@entry("max-study", "max", study=True)
def parameter_study(
    runs: int = RUNS, seed: int = SEED, results: Path = FOLDER
) -> dict[str, Table | Plot]:
    """The report's Figures 11 to 18, the verdicts on its findings, and the best settings."""
    study = max_study.study(runs, seed, results)
    figures = {f"max-study-figure{s.figure}": _figure(study, name) for name, s in SWEEPS.items()}
    return {**figures, "max-study-findings": _findings(study), "max-study-best": _best(study)}


def _method(study: Study) -> str:
    setup = max_study.STANDARD
    return (
        f"Each set-up has {study.runs:,} independent runs (seed {study.seed}) on {setup.islands} "
        f"islands of {setup.population} trees at depth {setup.depth}, capped at "
        f"{setup.max_generations:,} generations."
    )


def _moments(result: Result, column: str) -> list[float | None]:
    values = result[column]
    return [float(values.mean()), float(values.std(ddof=1)) if len(values) > 1 else None]


def _capped(result: Result) -> float:
    return float((~result["solved"]).mean())


def _figure(study: Study, parameter: str) -> Plot:
    import numpy as np

    sweep, standard = SWEEPS[parameter], max_study.STANDARD
    found = [study.swept[max_study.setup_at(parameter, value)] for value in sweep.values]
    trees = standard.islands * standard.population

    def draw(figure: Figure) -> None:
        above, below = figure.subplots(2, sharex=True, height_ratios=[3, 1])
        values, capped = np.array(sweep.values), np.array([_capped(one) for one in found])
        mean, spread = np.array([_moments(one, "generations") for one in found], float).T
        above.errorbar(values, mean, spread, color="0.45", linestyle="-", linewidth=0.9, capsize=3)
        for chosen, marker, face, name in (
            (capped == 0, "o", "black", "mean, no run capped"),
            (capped > 0, "^", "white", "mean with capped runs (a lower bound)"),
        ):
            if chosen.any():
                style: dict[str, Any] = {
                    "color": "black",
                    "mfc": face,
                    "ms": 6,
                    "zorder": 3,
                    "clip_on": False,
                }
                above.plot(values[chosen], mean[chosen], marker, label=name, **style)
        line = above.axvline(getattr(standard, sweep.field), color="0.6", linestyle=":", lw=1)
        handles, names = above.get_legend_handles_labels()
        figure.legend(
            [*handles, line],
            [*names, "standard value"],
            loc="outside upper center",
            ncols=3,
            handlelength=1.5,
            handletextpad=0.3,
            columnspacing=1,
        )
        above.set_ylim(0, 1.05 * above.get_ylim()[1])
        above.set_ylabel("Generations")
        # A run evaluates its first generation too.
        scales = (lambda g: (g + 1) * trees / 1000, lambda e: e * 1000 / trees - 1)
        above.secondary_yaxis("right", functions=scales).set_ylabel("Evaluations (thousands)")
        below.bar(values, capped, np.ptp(values) / 40, color="0.35")
        for value, share in zip(values, capped, strict=True):
            below.text(value, share + 0.04, f"{100 * share:.3g}%", ha="center", size=8)
        below.set(ylim=(0, 1.3), ylabel="Runs\ncapped", xlabel=f"{parameter}: {sweep.meaning}")
        below.set_yticks([0, 1], ["0%", "100%"])
        below.set_xticks(values, [f"{value:g}" for value in values])

    held = "PROBMU = 0.1, and all else is" if parameter == "PROBCR" else "All else is"
    caption = (
        f"Time to solve MAX by {parameter}, the {sweep.meaning}: the mean, with bars of one "
        "standard deviation, and the share of runs that hit the cap. "
        f"It is Figure {sweep.figure} of {MAX_PAPER}, run "
        f"afresh. {held} as in its Table 3. {_method(study)} A capped run counts as the cap, so "
        f"where there is one, the mean and the deviation are lower bounds. {_UNITS}"
        + (", for SENDTIME too." if parameter == "SENDTIME" else ".")
    )
    columns = [
        Column(parameter.lower(), parameter),
        Column("runs", "Runs"),
        *(
            Column(f"{unit}_{key}", heading, unit.title(), spec)
            for unit, spec in (("generations", ".1f"), ("evaluations", ".0f"))
            for key, heading in (("mean", "mean"), ("sd", "s.d."))
        ),
        Column("capped_share", "Share capped", spec=".3f"),
        Column("mean_and_sd_are", "Mean and s.d. are"),
    ]
    rows: list[list[Cell]] = [
        [
            value,
            len(one),
            *_moments(one, "generations"),
            *_moments(one, "evaluations"),
            _capped(one),
            "lower bounds" if _capped(one) else "uncensored",
        ]
        for value, one in zip(sweep.values, found, strict=True)
    ]
    return Plot(Table(caption, columns, rows), draw, (6.0, 3.3))


def _findings(study: Study) -> Table:
    from porstheory.claims.papers.max_study import MARGIN, MOST_CAPPED, NEVER, STRONG, TESTS

    return verdict_table(
        f"The findings of {MAX_PAPER}, with their verdicts. {_method(study)} {_UNITS}, for "
        "SENDTIME too.",
        [(claim_named(id), test(study)) for id, test in TESTS.items()],
        [
            "A set-up is named by its changes to the report's Table 3, which has PROBMU = "
            f"{max_study.STANDARD.mutate_below} and PROBCR = {max_study.STANDARD.cross_below}.",
            "The tests were fixed before the study was run. Times are alike, or differ slightly, "
            f"within a factor of {MARGIN}, provided that at most {MOST_CAPPED:.0%} of each "
            f"set-up's runs are capped; they differ strongly beyond a factor of {STRONG}. Almost "
            f"no run means under {NEVER:.0%}.",
            "A finding that is not reproduced here may still hold in seconds on the report's "
            "machine. Statements are in our own words, from a machine-extracted copy.",
        ],
    )


def _best(study: Study) -> Table:
    from porstheory.experiments import statistics
    from porstheory.tables.runs import estimate_cells, estimate_columns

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
                _capped(study.fresh[setup]),
                *estimate_cells(mean),
                *(estimate_cells(ratio) if setup != standard else [None] * 3),
            ]
        )
    return Table(
        f"The best settings that the sweeps found for the GP of {MAX_PAPER} on MAX, against those "
        f"of its Table 3, on fresh seeds that played no part in the choice. {_method(study)}",
        [
            Column("setup", "Set-up", width=0.14),
            Column("changes", "Changes to Table 3", width=0.3),
            Column("capped_share", "Share capped", spec=".3f"),
            *estimate_columns("mean", "Mean generations", ".1f"),
            *estimate_columns("ratio", "Ratio to Table 3", ".3f"),
        ],
        rows,
        [
            "Best means the least mean in the sweeps; PROBMU and PROBCR are combined as a pair. "
            "Low and high bound 95% intervals. A capped run counts as the cap, so where there is "
            "one, the mean is a lower bound. Fewer generations need not be fewer seconds: a larger "
            "tournament, for one, costs more."
        ],
    )
