"""From a grammar to the equation of a generating function, and from that to a recurrence.

Each step is exact elimination or linear algebra, so the results hold for every size. Nothing is
fitted to the first terms.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp
from gmpy2 import divexact, mpz
from sympy.polys.matrices import DomainMatrix

from porstheory.common.checks import whole
from porstheory.theory.grammar import MAX_COUNTS_SIZE, Grammar

x, y, n = sp.symbols("x y n")

# Enough terms to show that the wrong factors of an eliminant do not vanish.
_TERMS = 24


@dataclass(frozen=True)
class Recurrence:
    """The sum of ``coefficients[d] * a(n - d)`` over d is 0, for all n from `start`."""

    #: Polynomials in n over the integers. The first has no root from `start` on.
    coefficients: tuple[sp.Poly, ...]
    start: int
    #: a(0) to a(start - 1).
    initial: tuple[int, ...]

    def terms(self, last: int) -> list[int]:
        """Return a(0) to a(last)."""
        last = whole(last, "the last index", 0, MAX_COUNTS_SIZE)
        rows = [[int(c) for c in reversed(p.all_coeffs())] for p in self.coefficients]
        found = list(self.initial)
        recent = [mpz(term) for term in reversed(found)]
        for size in range(self.start, last + 1):
            lead, *rest = (sum(c * size**power for power, c in enumerate(row)) for row in rows)
            term = divexact(sum(c * a for c, a in zip(rest, recent, strict=False)), -lead)
            recent = [term, *recent[:-1]]
            found.append(int(term))
        return found[: last + 1]


@functools.cache
def equation(grammar: Grammar, symbol: str) -> sp.Poly:
    """Return the irreducible polynomial in y and x whose root y(x) counts `symbol` by size."""
    unknown = {name: sp.Dummy() for name in grammar.rules if name != symbol} | {symbol: y}
    system = [
        unknown[name] - x * sp.Add(*(sp.prod(unknown[o] for o in rule.operands) for rule in rules))
        for name, rules in grammar.rules.items()
    ]
    basis = sp.groebner(system, *unknown.values(), order="lex", domain=sp.QQ.frac_field(x))
    eliminant = sp.Poly(sp.numer(sp.together(basis.exprs[-1])), y, x)
    counts = grammar.counts(_TERMS)[symbol]
    # The series is a root of some factor, so it is a root of the only one not ruled out.
    (factor,) = (f for f, _ in eliminant.factor_list()[1] if _may_vanish(f, counts))
    return factor


@functools.cache
def recurrence(grammar: Grammar, symbol: str) -> Recurrence:
    """Return a linear recurrence with polynomial coefficients for the counts of `symbol`."""
    free, *multipliers = _differential_equation(equation(grammar, symbol))
    terms = [(j, i, c) for j, p in enumerate(multipliers) for (i,), c in p.terms() if c]
    # In x^i times the j-th derivative, the coefficient of x^(n - shift) holds a(n - back).
    shift = max(j - i for j, i, _ in terms)
    found: defaultdict[int, sp.Poly] = defaultdict(lambda: sp.Poly(0, n))
    for j, i, c in terms:
        back = shift - j + i
        found[back] += sp.Poly(c * math.prod(n - back - step for step in range(j)), n)
    scale = functools.reduce(sp.Poly.gcd, found.values()).content() * sp.sign(found[0].LC())
    coefficients = tuple(found[back].exquo_ground(scale) for back in range(max(found) + 1))
    roots = [root for root in coefficients[0].ground_roots() if root.is_integer]
    start = 1 + int(max(len(coefficients) - 1, free.degree() + shift, *roots))
    return Recurrence(coefficients, start, tuple(grammar.counts(start - 1)[symbol]))


def _may_vanish(polynomial: sp.Poly, counts: Sequence[int]) -> bool:
    """Return whether the polynomial is 0 at the series that starts so, as far as that tells."""
    series, value = sp.Poly(counts[::-1], x), sp.Poly(0, x)
    for coefficient in sp.Poly(polynomial, y).all_coeffs():
        value = value * series + sp.Poly(coefficient, x)
    return not any(value.all_coeffs()[-len(counts) :])


def _differential_equation(polynomial: sp.Poly) -> list[sp.Poly]:
    """Return q, p0, p1, ... over the integers such that q + p0 y + p1 y' + ... = 0.

    Every derivative of y lies in Q(x)[y] modulo the polynomial, a space of finite dimension, so
    1, y, y', ... are soon linearly dependent.
    """
    field = sp.QQ.frac_field(x)
    ring, root = sp.ring([y], field)
    modulus = ring(polynomial.as_expr())

    def by_x(element: sp.polys.rings.PolyElement) -> sp.polys.rings.PolyElement:
        return ring({power: c.diff(field.gens[0]) for power, c in element.items()})

    slope = -by_x(modulus) * modulus.diff(root).half_gcdex(modulus)[0] % modulus
    degree = modulus.degree()
    elements = [ring.one, root]
    while True:
        elements.append((by_x(elements[-1]) + elements[-1].diff(root) * slope) % modulus)
        rows = [[e.get((power,), field.zero) for e in elements] for power in range(degree)]
        kernel = DomainMatrix(rows, (degree, len(elements)), field).nullspace().to_list()
        if kernel:
            relation = [c / kernel[0][-1] for c in kernel[0]]
            common = functools.reduce(lambda a, b: a.lcm(b), (c.denom for c in relation))
            cleared = [sp.Poly((c * common).as_expr(), x, domain=sp.QQ) for c in relation]
            scale = math.lcm(*(int(p.clear_denoms()[0]) for p in cleared))
            return [(p * scale).to_ring() for p in cleared]
