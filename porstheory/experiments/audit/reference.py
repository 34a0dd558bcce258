"""The times of the paper's GA, in another system's unit."""

import numpy as np
from numpy.typing import NDArray

from porstheory.common import checks
from porstheory.evolution.runs import Runs

MATINGS, EVALUATIONS = "matings", "evaluations"
#: Each unit of time, with its name in a caption.
UNITS = {MATINGS: "mating events", EVALUATIONS: "evaluations"}


def reference_times(runs: Runs, unit: str) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    """Return ``(solved, times)`` for runs of `porstheory.evolve`, in `unit`.

    In evaluations, the whole first population counts, and then two for each mating event.
    """
    checks.instance(runs, "runs", Runs)
    if checks.one_of(unit, "unit", UNITS) == MATINGS:
        return runs.solved, runs.matings
    return runs.solved, runs.setup.population + 2 * runs.matings
