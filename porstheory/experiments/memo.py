"""The times to solution of the PORS GA, kept so that tables and claims share their runs."""

import functools
import json

import numpy as np
from numpy.typing import NDArray

from porstheory.common import parallel
from porstheory.evolution.runs import job
from porstheory.evolution.setup import Setup

#: ``(solved, matings)``.
Outcome = tuple[NDArray[np.bool_], NDArray[np.int64]]


def outcome(setup: Setup, runs: int, rng: int) -> Outcome:
    """Return the outcome of ``evolve(setup, runs=runs, rng=rng)``, doing only runs not yet done."""
    runs = parallel.run_count(runs)
    done = _done(json.dumps(setup.settings()), rng)
    if missing := range(len(done[0]), runs):
        parts = [batch.result[:2] for batch in parallel.batches(job(setup, rng), missing)]
        done[:] = map(np.concatenate, zip(done, *parts, strict=True))
    return done[0][:runs].copy(), done[1][:runs].copy()


@functools.lru_cache(maxsize=512)
def _done(settings: str, rng: int) -> list[NDArray]:
    """Return the two columns so far, in a list that `outcome` updates."""
    return [np.empty(0, bool), np.empty(0, np.int64)]
