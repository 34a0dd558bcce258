"""Whole sequences of counts at once."""

from porstheory.common.checks import whole
from porstheory.theory.grammar import START, grammar_of

#: The most nodes for `tree_counts`. The digits of all the counts together grow as its square.
MAX_SIZE = 50_000

# Up to here, convolution is quicker than loading sympy to derive a recurrence.
_CONVOLVED_SIZE = 500


def tree_counts(size: int, family: str = "T") -> list[int]:
    """Return a list whose entry n is the number of trees of n nodes, for n = 0..`size`.

    >>> tree_counts(7, "T*")
    [0, 1, 1, 2, 4, 9, 21, 51]
    """
    size = whole(size, "size", 1, MAX_SIZE, "Trees(size).cardinality() gives one larger count")
    return symbol_counts(size, family, START)


def symbol_counts(size: int, family: str, symbol: str) -> list[int]:
    """Return `tree_counts` for any one symbol of the family's grammar."""
    return grammar_of(family).counts(size)[symbol]
