"""Proofs of the upper bounds on m(k): Lemma 8's construction, and Corollary 3."""

from collections.abc import Callable
from typing import Any

import sympy as sp

from porstheory.claims.survey import require
from porstheory.theory.bounds import binary_tree
from porstheory.trees.tree import ONE, PLUS, Tree

#: A bound in terms of r = floor(log2 k) and the number of ones in k's binary digits.
Bound = Callable[[Any, Any], Any]

_R, _ONES = sp.symbols("r omega", integer=True, positive=True)
# The induction is about a recursion. The code must follow that recursion this far.
_TIED_TO = 512


def binary_bound(bound: Bound, build: Callable[[int], Tree] = binary_tree) -> str:
    """Prove that for k >= 2 the tree `build(k)` has the value k and `bound` nodes."""
    two = build(2)
    require((two.value, two.size) == (2, bound(1, 1)), "the tree for 2")
    for k in range(3, _TIED_TO):
        if k % 2:
            code = build(k - 1).code
            steps = [Tree(PLUS + code + ONE), Tree(PLUS + ONE + code)]
        else:
            steps = [build(k // 2).doubled()]
        require(build(k) in steps and build(k).value == k, f"the tree for {k} is one more step")
    doubling = bound(_R + 1, _ONES) - bound(_R, _ONES)
    require(sp.expand(doubling) == two.doubled().size - two.size, "the cost of doubling")
    adding = bound(_R, _ONES + 1) - bound(_R, _ONES)
    require(sp.expand(adding) == build(3).size - two.size, "the cost of adding one")
    return "By induction on the binary digits: doubling takes three nodes, and adding 1 takes two."


def logarithmic_bound(bound: Bound, weaker: Callable[[Any], Any]) -> str:
    """Prove that m(k) is at most ``weaker(r)`` for k >= 2, by way of `bound`."""
    binary_bound(bound)
    zeros = sp.Symbol("zeros", integer=True, nonnegative=True)
    spare = sp.expand(weaker(_R) - bound(_R, _R + 1 - zeros))
    require(spare.is_nonnegative, "the bound is no less than Lemma 8's")
    return "From the corrected Lemma 8, since $k$ has $r + 1$ binary digits."
