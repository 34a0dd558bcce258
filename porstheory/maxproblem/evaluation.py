"""The value of a tree in the compiled engine, worked out a level at a time from the leaves up."""

import numpy as np

from porstheory.compiled.jit import inline
from porstheory.compiled.lanes import Lanes, converted, from_bits, load, store, unzip, where
from porstheory.compiled.pointers import Pointer, scratch, viewed
from porstheory.maxproblem.layout import WIDTH
from porstheory.maxproblem.plan import Plan
from porstheory.maxproblem.setup import MAX_DEPTH

LEAF = 0.5
_PAIRS = 2 * WIDTH

# A subtree of depth 3 or less is worth a whole number of 256ths, and at most 4. So the three lowest
# levels of operators, which hold seven in eight, are exact in integers of 16 bits.
_LOW, _ONE = 3, 256
_HALF = _ONE // 2
_SHORTS = 2 * WIDTH
_SHORT_PAIRS = 2 * _SHORTS
_OPERATORS = 2**MAX_DEPTH


@inline
def evaluate(plan: Plan, tree: Pointer, values: Pointer) -> float:
    """Return the tree's value, working up through `values`, which has a float for each position.

    Those on the deepest level, and any beyond it, must hold `LEAF`.
    """
    operators, products = viewed(tree, np.uint8), viewed(tree + plan.half, np.uint8)
    end = 1 << plan.depth
    if end >> _LOW >= _SHORTS:  # each of the low levels fills whole vectors
        _evaluate_low(plan, tree, values)
        end >>= _LOW
    for block in range(end // WIDTH - 1, 0, -1):
        operands = load(values + block * _PAIRS, _PAIRS)
        store(values + block * WIDTH, _apply(operators[block], products[block], operands))
    for _ in range(3):  # the first vector spans three levels
        store(values, _apply(operators[0], products[0], load(values, _PAIRS)))
    return values[1]


@inline
def _apply(operators: int, products: int, operands: Lanes) -> Lanes:
    left, right = unzip(operands)
    results = where(from_bits(np.int64(products), WIDTH), left * right, left + right)
    return where(from_bits(np.int64(operators), WIDTH), results, LEAF)


@inline
def _evaluate_low(plan: Plan, tree: Pointer, values: Pointer) -> None:
    """Set `values` on the level that is `_LOW` above the deepest."""
    operators, products = viewed(tree, np.uint16), viewed(tree + plan.half, np.uint16)
    shorts, end = scratch(_OPERATORS, np.uint16), (1 << plan.depth) // _SHORTS
    for block in range(end >> 1, end):  # a leaf is 1/2, a sum of leaves 1, and a product 1/4
        sums = (converted(from_bits(np.int64(operators[block]), _SHORTS), np.uint16) + 1) * _HALF
        results = where(from_bits(np.int64(products[block]), _SHORTS), sums >> 2, sums)
        store(shorts + block * _SHORTS, results)
    for block in range((end >> 1) - 1, (end >> _LOW) - 1, -1):
        left, right = unzip(load(shorts + block * _SHORT_PAIRS, _SHORT_PAIRS))
        product = (left >> 4) * (right >> 4)  # each operand is a whole number of 16ths
        results = where(from_bits(np.int64(products[block]), _SHORTS), product, left + right)
        results = where(from_bits(np.int64(operators[block]), _SHORTS), results, _HALF)
        store(shorts + block * _SHORTS, results)
    for block in range(end >> _LOW, end >> (_LOW - 1)):
        results = load(shorts + block * _SHORTS, _SHORTS)
        store(values + block * _SHORTS, converted(results, np.float64) * (1 / _ONE))
