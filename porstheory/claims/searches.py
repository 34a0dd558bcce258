"""Searches for a counterexample among all trees, or among the optimal ones."""

from collections.abc import Callable

from porstheory.claims import proofs
from porstheory.claims.ledger import Finding
from porstheory.claims.specimens import (
    named,
    optima_of,
    optima_to,
    optimum_limit,
    tree_limit,
    trees_to,
)
from porstheory.claims.survey import survey
from porstheory.trees.tree import STO, Tree

Property = Callable[[Tree], object]


def has_store(tree: Tree) -> bool:
    """Return whether the tree has a ``Sto``."""
    return STO in tree.code


def all_trees(deep: bool, given: Property, holds: Property) -> Finding:
    """Test that `holds` is true of every tree of which `given` is."""
    limit = tree_limit(deep)
    reach = f"all such trees of up to {limit} nodes"
    return survey(filter(given, trees_to(limit)), holds, named, reach)


def all_optima(
    deep: bool,
    given: Property,
    holds: Property,
    proof: Callable[[], str] | None = None,
    describe: Callable[[Tree], str] = named,
) -> Finding:
    """Test that `holds` is true of every optimal tree of which `given` is."""
    limit = optimum_limit(deep)
    reach = f"all such optimal trees of up to {limit} nodes"
    return survey(filter(given, optima_to(limit)), holds, describe, reach, proof)


def may_be_assumed(deep: bool, start: int, holds: Property) -> Finding:
    """Test that `holds` is true of some optimal tree of each size from `start` on."""
    limit = optimum_limit(deep)
    return survey(
        range(start, limit + 1),
        lambda n: any(map(holds, optima_of(n))),
        lambda n: f"{n} nodes: no optimal tree has this form.",
        f"{start} to {limit} nodes",
        lambda: proofs.by_doubling(holds, start),
    )
