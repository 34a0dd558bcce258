"""The audit's chances against brute force, and its tests on right and wrong samples."""

import itertools
import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from porstheory import InputError, MarkovSampler, Tree, Trees, UniformSampler, max_value
from porstheory.experiments.audit import audit_trees, measures
from porstheory.experiments.audit.halving import Halving
from porstheory.experiments.audit.null import Null
from tests import oracles

FAMILIES = ["T", "T*", "Ts", "Ts*"]
SAMPLERS = [
    *map(UniformSampler, FAMILIES),
    *map(MarkovSampler, FAMILIES),
    MarkovSampler("Ts", root_store=False, store=Fraction(1, 3), one=0.8),
    MarkovSampler("T", store=0, one=1),
]


def failed(audit):
    """Return the names of the tests that would each have made the finding."""
    (row,) = audit.rows
    return {test.name for test in row.tests if test.p_value * len(row.tests) <= audit.alpha}


@pytest.mark.parametrize("sampler", SAMPLERS, ids=repr)
def test_chances_are_those_of_brute_force(sampler):
    null = Null(sampler, 8)
    for size in 1, 2, 3, 7, 8:
        members = oracles.family_trees(size, sampler.rule.family.name)
        trees = [Tree.parse(oracles.text(tree)) for tree in members]
        chances = np.full(len(trees), 1 / len(trees))
        if isinstance(sampler, MarkovSampler):
            chances = np.array([float(sampler.probability(tree)) for tree in trees])
        ((_, nodes),) = measures.batches([tree.code for tree in trees])
        assert np.allclose(np.exp(null.log_chances(nodes, nodes.places())), chances, 1e-12, 0)
        assert null.coincidences[size] == pytest.approx(chances @ chances)
        each, count = null.classes[size]
        assert (count.sum(), count @ each**3) == pytest.approx((sum(chances > 0), sum(chances**3)))
        sums = [[t for t in oracles.executed(tree) if oracles.label(t) == "+"] for tree in members]
        forks = [[t for t in own if min(map(oracles.size, t[1:])) > 1] for own in sums]
        for name, found in ("+ nodes", sums), ("forks", forks):
            exact = np.bincount(list(map(len, found)), chances, 5)
            assert null.tallies[name][size] == pytest.approx(exact, abs=1e-13)


def test_values_in_bulk():
    trees = oracles.all_trees(8)
    codes = [Tree.parse(oracles.text(tree)).code for tree in trees]
    assert measures.values(codes).tolist() == list(map(oracles.value, trees))
    for size in 186, 189:
        doubled = "+S" * (size // 3 - 1) + "+11" + "R" * (size // 3 - 1)
        assert measures.values([doubled]).tolist() == [max_value(size)]


@pytest.mark.parametrize("chances", [[0.5, 0.5], [0.7, 0.2, 0.09, 0.01], [0.2, 0.2, 0, 0.3, 0.3]])
def test_halving_never_exceeds_its_level(chances):
    """Every outcome of nine draws is weighed, so this is no simulation."""
    halving = Halving([np.array(chances)])
    draws = itertools.combinations_with_replacement(range(len(chances)), 9)
    counts = np.array([np.bincount(draw, minlength=len(chances)) for draw in draws])
    p_values = np.array([halving.test(row.astype(float)).p_value for row in counts])
    weights = stats.multinomial.pmf(counts, 9, chances)
    for level in np.unique(p_values):
        assert weights[p_values <= level].sum() <= level + 1e-9
    assert weights[p_values <= 0.05].sum() > 0.003


def test_correct_samples_pass(deep):
    """At alpha = 0.1, a right audit would fail this with a chance below 0.001."""
    rng, alarms = np.random.default_rng(1), []
    cases = itertools.product(SAMPLERS, [(6,), (16,), (4, 11, 40)], range(100 if deep else 3))
    for sampler, sizes, _ in cases:
        trees = [tree for size in sizes for tree in sampler.sample(size, 200, rng=rng)]
        alarms.append(audit_trees(trees, against=sampler, alpha=0.1).verdict != "pass")
    assert sum(alarms) <= stats.binom.isf(0.001, len(alarms), 0.1)


def test_each_kind_of_fault_trips_its_test():
    right = Trees(16).sample(2000, rng=1)
    assert len(set(right)) > 1995
    assert audit_trees(right).verdict == "pass"
    grown = MarkovSampler().sample(16, 2000, rng=1)
    assert failed(audit_trees(grown)) >= {"value", "root", "+ nodes", "forks", "subtrees"}
    assert failed(audit_trees(right + right[:10])) == {"repeats"}
    assert "trees" in failed(audit_trees(right + right[:1] * 5))
    assert "leaves" in failed(audit_trees([Tree(t.code.replace("R", "1", 1)) for t in right]))
    leaning = [t for t in right if t.code[0] == "S" or t.children[0].size > t.children[1].size]
    assert "symmetry" in failed(audit_trees(leaning))
    assert "repeats" in failed(audit_trees(set(Trees(10).sample(2000, rng=1))))
    assert "possible" in failed(audit_trees(grown, against=MarkovSampler(root_store=False)))


def test_the_order_of_the_trees_does_not_matter():
    trees = MarkovSampler(store=0.45).sample(12, 2000, rng=1)
    first, second = (audit_trees(own, "T", "markov") for own in (trees, sorted(trees, key=str)))
    assert first.p_value == pytest.approx(second.p_value, rel=1e-9, abs=0)
    assert first.verdict == "finding"


def test_effect_size_and_extremes():
    everyone = list(Trees(3))
    absent, favourite = Tree.parse("(+ 1 1)"), Tree.parse("(+ Rcl Rcl)")
    (row,) = audit_trees([favourite if tree == absent else tree for tree in everyone] * 100).rows
    assert row.gap == pytest.approx(1 / 6)  # the total variation distance, too
    assert row.noise == pytest.approx(math.sqrt(math.log(6 / 0.05) / 1200))
    found = [(item, drawn, round(expected)) for item, drawn, expected in row.extremes]
    assert found == [(favourite, 200, 100), (absent, 0, 100), (0, 300, 200), (2, 0, 100)]


def test_sizes_too_thin_alone_are_tested_together():
    sampler = MarkovSampler(one=0.56)
    trees = [tree for size in range(50, 110) for tree in sampler.sample(size, 3, rng=size)]
    audit = audit_trees(trees, against="markov")
    assert Counter(row.fit for row in audit.rows) == {"too few to tell": 60, "finding": 1}
    assert (audit.rows[-1].size, audit.rows[-1].worst.name) == (None, "leaves")


def test_what_cannot_be_judged_does_not_pass():
    many, few = Trees(9).sample(200, rng=1), Trees(12).sample(5, rng=1)
    assert audit_trees(many + few).verdict == "undecided"
    assert audit_trees(many + few, sizes=[9]).verdict == "pass"
    assert audit_trees(many + few, min_trees=5).verdict == "pass"
    assert audit_trees(many, sizes=[10]).verdict == "undecided"
    assert audit_trees(few[:1] * 5).verdict == "finding"
    assert audit_trees(["1"], "T*").verdict == "pass"  # there is no other tree
    huge = [Tree("S" * 2000 + "1")]
    assert audit_trees(huge).rows[0].fit == "too large to test"
    assert audit_trees(huge, against=None).verdict == "pass"


def test_sizes_past_the_census():
    right, wrong = Trees(250).sample(100, rng=1), Trees(250, "Ts").sample(100, rng=1)
    audit = audit_trees(right)
    assert audit.verdict == "pass"
    assert "value" not in {test.name for test in audit.rows[0].tests}
    assert audit_trees(wrong).verdict == "finding"


@pytest.mark.parametrize("family", FAMILIES)
def test_faults_are_those_of_brute_force(family):
    trees = oracles.all_trees(5)
    audit = audit_trees(map(oracles.text, trees), family, None, values=[2] * len(trees))
    expected = []
    for line, tree in enumerate(trees, 1):
        expected += [(line, None)] * (not oracles.in_family(tree, family))
        expected += [(line, 2)] * (oracles.value(tree) != 2)
    assert [(fault.line, fault.claimed) for fault in audit.faults] == expected


def test_only_a_float_may_round_a_long_value():
    tree = Tree("1")
    for _ in range(50):
        tree = tree.tripled()
    claims = [3**50, float(3**50), np.float64(3**50), 3**50 + 1, 1.001 * 3**50, math.nan, None]
    audit = audit_trees([tree] * 7, against=None, values=claims)
    assert [fault.line for fault in audit.faults] == [4, 5, 6]


@pytest.mark.parametrize(
    ("trees", "settings"),
    [([], {}), ("1", {}), ([1], {}), (["(+ 1)"], {}), (["1"], {"values": [1, 1]}),
     (["1"], {"alpha": 0}), (["1"], {"alpha": 0.95}), (["1"], {"against": "normal"}),
     (["1"], {"family": "Ts", "against": MarkovSampler()}), (["1"], {"sizes": [0]})],
)  # fmt: skip
def test_bad_input(trees, settings):
    with pytest.raises(InputError):
        audit_trees(trees, **settings)
