"""The engine's values against the oracle's, where it works in short integers and in floats."""

import functools
import random

import pytest

from tests import max_harness as harness
from tests import max_oracle as oracle
from tests.max_oracle import Setup


@functools.cache
def trees(depth):
    below = trees(depth - 1) if depth else []
    return ["c", *((node, left, right) for node in "+*" for left in below for right in below)]


def summed(parts):
    half = len(parts) // 2
    return ("+", summed(parts[:half]), summed(parts[half:])) if half else parts[0]


def assert_valued(depth, tree):
    """Make the engine evaluate `tree`, as the mutant of one in which every operator differs."""
    setup = Setup(depth=depth, population=1, islands=1, tournament=1)
    turning = setup.but(mutate_below=1, limb_rate=0, node_rate=1)
    assert harness.fitness_of_child(harness.real(turning), turned(tree)) == oracle.value(tree)


def turned(tree):
    return tree if tree == "c" else ("+*"[tree[0] == "+"], *map(turned, tree[1:]))


@pytest.mark.parametrize("depth", [6, 7, 8, 9, 10, 11])
def test_every_subtree_of_depth_3_has_its_exact_value(depth):
    """They are shuffled over the lowest levels, under sums, which neither round nor hide a slip."""
    places = 2 ** (depth - 3)
    parts = random.Random(depth).sample(trees(3), len(trees(3)))
    assert len(parts) == 723
    for first in range(0, len(parts), places):
        assert_valued(depth, summed((parts * 2)[first : first + places]))
