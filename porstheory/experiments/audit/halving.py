"""A test of fit for counts in ordered cells, which is exact however small the counts are.

The cells are cut in two near their median, and each part again, down to single cells. Given the
count of a part, that of its first half is binomial. Each cut spends a fixed share of the
false-alarm rate, the coarse cuts the most, so that both a shift and one odd cell are found.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from porstheory.experiments.statistics import Floats

#: A smaller chance is raised to this, so that rounding cannot raise an alarm.
LEAST_CHANCE = 1e-12


def binomial_p(hits: ArrayLike, trials: ArrayLike, chance: ArrayLike) -> Floats:
    """Return twice the smaller tail of the binomial distribution. It may exceed 1."""
    k, n, p = np.asarray(hits, float), np.asarray(trials, float), np.asarray(chance, float)
    above = np.where(k > 0, special.betainc(k, n - k + 1, p), 1)
    below = np.where(k < n, special.betaincc(k + 1, n - k, p), 1)
    return 2 * np.minimum(above, below)


class Departure(NamedTuple):
    """The p-value of a whole test, and the run of cells that tells most against the chances."""

    p_value: float
    group: int
    cells: range
    drawn: int
    expected: float


class Halving:
    """The test of one or more multinomials, each given by the chances of two or more cells."""

    def __init__(self, groups: Sequence[Floats]) -> None:
        self._lengths = np.array([len(group) for group in groups])
        self._starts = np.cumsum(self._lengths) - self._lengths
        self._chances = np.maximum(np.concatenate(groups), LEAST_CHANCE)
        below = np.append(0, np.cumsum(self._chances))
        low, high = self._starts, self._starts + self._lengths
        budget = np.full(len(groups), 1 / len(groups))
        cuts = []
        while len(low):
            median = (below[low] + below[high]) / 2
            middle = np.searchsorted(below, median)
            middle -= median - below[middle - 1] < below[middle] - median
            middle = middle.clip(low + 1, high - 1)
            parts = np.stack([middle - low, high - middle]) > 1
            further = parts.sum(axis=0)
            cuts.append((low, middle, high, np.where(further, budget / 2, budget)))
            budget = np.stack([budget / 2 / further.clip(1)] * 2)[parts]
            low, high = np.stack([low, middle])[parts], np.stack([middle, high])[parts]
        *edges, self._shares = map(np.concatenate, zip(*cuts, strict=True))
        self._edges = np.stack(edges)
        first, second = np.diff(below[self._edges], axis=0)
        self._first = first / (first + second)

    def test(self, counts: Floats) -> Departure:
        """Test the counts of all groups' cells, in order. Each group's total is taken as given."""
        halves = np.diff(np.append(0, np.cumsum(counts))[self._edges], axis=0)
        p_values = binomial_p(halves[0], halves.sum(axis=0), self._first) / self._shares
        cut = int(p_values.argmin())
        low, middle, high = self._edges[:, cut]
        group = int(np.searchsorted(self._starts, low, "right")) - 1
        start = self._starts[group]
        total = counts[start : start + self._lengths[group]].sum()
        runs = slice(low, middle), slice(middle, high)
        expected = np.array([total * self._chances[run].sum() for run in runs])
        half = int(special.kl_div(halves[:, cut], expected).argmax())
        cells = range(runs[half].start - start, runs[half].stop - start)
        p_value = min(float(p_values[cut]), 1.0)
        return Departure(p_value, group, cells, int(halves[half, cut]), float(expected[half]))
