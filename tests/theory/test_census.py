import functools
from collections import Counter

import numpy as np
import pytest

from porstheory import InputError
from porstheory.theory.census import MAX_CENSUS_SIZE, value_counts
from porstheory.theory.family import FAMILIES
from porstheory.theory.formulas import closed_form
from porstheory.theory.maximum import max_value
from tests import oracles


def counts_by_operands(size, family):
    """The census by the values and memories of a tree's operands, with no flattening of sums."""

    @functools.cache
    def outcomes(n, memory, below_store):
        if n == 1:
            values = [1 if memory is None else memory] if "*" in family else [1, memory or 0]
            return Counter((value, memory) for value in values)
        found = Counter()
        if not ("s" in family and below_store):
            for (value, _), count in outcomes(n - 1, memory, True).items():
                found[value, value] += count
        for k in range(1, n - 1):
            for (left, middle), count in outcomes(k, memory, False).items():
                for (right, final), other in outcomes(n - 1 - k, middle, False).items():
                    found[left + right, final] += count * other
        return found

    counts = Counter()
    for (value, _), count in outcomes(size, None, False).items():
        counts[value] += count
    return counts


@pytest.mark.parametrize("family", FAMILIES)
def test_the_census_is_that_of_brute_force(family, deep):
    for size in range(1, 12 if deep else 10):
        expected = Counter(map(oracles.value, oracles.family_trees(size, family)))
        assert list(value_counts(size, family).items()) == sorted(expected.items())


@pytest.mark.parametrize("family", FAMILIES)
def test_the_census_is_that_of_a_programme_over_operands(family, deep):
    for size in range(10, 25 if deep else 18):
        assert value_counts(size, family) == counts_by_operands(size, family)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_census_has_every_tree_and_ends_at_f(family, deep):
    for size in (20, 25, 27, 40) if deep else (20, 25, 27):
        counts = value_counts(size, family)
        assert sum(counts.values()) == closed_form(size, family)
        assert max(counts) == max_value(size)
        assert min(counts.values()) > 0


def test_numpy_sizes_work():
    assert value_counts(np.int8(16)) == value_counts(16)


@pytest.mark.parametrize("size", [0, -1, 2.0, "3", None, True, MAX_CENSUS_SIZE + 1])
def test_bad_sizes_are_refused(size):
    with pytest.raises(InputError, match=f"size must be .* from 1 to {MAX_CENSUS_SIZE}"):
        value_counts(size)


def test_an_unknown_family_is_refused():
    with pytest.raises(InputError, match="unknown family"):
        value_counts(5, "U")
