"""Estimates and tests for times to solution, with unsolved runs as right-censored.

A sample is two arrays with an entry for each independent run: `solved`, and `times`, in any unit.
An unsolved run's time is when it was stopped. Runs may be stopped at different times, provided
that the choice does not depend on how near they were to a solution. A run solved at time t counts
as before one stopped at t.

Where the runs give no estimate its value is ``nan``, and where they set no bound it is ``inf``.
"""

import contextlib
import math
import numbers
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from porstheory.common import checks

Floats = NDArray[np.float64]
#: ``(solved, times)``.
Sample = tuple[ArrayLike, ArrayLike]

#: The longest time. Sums of squares of longer ones could overflow.
MAX_TIME = 1e50
#: The most entries in a sample.
MAX_LENGTH = 50_000_000


class Estimate(NamedTuple):
    """A value with a two-sided confidence interval."""

    value: float
    low: float
    high: float


class Curve(NamedTuple):
    """A step function with a band. Entry i holds from ``times[i]`` until the next time."""

    times: Floats
    rate: Floats
    low: Floats
    high: Floats


class Comparison(NamedTuple):
    """How a first set-up's times to solution compare with a second's."""

    #: The first's restricted mean over the second's: below 1, the first is faster.
    ratio: Estimate
    #: The time to which both means are restricted.
    horizon: float
    #: Of the two-sided log-rank test that the two have the same success curve.
    p_value: float


def checked_sample(solved: ArrayLike, times: ArrayLike) -> tuple[NDArray[np.bool_], Floats]:
    """Return a sample as an array of bools and one of floats."""
    flags, lengths = _flags(solved), _vector(times, "times")
    if len(flags) != len(lengths):
        raise checks.InputError(f"solved has {len(flags):,} entries but times has {len(lengths):,}")
    if not np.all((lengths >= 0) & (lengths <= MAX_TIME)):
        raise checks.InputError(f"each time must be from 0 to {MAX_TIME}, an unsolved run's too")
    return flags, lengths


def success_rate(solved: ArrayLike, *, confidence: float = 0.95) -> Estimate:
    """Return the share of runs solved, with the exact interval of Clopper and Pearson.

    Examples
    --------
    >>> [round(share, 3) for share in success_rate([True] * 20)]
    [1.0, 0.832, 1.0]
    """
    flags, tail = _flags(solved), _tail(confidence)
    hits, misses = int(flags.sum()), int((~flags).sum())
    low = special.betaincinv(hits, misses + 1, tail) if hits else 0.0
    high = special.betainccinv(hits + 1, misses, tail) if misses else 1.0
    return Estimate(hits / len(flags), float(low), float(high))


def success_curve(solved: ArrayLike, times: ArrayLike, *, confidence: float = 0.95) -> Curve:
    """Return the chance of a solution by each time (Kaplan-Meier), with a simultaneous band.

    The band holds the whole true curve, from 0 to the largest time, with at least the given
    confidence. It is that of Dvoretzky, Kiefer and Wolfowitz, which is valid for any number of
    runs with one budget. If some were stopped early, it is divided by the estimated chance of not
    yet being stopped. It then contains the band of Hall and Wellner, and is valid asymptotically.
    """
    steps = _Steps(solved, times)
    margin = math.sqrt(-math.log(_tail(confidence)) * steps.runs / 2) / steps.effective_runs()
    rate = 1 - steps.unsolved
    low = np.maximum.accumulate(np.maximum(rate - margin, 0))
    high = np.minimum.accumulate(np.minimum(rate + margin, 1)[::-1])[::-1]
    return Curve(steps.times, rate, low, high)


def restricted_mean(
    solved: ArrayLike, times: ArrayLike, *, horizon: float | None = None, confidence: float = 0.95
) -> Estimate:
    """Return the mean of the time to solution or `horizon`, whichever is less.

    It is the area above the success curve, and by default `horizon` is the largest time. The
    interval has Greenwood's variance, and is built as Clopper and Pearson's is: each end is a
    quantile of a beta distribution, fitted after adding one run at that extreme (0 or `horizon`).
    So it allows for skew, and does not shrink to a point when no run is solved.

    Examples
    --------
    >>> restricted_mean([True, True, True, False], [0, 10, 30, 100]).value
    35.0
    """
    steps = _Steps(solved, times)
    return steps.mean(_horizon(horizon, steps), _tail(confidence))


def median_time(solved: ArrayLike, times: ArrayLike, *, confidence: float = 0.95) -> Estimate:
    """Return the first time by which half of the runs are solved, or ``nan`` if there is none.

    The interval inverts the sign test, so with one budget it is the exact one between two order
    statistics. If some runs were stopped early, the test uses Peto's effective number of runs.
    """
    steps, tail = _Steps(solved, times), _tail(confidence)
    runs = steps.effective_runs()
    misses = steps.unsolved * runs
    hits = runs - misses

    def first(reached: NDArray[np.bool_], otherwise: float) -> float:
        return float(steps.times[reached.argmax()]) if reached.any() else otherwise

    return Estimate(
        first(steps.unsolved <= 0.5 + 1e-9, math.nan),  # the product of the steps is rounded
        first((misses == 0) | (special.betainc(misses, hits + 1, 0.5) > tail), steps.last),
        first((hits > 0) & (special.betainc(hits, misses + 1, 0.5) <= tail), math.inf),
    )


def expected_running_time(
    solved: ArrayLike, times: ArrayLike, *, confidence: float = 0.95
) -> Estimate:
    """Return the time of all runs over the number solved, or ``nan`` if none is.

    It estimates the time to a solution if each unsolved run is followed by a fresh one: the mean
    time of a success, plus that of a failure times the odds of failure. The interval combines
    those of the three parts (the method of variance estimates recovery); that of the odds is
    exact. If every run is solved, a failure is taken to cost the largest time.

    Examples
    --------
    >>> expected_running_time([True, True, False], [10, 30, 100]).value
    70.0
    """
    flags, lengths = checked_sample(solved, times)
    tail, longest = _tail(confidence), float(lengths.max())
    rate = success_rate(flags, confidence=confidence)
    wins, losses = lengths[flags], lengths[~flags] if rate.value < 1 else np.array([longest])
    loss = float(losses.mean())
    loss_margin = float(-special.ndtri(tail) * losses.std() / math.sqrt(len(losses)))
    if not len(wins):
        return Estimate(math.nan, max(loss - loss_margin, 0) * (1 / rate.high - 1), math.inf)
    win = _bounded_mean(float(wins.mean()), float(wins.var()), len(wins), longest, tail)
    odds, most, least = (1 / share - 1 for share in rate)
    below = math.hypot(win.value - win.low, loss * (odds - least), loss_margin * odds)
    above = math.hypot(win.high - win.value, loss * (most - odds), loss_margin * odds)
    value = float(lengths.sum()) / len(wins)
    return Estimate(value, max(value - below, 0.0), value + above if longest else math.inf)


def compare(
    first: Sample, second: Sample, *, horizon: float | None = None, confidence: float = 0.95
) -> Comparison:
    """Compare two independent samples, each a pair ``(solved, times)``.

    The test is the log-rank test, which is asymptotic and has little power if the curves cross.
    The effect size is the ratio of the restricted means; its interval combines their two
    intervals by Fieller's argument. To show that two set-ups are alike, show that the interval
    is near 1: a large p-value does not show it.

    By default `horizon` is the largest time at which both success curves are known.
    """
    from scipy import stats

    samples = [checked_sample(*checks.listed(one, "a sample", 2, 2)) for one in (first, second)]
    steps = [_Steps(*sample) for sample in samples]
    limit = _horizon(horizon, *steps)
    above, below = (one.mean(limit, _tail(confidence)) for one in steps)
    value = above.value / below.value if below.value else math.inf if above.value else math.nan
    inverse = _least_ratio(below, above)
    ratio = Estimate(value, _least_ratio(above, below), 1 / inverse if inverse else math.inf)
    censored = [stats.CensoredData.right_censored(times, ~solved) for solved, times in samples]
    with np.errstate(invalid="ignore", divide="ignore"):
        p_value = float(stats.logrank(censored[0], censored[1]).pvalue)
    # With no variance, every way of dealing the runs to the two samples looks the same.
    return Comparison(ratio, limit, 1.0 if math.isnan(p_value) else p_value)


def holm(p_values: ArrayLike) -> Floats:
    """Return p-values adjusted by Holm's method, in the order given.

    Rejecting where the result is at most alpha makes any false rejection at most that likely,
    however the tests depend on each other.

    Examples
    --------
    >>> holm([0.01, 0.04, 0.03]).round(2).tolist()
    [0.03, 0.06, 0.06]
    """
    raw = _vector(p_values, "p_values")
    if not np.all((raw >= 0) & (raw <= 1)):
        raise checks.InputError("each p-value must be from 0 to 1")
    order = np.argsort(raw)
    adjusted = np.empty_like(raw)
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return np.minimum(adjusted, 1)


class _Steps:
    """The Kaplan-Meier estimate, at 0 and at each distinct time."""

    def __init__(self, solved: ArrayLike, times: ArrayLike) -> None:
        flags, lengths = checked_sample(solved, times)
        self.runs = len(flags)
        self.times, places = np.unique(np.append(lengths, 0.0), return_inverse=True)
        self.last = float(self.times[-1])
        ended = np.bincount(places[:-1])
        self.hits = np.bincount(places[:-1], flags)
        self.at_risk = np.cumsum(ended[::-1], dtype=float)[::-1]
        self.unsolved = np.cumprod(1 - self.hits / self.at_risk)

    def effective_runs(self) -> Floats:
        """Return the runs, times the chance of not being stopped before the next time."""
        runs = self.at_risk / np.append(1, self.unsolved[:-1])
        return np.append(runs[1:], runs[-1])

    def mean(self, horizon: float, tail: float) -> Estimate:
        widths = np.diff(np.minimum(self.times, horizon), append=horizon)
        beyond = np.cumsum((widths * self.unsolved)[::-1])[::-1]
        left = np.maximum(self.at_risk - self.hits, 1)  # where none is left, nothing lies beyond
        variance = float(np.sum(beyond**2 * self.hits / (self.at_risk * left)))
        mean = min(float(beyond[0]), horizon)
        # Early stops leave fewer runs' worth of information about the end of the range.
        runs = float(self.effective_runs()[self.times < horizon].min(initial=self.runs))
        return _bounded_mean(mean, variance * runs, runs, horizon, tail)


def _bounded_mean(mean: float, variance: float, runs: float, bound: float, tail: float) -> Estimate:
    """Return the interval of the mean of `runs` values from 0 to `bound`, given their moments."""
    if not bound:
        return Estimate(0.0, 0.0, 0.0)

    def least(share: float) -> float:
        centre = share * runs / (runs + 1)
        spread = (variance / bound**2 * runs + share * centre) / ((runs + 1) * (runs + 2))
        if spread <= 0:
            return 0.0
        weight = max(centre * (1 - centre) / spread - 1, 1.0)
        return min(float(special.betaincinv(centre * weight, (1 - centre) * weight, tail)), share)

    low, high = bound * least(mean / bound), bound * (1 - least(1 - mean / bound))
    return Estimate(mean, min(low, mean), max(high, mean))


def _least_ratio(above: Estimate, below: Estimate) -> float:
    """Return the r at which the interval of ``above - r * below`` starts at 0."""
    product = above.value * below.value
    top = above.low * (2 * above.value - above.low)
    bottom = below.high * (2 * below.value - below.high)
    return top and top / (product + math.sqrt(max(product**2 - top * bottom, 0)))


def _horizon(asked: float | None, *samples: _Steps) -> float:
    known = min((one.last for one in samples if one.unsolved[-1]), default=MAX_TIME)
    if asked is None:
        return min(known, max(one.last for one in samples))
    if isinstance(asked, numbers.Real) and not isinstance(asked, bool) and 0 <= asked <= known:
        return float(asked)
    raise checks.InputError(
        f"horizon must be from 0 to {known:g}, as far as the runs tell, not {checks.shown(asked)}"
    )


def _tail(confidence: float) -> float:
    if not isinstance(confidence, numbers.Real) or not 0.5 <= confidence < 1:
        raise checks.InputError(
            f"confidence must be at least 0.5 and below 1, not {checks.shown(confidence)}"
        )
    return (1 - float(confidence)) / 2


def _vector(values: ArrayLike, name: str) -> Floats:
    if np.ma.is_masked(values):  # asarray would count the hidden entries
        raise checks.InputError(f"{name} has masked entries; leave those runs out")
    with contextlib.suppress(TypeError, OverflowError):
        checks.whole(len(values), f"the length of {name}", 0, MAX_LENGTH)  # type: ignore[arg-type]
    try:
        array = np.asarray(values)
    except ValueError:
        array = np.empty(0)
    if array.ndim != 1 or not array.size or array.dtype.kind not in "biuf":
        raise checks.InputError(f"{name} must be a flat list of one or more numbers")
    return array.astype(np.float64, copy=False)


def _flags(solved: ArrayLike) -> NDArray[np.bool_]:
    array = _vector(solved, "solved")
    if not np.all((array == 0) | (array == 1)):
        raise checks.InputError("each entry of solved must be True or False")
    return array == 1
