"""Whole sequences of counts at once."""

from collections.abc import Iterable

from porstheory.common.checks import whole
from porstheory.theory.grammar import MAX_COUNTS_SIZE, START, grammar_of

# Up to here, convolution is quicker than loading sympy to derive a recurrence.
_CONVOLVED_SIZE = 500


def tree_counts(size: int, family: str = "T") -> list[int]:
    """Return a list whose entry n is the number of trees of n nodes, for n = 0..`size`.

    >>> tree_counts(7, "T*")
    [0, 1, 1, 2, 4, 9, 21, 51]
    """
    size = whole(
        size, "size", 1, MAX_COUNTS_SIZE, "Trees(size).cardinality() gives one larger count"
    )
    return symbol_counts(size, family, [START])[START]


def symbol_counts(size: int, family: str, symbols: Iterable[str]) -> dict[str, list[int]]:
    """Return `tree_counts` for each of these symbols of the family's grammar."""
    grammar = grammar_of(family)
    if size <= _CONVOLVED_SIZE:
        counts = grammar.counts(size)
        return {symbol: counts[symbol] for symbol in symbols}
    from porstheory.theory.algebraic import recurrence

    return {symbol: recurrence(grammar, symbol).terms(size) for symbol in symbols}
