"""The rule by which a generator grows a tree (Ashlock and Lathrop 1996, section 4.1)."""

from dataclasses import dataclass
from fractions import Fraction

from porstheory.theory.family import Family


@dataclass(frozen=True)
class GrowthRule:
    """How a tree of a given size is grown from its root.

    A subtree of one node is a leaf, and one of two nodes is a ``Sto`` over a leaf. A larger one
    is a ``Sto`` with chance `store_chance`, and otherwise a ``+`` whose left operand's size is
    uniform on 1 to size - 2. Where the family leaves a choice, a leaf is ``1`` with chance `one`.
    """

    family: Family
    #: Whether the root of a tree of three or more nodes may be a ``Sto``.
    root_store: bool = True
    #: The chance of a ``Sto`` wherever a ``+`` could stand as well.
    store: Fraction = Fraction(1, 2)
    one: Fraction = Fraction(1, 2)

    def store_chance(self, size: int, *, below_store: bool = False, root: bool = False) -> Fraction:
        """Return the chance that a subtree of `size` nodes, two or more, starts with ``Sto``."""
        if size == 2:
            return Fraction(1)
        if root and not self.root_store:
            return Fraction(0)
        if self.family.single_stores and (below_store or size == 3):
            return Fraction(0)
        return self.store
