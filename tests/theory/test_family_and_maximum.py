import numpy as np
import pytest

from porstheory import InputError, Tree, max_value
from porstheory.theory import maximum
from porstheory.theory.family import FAMILIES, family_named
from tests import oracles


def test_membership_follows_the_definitions():
    for size in range(1, 10):
        for tree in oracles.all_trees(size):
            code = Tree.parse(oracles.text(tree)).code
            for name, family in FAMILIES.items():
                assert family.admits(code) == oracles.in_family(tree, name), (name, code)


def test_membership_of_a_very_deep_tree():
    code = "+S" * 50_000 + "1" + "R" * 50_000
    assert FAMILIES["Ts*"].admits(code)
    assert not FAMILIES["Ts*"].admits(code[:-1] + "1")


def test_families_by_name():
    assert family_named("ts*") is FAMILIES["Ts*"]
    with pytest.raises(InputError, match="choose from T, T"):
        family_named("U")


def test_the_maximum_is_that_of_all_trees():
    for size in range(1, 12):
        assert max_value(size) == max(map(oracles.value, oracles.all_trees(size)))


def test_recurrence_and_closed_form_agree(deep):
    last = maximum.MAX_RECURRENCE_SIZE if deep else 400
    assert maximum.max_values_by_recurrence(last) == [0, *map(max_value, range(1, last + 1))]
    assert maximum.max_values_by_recurrence(2) == [0, 1, 1]
    assert max_value(np.int16(189)) == 2**63


@pytest.mark.parametrize("size", [0, -1, 2.0, "3", True, maximum.MAX_SIZE + 1])
def test_bad_sizes_are_refused(size):
    for function in (max_value, maximum.max_values_by_recurrence):
        with pytest.raises(InputError):
            function(size)
