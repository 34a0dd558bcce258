"""How the runs of the MAX study decide a finding.

The report times its runs in seconds, and we count generations. A finding is reproduced only if a
99% interval lies wholly where the finding puts it. Most are about a ratio of mean generations,
restricted to the cap.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from porstheory.claims.intervals import (
    CONFIDENCE,
    Region,
    in_words,
    intervals_named,
    joint_confidence,
    judged,
)
from porstheory.claims.ledger import Finding
from porstheory.experiments import max_study
from porstheory.experiments.max_study import Study, label
from porstheory.maxproblem.setup import Setup
from porstheory.papers.on_demand import statistics

if TYPE_CHECKING:
    from porstheory.experiments.statistics import Estimate
    from porstheory.experiments.store import Result

#: A set-up cannot solve the problem if it solves less than this share of its runs.
NEVER = 0.02
#: Capped runs make unlike times look alike, so past this share of them no effect is called small.
MOST_CAPPED = 0.1
# Of more ratios than this, the evidence shows only the one that decides.
_LISTED = 3


def ratios_within(
    study: Study,
    pairs: Sequence[tuple[Setup, Setup]],
    region: Region,
    *,
    some: bool = False,
    deciding: int | None = None,
    results: Mapping[Setup, Result] | None = None,
) -> Finding:
    """Judge the ratios of mean generations, on the study's largest samples or on `results`.

    To need only `some` of them takes Bonferroni's correction. `deciding` is how many runs of each
    set-up should decide the finding.
    """
    results = results or study.largest()
    samples = {s: (results[s]["solved"], results[s]["generations"]) for p in pairs for s in p}
    confidence = joint_confidence(len(pairs), some)
    cap = max_study.STANDARD.max_generations
    ratios = [
        statistics.compare(samples[a], samples[b], horizon=cap, confidence=confidence).ratio
        for a, b in pairs
    ]
    shown, lead = list(range(len(pairs))), ""
    if len(pairs) > _LISTED:
        shown = [_telling(ratios, region, some)]
        lead = f"the {'most' if some else 'least'} favourable of {len(pairs)} is "
    counts = {len(results[setup]) for setup in samples}

    def described(at: int) -> str:
        above, below = pairs[at]
        runs = f", on {len(results[above]):,} and {len(results[below]):,} runs"
        ratio = f"{label(above)} over {label(below)}: {in_words(ratios[at], '.3f')}"
        return ratio + runs if len(counts) > 1 else ratio

    evidence = (
        f"Ratio of restricted mean generations, with {intervals_named(some)} "
        f"({_method(study, counts)}): {lead}{'; '.join(map(described, shown))}."
    )
    found = judged(ratios, region, evidence, some, if_open=_outlook(deciding, min(counts)))
    capped = max(1 - solved.mean() for solved, _ in samples.values())
    least, most = region
    if found.verdict == "reproduced" and least and most < math.inf and capped > MOST_CAPPED:
        hidden = (
            f"But {capped:.0%} of one set-up's runs hit the cap, which may hide a large effect."
        )
        return Finding("inconclusive", f"{found.evidence} {hidden}")
    return found


def never_solves(study: Study, setup: Setup) -> Finding:
    """Judge that a set-up solves almost no run."""
    solved = study.largest()[setup]["solved"]
    share = statistics.success_rate(solved, confidence=CONFIDENCE)
    evidence = (
        f"At {label(setup)}, the share of runs solved, with a 99% interval, is "
        f"{in_words(share, '.3f')} ({_method(study, {len(solved)})})."
    )
    return judged([share], (-math.inf, NEVER), evidence)


def _telling(ratios: Sequence[Estimate], region: Region, some: bool) -> int:
    """Return the place of the ratio on which the verdict turns."""
    least, most = region
    contradicted = judged(ratios, region, "", some).verdict == "contradicted"

    def room(at: int) -> float:
        """Return the factor by which the ends that matter are inside the region."""
        _, low, high = ratios[at]
        if contradicted:  # it turns on the ends that are nearest to the region
            low, high = high, low
        return min(low / least if least else math.inf, most / high if most < math.inf else most)

    return (max if some else min)(range(len(ratios)), key=room)


def _method(study: Study, counts: set[int]) -> str:
    runs = f"{min(counts):,}" + (f" to {max(counts):,}" if len(counts) > 1 else "")
    cap = max_study.STANDARD.max_generations
    return f"{runs} runs of each; capped at {cap:,} generations; seed {study.seed}"


def _outlook(deciding: int | None, runs: int) -> str:
    if deciding is None:
        return ""
    if runs >= deciding:
        return f"We had expected {deciding:,} runs to decide it."
    return f"About {deciding:,} runs of each should decide it."
