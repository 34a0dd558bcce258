"""Each proof checker refuses a wrong statement, at the step where it is wrong."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from porstheory.claims import proofs
from porstheory.claims.ledger import Finding
from porstheory.claims.proofs import counting, maximum
from porstheory.claims.sums import SUMS
from porstheory.claims.survey import ProofGap, require, survey
from porstheory.theory.algebraic import x
from porstheory.theory.grammar import Grammar, Rule, grammar_of
from porstheory.theory.maximum import max_value
from porstheory.theory.series import Series
from porstheory.trees.tree import Tree


def gap(step):
    return pytest.raises(ProofGap, match=step)


@pytest.mark.parametrize(
    ("wrong", "step"),
    [
        (lambda n: max_value(n) + (n == 200), r"g\(200\) = 2 g\(197\)"),
        (lambda n: 5 if n == 7 else max_value(n), r">= g\(7\)"),
        (lambda n: 3 if n == 6 else max_value(n), r"g\(6\) >="),
        # Too small on 3q + 1 nodes: one three fewer.
        (lambda n: max_value(n - 1) if n > 7 and n % 3 == 1 else max_value(n), r"g\(10\) >="),
        (lambda n: 2 * max_value(n), ">="),
    ],
)
def test_a_wrong_closed_form(wrong, step):
    with gap(step):
        proofs.closed_form(wrong)


def test_an_upper_bound_that_no_tree_attains():
    def loose(n):  # 10 * 2^(q - 3) on 3q + 1 nodes meets all three inequalities
        return max_value(n) // 9 * 10 if n > 7 and n % 3 == 1 else max_value(n)

    with gap(r"attains g\(10\)"):
        proofs.closed_form(loose)


def test_the_sign_of_a_polynomial_is_not_read_from_small_cases():
    u = maximum._U
    assert [maximum._sign(p) for p in (u - u, 1 + u, u, 1000 - u)] == [0, 1, -1, -1]


@pytest.mark.parametrize(
    ("wrong", "step"),
    [
        (lambda q: (2**q, 9 * 2 ** (q - 2), 3 * 2 ** (q - 1)), r"f\(10\)"),
        (lambda q: (2**q, 3 ** (q - 1), 3 * 2 ** (q - 1)), "doubles"),
    ],
)
def test_wrong_formulas_for_f(wrong, step):
    with gap(step):
        proofs.by_remainder(wrong)


def test_a_wrong_recurrence_or_range():
    with gap("exceeds"):
        proofs.recurrence(lambda f, n, k: f(n - k - 1) * (f(k) + 1), 6)
    with gap(r"f\(5\)"):
        proofs.recurrence(lambda f, n, k: f(n - k - 2) * (f(k) + 1), 5)


def test_lemma_1_as_printed():
    with gap(r"f\(7\)"):
        proofs.stores_needed(6)


def test_a_property_that_is_missing_or_that_doubling_loses():
    with gap("of 5 nodes"):
        proofs.by_doubling(lambda tree: "S" in tree.code, 4)
    with gap("keeps"):
        proofs.by_doubling(lambda tree: tree.size <= 10, 1)


@pytest.mark.parametrize(
    ("wrong", "step"),
    [
        (lambda q: (1, 2 * q * (q - 1), 2 * q), "at 10 nodes"),  # as printed
        (lambda q: (1, 8 * q - 20, 2 * q), "recurrence"),  # right at 10 and 13 nodes
    ],
)
def test_a_wrong_number_of_optima(wrong, step):
    with gap(step):
        proofs.optima_count(wrong)


@pytest.mark.parametrize(
    ("family", "change", "step"),
    [
        ("T", {"labels": 1}, "one leaf"),
        ("T", {"stores": lambda k, n, choose: choose(k, 2 * n - 1)}, "place the stores"),
        ("T*", {"stores": lambda k, n, choose: n * choose(k - 1, 2 * n - 2)}, "without stores"),
        ("Ts", {"stores": lambda k, n, choose: choose(2 * n, k - 2 * n + 1)}, "place the stores"),
        ("T*", {"limits": lambda k: (1, k // 2)}, "upper limit"),
        ("T*", {"limits": lambda k: (2, (k + 1) // 2)}, "lower limit"),
        ("Ts*", {"limits": lambda k: (-(-(k + 3) // 4), (k + 1) // 2)}, "lower limit"),
    ],
)
def test_a_wrong_sum(family, change, step):
    with gap(step):
        proofs.counts_family(replace(SUMS[family], **change), family)


def test_a_wrong_grammar(monkeypatch):
    rules = dict(grammar_of("Ts*").rules)
    rules["F"] = (*rules["F"][:-1], Rule("+", ("F", "N")))
    monkeypatch.setattr(counting, "grammar_of", lambda family: Grammar(rules))
    with gap("equation for F"):
        proofs.counts_family(SUMS["Ts*"], "Ts*")


@pytest.mark.parametrize("wrong", [lambda y: 2 * y, lambda y: (1 - x) / x - y])  # the other root
def test_a_wrong_generating_function(monkeypatch, wrong):
    series = SimpleNamespace(generating_function=wrong(Series("T").generating_function))
    monkeypatch.setattr(counting, "Series", lambda family: series)
    with gap("generating function"):
        proofs.counts_family(SUMS["T"], "T")


def lemma_8(r, ones):
    return 3 * r + 2 * (ones - 1)


@pytest.mark.parametrize(
    ("wrong", "step"),
    [
        (lambda r, ones: 3 * r + 2 * ones, "tree for 2"),
        (lambda r, ones: 2 * r + 2 * ones - 1, "doubling"),
        (lambda r, ones: 3 * r + ones - 1, "adding"),
    ],
)
def test_a_wrong_bound_on_m(wrong, step):
    with gap(step):
        proofs.binary_bound(wrong)


def test_a_wrong_construction_or_corollary():
    with gap("tree for 4"):
        proofs.binary_bound(lemma_8, lambda k: Tree("+1" * (k - 1) + "1"))
    with gap("no less"):
        proofs.logarithmic_bound(lemma_8, lambda r: 5 * r - 1)


def test_a_gap_leaves_a_claim_checked_and_a_counterexample_comes_first():
    def judged(holds, proof):
        return survey(range(5), holds, str, "n below 5", proof)

    assert judged(lambda n: n < 5, lambda: "Clear.") == Finding("proved", "Clear.")
    assert judged(lambda n: n < 3, lambda: "Clear.") == Finding("false", "3")
    found = judged(lambda n: n < 5, lambda: require(False, "the base"))
    assert found.verdict == "checked"
    assert "fails at this step: the base" in found.evidence


def test_a_search_of_nothing_gives_no_verdict():
    with pytest.raises(LookupError, match="nothing"):
        survey([], bool, str, "no cases")
