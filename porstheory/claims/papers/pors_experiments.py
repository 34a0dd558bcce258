"""The experimental findings of sections 5 and 7 of Ashlock and Lathrop (1996).

A finding is reproduced only if a 99% interval lies wholly where the finding puts it. Most are
about a ratio of mean times to solution, restricted to the budget. The tests and their margins
were fixed before they were run.
"""

from __future__ import annotations

from collections.abc import Iterable

from porstheory.claims.intervals import (
    ALIKE,
    ALPHA,
    FASTER,
    MARGIN,
    MUCH_FASTER,
    MUCH_SLOWER,
    SLOWER,
    deeper,
    in_words,
    judged,
)
from porstheory.claims.ledger import Finding, claim
from porstheory.claims.printed import FIGURE_7
from porstheory.common.defaults import SEED
from porstheory.experiments.pors_paper import (
    CELL_RUNS,
    CURVE_RUNS,
    FIGURE_6,
    READINGS,
    SECTION_5_RUNS,
    SECTION_7_RUNS,
    Trial,
    outcomes,
    reading_trials,
)
from porstheory.theory.family import FAMILIES

_T, _STAR, _TS, _TS_STAR = FIGURE_6


def _ratios(
    pairs: Iterable[tuple[Trial, Trial]], region: tuple[float, float], runs: int, some: bool = False
) -> Finding:
    """Judge the ratios of mean times. To need only `some` takes Bonferroni's correction."""
    from porstheory.experiments.statistics import compare

    pairs = list(pairs)
    found = outcomes([trial for pair in pairs for trial in pair], runs, SEED)
    confidence = 1 - ALPHA / (len(pairs) if some else 1)
    ratios = [compare(found[a], found[b], confidence=confidence).ratio for a, b in pairs]
    names = [
        f"{a.label} over {b.label}" if a.size == b.size else f"{a.size} nodes over {b.size}"
        for a, b in pairs
    ]
    listed = "; ".join(f"{name}, {in_words(r)}" for name, r in zip(names, ratios, strict=True))
    evidence = (
        f"Ratio of restricted mean times, with {'joint ' * some}99% intervals ({runs:,} runs of "
        f"each, seed {SEED}): {listed}."
    )
    return judged(ratios, region, evidence, some)


@claim(
    "figure-6-helpful",
    "Section 5, Figure 6",
    r"At 16 nodes, a first population from any restricted family is faster than one from "
    r"$\mathcal{T}$.",
    kind="experiment",
)
def _helpful(deep: bool) -> Finding:
    return _ratios([(trial, _T) for trial in FIGURE_6[1:]], FASTER, deeper(CURVE_RUNS, deep))


@claim(
    "figure-6-middle",
    "Section 5, Figure 6",
    r"The curves of $\mathcal{T}^*$ and $\mathcal{T}_s$ cross repeatedly. We read: their mean "
    "times are alike.",
    kind="experiment",
)
def _middle(deep: bool) -> Finding:
    return _ratios([(_STAR, _TS)], ALIKE, deeper(CURVE_RUNS, deep))


@claim(
    "figure-6-best",
    "Section 5, Figure 6",
    r"A first population from $\mathcal{T}_s^*$ is substantially faster than the other three.",
    kind="experiment",
)
def _best(deep: bool) -> Finding:
    pairs = [(_TS_STAR, trial) for trial in FIGURE_6[:-1]]
    return _ratios(pairs, MUCH_FASTER, deeper(CURVE_RUNS, deep))


@claim(
    "figure-6-stragglers",
    "Section 5, Figure 6",
    r"A few populations from $\mathcal{T}_s$ find it hard to converge. We read: from 1 to 10 in "
    "100, after rounding, take over three times the median.",
    kind="experiment",
)
def _stragglers(deep: bool) -> Finding:
    from porstheory.experiments.statistics import median_time, success_rate

    runs = deeper(CURVE_RUNS, deep)
    solved, matings = outcomes([_TS], runs, SEED)[_TS]
    limit = 3 * median_time(solved, matings).value
    share = success_rate(matings > limit, confidence=1 - ALPHA)
    evidence = (
        f"The share of runs over {limit:,.0f} mating events, with a 99% interval, is "
        f"{in_words(share, '.3f')} ({runs:,} runs, seed {SEED})."
    )
    return judged([share], (0.005, 0.105), evidence)


@claim(
    "figure-7-failures",
    "Section 5, Figure 7",
    "The GA fails as often as Figure 7 prints. We read: no cell differs by more than chance, and "
    "at each size the rate over the four families is within 0.1 of the printed one.",
    kind="experiment",
)
def _failures(deep: bool) -> Finding:
    import numpy as np

    from porstheory.claims.figure7 import counts
    from porstheory.experiments.statistics import Estimate, holm, success_rate

    runs = deeper(CELL_RUNS, deep)
    p_values, gaps = [], {}
    for size, row in counts(FIGURE_7, runs, SEED).items():
        cells = [cell.final_failure for cell in row.values()]
        p_values += [cell.p_value() for cell in cells]
        rate = success_rate(np.concatenate([c.happened for c in cells]), confidence=1 - ALPHA)
        printed = sum(cell.printed or 0 for cell in cells) / (len(cells) * SECTION_5_RUNS)
        gaps[size] = Estimate(*(part - printed for part in rate))
    worst = max(gaps, key=lambda size: max(-gaps[size].low, gaps[size].high))
    least = holm(p_values).min()
    evidence = (
        f"In Fisher's exact tests of the {len(p_values)} cells ({runs:,} runs of each, seed "
        f"{SEED}), the least $p$ after Holm's correction is {least:.2g}; it must exceed {ALPHA}. "
        f"The 99% interval of our rate less the printed one reaches furthest at {worst} nodes: "
        f"{in_words(gaps[worst], '.3f')}."
    )
    if least <= ALPHA:
        return Finding("not reproduced", evidence)
    return judged(list(gaps.values()), (-0.1, 0.1), evidence)


@claim(
    "figure-7-degraded",
    "Section 5, Figure 7",
    r"At 15 nodes, Markov generation harms: the GA fails more often from $\mathcal{T}_s^*$ than "
    r"from $\mathcal{T}$.",
    kind="experiment",
)
def _degraded(deep: bool) -> Finding:
    import numpy as np
    from scipy.stats import fisher_exact

    from porstheory.claims.figure7 import counts

    runs = deeper(CELL_RUNS, deep)
    failed = {name: cell.final_failure.ours for name, cell in counts([15], runs, SEED)[15].items()}
    table = [[failed[name], runs - failed[name]] for name in ("Ts*", "T")]
    p_value = fisher_exact(np.array(table), alternative="greater").pvalue
    listed = ", ".join(f"{count} from ${FAMILIES[name].latex}$" for name, count in failed.items())
    return Finding(
        "reproduced" if p_value < ALPHA else "not reproduced",
        f"Failures in {runs:,} runs of each (seed {SEED}): {listed}. Fisher's exact one-sided test "
        f"of the last against the first has $p$ = {p_value:.2g}; the finding needs less than "
        f"{ALPHA}.",
    )


def _by_size(pairs: Iterable[tuple[int, int]], deep: bool) -> Finding:
    trials = [(Trial("T", size=slow), Trial("T", size=fast)) for slow, fast in pairs]
    return _ratios(trials, SLOWER, deeper(CELL_RUNS, deep))


@claim(
    "figure-7-harder",
    "Section 5, Figure 7",
    r"The problem gets harder with more nodes. We read: from $\mathcal{T}$, three more nodes take "
    "longer, at all the sizes of Figure 7.",
    kind="experiment",
)
def _harder(deep: bool) -> Finding:
    return _by_size([(size + 3, size) for size in FIGURE_7 if size + 3 in FIGURE_7], deep)


@claim(
    "figure-7-mod-3",
    "Section 5, Figure 7",
    r"Difficulty depends on the size mod 3. We read: from $\mathcal{T}$, 12 nodes take longer "
    "than 13 or 14, and 15 longer than 16.",
    kind="experiment",
)
def _mod_3(deep: bool) -> Finding:
    return _by_size([(12, 13), (12, 14), (15, 16)], deep)


_WITH_AND_WITHOUT = [(Trial(init, "Ts"), Trial(init)) for init in ("T", "Ts")]


@claim(
    "figure-11-first-population",
    "Section 7, Figure 11",
    r"A first population from $\mathcal{T}_s$ gains more than $\mathcal{T}_s$ crossover does.",
    kind="experiment",
)
def _first_population(deep: bool) -> Finding:
    return _ratios([(_TS, Trial("T", "Ts"))], FASTER, deeper(CURVE_RUNS, deep))


@claim(
    "figure-11-little-benefit",
    "Section 7, Figure 11",
    r"$\mathcal{T}_s$ crossover makes little difference, from either first population.",
    kind="experiment",
)
def _little_benefit(deep: bool) -> Finding:
    return _ratios(_WITH_AND_WITHOUT, ALIKE, deeper(CURVE_RUNS, deep))


@claim(
    "figure-11-some-benefit",
    "Section 7, Figure 11",
    r"In some instances Markov crossover speeds convergence. We read: $\mathcal{T}_s$ crossover "
    "does, from one first population or the other.",
    kind="experiment",
)
def _some_benefit(deep: bool) -> Finding:
    return _ratios(_WITH_AND_WITHOUT, FASTER, deeper(CURVE_RUNS, deep), some=True)


@claim(
    "figure-12-first-population",
    "Section 7, opening paragraph",
    r"A first population from $\mathcal{T}_s^*$ gains more than $\mathcal{T}_s^*$ crossover does.",
    kind="experiment",
)
def _first_population_star(deep: bool) -> Finding:
    return _ratios([(_TS_STAR, Trial("T", "Ts*"))], FASTER, deeper(SECTION_7_RUNS, deep))


@claim(
    "figure-12-slowdown",
    "Section 7, Figure 12",
    r"From a first population in $\mathcal{T}_s^*$, $\mathcal{T}_s^*$ crossover is substantially "
    "slower than plain crossover.",
    kind="experiment",
)
def _slowdown(deep: bool) -> Finding:
    return _ratios([(Trial("Ts*", "Ts*"), _TS_STAR)], MUCH_SLOWER, deeper(CURVE_RUNS, deep))


@claim(
    "figure-12-any-reading",
    "Section 7, Figure 12",
    f"That slowdown appears under at least one of our {len(READINGS)} readings of the operator.",
    kind="experiment",
)
def _any_reading(deep: bool) -> Finding:
    pairs = [(trial, _TS_STAR) for trial in reading_trials("Ts*", "Ts*")]
    return _ratios(pairs, MUCH_SLOWER, deeper(SECTION_7_RUNS, deep), some=True)


@claim(
    "figure-12-mutation",
    "Section 7, Figure 12",
    r"With $\mathcal{T}_s^*$ crossover, mutation does almost all the useful work. We read: with "
    "no crossover at all, the GA is not substantially slower.",
    kind="experiment",
)
def _mutation(deep: bool) -> Finding:
    pair = Trial("Ts*", "none"), Trial("Ts*", "Ts*")
    return _ratios([pair], (0, MARGIN), deeper(CELL_RUNS, deep))
