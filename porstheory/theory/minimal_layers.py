"""The cheapest lists of terms, built up cost by cost. docs/minimal.rst has the argument.

A sum is a *list* of terms, each ``1``, ``Rcl`` or ``Sto`` of a list. Its *cost* is the size of
its tree plus 1. It adds a x + b when the memory holds x, and it is known here by its *slope* a
and its *height* 2 a + b. The *waste* of a tree with n nodes and value k is 2^n / k^3.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction

import gmpy2
import numpy as np
from numpy.typing import NDArray

from porstheory.common.progress import progress

Ints = NDArray[np.int64]

#: About how many rows one numpy call handles: few enough for the cache, and for Ctrl-C.
CHUNK = 1 << 16

# Two numbers share a word, so that one sort or search serves both. Heights stay below 2^31.
_SHIFT = 32
_LOW = (1 << _SHIFT) - 1


class Layers:
    """Lists in order of cost and then of height, each at the least cost found for it."""

    def __init__(self, leaves: Iterable[tuple[int, int]]) -> None:
        self._leaves = [height << _SHIFT | slope for slope, height in leaves]
        self._keys = np.zeros(1, np.int64)  # cost and height; row 0 is the empty list
        self._slopes = np.zeros(1, np.int32)
        #: The greatest height at each cost so far, or 0.
        self.tops = np.zeros(2, np.int64)

    def __len__(self) -> int:
        return self._keys.size

    def read(self, rows: Ints | slice) -> tuple[Ints, Ints, Ints]:
        """Return the costs, the slopes and the heights of these rows."""
        keys = self._keys[rows]
        return keys >> _SHIFT, self._slopes[rows].astype(np.int64), keys & _LOW

    def matches(self, cost: Ints, low: Ints, high: Ints | int) -> Iterator[tuple[Ints, Ints]]:
        """Yield, in chunks, each i with each row of cost[i] and a height from low[i] to high[i]."""
        high = np.minimum(high, self.tops[cost])
        asked = np.flatnonzero(low <= high)
        layer = cost[asked] << _SHIFT
        stops = self._keys.searchsorted(layer + high[asked], "right")
        counts = stops - self._keys.searchsorted(layer + low[asked])
        ends = counts.cumsum()
        total = int(counts.sum())
        for start in range(0, total, CHUNK):
            stop = min(start + CHUNK, total)
            first, last = ends.searchsorted((start, stop - 1), "right")
            part = slice(first, last + 1)
            taken = np.minimum(ends[part], stop) - np.maximum(ends[part] - counts[part], start)
            rows = np.arange(start, stop) + (stops[part] - ends[part]).repeat(taken)
            yield asked[part].repeat(taken), rows

    def extend(self, low: int, high: int, tails: Layers) -> None:
        """Add the next cost's new lists with heights from `low` to `high`."""
        cost = self.tops.size
        found = _union(self._candidates(cost, low, high, tails))
        for cheaper in np.flatnonzero(self.tops >= max(low, 1))[::-1].tolist():
            known = self._words(self._rows(cheaper, low, high))
            if known.size:
                found = found[known.take(known.searchsorted(found), mode="clip") != found]
        self._keys = np.concatenate((self._keys, cost << _SHIFT | found >> _SHIFT))
        self._slopes = np.concatenate((self._slopes, (found & _LOW).astype(np.int32)))
        self.tops = np.append(self.tops, found.max(initial=0) >> _SHIFT)

    def _candidates(self, cost: int, low: int, high: int, tails: Layers) -> Iterator[Ints]:
        """Yield each leaf before a list, and each ``Sto`` of a list before one of `tails`."""
        for leaf in self._leaves:
            rise = leaf >> _SHIFT
            yield self._words(self._rows(cost - 2, max(low - rise, 0), high - rise)) + leaf
        costs = np.arange(2, cost - 2)
        # A tail of height y multiplies a height by at most 1 + y/2.
        lowest = 2 * low // np.maximum(self.tops[cost - 1 - costs], 1) - 2
        for _, tail_rows in tails.matches(costs, np.maximum(lowest, 1), high - 2):
            spent, slope, height = tails.read(tail_rows)
            times, plus = slope + 1, height - 2 * slope
            least, most = np.maximum(-((plus - low) // times), 2), (high - plus) // times
            for tail, rows in self.matches(cost - 1 - spent, least, most):
                yield self._words(rows) * times[tail] + (plus[tail] << _SHIFT)

    def _rows(self, cost: int, low: int, high: int) -> slice:
        layer = cost << _SHIFT
        return slice(*self._keys.searchsorted((layer + low, layer + high + 1)))

    def _words(self, rows: Ints | slice) -> Ints:
        """Return height and slope in one word each. The shift pushes the cost out."""
        return self._keys[rows] << _SHIFT | self._slopes[rows]


def cheapest(waste: Fraction, most_value: int, most_cost: int) -> tuple[Layers, Layers]:
    """Return the *numbers* and the *maps*, up to `most_cost`, of trees within two limits.

    Numbers are the lists that start before the first store, and maps those that start after it.
    Every list in a minimal tree within `waste` and `most_value` is there, at its true cost. A
    number within twice the waste may be there too, and then its cost is also true.
    """
    numbers, maps = Layers([(0, 1)]), Layers([(0, 1), (1, 2)])
    with progress(most_cost - 1, "layer", "lists") as advance:
        for cost in range(2, most_cost + 1):
            pruned = cost > 2
            numbers.extend(pruned * _cube_root(2 ** (cost - 2) / waste), most_value, maps)
            maps.extend(pruned * max(_cube_root(2 ** (cost + 4) / waste) - 2, 0), most_value, maps)
            advance(1)
    return numbers, maps


def _cube_root(number: Fraction) -> int:
    """Return the cube root of a positive number, rounded up."""
    return int(gmpy2.iroot(math.ceil(number) - 1, 3)[0]) + 1


def _union(parts: Iterable[Ints]) -> Ints:
    """Return the distinct words of all the parts in order, without holding all the parts."""
    held, count, room = [], 0, 64 * CHUNK
    for part in parts:
        held.append(part)
        count += part.size
        if count > room:
            held = [_distinct(held)]
            count = held[0].size
            room = max(room, 2 * count)
    return _distinct(held)


def _distinct(parts: list[Ints]) -> Ints:
    words = np.concatenate(parts)
    words.sort()  # numpy.unique hashes, which is slower
    first = np.ones(words.size, bool)
    first[1:] = words[1:] != words[:-1]
    return words[first]
