"""The verdict on an experimental finding: does an interval lie where the finding puts it?"""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import TYPE_CHECKING

from porstheory.claims.ledger import Finding

if TYPE_CHECKING:
    from porstheory.experiments.statistics import Estimate

#: The level of each test, and the confidence of each interval.
ALPHA = 0.01
CONFIDENCE = 1 - ALPHA
#: The chance that the runs of `runs_to_decide` do decide.
POWER = 0.8
#: A time is substantially longer if it is so by this factor, and alike if it is within it.
MARGIN = 1.25

#: Where a finding puts a value: its least and its most.
Region = tuple[float, float]
FASTER, SLOWER = (0, 1), (1, math.inf)
MUCH_FASTER, MUCH_SLOWER, ALIKE = (0, 1 / MARGIN), (MARGIN, math.inf), (1 / MARGIN, MARGIN)


def deeper(usual: int, deep: bool) -> int:
    """Return the number of runs on which to judge."""
    return 5 * usual if deep else usual


def runs_to_decide(runs: int, half_width: float, gap: float) -> int:
    """Return how many runs should decide a finding that a first sample left open.

    Parameters
    ----------
    runs : int
        The size of the first sample.
    half_width : float
        Half the width of its 99% interval.
    gap : float
        How far the true value is taken to be from the edge of the finding's region.

    Returns
    -------
    int
        The runs with which the interval clears that edge with the chance `POWER`, by the normal
        approximation, rounded up to two digits.

    Examples
    --------
    >>> runs_to_decide(500, half_width=0.1, gap=0.05)
    3600
    """
    quantile = NormalDist().inv_cdf
    error = half_width / quantile(1 - ALPHA / 2)
    needed = math.ceil(runs * ((quantile(1 - ALPHA / 2) + quantile(POWER)) * error / gap) ** 2)
    step = 10 ** max(len(str(needed)) - 2, 0)
    return step * math.ceil(needed / step)


def joint_confidence(count: int, some: bool) -> float:
    """Return the confidence of each of `count` intervals: Bonferroni's, if any one would do."""
    return 1 - ALPHA / count if some else CONFIDENCE


def intervals_named(some: bool) -> str:
    """Return what evidence calls the intervals of `joint_confidence`."""
    return "joint 99% intervals" if some else "99% intervals"


def in_words(estimate: Estimate, spec: str = ".2f") -> str:
    """Return an estimate with its interval."""
    value, low, high = (r"$\infty$" if x == math.inf else format(x, spec) for x in estimate)
    return f"{value} ({low} to {high})"


def judged(
    estimates: Sequence[Estimate],
    region: Region,
    evidence: str,
    some: bool = False,
    *,
    if_open: str = "",
) -> Finding:
    """Judge that true values lie inside a region.

    Parameters
    ----------
    estimates : sequence of Estimate
    region : (float, float)
    evidence : str
        The test and its result.
    some : bool
        One value inside is enough.
    if_open : str
        What would decide the finding, which is said only if these estimates do not.

    Returns
    -------
    Finding
        ``reproduced`` if the intervals lie inside, ``contradicted`` if they exclude the finding,
        and otherwise ``inconclusive``. Where any of several intervals could contradict it, they
        are first widened to allow for their number.

    Examples
    --------
    >>> from porstheory.experiments.statistics import Estimate
    >>> [judged([Estimate(x, x - 0.1, x + 0.1)], FASTER, "").verdict for x in (0.5, 1, 1.5)]
    ['reproduced', 'inconclusive', 'contradicted']
    """
    least, most = region
    inside = [least < low and high <= most for _, low, high in estimates]
    chances = 1 if some else len(estimates)
    outside = [_is_outside(_widened(estimate, chances), region) for estimate in estimates]
    if most == math.inf:
        where = f"above {least:.3g}"
    elif least in (0, -math.inf):
        where = f"below {most:.3g}"
    else:
        where = f"between {least:.3g} and {most:.3g}"
    text = f"{evidence} The finding needs {'some' if some else 'each'} interval {where}."
    if any(inside) if some else all(inside):
        return Finding("reproduced", text)
    if all(outside) if some else any(outside):
        return Finding("contradicted", f"{text} The runs contradict it.")
    if not some and any(_is_outside(estimate, region) for estimate in estimates):
        text += " One lies outside, but not when they are widened to allow for their number."
    return Finding(
        "inconclusive", f"{text} The runs neither show nor exclude it. {if_open}".strip()
    )


def _is_outside(estimate: Estimate, region: Region) -> bool:
    least, most = region
    return estimate.high < least or most < estimate.low


def _widened(estimate: Estimate, chances: int) -> Estimate:
    """Widen an interval so that one of `chances` misses on a given side with the chance `ALPHA`."""
    if chances <= 2:
        return estimate
    quantile = NormalDist().inv_cdf
    factor = quantile(1 - ALPHA / chances) / quantile(1 - ALPHA / 2)
    value, low, high = estimate
    return estimate._replace(
        low=value - factor * (value - low), high=value + factor * (high - value)
    )
