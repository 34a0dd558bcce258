"""Each cell of the PORS paper's Figure 7, run afresh and tested against the printed count."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from porstheory.claims.printed import FIGURE_7
from porstheory.common.checks import listed
from porstheory.evolution.layout import MAX_SIZE
from porstheory.evolution.sampler import checked_size
from porstheory.experiments.pors_paper import SECTION_5_RUNS, Trial, outcomes
from porstheory.theory.family import FAMILIES


class Count(NamedTuple):
    """The runs in which something happened, beside the paper's count of them among 100."""

    happened: NDArray[np.bool_]
    printed: int | None

    @property
    def ours(self) -> int:
        """The number of our runs in which it happened."""
        return int(self.happened.sum())

    def p_value(self) -> float:
        """Return Fisher's exact two-sided p for the two counts, or nan if none is printed."""
        from scipy.stats import fisher_exact

        if self.printed is None:
            return np.nan
        ours = [self.ours, len(self.happened) - self.ours]
        theirs = [self.printed, SECTION_5_RUNS - self.printed]
        return float(fisher_exact(np.array([ours, theirs])).pvalue)


class Counts(NamedTuple):
    """The two columns of a family."""

    initial_success: Count
    final_failure: Count


def counts(sizes: Iterable[int], runs: int, seed: int) -> dict[int, dict[str, Counts]]:
    """Return the cells of Figure 7, by size and family."""
    sizes = map(checked_size, listed(sizes, "sizes", 1, MAX_SIZE))
    trials = [Trial(name, size=size) for size in sizes for name in FAMILIES]
    found: dict[int, dict[str, Counts]] = {}
    for trial, (solved, matings) in outcomes(trials, runs, seed).items():
        initial, final = FIGURE_7.get(trial.size, {}).get(trial.init, (None, None))
        found.setdefault(trial.size, {})[trial.init] = Counts(
            Count(solved & (matings == 0), initial), Count(~solved, final)
        )
    return found
