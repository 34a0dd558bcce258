"""The distributions from which the GA draws trees."""

import dataclasses
import numbers
from fractions import Fraction
from typing import Any

import numpy as np

from porstheory.common import checks
from porstheory.common.arrays import aligned_zeros
from porstheory.common.seeds import Rng, as_seed, streams
from porstheory.evolution.layout import MAX_SIZE, ROOM, decode
from porstheory.evolution.recipe import Uniform, recipe
from porstheory.theory.family import family_named
from porstheory.theory.rule import GrowthRule
from porstheory.trees.tree import Tree, as_tree

#: The most digits in the denominator of a sampler's `store` and `one`. Every float fits.
MAX_CHANCE_DIGITS = 400


@dataclasses.dataclass(frozen=True, init=False, repr=False)
class MarkovSampler:
    """A generator of section 4.1 of Ashlock and Lathrop (1996). It is not uniform on its family.

    A subtree of three or more nodes is a ``Sto`` with chance `store`, where the family allows
    one, and otherwise a ``+`` whose left operand's size is uniform.

    Parameters
    ----------
    family : {"T", "T*", "Ts", "Ts*"}
    root_store : bool
        With False, the root of a tree of three or more nodes is never a ``Sto``. That fits the
        paper's Figure 7 for Ts and Ts*, though the paper does not say it.
    store : Fraction or float
        A float stands for the decimal that it prints as, so 0.1 is exactly a tenth.
    one : Fraction or float
        The chance that a leaf is ``1``. T* and Ts* leave no choice, so it cannot be set for them.

    Examples
    --------
    >>> MarkovSampler("Ts*").probability("(+ (Sto (+ 1 1)) Rcl)")
    Fraction(1, 16)
    """

    rule: GrowthRule

    def __init__(
        self,
        family: str = "T",
        *,
        root_store: bool = True,
        store: Fraction | float = GrowthRule.store,
        one: Fraction | float = GrowthRule.one,
    ) -> None:
        rule = GrowthRule(
            family_named(family),
            checks.flag(root_store, "root_store"),
            _exact(store, "store"),
            _exact(one, "one"),
        )
        if rule.family.forced_leaves and rule.one != GrowthRule.one:
            raise checks.InputError(f"the leaves of {rule.family.name} are forced; leave out `one`")
        object.__setattr__(self, "rule", rule)

    def sample(self, size: int, count: int = 1, *, rng: Rng = None) -> list[Tree]:
        """Return `count` trees of `size` nodes, drawn by the compiled code that the GA uses."""
        return _draw(self.rule, size, count, rng)

    def probability(self, tree: Tree | str) -> Fraction:
        """Return the chance of drawing `tree`, among the trees of its size."""
        from porstheory.theory.chances import tree_probability

        return tree_probability(self.rule, as_tree(tree))

    def value_probabilities(self, size: int) -> dict[int, Fraction]:
        """Return the chance of each value, for a tree of `size` nodes."""
        from porstheory.theory.chances import value_probabilities

        return value_probabilities(self.rule, size)

    def optimum_probability(self, size: int) -> Fraction:
        """Return the chance that a tree of `size` nodes has the value f(size)."""
        from porstheory.theory.chances import optimum_probability

        return optimum_probability(self.rule, size)

    def distance_from_uniform(self, size: int) -> Fraction:
        """Return the total variation distance from the uniform distribution on the family."""
        from porstheory.theory.chances import distance_from_uniform

        return distance_from_uniform(self.rule, size)

    def settings(self) -> dict[str, Any]:
        """Return the parameters as JSON holds them."""
        rule = self.rule
        return {
            "kind": "markov",
            "family": rule.family.name,
            "root_store": rule.root_store,
            "store": str(rule.store),
            "one": str(rule.one),
        }

    def __repr__(self) -> str:
        usual = vars(GrowthRule(self.rule.family))
        changes = [f", {key}={new!r}" for key, new in vars(self.rule).items() if new != usual[key]]
        return f"MarkovSampler({self.rule.family.name!r}{''.join(changes)})"


@dataclasses.dataclass(frozen=True)
class UniformSampler:
    """The uniform distribution on a family, as the GA draws it: each choice to within 2^-40.

    `porstheory.Trees.random_element` is exactly uniform, and takes far larger sizes.
    """

    family: str = "T"

    def __post_init__(self) -> None:
        object.__setattr__(self, "family", family_named(self.family).name)

    @property
    def rule(self) -> Uniform:
        """The distribution, as the engine takes it."""
        return Uniform(family_named(self.family))

    def sample(self, size: int, count: int = 1, *, rng: Rng = None) -> list[Tree]:
        """Return `count` trees of `size` nodes, drawn by the compiled code that the GA uses."""
        return _draw(self.rule, size, count, rng)

    def settings(self) -> dict[str, Any]:
        """Return the parameters as JSON holds them."""
        return {"kind": "uniform", "family": self.family}


Sampler = MarkovSampler | UniformSampler


def as_sampler(source: object, name: str) -> Sampler:
    """Return `source`, or the sampler that it names: a family's own, or ``"uniform"`` on T."""
    if isinstance(source, Sampler):
        return source
    if isinstance(source, str):
        chosen = checks.one_of(source, name, ("T", "T*", "Ts", "Ts*", "uniform"))
        return UniformSampler() if chosen == "uniform" else MarkovSampler(chosen)
    raise checks.InputError(
        f"{name} must be a sampler or a family's name, not {checks.shown(source)}"
    )


def checked_size(size: object) -> int:
    """Return `size` if the engine can work with trees of that many nodes."""
    return checks.whole(size, "size", 1, MAX_SIZE, "larger trees have values past 64 bits")


def _draw(rule: GrowthRule | Uniform, size: int, count: int, rng: Rng) -> list[Tree]:
    """Return `count` trees from the engine's generator."""
    from porstheory.theory.families import sample_count

    size = checked_size(size)
    count = sample_count(count, size)
    state = streams(as_seed(rng), range(1))[0]
    from porstheory.evolution.growth import GARDEN, grow_rows

    trees: list[Tree] = []
    for start in range(0, count, 2**14):
        rows = aligned_zeros((min(2**14, count - start), size), np.uint16, slack=ROOM)
        grow_rows(state, recipe(rule, size), rows, np.empty(GARDEN, np.int64))
        trees += decode(rows)
    return trees


def _exact(chance: Fraction | float, name: str) -> Fraction:
    rounded = checks.probability(chance, name)
    if isinstance(chance, numbers.Rational):
        most = 10**MAX_CHANCE_DIGITS - 1
        below = checks.whole(chance.denominator, f"the denominator of {name}", 1, most)
        return Fraction(int(chance.numerator), below)
    return Fraction(repr(rounded))
