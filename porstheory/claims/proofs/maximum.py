"""Proofs about f: its closed form, Theorem 1, and the optimal trees.

A candidate g for f doubles every three nodes from 9 nodes on. So a size is one of 11 *classes*:
1 to 8, or 9, 10 or 11 plus any multiple of three. On a class, g is a number times 2^i = 1 + u,
and an inequality is a polynomial in u whose sign, for all u >= 0, its coefficients show.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import sympy as sp

from porstheory.claims.rewrites import rotate
from porstheory.claims.specimens import optima_of, optima_to, trees_to
from porstheory.claims.survey import require
from porstheory.theory.families import Trees
from porstheory.theory.maximum import max_value
from porstheory.trees.tree import Tree

Function = Callable[[int], int]
#: Given q, an expression in q for each of the sizes 3q, 3q + 1 and 3q + 2.
Formulas = Callable[[Any], Sequence[Any]]

_, _U, _V = sp.ring("u, v", sp.ZZ)
_Q = sp.Symbol("q", integer=True, positive=True)
# The algebra is about the function that doubles for ever. The code must be that function this far.
_TIED_TO = 300


def _classes(variable: Any) -> Iterator[tuple[int, Any]]:
    """Yield each class's least size, and the factor 2^i by which g grows along the class."""
    for size in range(1, 12):
        yield size, 1 + variable * int(size >= 9)


def _sign(polynomial: Any) -> int:
    """Return 0 if it is zero, 1 if it is positive for all u, v >= 0, and -1 if neither is shown."""
    if not polynomial:
        return 0
    return 1 if min(polynomial.coeffs()) > 0 and polynomial.coeff(1) > 0 else -1


def _slack(g: Function) -> Iterator[tuple[str, int, int, int]]:
    """Yield each case of the upper bound: its name, n, r, and the sign of what it leaves spare."""
    for s, x in _classes(_U):
        yield f"g({s + 1}) >= g({s})", s + 1, 0, _sign((g(s + 1) - g(s)) * x)
        yield f"g({s + 2}) >= g({s}) + 1", s + 2, 0, _sign((g(s + 2) - g(s)) * x - 1)
        for r, y in _classes(_V):
            spare = g(s + r + 2) * x * y - g(s) * x * (g(r) * y + 1)
            yield f"g({s + r + 2}) >= g({s}) (g({r}) + 1)", s + r + 2, r, _sign(spare)


@functools.cache
def closed_form(g: Function = max_value) -> str:
    """Prove that f is `g`."""
    for n in range(8, _TIED_TO):
        require(g(n + 3) == 2 * g(n), f"g({n + 3}) = 2 g({n})")
    require(min(g(1), g(2)) >= 1, "g bounds the trees without a +")
    for name, _, _, sign in _slack(g):
        require(sign >= 0, name)
    for tree, memory in itertools.product(trees_to(6), range(3)):
        value, _ = outcome = tree.evaluate(memory)
        require(rotate(tree).evaluate(memory) == outcome, f"rotation does not affect {tree}")
        require(value <= max(memory, 1) * g(tree.size), f"{tree} obeys the bound")
        require(tree.doubled().evaluate(memory)[0] == 2 * value, f"2x doubles {tree}")
    # Every size is one of these plus a multiple of three, and 2x adds three nodes.
    two, three = Tree("+11"), Tree("+1+11")
    small = [Tree("1"), Tree("S1"), two, Tree("S+11"), three, two.doubled(), Tree("++11+11")]
    for n, tree in enumerate([*small, three.doubled(), small[5].doubled(), three.tripled()], 1):
        require((tree.size, tree.value) == (n, g(n)), f"a tree of {n} nodes attains g({n})")
        require(tree.doubled().size == n + 3, "2x adds three nodes")
    return "By induction on the first term of the top sum; the macro 2x attains the bound."


def by_remainder(formulas: Formulas, g: Function = max_value) -> str:
    """Prove that `formulas` give f from 9 nodes on."""
    outline = closed_form(g)
    for c, formula in enumerate(formulas(_Q)):
        require(formula.subs(_Q, 3) == g(9 + c), f"the formula gives f({9 + c})")
        ratio = sp.powsimp(formula.subs(_Q, _Q + 1) / formula)
        require(ratio == 2, f"the formula for 3q + {c} nodes doubles")
    return outline


def recurrence(term: Callable[[Function, int, int], int], start: int) -> str:
    """Prove that f(n) is the greatest ``term(f, n, k)``, k = 1..n - 3, for n from `start` on."""
    closed_form()
    f, n, k = sp.Function("f"), sp.Symbol("n"), sp.Symbol("k")
    require(sp.expand(term(f, n, k) - f(n - k - 2) * (f(k) + 1)) == 0, "no term exceeds f(n)")
    for size in range(start, 11):
        terms = [term(max_value, size, right) for right in range(1, size - 2)]
        require(max_value(size) in terms, f"some term equals f({size})")
    require(max_value(1) + 1 == 2, "from 11 nodes on, the term k = 1 equals f(n)")
    return "No term exceeds the closed form, and from 11 nodes on the term $k = 1$ equals it."


def stores_needed(start: int) -> str:
    """Prove that every optimal tree of `start` or more nodes has a store."""
    closed_form()  # which shows that f(n + 2) >= f(n) + 1, so f keeps any lead that it has
    for n in (start, start + 1):
        require(n % 2 == 0 or max_value(n) > (n + 1) // 2, f"f({n}) is more than the leaves")
    return "Without a store the value is at most $(n+1)/2$, which the closed form exceeds."


def by_doubling(holds: Callable[[Tree], object], start: int) -> str:
    """Prove that from `start` nodes on some optimal tree has a property that 2x keeps.

    The argument shows that 2x keeps it. Here that is tried on the optima of 8 to 13 nodes.
    """
    closed_form()
    for n in range(start, 11):
        require(any(map(holds, optima_of(n))), f"an optimal tree of {n} nodes has the property")
    for tree in filter(holds, optima_to(13, 8)):
        require(holds(tree.doubled()), f"2x keeps the property of {tree}")
    return "Such a tree exists up to 10 nodes, and the macro 2x extends it to every larger size."


def attained() -> str:
    """Prove that some tree of k nodes has the value f(k), the closed form's lower bound."""
    closed_form()
    return "From the definitions: an optimal tree of $k$ nodes has the value $f(k)$."


def monotone() -> str:
    """Prove that f never falls, which is one of the closed form's three inequalities."""
    closed_form()
    return "From the definitions, since $f$ never falls."


@functools.cache
def macros_only() -> str:
    """Prove that an optimal tree of 8 or more nodes is 2x or 3x of an optimal tree."""
    closed_form()
    for name, n, r, sign in _slack(max_value):
        require(n < 8 or sign > 0 or r in (1, 3), f"{name} is strict")
    for memory, (r, best) in itertools.product((2, 3), [(1, "R"), (3, "+RR")]):
        tight = [t.code for t in Trees(r) if t.evaluate(memory)[0] == memory * max_value(r)]
        require(tight == [best], f"one right operand of {r} nodes attains the bound")
    return "From 8 nodes on, only the macros 2x and 3x give equality in the bound on $f$."


def optima_count(formulas: Formulas) -> str:
    """Prove that `formulas` give the number of optimal trees from 9 nodes on."""
    macros_only()
    f = max_value

    def forms(n: int) -> tuple[int, int]:
        """Return in how many forms 2x and 3x reach f(n). From 14 on, that depends on n mod 3."""
        return int(f(n) == 2 * f(n - 3)), 2 * int(f(n) == 3 * f(n - 5))

    def formula(q: Any, extra: int) -> Any:
        return formulas(q + extra // 3)[extra % 3]

    count = {n: sum(tree.value == f(n) for tree in Trees(n)) for n in range(3, 8)}
    for n in range(8, 14):
        twos, threes = forms(n)
        count[n] = twos * count[n - 3] + threes * count[n - 5]
        require(n < 9 or formula(0, n) == count[n], f"the formula holds at {n} nodes")
    for c in range(3):
        twos, threes = forms(15 + c)
        rest = formula(_Q, c) - twos * formula(_Q, c - 3) - threes * formula(_Q, c - 5)
        require(sp.expand(rest) == 0, f"the formula for 3q + {c} nodes obeys the recurrence")
    return "Each optimal tree is 2x or 3x of another, and the formula solves that recurrence."
