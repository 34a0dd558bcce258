"""Proofs about MAX over ``+``, ``*`` and 0.5: its optimum, and its optimal trees.

The manual's page on the theory of MAX has the arguments. M(D) is the optimum at depth at most D.
"""

import functools
from collections.abc import Callable
from typing import Any

import sympy as sp

from porstheory.claims.survey import require

#: Given the depth, as a number or a symbol, an expression that is to hold from depth 3 on.
Formula = Callable[[Any], Any]

_X, _Y = sp.symbols("x y", positive=True)
_D = sp.Symbol("D", integer=True, positive=True)
_OPERATORS = {"+": sp.Add, "*": sp.Mul}


@functools.cache
def _start() -> tuple[Any, int, list[str]]:
    """Prove the step from M(D) to M(D + 1), and take it three times.

    Return M(3), the number of trees that reach it, and their operators from the leaves up.
    """
    more = sp.Symbol("more", positive=True)
    for name, apply in _OPERATORS.items():
        for gain in (apply(_X + more, _Y), apply(_X, _Y + more)):
            require(sp.expand(gain - apply(_X, _Y)).is_positive, f"{name} rises with each operand")
    require((_OPERATORS["+"](_X, _X) - _X).is_positive, "a sum of optima beats a leaf")
    above = 2 + _X
    require(sp.expand(above * above - 2 * above).is_positive, "above 2, * beats +")
    best, count, levels = sp.Rational(1, 2), 1, []
    for _ in range(3):
        reached = {name: apply(best, best) for name, apply in _OPERATORS.items()}
        best = max(reached.values())
        levels.append("".join(name for name, value in reached.items() if value == best))
        count = len(levels[-1]) * count**2
    require(best > 2, "M(3) is above 2, and so is every later optimum")
    return best, count, levels


def _squares(formula: Formula, first: Any, name: str) -> None:
    require(formula(sp.Integer(3)) == first, f"the formula gives {name} at depth 3")
    ratio = sp.powsimp(sp.expand(formula(_D + 1) / formula(_D) ** 2))
    require(sp.simplify(ratio) == 1, f"the formula for {name} squares with each level")


def optimum(formula: Formula) -> str:
    """Prove that `formula` gives the optimum from depth 3 on."""
    _squares(formula, _start()[0], "the optimum")
    return (
        "Both operators rise with each operand, so the optimum obeys $M(D+1) = \\max(2 M(D), "
        "M(D)^2)$. It is 4 at depth 3, and from there on it squares, as the formula does."
    )


def optima_count(formula: Formula) -> str:
    """Prove that `formula` gives the number of optimal trees from depth 3 on."""
    _squares(formula, _start()[1], "the number of optimal trees")
    return (
        "There are 2 at depth 3. From there on, an optimal tree is the product of any two optimal "
        "trees of one level less, so their number squares, as the formula does."
    )


def base(levels: list[str]) -> str:
    """Prove that `levels` are the operators of the optimal trees' three lowest function levels."""
    require(levels == _start()[2], "these operators, and no others, give the optima to depth 3")
    return (
        "Both operands of an optimal tree are optimal. A sum beats a product of two equal operands "
        "below 2, and ties with it at 2. The statement holds from depth 3 on."
    )


def products_above(height: int) -> str:
    """Prove that an optimal tree has only ``*`` more than `height` levels above its leaves."""
    require(all(level == "*" for level in _start()[2][height:]), "no + is optimal that high")
    return "Both operands of such a node have the same value $m \\ge 4$, and then $m^2 > 2m$."
