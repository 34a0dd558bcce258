"""The four families of trees (Ashlock and Lathrop 1996, section 3)."""

from dataclasses import dataclass

from porstheory.common.checks import one_of
from porstheory.trees.tree import ARITY, ONE, RCL, STO


@dataclass(frozen=True)
class Family:
    """A set of trees, given by which of the paper's two restrictions it has."""

    name: str
    latex: str
    #: No ``Sto`` has a ``Sto`` as its operand.
    single_stores: bool
    #: A leaf is ``1`` until some ``Sto`` has finished, and ``Rcl`` from then on.
    forced_leaves: bool

    def admits(self, code: str) -> bool:
        """Return whether the tree with this code is in the family."""
        if self.single_stores and STO + STO in code:
            return False
        if self.forced_leaves:
            cut = first_store_end(code)
            return RCL not in code[:cut] and ONE not in code[cut:]
        return True


FAMILIES = {
    family.name: family
    for family in (
        Family("T", r"\mathcal{T}", False, False),
        Family("T*", r"\mathcal{T}^*", False, True),
        Family("Ts", r"\mathcal{T}_s", True, False),
        Family("Ts*", r"\mathcal{T}_s^*", True, True),
    )
}


def family_named(name: object) -> Family:
    """Return the family called `name`."""
    return FAMILIES[one_of(name, "family", FAMILIES)]


def first_store_end(code: str) -> int:
    """Return how many nodes, in prefix order, come before the first ``Sto`` finishes."""
    missing = -1  # operands still owed to the latest Sto; negative until there is one
    for index, node in enumerate(code):
        if node == STO:
            missing = 1
        elif missing > 0:
            missing += ARITY[node] - 1
            if not missing:
                return index + 1
    return len(code)
