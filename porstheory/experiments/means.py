"""Means of a measurement that is made once in each independent run, with Student's intervals.

A run that gives no measurement is ``nan``, and is left out. A result that the runs do not give is
``nan`` too: an interval needs two runs that differ.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from porstheory.experiments.statistics import Estimate, Floats


class Difference(NamedTuple):
    """A first mean less a second, by Welch's method."""

    estimate: Estimate
    #: Two-sided. It is 1 where there is no interval.
    p_value: float


def mean(values: Floats, confidence: float = 0.95) -> Estimate:
    """Return the mean, with its interval."""
    return _student(*_moments(values), confidence).estimate


def difference(first: Floats, second: Floats, confidence: float = 0.95) -> Difference:
    """Return the difference of the means of two independent samples."""
    (a, a_variance, a_freedom), (b, b_variance, b_freedom) = _moments(first), _moments(second)
    variance = a_variance + b_variance
    spread = a_variance**2 / a_freedom + b_variance**2 / b_freedom
    return _student(a - b, variance, variance**2 / spread if spread else math.nan, confidence)


def _moments(values: Floats) -> tuple[float, float, float]:
    """Return the mean, its variance, and the degrees of freedom."""
    known = values[~np.isnan(values)]
    if len(known) < 2:
        return float(known[0]) if len(known) else math.nan, math.nan, math.nan
    return float(known.mean()), float(known.var(ddof=1)) / len(known), len(known) - 1


def _student(value: float, variance: float, freedom: float, confidence: float) -> Difference:
    if not variance > 0:
        return Difference(Estimate(value, math.nan, math.nan), 1.0)
    error = math.sqrt(variance)
    margin = float(special.stdtrit(freedom, (1 + confidence) / 2)) * error
    p_value = 2 * float(special.stdtr(freedom, -abs(value) / error))
    return Difference(Estimate(value, value - margin, value + margin), p_value)
