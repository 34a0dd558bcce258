"""One conformance test for the four families, against brute force."""

import collections
import itertools
import math
import pickle
import random
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy import stats

from porstheory.common.checks import InputError
from porstheory.theory import families, formulas
from porstheory.theory.families import Trees
from porstheory.theory.family import FAMILIES
from porstheory.theory.sequences import tree_counts
from porstheory.trees.tree import Tree
from tests import oracles


@pytest.fixture(params=FAMILIES)
def family(request):
    return request.param


def printed_sum(k, family):
    """Lemmas 4 and 5 and their corollaries, term by term."""
    return sum(
        math.comb(2 * n - 2, n - 1)
        // n
        * (1 if "*" in family else 2**n)
        * (math.comb(2 * n - 1, k - 2 * n + 1) if "s" in family else math.comb(k - 1, 2 * n - 2))
        for n in range(1, (k + 1) // 2 + 1)
    )


def test_conformance(family, deep):
    for size in range(1, 11 if deep else 9):
        trees = Trees(size, family)
        listed = list(trees)
        expected = set(map(oracles.text, oracles.family_trees(size, family)))
        assert sorted(map(str, listed)) == sorted(expected)
        assert trees.cardinality() == len(expected)
        assert list(trees.codes()) == [tree.code for tree in listed]
        assert [trees.rank(tree) for tree in listed] == list(range(len(listed)))
        assert [trees.unrank(rank) for rank in range(len(listed))] == listed
        assert {str(tree) for tree in Trees(size) if tree in trees} == expected
        assert trees.random_element(rng=size) in listed
        assert listed[0].doubled() not in trees


def test_order_beyond_the_kept_sizes(family):
    trees = Trees(16 if "*" in family else 12, family)
    codes = list(trees.codes())
    assert len(set(codes)) == len(codes) == trees.cardinality()
    for rank in [0, len(codes) - 1, *random.Random(1).sample(range(len(codes)), 300)]:
        assert trees.unrank(rank).code == codes[rank]
        assert trees.rank(Tree(codes[rank])) == rank


def test_order_of_all_trees_is_the_documented_one():
    assert list(map(str, Trees(7))) == list(map(oracles.text, oracles.all_trees(7)))


def test_closed_form_is_the_printed_sum_and_the_grammars_count(family):
    counts = tree_counts(120, family)
    for size in range(1, 121):
        assert formulas.closed_form(size, family) == printed_sum(size, family) == counts[size]
    assert formulas.closed_form(1001, family) == printed_sum(1001, family)


@pytest.mark.parametrize("size", [65, 200, 1000])
def test_large_ranks(family, size):
    trees = Trees(size, family)
    total = trees.cardinality()
    for rank in (0, total - 1, total // 2, random.Random(size).randrange(total)):
        tree = trees.unrank(rank)
        assert Tree(tree.code) in trees
        assert trees.rank(tree) == rank
    assert trees.unrank(5000) == next(itertools.islice(trees, 5000, None))


def test_enumeration_of_deep_trees(family):
    trees = Trees(20_001, family)
    first = list(itertools.islice(trees, 3))
    assert len(set(first)) == 3
    assert all(Tree(tree.code) in trees for tree in first)


def test_enumeration_keeps_no_trees():
    tracemalloc.start()
    collections.deque(itertools.islice(Trees(40).codes(), 300_000), maxlen=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300_000 * 40 // 2


def uniform(cells, count):
    """A chi-squared test whose false-alarm rate is 1 in 10,000."""
    seen = collections.Counter(cells)
    return stats.chisquare([seen[cell] for cell in range(count)]).pvalue > 1e-4


def test_samples_are_uniform(family):
    trees = Trees(6, family)
    ranks = {tree: rank for rank, tree in enumerate(trees)}
    assert uniform(map(ranks.get, trees.sample(5000, rng=1)), len(ranks))


def test_samples_are_uniform_past_64_bits():
    trees = Trees(45)
    total = trees.cardinality()
    ranks = [trees.rank(tree) for tree in trees.sample(1500, rng=1)]
    assert uniform([rank * 8 // total for rank in ranks], 8)
    assert uniform([rank % 8 for rank in ranks], 8)
    bits = random.Random(1).getrandbits
    wrapped = [bits(total.bit_length()) % total for _ in ranks]
    assert not uniform([rank * 8 // total for rank in wrapped], 8)


def test_seeds():
    trees = Trees(50, "Ts")
    assert trees.sample(3, rng=1) == trees.sample(3, rng=np.random.default_rng(1))
    assert trees.sample(3, rng=1) != trees.sample(3, rng=2)
    assert trees.sample(0) == []


def test_a_set_is_a_plain_value():
    trees = Trees(np.int8(3), "ts")
    assert trees == pickle.loads(pickle.dumps(trees)) == Trees(3, "Ts")
    assert trees.unrank(np.uint64(0)) == Tree.parse("(+ 1 1)")
    assert "(+ 1 Rcl)" in trees
    assert 3 not in trees


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Trees(0), "size must be"),
        (lambda: Trees(2.0), "size must be"),
        (lambda: Trees(formulas.MAX_SIZE + 1), "size must be"),
        (lambda: Trees(3, "U"), "choose from T, T"),
        (lambda: Trees(3).unrank(6), "from 0 to 5"),
        (lambda: Trees(3).unrank(-1), "from 0 to 5"),
        (lambda: Trees(3).rank("1"), "must have 3 nodes"),
        (lambda: Trees(3).rank(7), "must be a Tree"),
        (lambda: Trees(3, "Ts").rank("(Sto (Sto 1))"), "not in the family Ts"),
        (lambda: Trees(3).sample(-1), "count must be"),
        (lambda: Trees(1000).sample(families.MAX_SAMPLE), "count must be"),
        (lambda: Trees(3).sample(1, rng=-1), "seed"),
        (lambda: Trees(families.MAX_RANKED_SIZE + 1).random_element(), "for ranks"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_counting_and_listing_load_no_large_library():
    script = (
        "import sys, porstheory as pt; pt.Trees(10_000).cardinality(); pt.Trees(20).unrank(1);"
        "list(pt.Trees(5)); assert not {'sympy', 'numba', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
