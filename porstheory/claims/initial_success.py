"""The initial successes of the PORS paper's Figure 7, against their exact distribution."""

import math
from typing import NamedTuple

from porstheory.claims.printed import FIGURE_7
from porstheory.common.defaults import POPULATION
from porstheory.experiments.pors_paper import SECTION_5_RUNS
from porstheory.theory.chances import optimum_probability
from porstheory.theory.family import FAMILIES
from porstheory.theory.rule import GrowthRule

#: The readings of section 4.1, each with the families whose root is never a ``Sto``.
READINGS = {
    "as printed": (),
    "no root store in Ts and Ts*": ("Ts", "Ts*"),
    "no root store in any family": tuple(FAMILIES),
}


class Fit(NamedTuple):
    """A printed count of populations that held an optimum, and how well a generator explains it."""

    size: int
    family: str
    printed: int
    expected: float
    #: Of the exact two-sided binomial test: the chance of a count that is no likelier.
    p_value: float
    #: The decimal logarithm of the chance of the printed count.
    log_likelihood: float


def fit(size: int, family: str, root_store: bool) -> Fit:
    """Compare one cell with the binomial distribution that its generator gives it."""
    printed, runs = FIGURE_7[size][family][0], SECTION_5_RUNS
    chance = optimum_probability(GrowthRule(FAMILIES[family], root_store), size)
    # In logarithms, since the chance that a population has no optimum can be tiny.
    miss = POPULATION * math.log1p(-chance)
    hit = -math.expm1(miss)
    logs = [
        math.log(math.comb(runs, hits)) + hits * math.log(hit) + (runs - hits) * miss
        for hits in range(runs + 1)
    ]
    p_value = math.fsum(math.exp(log) for log in logs if log <= logs[printed])
    return Fit(size, family, printed, runs * hit, min(p_value, 1.0), logs[printed] / math.log(10))


def fits(reading: str) -> list[Fit]:
    """Compare every cell with one of the `READINGS`."""
    return [
        fit(size, family, family not in READINGS[reading])
        for size, row in FIGURE_7.items()
        for family in row
    ]


def corrected_p_value(cells: list[Fit]) -> float:
    """Return the p-value of the cells together: the least, with Bonferroni's correction."""
    return min(len(cells) * min(cell.p_value for cell in cells), 1.0)


def log_likelihood(cells: list[Fit]) -> float:
    """Return the decimal logarithm of the chance of all the printed counts."""
    return math.fsum(cell.log_likelihood for cell in cells)
