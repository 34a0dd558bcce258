"""The four sums of section 3, term by term as Ashlock and Lathrop (1996) print them.

They work on integers and on sympy's symbols alike, so the search and the proof see one formula.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

Binomial = Callable[[Any, Any], Any]


@dataclass(frozen=True)
class Sum:
    """A sum over the number n of leaves, for trees of k nodes."""

    #: The labels that a leaf may have.
    labels: int
    #: Given k, n and a binomial function, the ways to place the stores.
    stores: Callable[[Any, Any, Binomial], Any]
    #: Given k, the first and the last n.
    limits: Callable[[Any], tuple[Any, Any]]

    def term(self, k: Any, n: Any, binomial: Binomial) -> Any:
        """Return term n."""
        return binomial(2 * n - 2, n - 1) / n * self.labels**n * self.stores(k, n, binomial)

    def terms(self, k: int) -> dict[int, Fraction]:
        """Return the terms by n."""
        first, last = self.limits(k)
        return {
            n: self.term(k, n, lambda a, b: Fraction(math.comb(a, b)))
            for n in range(first, last + 1)
        }


def _stacked(labels: int) -> Sum:
    return Sum(labels, lambda k, n, choose: choose(k - 1, 2 * n - 2), lambda k: (1, (k + 1) // 2))


def _single(labels: int) -> Sum:
    return Sum(
        labels,
        lambda k, n, choose: choose(2 * n - 1, k - 2 * n + 1),
        lambda k: (-(-(k + 2) // 4), (k + 1) // 2),
    )


#: Lemma 4, Corollary 1, Lemma 5 and Corollary 2, by the family that each counts.
SUMS = {"T": _stacked(2), "T*": _stacked(1), "Ts": _single(2), "Ts*": _single(1)}
