"""Section 8 of Ashlock and Lathrop (1996): the conjectures on inherited binding strengths.

The authors never ran them, and left the operator open. So each verdict is on our form of the idea.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from porstheory.claims.intervals import CONFIDENCE, FASTER, deeper, in_words, judged, runs_to_decide
from porstheory.claims.ledger import PORS_PAPER, Check, Finding, all_claims, claim
from porstheory.common.defaults import SEED
from porstheory.common.digits import to_text
from porstheory.experiments import section8
from porstheory.experiments.pors_paper import NODES, Trial
from porstheory.papers.ashlock1996.shared import BUDGET, samples
from porstheory.papers.on_demand import np, run_tables, statistics, surveys, transfer
from porstheory.tables.model import PAGE_INCHES, Cell, Code, Column, Plot, Table
from porstheory.tables.registry import entry
from porstheory.tables.verdicts import verdict_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from porstheory.experiments.statistics import Floats, Sample
    from porstheory.experiments.strengths import Survey


_POSITIVE = (0, math.inf)
_SIZE = section8.SIZES[-1]
_STUDY = "strengths-findings"

# The runs that should decide what the tables' samples leave open. The widths are of their intervals
# at seed 1, and the first gap is its estimate. The other estimates are near 0, so their gaps are
# the least effects worth finding: 0.01 in strength, a sixth of a level, and 2% of the mean time.
_CONVERGENCE_RUNS = runs_to_decide(section8.SURVEY_RUNS, half_width=0.0076, gap=0.0069)
_FRAGMENT_RUNS = runs_to_decide(section8.SURVEY_RUNS, half_width=0.042, gap=0.01)
_LESSON_RUNS = {
    "sampler": runs_to_decide(section8.TRIAL_RUNS, half_width=880, gap=260),
    "crossover": runs_to_decide(section8.TRIAL_RUNS, half_width=1400, gap=260),
}


def _conjecture(id: str, statement: str) -> Callable[[Check], Check]:
    return claim(id, "Section 8", statement, kind="experiment", conjecture=True)


def _if_open(runs: int, effect: str, deep: bool) -> str:
    if deep:
        return f"Their number was chosen to show an effect of {effect}."
    return f"The study {_STUDY} makes the {runs:,} runs that should show an effect of {effect}."


def _surveys(runs: int) -> tuple[Survey, Survey, str]:
    method = f"At the end of {runs:,} runs of {_SIZE} nodes (seed {SEED}), with 99% intervals,"
    return (
        surveys.survey(_SIZE, runs, SEED),
        surveys.survey(_SIZE, runs, SEED, neutral=True),
        method,
    )


@_conjecture(
    "section-8-small-set",
    "inherited strengths converge to a small set of values. We read: within a run, two "
    "edges of one kind match with a chance above 1/4, as if four of the 16 values were left.",
)
def _small_set(deep: bool) -> Finding:
    inherited, neutral, method = _surveys(deeper(_CONVERGENCE_RUNS, deep))
    ours, control = (
        statistics.mean(one.match_within(), CONFIDENCE) for one in (inherited, neutral)
    )
    evidence = (
        f"{method} the chance is {in_words(ours, '.3f')}. In the neutral control, which only loses "
        f"diversity and is not judged, it is {in_words(control, '.3f')}."
    )
    return judged([ours], (0.25, math.inf), evidence)


@_conjecture(
    "section-8-convergence",
    "the converged strengths suggest a Markov process. We read: edges of one kind "
    "match more often than in a neutral control, both within a run and across runs.",
)
def _convergence(deep: bool) -> Finding:
    ours, control, method = _surveys(deeper(_CONVERGENCE_RUNS, deep))
    within = statistics.difference(ours.match_within(), control.match_within(), CONFIDENCE).estimate
    across = statistics.difference(ours.match_across(), control.match_across(), CONFIDENCE).estimate
    evidence = (
        f"{method} the chance of a match exceeds the control's by {in_words(within, '.4f')} within "
        f"a run, and by {in_words(across, '.4f')} across runs."
    )
    if_open = f"We had expected {_CONVERGENCE_RUNS} runs to decide it."
    if not deep:
        if_open += f" The study {_STUDY} has more."
    return judged([within, across], _POSITIVE, evidence, if_open=if_open)


@_conjecture(
    "section-8-fragments",
    "useful fragments appear with high internal and lower peripheral strengths. We "
    "read: the macros 2x and 3x both do, by more than in a neutral control.",
)
def _fragments(deep: bool) -> Finding:
    ours, control, method = _surveys(_FRAGMENT_RUNS if deep else _CONVERGENCE_RUNS)
    estimates, parts = [], []
    for macro in surveys.MACROS:
        gaps = ours.macro_contrast(macro)
        gap = statistics.mean(gaps, CONFIDENCE)
        excess = statistics.difference(gaps, control.macro_contrast(macro), CONFIDENCE).estimate
        estimates += [gap, excess]
        parts.append(
            f"{in_words(gap, '.3f')} for {macro}, or {in_words(excess, '.3f')} net of the control"
        )
    evidence = f"{method} internal less peripheral strength is {'; and '.join(parts)}."
    return judged(estimates, _POSITIVE, evidence, if_open=_if_open(_FRAGMENT_RUNS, "0.01", deep))


def _speed_samples(runs: int, seed: int) -> dict[str, Sample]:
    found: dict[str, Sample] = {
        arm: (*surveys.inherited_outcome(NODES, runs, seed, neutral=neutral), BUDGET)
        for arm, neutral in _ARMS.items()
    }
    return found | {"plain": samples([Trial("T")], runs, seed)[Trial("T")]}


def _helps(use: str, deep: bool) -> Finding:
    runs = _LESSON_RUNS[use] if deep else section8.TRIAL_RUNS
    ours = transfer.lesson_times(use, runs=runs)
    plain, control = (
        statistics.difference(other, ours, CONFIDENCE).estimate
        for other in (
            transfer.lesson_times("nothing", runs=runs),
            transfer.lesson_times(use, runs=runs, neutral=True),
        )
    )
    evidence = (
        f"Over {section8.LESSONS} independent lessons ({runs:,} trial runs of each set-up, seed "
        f"{SEED}), the mating events saved, with 99% intervals, are {in_words(plain, ',.0f')} "
        f"against the plain GA and {in_words(control, ',.0f')} against the control."
    )
    if_open = _if_open(_LESSON_RUNS[use], "2%", deep)
    return judged([plain, control], _POSITIVE, evidence, if_open=if_open)


@_conjecture(
    "section-8-learned-sampler",
    "the suggested process is good, and scales. We read: first populations from a "
    f"sampler learned at {section8.LEARNED_AT} nodes solve {section8.TRIED_AT} faster than those "
    r"from $\mathcal{T}$, and than those from one learned in a neutral control.",
)
def _learned_sampler(deep: bool) -> Finding:
    return _helps("sampler", deep)


@_conjecture(
    "section-8-learned-crossover",
    "Markov crossover with the learned strengths helps in the same way.",
)
def _learned_crossover(deep: bool) -> Finding:
    return _helps("crossover", deep)


@_conjecture(
    "section-8-faster",
    f"evolved strengths save Markov crossover. We read: at {NODES} nodes, inherited "
    "strengths are faster than plain crossover, and than a neutral control.",
)
def _faster(deep: bool) -> Finding:
    runs = deeper(section8.SPEED_RUNS, deep)
    found = _speed_samples(runs, SEED)
    plain, control = (
        statistics.compare(found["inherited"], found[other], confidence=CONFIDENCE).ratio
        for other in ("plain", "neutral")
    )
    evidence = (
        f"Ratio of restricted mean times, with 99% intervals ({runs:,} runs of each, seed {SEED}): "
        f"{in_words(plain)} over plain crossover, and {in_words(control)} over the control."
    )
    return judged([plain, control], FASTER, evidence)


@entry(_STUDY, "beyond", study=True)
def strengths_findings() -> Table:
    """The verdicts on section 8's conjectures, with the runs that should decide them."""
    return verdict_table(
        f"The conjectures of {PORS_PAPER} on inherited binding strengths, with their verdicts on "
        "our form of the operator.",
        [(one, one.judge(deep=True)) for one in all_claims() if one.conjecture],
        [
            f"These are the verdicts of a deep check. {_CONTROL}",
            "Each sample includes the smaller one that the table of claims judges. To look twice "
            "can double the chance of a wrong verdict.",
        ],
    )


_SUBJECT = "inherited binding strengths in PORS (section 8 of Ashlock and Lathrop 1996)"
_CONTROL = "In the neutral control, strengths are inherited but do not steer crossover."
_MATCH = (
    "A match is the chance that two edges of one kind have the same one of the 16 strengths, "
    "drawn from one run or from two."
)
_ARMS = {"inherited": False, "neutral": True}
_MEASURES = {
    "mean_strength": "Mean strength",
    "match_within": "Match within a run",
    "match_across": "Match across runs",
}


@entry("strengths", "beyond")
def strengths(runs: int = section8.SURVEY_RUNS, seed: int = SEED) -> dict[str, Table | Plot]:
    """Whether inherited binding strengths converge, and whether they mark the macros."""
    from porstheory.evolution.crossover import EDGES

    converged: list[_Row] = []
    kinds: list[_Row] = []
    macros: list[_Row] = []
    for k in section8.SIZES:
        ours, control = (
            surveys.survey(k, runs, seed, neutral=neutral) for neutral in _ARMS.values()
        )
        converged += [
            ([k, name], _measure(ours, key), _measure(control, key))
            for key, name in _MEASURES.items()
        ]
        by_kind = zip(EDGES, ours.kind_strengths().T, control.kind_strengths().T, strict=True)
        kinds += [([k, *map(Code, edge)], first, second) for edge, first, second in by_kind]
        for macro, places in zip(
            surveys.MACROS, ours.macro_strengths.transpose(1, 2, 0), strict=True
        ):
            holders = int(np.isfinite(places[0]).sum())
            means = [statistics.mean(place).value if holders else None for place in places]
            gaps = ours.macro_contrast(macro), control.macro_contrast(macro)
            macros.append(([k, macro, holders, *means], *gaps))
    method = (
        f"{_CONTROL} Runs of each set-up: {runs:,}, with {surveys.MEMBERS} of 500 trees sampled "
        f"from each; seed {to_text(seed)}."
    )
    end = f"when a run of $k$ nodes is solved or has spent its 25,000 mating events. {method}"
    size = Column("k", "$k$")
    return {
        "strengths-convergence": _against_control(
            f"The convergence of {_SUBJECT}, {end}",
            [size, Column("measure", "Measure")],
            converged,
            "Inherited",
            f"{_MATCH} Across runs, chance alone gives 0.0625, and the intervals are the "
            "jackknife's.",
            spec=".4f",
        ),
        "strengths-over-time": _over_time(runs, seed, method),
        "strengths-edges": _against_control(
            f"The mean of {_SUBJECT} by kind of edge, {end}",
            [size, Column("parent", "Parent"), Column("child", "Child")],
            kinds,
            "Inherited",
            "Chance alone gives 0.5. A run whose sample has no such edge is left out.",
        ),
        "strengths-macros": _against_control(
            f"The macros 2x and 3x under {_SUBJECT}, {end}",
            [
                size,
                Column("macro", "Macro"),
                Column("runs", "Runs"),
                Column("internal", "inner", "Strength", ".2f"),
                Column("peripheral", "outer", "Strength", ".2f"),
            ],
            macros,
            "Inner minus outer",
            "Inner edges join a macro's own nodes; outer ones are above it and above its operand. "
            "Only runs whose sample holds the macro count. Chance alone gives a gap of 0.",
        ),
    }


@entry("strengths-speed", "beyond")
def strengths_speed(runs: int = section8.SPEED_RUNS, seed: int = SEED) -> Table:
    """Inherited binding strengths against plain crossover, in time to solution."""
    return run_tables.comparison_table(
        _speed_samples(runs, seed),
        "mating events",
        f"Times to solution at {NODES} nodes with {_SUBJECT}. {_CONTROL} Unlike plain crossover, "
        f"it cuts at edges, so never at the root. Runs of each set-up: {runs:,}; seed "
        f"{to_text(seed)}.",
        pairs=[("inherited", "plain"), ("inherited", "neutral"), ("neutral", "plain")],
        heading="Crossover",
    )


@entry("strengths-transfer", "beyond")
def strengths_transfer(runs: int = section8.TRIAL_RUNS, seed: int = SEED) -> Table:
    """A sampler and a crossover learned from evolved strengths, tried at a larger size."""
    plain = transfer.lesson_times("nothing", runs=runs, seed=seed)
    rows: list[_Row] = []
    for use in transfer.USES[:-1]:
        ours, control = (
            transfer.lesson_times(use, runs=runs, seed=seed, neutral=n) for n in _ARMS.values()
        )
        rows += [([use, "plain GA"], ours, plain), ([use, "neutral lessons"], ours, control)]
    learned = []
    for arm, neutral in _ARMS.items():
        rules = [lesson.sampler.rule for lesson in transfer.lessons(seed, neutral=neutral)]
        store, one = np.array([(rule.store, rule.one) for rule in rules], float).mean(0)
        learned.append(f"{store:.3f} and {one:.3f} from {arm} strengths")
    return _against_control(
        f"Mean mating events to a solution at {section8.TRIED_AT} nodes, restricted to 25,000, "
        f"with a first population's sampler or a Markov crossover learned from {_SUBJECT}. Each "
        f"of {section8.LESSONS} lessons is learned from {section8.LESSON_RUNS} runs of "
        f"{section8.LEARNED_AT} nodes. Trial runs of each lesson: "
        f"{transfer.runs_of_each(runs):,}; seed {to_text(seed)}. {_CONTROL}",
        [Column("use", "Learned"), Column("against", "Against")],
        rows,
        "Mean time",
        "A sampler chooses nodes in proportion to the mean strength of the edges above them, and a "
        "crossover has the mean strength of each kind of edge, scaled up to 0.95. The mean learned "
        f"chances of a store and of a 1, both 0.5 in the paper, are {', and '.join(learned)}.",
        spec=".0f",
        unit="lesson",
    )


#: A row's first cells, and a measurement for each unit of the treatment and of its control.
_Row = tuple[list[Cell], "Floats", "Floats"]


def _measure(found: Survey, key: str) -> Floats:
    return getattr(found, key)()


def _against_control(
    caption: str,
    columns: Sequence[Column],
    rows: Sequence[_Row],
    group: str,
    note: str,
    *,
    spec: str = ".3f",
    unit: str = "run",
) -> Table:
    results = [statistics.difference(ours, control) for _, ours, control in rows]
    adjusted = statistics.holm([result.p_value for result in results])
    return Table(
        caption,
        [
            *columns,
            *run_tables.estimate_columns("mean", group, spec),
            Column("control", "Control", spec=spec),
            *run_tables.estimate_columns("difference", "Difference", spec),
            Column("p_holm", "$p$", spec=".2g"),
        ],
        [
            [
                *cells,
                *run_tables.estimate_cells(statistics.mean(ours)),
                run_tables.estimate_cells(statistics.mean(control))[0],
                *run_tables.estimate_cells(result.estimate),
                run_tables.p_value_cell(p_value),
            ]
            for (cells, ours, control), result, p_value in zip(rows, results, adjusted, strict=True)
        ],
        [
            note,
            f"Each {unit} counts once. The difference is from the control. Brackets hold 95% "
            "intervals for each row alone. $p$ is of Welch's test "
            "against the control, with Holm's correction over all rows.",
        ],
    )


def _over_time(runs: int, seed: int, method: str) -> Plot:
    size, times = section8.SIZES[-1], section8.TIMES
    curves = {
        (key, arm): [
            statistics.mean(
                _measure(surveys.survey(size, runs, seed, neutral=neutral, matings=time), key)
            )
            for time in times
        ]
        for key in _MEASURES
        for arm, neutral in _ARMS.items()
    }

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, len(_MEASURES))
        for axes, (key, name) in zip(panels, _MEASURES.items(), strict=True):
            for arm, marker in zip(_ARMS, "os", strict=True):
                value, low, high = np.transpose(curves[key, arm])
                (line,) = axes.plot(np.divide(times, 1000), value, marker=marker, label=arm)
                axes.vlines(np.divide(times, 1000), low, high, color=line.get_color(), lw=0.8)
            axes.set_ylabel(name)
        panels[1].set_xlabel("Thousands of mating events")
        panels[1].legend()

    columns = [Column("measure", "Measure"), Column("crossover", "Crossover")]
    columns += [
        Column("time", "Mating events"),
        *run_tables.estimate_columns("mean", "Mean", ".3f"),
    ]
    rows = [
        [*key, time, *run_tables.estimate_cells(point)]
        for key, curve in curves.items()
        for time, point in zip(times, curve, strict=True)
    ]
    caption = (
        f"The course of {_SUBJECT} at {size} nodes, with pointwise 95% intervals over runs. "
        f"The vertical ranges are narrow: each measure could approach 1. {_MATCH} A solved run "
        f"keeps its last population. {method}"
    )
    description = "Three measures of the strengths against time, for inherited and neutral runs."
    return Plot(Table(caption, columns, rows), draw, (PAGE_INCHES, 2.6), description)
