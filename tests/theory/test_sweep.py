import _thread
import collections
import threading

import pytest

from porstheory.common.checks import InputError
from porstheory.theory import sweep as module
from porstheory.theory.families import Trees
from porstheory.theory.family import FAMILIES
from porstheory.theory.sweep import sweep
from tests import oracles


@pytest.mark.parametrize("family", FAMILIES)
def test_against_brute_force_with_a_pause_every_few_trees(family, monkeypatch):
    monkeypatch.setattr(module, "_TREES_A_CALL", 7)
    for size in range(1, 10):
        values = map(oracles.value, oracles.family_trees(size, family))
        assert sweep(size, family) == collections.Counter(values)


@pytest.mark.parametrize("family", FAMILIES)
def test_sixteen_nodes_agree_with_the_sum_and_the_census(family):
    trees, found = Trees(16, family), sweep(16, family)
    assert sum(found.values()) == trees.cardinality()
    assert found == trees.value_counts()


@pytest.mark.parametrize("size", [0, 1.5, 30, 10**5, 10**9])
def test_bad_size(size):
    with pytest.raises(InputError):
        sweep(size)


def test_ctrl_c_ends_a_long_sweep():
    sweep(3)  # compiled before the signal is due
    timer = threading.Timer(0.05, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        sweep(21)
    timer.join()
