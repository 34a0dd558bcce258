"""Ranks where one way to start a tree gives way to the next, which random ranks seldom hit."""

import itertools

import pytest

from porstheory import Trees
from porstheory.theory.family import FAMILIES


@pytest.mark.parametrize("family", FAMILIES)
def test_the_first_and_last_tree_of_each_root_split(family):
    trees = Trees(12 if "*" not in family else 15, family)
    rank = 0
    for _, block in itertools.groupby(trees, lambda tree: tree.children[0].size):
        block = list(block)
        for place in (0, len(block) - 1):
            assert trees.unrank(rank + place) == block[place]
            assert trees.rank(block[place]) == rank + place
        rank += len(block)
    assert rank == trees.cardinality()
