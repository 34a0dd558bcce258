"""Proof that each of the paper's four sums is the coefficient of a generating function."""

from collections.abc import Mapping
from typing import Any

import sympy as sp

from porstheory.claims.sums import Sum
from porstheory.claims.survey import require
from porstheory.theory.algebraic import x
from porstheory.theory.family import family_named
from porstheory.theory.grammar import Rule, grammar_of
from porstheory.theory.series import Series

_Z, _X, _N = sp.symbols("z X N")
_k, _n, _j = sp.symbols("k n j", integer=True, positive=True)


def counts_family(stated: Sum, family: str) -> str:
    """Prove that the sum counts the trees of k nodes in `family`, for every k."""
    kind = family_named(family)
    labels = 1 if kind.forced_leaves else 2
    node = _Z * (1 + _Z) if kind.single_stores else _Z / (1 - _Z)  # a node and the stores above it
    equation = _X - node * (labels + _X**2)
    _solves_grammar(grammar_of(family).rules, equation)
    shown = Series(family).generating_function.subs(x, _Z)
    rest, _ = equation.subs(_X, shown).as_numer_denom()
    top, _ = shown.as_numer_denom()  # the equation's other root has a pole at 0
    require(sp.expand(rest) == 0 == top.subs(_Z, 0), "the generating function is that X")

    root = sp.sqrt(1 - 4 * _Z)
    solution = ((1 - root) / 2).subs(_Z, labels * _X**2) / _X  # here X stands for `node`
    require(sp.expand(solution - _X * (labels + solution**2)) == 0, "X = C(a y^2) / y")

    # Term n must be a^n [z^n] C(z) times [z^k] y^(2n - 1): fix one value, and the ratios from it.
    def term(k: Any, n: Any) -> sp.Expr:
        return stated.term(k, n, sp.binomial)

    require(term(sp.S.One, sp.S.One) == labels, "the term for one leaf")
    in_n = term(2 * _n + 1, _n + 1) / term(2 * _n - 1, _n)
    require(_equal(in_n, labels * _ratio(root, 1, _n)), "the terms without stores")
    in_k = term(_k + 1, _n) / term(_k, _n)
    require(_equal(in_k, _ratio(node, 2 * _n - 1, _k)), "the ways to place the stores")

    # y^(2n - 1) has the powers from 2n - 1 on, and up to 4n - 2 if y is a polynomial.
    for k in (4 * _j - c for c in range(4)):
        first, last = stated.limits(k)
        require(2 * last - 1 <= k < 2 * last + 1, f"the upper limit at k = {k}")
        least = 4 * first - 6 < k <= 4 * first - 2 if kind.single_stores else first == 1
        require(least, f"the lower limit at k = {k}")
    return "The sum is the coefficient of $z^k$ in the series that solves the family's grammar."


def _solves_grammar(rules: Mapping[str, tuple[Rule, ...]], equation: sp.Expr) -> None:
    """Check each equation of the grammar, given `equation` for X and N = z (1 + N^2)."""
    series = {"A": _X, "L": _X, "N": _N, "F": _X - _N, "A'": _X / (1 + _Z), "L'": _X / (1 + _Z)}
    known = [equation, _N - _Z * (1 + _N**2)]
    for symbol, choices in rules.items():
        total = sum(_Z * sp.prod(series[part] for part in rule.operands) for rule in choices)
        _, rest = sp.reduced(series[symbol] - total, known, _X, _N, domain=sp.QQ.frac_field(_Z))
        require(rest == 0, f"the grammar's equation for {symbol}")


def _ratio(base: sp.Expr, power: Any, index: sp.Symbol) -> sp.Expr:
    """Return coefficient index + 1 of W = base^power over coefficient index.

    It comes from comparing coefficients in q z W' = power p W, where p / q = z base' / base.
    """
    p, q = (sp.Poly(part, _Z) for part in sp.fraction(sp.cancel(_Z * base.diff(_Z) / base)))
    require(max(p.degree(), q.degree()) <= 1, f"the coefficients of {base} are hypergeometric")
    return (power * p.nth(1) - index * q.nth(1)) / ((index + 1) * q.nth(0) - power * p.nth(0))


def _equal(binomials: sp.Expr, rational: sp.Expr) -> bool:
    return bool(sp.cancel(sp.expand_func(binomials.rewrite(sp.gamma)) - rational) == 0)
