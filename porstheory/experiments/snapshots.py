"""Samples of the populations that runs end with."""

from collections.abc import Iterator

from porstheory.common.parallel import batches
from porstheory.evolution.runs import Runs, job
from porstheory.evolution.setup import Setup


def snapshots(setup: Setup, runs: int, seed: int, members: int) -> Iterator[tuple[Runs, int]]:
    """Yield each run as a batch and its place there, with the first `members` of its population.

    Without a topology or given trees, all places in a population are alike, so these members are
    a uniform sample. With one seed, a smaller budget shows an earlier state of the same runs.
    """
    for batch in batches(job(setup, seed, keep_populations=True), range(runs)):
        solved, matings, values, best, populations = batch.result
        found = Runs(setup, seed, solved, matings, values, best, populations[:, :members])
        yield from ((found, run) for run in range(len(found)))
