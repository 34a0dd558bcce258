"""The derived series against the paper's sums, which know nothing of the grammars."""

import pytest
import sympy as sp

from porstheory.common.checks import InputError
from porstheory.theory import sequences
from porstheory.theory.family import FAMILIES
from porstheory.theory.formulas import closed_form
from porstheory.theory.grammar import grammar_of
from porstheory.theory.series import Series

x, y, n = sp.symbols("x y n")


@pytest.fixture(params=FAMILIES, scope="module")
def series(request):
    return Series(request.param)


def test_generating_function(series):
    function = series.generating_function
    assert sp.cancel(sp.expand(series.equation.lhs.subs(y, function))) == 0
    # At x = 10^-20, each count has twenty decimal places to itself.
    value = int(function.subs(x, sp.Rational(1, 10**20)).evalf(700, maxn=2000) * 10**600)
    counts = [value // 10 ** (600 - 20 * size) % 10**20 for size in range(31)]
    assert counts == [0, *(closed_form(size, series.family) for size in range(1, 31))]


def test_recurrence_far_beyond_its_first_terms(series):
    counts = sequences.tree_counts(10_000, series.family)
    assert counts[:201] == series.recurrence.terms(200)
    assert series.recurrence.terms(1) == counts[:2]
    for size in [*range(1, 100), 9999, 10_000]:
        assert counts[size] == closed_form(size, series.family)
        assert type(counts[size]) is int


def test_recurrence_of_every_symbol(series):
    expected = grammar_of(series.family).counts(150)
    found = sequences.symbol_counts(501, series.family, expected)
    assert {symbol: counts[:151] for symbol, counts in found.items()} == expected


def test_leading_term_has_a_relative_error_of_order_one_over_n(series):
    errors = [size * (series.ratio(size) - 1) for size in (5000, 5001, 50_000)]
    assert errors == pytest.approx([errors[-1]] * 3, rel=1e-3)
    assert 0.1 < abs(errors[-1]) < 10
    term = float(series.asymptotic.subs(n, 300).evalf())
    assert closed_form(300, series.family) / term == pytest.approx(series.ratio(300))


def test_latex():
    assert Series("t").latex() == {
        "equation": r"x y^2 + \left(x - 1\right) y + 2 x = 0",
        "generating_function": r"y = \frac{1 - x - \sqrt{1 - 2 x - 7 x^{2}}}{2 x}",
        "recurrence": r"\left(n + 1\right) a_n = \left(2 n - 1\right) a_{n-1}"
        r" + 7 \left(n - 2\right) a_{n-2} \quad (n \ge 3)",
        "initial_terms": "a_1, a_2 = 2, 2",
        "growth_rate": r"1 + 2 \sqrt{2}",
        "asymptotic": r"a_n \sim \sqrt{\frac{\sqrt{2} + 4}{4 \pi}} \, \left(1 + 2 \sqrt{2}\right)^n"
        r" \, n^{-3/2}",
    }


@pytest.mark.parametrize(
    "call",
    [
        lambda: Series("U"),
        lambda: Series().ratio(0),
        lambda: Series().recurrence.terms(-1),
        lambda: sequences.tree_counts(0),
        lambda: sequences.tree_counts(sequences.MAX_COUNTS_SIZE + 1),
    ],
)
def test_bad_input(call):
    with pytest.raises(InputError):
        call()
