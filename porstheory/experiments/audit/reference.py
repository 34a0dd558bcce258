"""The times of the paper's GA in another system's unit, and whether the two agree."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from porstheory.common import checks
from porstheory.evolution.runs import Runs
from porstheory.experiments import statistics
from porstheory.experiments.audit.verdict import FINDING, PASS, UNDECIDED, checked_alpha

MATINGS, EVALUATIONS = "matings", "evaluations"
#: Each unit of time, with its name in a caption.
UNITS = {MATINGS: "mating events", EVALUATIONS: "evaluations"}
#: With fewer runs, the log-rank test is too weak, and too rough, to pass a system.
MIN_RUNS = 30


def reference_times(runs: Runs, unit: str) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    """Return ``(solved, times)`` for runs of `porstheory.evolve`, in `unit`.

    In evaluations, the whole first population counts, and then two for each mating event.
    """
    checks.instance(runs, "runs", Runs)
    if checks.one_of(unit, "unit", UNITS) == MATINGS:
        return runs.solved, runs.matings
    return runs.solved, runs.setup.population + 2 * runs.matings


def times_verdict(
    samples: Mapping[str, statistics.Sample], reference: statistics.Sample, alpha: float = 0.01
) -> str:
    """Return the verdict on whether each sample has the success curve of `reference`.

    It is ``"undecided"`` unless all have `MIN_RUNS` runs, and a pass needs a solved run in each.
    """
    alpha = checked_alpha(alpha)
    if not isinstance(samples, Mapping) or not samples:
        raise checks.InputError(f"samples must map labels to samples, not {checks.shown(samples)}")
    p_values = [statistics.compare(sample, reference).p_value for sample in samples.values()]
    solved = [np.asarray(flags) for flags, _ in (reference, *samples.values())]
    if min(map(len, solved)) < MIN_RUNS:
        return UNDECIDED
    if statistics.holm(p_values).min() <= alpha:
        return FINDING
    return PASS if all(flags.any() for flags in solved) else UNDECIDED
