"""The generators of section 4.1 of Ashlock and Lathrop (1996), and what Figure 7 shows of them."""

from fractions import Fraction

from porstheory.claims.intervals import ALPHA
from porstheory.claims.ledger import Finding, claim
from porstheory.claims.survey import survey
from porstheory.theory.family import FAMILIES, Family
from porstheory.theory.rule import GrowthRule

_PLACE = "Section 4.1"
_T = GrowthRule(FAMILIES["T"])


def _enter_reach(family: Family) -> None:
    reading = (
        " We read: a leaf is Rcl once some store has finished, not once one has been generated."
    )

    @claim(
        f"section-4-generator-{family.name.lower().replace('*', '-star')}",
        _PLACE,
        f"The generator for ${family.latex}$ can grow every tree of that family, and no other."
        + reading * family.forced_leaves,
    )
    def check(deep: bool) -> Finding:
        from porstheory.claims.specimens import trees_of
        from porstheory.theory.chances import tree_probability

        def holds(size: int) -> bool:
            chances = {t.code: tree_probability(GrowthRule(family), t) for t in trees_of(size)}
            exact = all((chance > 0) == family.admits(code) for code, chance in chances.items())
            return exact and sum(chances.values()) == 1

        limit = 11 if deep else 7
        reach = f"every tree at each size up to {limit}, and the chances sum to 1"
        return survey(range(1, limit + 1), holds, "It fails at {} nodes.".format, reach)


for _family in FAMILIES.values():
    _enter_reach(_family)


def _distance(size: int) -> Fraction:
    from porstheory.theory.chances import distance_from_uniform

    return distance_from_uniform(_T, size)


def _sizes(deep: bool) -> range:
    return range(1, (24 if deep else 16) + 1)


@claim(
    "section-4-uniform",
    _PLACE,
    r"Mutation's new subtree is chosen uniformly from $\mathcal{T}$. We read: it comes from the "
    r"only generator for $\mathcal{T}$ that the paper gives, which must then be uniform.",
)
def _uniform(deep: bool) -> Finding:
    from porstheory.claims.specimens import trees_of
    from porstheory.theory.chances import tree_probability

    def describe(size: int) -> str:
        chances = {tree: tree_probability(_T, tree) for tree in trees_of(size)}
        least, *_, most = sorted(chances, key=chances.__getitem__)
        return (
            f"{size} nodes: {most} has chance {chances[most]} and {least} has {chances[least]}, "
            f"not 1/{len(chances)} each."
        )

    sizes = _sizes(deep)
    return survey(sizes, lambda size: not _distance(size), describe, f"sizes up to {sizes[-1]}")


@claim(
    "section-4-uniform-corrected",
    _PLACE,
    r"The generator for $\mathcal{T}$ chooses uniformly at each node. It is uniform over whole "
    "trees only at 1 and 2 nodes.",
    corrects="section-4-uniform",
)
def _uniform_corrected(deep: bool) -> Finding:
    sizes = _sizes(deep)
    return survey(
        sizes,
        lambda size: (_distance(size) == 0) == (size <= 2),
        lambda size: f"At {size} nodes its distance from uniform is {_distance(size)}.",
        f"sizes up to {sizes[-1]}",
    )


def _judged(reading: str) -> Finding:
    from porstheory.claims.initial_success import corrected_p_value, fits, log_likelihood

    cells = fits(reading)
    worst, together = min(cells, key=lambda cell: cell.p_value), corrected_p_value(cells)
    return Finding(
        "reproduced" if together > ALPHA else "not reproduced",
        f"In exact binomial tests of the {len(cells)} cells, the least $p$ after Bonferroni's "
        f"correction is {together:.2g}; it must exceed {ALPHA}. Cells below {ALPHA} before the "
        f"correction: {sum(cell.p_value < ALPHA for cell in cells)}. The worst is {worst.family} "
        f"at {worst.size} nodes: {worst.printed} in our copy, {worst.expected:.1f} expected. The "
        f"likelihood of all the cells is $10^{{{log_likelihood(cells):.1f}}}$.",
    )


@claim(
    "figure-7-initial",
    "Section 5, Figure 7",
    "The initial successes of Figure 7 are those of 500 trees from the generators of section 4.1.",
    kind="experiment",
)
def _initial(deep: bool) -> Finding:
    return _judged("as printed")


@claim(
    "figure-7-initial-corrected",
    "Section 5, Figure 7",
    r"The initial successes of Figure 7 are those of the same generators if the root of a tree of "
    r"$\mathcal{T}_s$ or $\mathcal{T}_s^*$ is never a store. We chose this reading after seeing "
    "the figure.",
    corrects="figure-7-initial",
    kind="experiment",
)
def _initial_corrected(deep: bool) -> Finding:
    return _judged("no root store in Ts and Ts*")
