"""Two explanations (sections 5 and 7) and the conjectures of section 8 of the PORS paper.

They are judged as the findings in `pors_experiments` are. The designs, the tests and their margins
were fixed before they were run. The paper does not run section 8, so there "reproduced" means
that our experiment bears the conjecture out.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from porstheory.claims.intervals import ALPHA, FASTER, deeper, in_words, judged
from porstheory.claims.ledger import Finding, claim
from porstheory.common.defaults import SEED
from porstheory.experiments import section8
from porstheory.experiments.pors_paper import CELL_RUNS, NODES, Trial, outcomes

if TYPE_CHECKING:
    from porstheory.experiments.strengths import Survey

_CONFIDENCE = 1 - ALPHA
_POSITIVE = (0, math.inf)
_SIZE = section8.SIZES[-1]


@claim(
    "section-5-number-of-optima",
    "Section 5",
    "The number of optimal trees goes a long way to explain Figure 7. We read: from "
    r"$\mathcal{T}$ at 9 to 16 nodes, its logarithm fits over half the variance of log mean time "
    "about a line in the size.",
    kind="experiment",
)
def _number_of_optima(deep: bool) -> Finding:
    import numpy as np

    from porstheory.claims.difficulty import explained_share
    from porstheory.theory.optima import count_optimal_trees

    runs, sizes = deeper(CELL_RUNS, deep), range(9, 17)
    found = outcomes([Trial("T", size=size) for size in sizes], runs, SEED)
    times = np.array([matings for _, matings in found.values()])
    optima, rival = (
        explained_share(sizes, times, ease, _CONFIDENCE, SEED)
        for ease in (np.log([count_optimal_trees(k) for k in sizes]), [k % 3 > 0 for k in sizes])
    )
    evidence = (
        f"The share, with a 99% bootstrap interval, is {in_words(optima)} ({runs:,} runs of each "
        f"size, seed {SEED}). This can show an association, not a cause: the size fixes the number "
        f"of optima and the local optima alike. Merely whether 3 divides it fits {in_words(rival)}."
    )
    return judged([optima], (0.5, math.inf), evidence)


def _rare(one_sided: bool, deep: bool) -> Finding:
    from porstheory.claims.true_crossover import binding_chances
    from porstheory.experiments.means import mean

    runs = deeper(100, deep)
    samples = {time: binding_chances(one_sided, time, runs, SEED) for time in (0, 500, 2000)}
    chances = [mean(sample, _CONFIDENCE) for sample in samples.values()]
    listed = "; ".join(
        f"{in_words(chance)} after {time:,} events ({len(sample)} runs)"
        for (time, sample), chance in zip(samples.items(), chances, strict=True)
    )
    evidence = (
        f"The exact chance over all edges, for a random pair from each unsolved run of {runs:,} "
        f"(seed {SEED}), has the mean and 99% interval {listed}."
    )
    return judged(chances, (0, 0.25), evidence)


@claim(
    "section-7-true-crossover",
    "Section 7, Figure 12",
    r"Under $\mathcal{T}_s^*$ crossover, true crossover is rare. We read: with the printed binding "
    "function, under a quarter of subtrees bind, at the start of a run and later.",
    kind="experiment",
)
def _true_crossover(deep: bool) -> Finding:
    return _rare(False, deep)


@claim(
    "section-7-true-crossover-figure-13",
    "Section 7, Figure 13",
    "True crossover is that rare if a subtree that spans the first store always binds weakly.",
    kind="experiment",
)
def _true_crossover_one_sided(deep: bool) -> Finding:
    return _rare(True, deep)


def _surveys(deep: bool) -> tuple[Survey, Survey, str]:
    from porstheory.experiments.strengths import survey

    runs = deeper(section8.SURVEY_RUNS, deep)
    method = f"At the end of {runs:,} runs of {_SIZE} nodes (seed {SEED}), with 99% intervals,"
    return survey(_SIZE, runs, SEED), survey(_SIZE, runs, SEED, neutral=True), method


@claim(
    "section-8-small-set",
    "Section 8",
    "Conjecture: inherited strengths converge to a small set of values. We read: within a run, two "
    "edges of one kind match with a chance above 1/4, as if four of the 16 values were left.",
    kind="experiment",
)
def _small_set(deep: bool) -> Finding:
    from porstheory.experiments.means import mean

    inherited, neutral, method = _surveys(deep)
    ours, control = (mean(one.match_within(), _CONFIDENCE) for one in (inherited, neutral))
    evidence = (
        f"{method} the chance is {in_words(ours, '.3f')}. In the neutral control, which only loses "
        f"diversity and is not judged, it is {in_words(control, '.3f')}."
    )
    return judged([ours], (0.25, math.inf), evidence)


@claim(
    "section-8-convergence",
    "Section 8",
    "Conjecture: the converged strengths suggest a Markov process. We read: edges of one kind "
    "match more often than in a neutral control, both within a run and across runs.",
    kind="experiment",
)
def _convergence(deep: bool) -> Finding:
    from porstheory.experiments.means import difference

    ours, control, method = _surveys(deep)
    within = difference(ours.match_within(), control.match_within(), _CONFIDENCE).estimate
    across = difference(ours.match_across(), control.match_across(), _CONFIDENCE).estimate
    evidence = (
        f"{method} the chance of a match exceeds the control's by {in_words(within, '.4f')} within "
        f"a run, and by {in_words(across, '.4f')} across runs."
    )
    return judged([within, across], _POSITIVE, evidence)


@claim(
    "section-8-fragments",
    "Section 8",
    "Conjecture: useful fragments appear with high internal and lower peripheral strengths. We "
    "read: the macros 2x and 3x both do, by more than in a neutral control.",
    kind="experiment",
)
def _fragments(deep: bool) -> Finding:
    from porstheory.experiments.means import difference, mean
    from porstheory.experiments.strengths import MACROS

    ours, control, method = _surveys(deep)
    estimates, parts = [], []
    for macro in MACROS:
        gaps = ours.macro_contrast(macro)
        gap = mean(gaps, _CONFIDENCE)
        excess = difference(gaps, control.macro_contrast(macro), _CONFIDENCE).estimate
        estimates += [gap, excess]
        parts.append(
            f"{in_words(gap, '.3f')} for {macro}, or {in_words(excess, '.3f')} net of the control"
        )
    evidence = f"{method} internal less peripheral strength is {'; and '.join(parts)}."
    return judged(estimates, _POSITIVE, evidence)


def _helps(use: str, deep: bool) -> Finding:
    from porstheory.experiments.means import difference
    from porstheory.experiments.transfer import lesson_times

    runs = deeper(section8.TRIAL_RUNS, deep)
    ours = lesson_times(use, runs=runs)
    plain, control = (
        difference(other, ours, _CONFIDENCE).estimate
        for other in (
            lesson_times("nothing", runs=runs),
            lesson_times(use, runs=runs, neutral=True),
        )
    )
    evidence = (
        f"Over {section8.LESSONS} independent lessons ({runs:,} trial runs of each set-up, seed "
        f"{SEED}), the mating events saved, with 99% intervals, are {in_words(plain, ',.0f')} "
        f"against the plain GA and {in_words(control, ',.0f')} against the control."
    )
    return judged([plain, control], _POSITIVE, evidence)


@claim(
    "section-8-learned-sampler",
    "Section 8",
    "Conjecture: the suggested process is good, and scales. We read: first populations from a "
    f"sampler learned at {section8.LEARNED_AT} nodes solve {section8.TRIED_AT} faster than those "
    r"from $\mathcal{T}$, and than those from one learned in a neutral control.",
    kind="experiment",
)
def _learned_sampler(deep: bool) -> Finding:
    return _helps("sampler", deep)


@claim(
    "section-8-learned-crossover",
    "Section 8",
    "Conjecture: Markov crossover with the learned strengths helps in the same way.",
    kind="experiment",
)
def _learned_crossover(deep: bool) -> Finding:
    return _helps("crossover", deep)


@claim(
    "section-8-faster",
    "Section 8",
    f"Conjecture: evolved strengths save Markov crossover. We read: at {NODES} nodes, inherited "
    "strengths are faster than plain crossover, and than a neutral control.",
    kind="experiment",
)
def _faster(deep: bool) -> Finding:
    from porstheory.experiments.statistics import compare
    from porstheory.experiments.strengths import inherited_outcome

    runs = deeper(section8.SPEED_RUNS, deep)
    ours, neutral = (inherited_outcome(NODES, runs, SEED, neutral=flag) for flag in (False, True))
    plain, control = (
        compare(ours, other, confidence=_CONFIDENCE).ratio
        for other in (outcomes([Trial("T")], runs, SEED)[Trial("T")], neutral)
    )
    evidence = (
        f"Ratio of restricted mean times, with 99% intervals ({runs:,} runs of each, seed {SEED}): "
        f"{in_words(plain)} over plain crossover, and {in_words(control)} over the control."
    )
    return judged([plain, control], FASTER, evidence)
