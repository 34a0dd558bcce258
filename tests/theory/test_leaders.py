import itertools
from collections import Counter

import numpy as np
import pytest

from porstheory import InputError
from porstheory.theory.census import MAX_CENSUS_SIZE, value_counts
from porstheory.theory.family import FAMILIES
from porstheory.theory.leaders import (
    MAX_LEADING_SIZE,
    leading_counts,
    leading_floor,
    trees_at_least,
    trees_with_value,
)
from porstheory.theory.maximum import max_value
from tests import oracles


@pytest.mark.parametrize("family", FAMILIES)
def test_the_lists_are_those_of_brute_force(family, deep):
    for size in range(1, 12 if deep else 9):
        trees = [(oracles.value(t), oracles.text(t)) for t in oracles.family_trees(size, family)]
        for bound in range(max_value(size) + 3):
            exactly = sorted(map(str, trees_with_value(size, bound, family)))
            assert exactly == sorted(text for value, text in trees if value == bound)
            above = sorted(map(str, trees_at_least(size, bound, family)))
            assert above == sorted(text for value, text in trees if value >= bound)


@pytest.mark.parametrize("family", FAMILIES)
def test_pruning_loses_no_tree(family, deep):
    for size in [*range(1, 18), 22, *(range(23, 34) if deep else ())]:
        counts, most = value_counts(size, family), max_value(size)
        for least in range(most + 1, -1, -1 if size < 15 else -(most // 9)):
            expected = {value: count for value, count in counts.items() if value >= least}
            assert leading_counts(size, least, family) == expected


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("size", "least"), [(15, 18), (16, 24), (51, 105_000)])
def test_the_lists_have_each_counted_tree_once(size, least, family):
    trees = list(trees_at_least(size, least, family))
    values = [tree.value for tree in trees]
    assert values == sorted(values, reverse=True)
    assert Counter(values) == leading_counts(size, least, family)
    assert len(set(trees)) == len(trees) > 1
    assert all(tree.size == size and FAMILIES[family].admits(tree.code) for tree in trees)


def test_a_list_of_billions_starts_at_once():
    trees = itertools.islice(trees_with_value(np.int64(24), np.int64(7)), 50)
    assert [(tree.size, tree.value) for tree in trees] == [(24, 7)] * 50


@pytest.mark.parametrize("function", [leading_counts, trees_with_value, trees_at_least])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, 1), "size must"),
        ((MAX_LEADING_SIZE + 1, 1), "size must"),
        ((5, -1), "value must"),
        ((5, 1.5), "value must"),
        ((5, 1, "U"), "unknown family"),
        ((MAX_CENSUS_SIZE + 1, leading_floor(MAX_CENSUS_SIZE + 1) - 1), "three quarters"),
    ],
)
def test_bad_input_is_refused_before_iteration(function, arguments, message):
    with pytest.raises(InputError, match=message):
        function(*arguments)
