"""How many MAX trees have each value."""

from collections import defaultdict
from fractions import Fraction

from porstheory.common.checks import InputError, shown, whole
from porstheory.maxproblem.constant import Constant, as_constant
from porstheory.maxproblem.exact import as_operators
from porstheory.maxproblem.tree import TIMES

#: The most distinct values that an operand of the root may take. Every pair of them is combined.
MAX_CENSUS_OPERANDS = 1_500


def value_counts(
    depth: int, constant: Constant = 0.5, operators: str = "+*"
) -> dict[Fraction, int]:
    """Return the number of trees of depth at most `depth` with each value, in order of value.

    The number of values roughly squares with each level. Over 0.5 the greatest depth is 5, and
    with ``+`` alone it is 11.

    >>> value_counts(1)
    {Fraction(1, 4): 1, Fraction(1, 2): 1, Fraction(1, 1): 1}
    >>> value_counts(4)[16]
    4
    """
    depth, constant = whole(depth, "depth"), as_constant(constant)
    products = TIMES in as_operators(operators)
    # Values are whole numbers over one denominator, `scale`, so no pair needs a gcd.
    leaf, scale = constant.as_integer_ratio()
    counts = {leaf: 1}
    for level in range(1, depth + 1):
        lift = scale if products else 1
        leaf, scale = leaf * lift, scale * lift
        operands = list(counts.items())
        counts = defaultdict(int, {leaf: 1})
        for index, (left, lefts) in enumerate(operands):
            for right, rights in operands[index:]:
                trees = lefts * rights << (left != right)  # unequal operands go in either order
                counts[(left + right) * lift] += trees
                if products:
                    counts[left * right] += trees
            if level < depth and len(counts) > MAX_CENSUS_OPERANDS:
                raise InputError(
                    f"the depth of this census may be at most {level}, not {shown(depth)}; past "
                    f"that, an operand takes over {MAX_CENSUS_OPERANDS:,} values"
                )
    return {Fraction(value, scale): counts[value] for value in sorted(counts)}
