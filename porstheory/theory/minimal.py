"""m(k), the fewest nodes of a tree with value k (Ashlock and Lathrop 1996, section 6)."""

import functools
import math
from fractions import Fraction

import numpy as np

from porstheory.common.checks import whole
from porstheory.common.progress import progress
from porstheory.theory.bounds import paper_bounds
from porstheory.theory.minimal_layers import Ints, cheapest
from porstheory.theory.minimal_search import Search
from porstheory.trees.tree import RCL, Tree, trusted

#: The largest k for `min_size` and `minimal_tree`.
MAX_VALUE = 100_000_000
#: The largest k for `min_sizes`, which solves every smaller k too.
MAX_TABLE_VALUE = 5_000_000

# Up to here, one table that is kept answers every call.
_SMALL = 1024
_FIRST_WASTE = Fraction(32)


def min_size(k: int) -> int:
    """Return m(k), the fewest nodes of a tree with value `k`. It is exact, never a bound.

    The tree ``Rcl`` makes m(0) = 1. For many values of k, `min_sizes` is faster.

    >>> [min_size(k) for k in (0, 1, 2, 23, 36)]
    [1, 1, 3, 17, 16]
    """
    k = _checked(k)
    return int(_small_table()[k]) if k <= _SMALL else minimal_tree(k).size


def minimal_tree(k: int) -> Tree:
    """Return a tree with value `k` and the fewest nodes, m(k). It is the same on every call.

    >>> print(minimal_tree(6))
    (+ (+ (Sto (+ 1 1)) Rcl) Rcl)
    """
    k = _checked(k)
    if not k:
        return trusted(RCL)
    return trusted(_solve(k, min_size(k) if k <= _SMALL else paper_bounds(k).lemma7).code())


def min_sizes(limit: int) -> Ints:
    """Return an array whose entry k is m(k), for k from 0 to `limit`.

    >>> min_sizes(10).tolist()
    [1, 1, 3, 5, 6, 8, 8, 10, 9, 10, 11]
    """
    hint = "min_size solves a single larger k, and min_size_bounds bounds any"
    limit = whole(limit, "the limit", 0, MAX_TABLE_VALUE, hint)
    return _small_table()[: limit + 1].copy() if limit <= _SMALL else _table(limit)


def _checked(k: int) -> int:
    return whole(k, "k", 0, MAX_VALUE, "min_size_bounds gives bounds for any k")


def _solve(k: int, size: int) -> Search:
    """Return the search that finds a minimal tree, given that m(k) is at least `size`."""
    while not (search := Search(k, size)):
        size += 1
    return search


@functools.cache
def _small_table() -> Ints:
    return _table(_SMALL)


def _few(limit: int) -> int:
    """Return about how many single searches take as long as another round of layers."""
    return math.isqrt(limit) // 32


def _table(limit: int) -> Ints:
    """Allow more and more waste, until the values that remain are quicker to solve singly."""
    waste = _FIRST_WASTE
    while True:
        numbers = cheapest(waste, limit, int(limit**3 * 2 * waste).bit_length())[0]
        unsolved = limit + 1 - len(numbers)
        if unsolved <= _few(limit):
            break
        waste *= 2 if unsolved > limit // 500 else Fraction(3, 2)
    costs, _, values = numbers.read(slice(1, None))
    sizes = np.zeros(limit + 1, np.int64)
    sizes[0], sizes[values] = 1, costs - 1
    with progress(unsolved, "value") as advance:
        for k in np.flatnonzero(sizes == 0).tolist():
            sizes[k] = _solve(k, int(k**3 * waste).bit_length()).size
            advance(1)
    return sizes
