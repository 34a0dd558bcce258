"""Many runs of the parallel GP, and what they leave."""

import functools
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from porstheory.common import checks, parallel
from porstheory.common.arrays import joined
from porstheory.common.seeds import Rng, as_seed, streams
from porstheory.maxproblem import layout
from porstheory.maxproblem.exact import optimum
from porstheory.maxproblem.setup import Setup
from porstheory.maxproblem.tree import Tree


@dataclass(frozen=True, eq=False)
class Runs:
    """The outcome of some runs of one set-up. Each array has an entry for each run."""

    setup: Setup
    #: Passing this as ``rng`` repeats the runs.
    seed: int
    _records: layout.Words = field(repr=False)

    def __len__(self) -> int:
        return len(self._records)

    @functools.cached_property
    def best_values(self) -> NDArray[np.float64]:
        """The value of the global best at the end, in floats; `best_trees` has it exactly."""
        return self._records[:, layout.VALUE].view(np.float64).copy()

    @functools.cached_property
    def solved(self) -> NDArray[np.bool_]:
        """Whether the global best is optimal, in exact arithmetic."""
        return np.equal(self.best_values, float(optimum(self.setup.depth)))

    @functools.cached_property
    def generations(self) -> NDArray[np.int64]:
        """The first generation, counted from 0, with an optimal tree; or else the whole budget."""
        births = self._records[:, layout.BIRTH].astype(np.int64)
        return np.where(self.solved, births, self.setup.settings()["max_generations"])

    @functools.cached_property
    def offspring(self) -> NDArray[np.int64]:
        """The children made on all islands in those generations, copies included."""
        return self.generations * (self.setup.islands * self.setup.population)

    @functools.cached_property
    def evaluations(self) -> NDArray[np.int64]:
        """The trees that needed a fitness: the offspring and the first generation."""
        return self.offspring + self.setup.islands * self.setup.population

    @functools.cached_property
    def best_trees(self) -> list[Tree]:
        """The global best at the end of each run."""
        return [layout.decode(record[layout.HEADER :]) for record in self._records]


def evolve(
    depth: int | Setup = 8,
    *,
    runs: int = 20,
    rng: Rng = None,
    workers: int | None = None,
    executor: Executor | None = None,
    **settings: Any,
) -> Runs:
    """Run the parallel GP of Barton and Pryor (2002), with a run's islands in one process.

    Parameters
    ----------
    depth : int or Setup
        The greatest depth of a tree, or a whole set-up.
    runs, rng, workers, executor
        As for `porstheory.evolve`.
    **settings
        The parameters of `Setup`, such as ``tournament`` and ``max_generations``.

    Examples
    --------
    >>> [tree.value for tree in evolve(depth=4, runs=2, rng=1).best_trees]
    [Fraction(16, 1), Fraction(16, 1)]
    """
    setup = checks.built(Setup, depth, settings)
    return gathered(job, setup, runs, rng, workers=workers, executor=executor)


def gathered(
    job_of: Callable[[Setup, int], Callable[[range], layout.Words]],
    setup: Setup,
    runs: int,
    rng: Rng,
    **where: Any,
) -> Runs:
    """Return the first `runs` runs of ``job_of(setup, seed)``; `where` is as for `batches`."""
    count, seed = run_count(runs, setup), as_seed(rng)
    done = parallel.batches(job_of(setup, seed), range(count), **where)
    return Runs(setup, seed, *joined(([batch.result] for batch in done), count))


def run_count(runs: int, setup: Setup) -> int:
    """Return `runs` if the best trees of that many can be kept."""
    return parallel.run_count(runs, 2 ** (setup.depth + 1) - 1)


def job(setup: Setup, seed: int) -> Callable[[range], layout.Words]:
    """Return a function, which can be pickled, that does the runs with the given numbers.

    ``Runs(setup, seed, job(setup, seed)(range(5, 9)))`` holds runs 5 to 8.
    """
    return functools.partial(_run, setup, seed)


def starting_states(setup: Setup, seed: int, runs: range) -> layout.Words:
    """Return, for each run, the state of the master's stream and then of each island's."""
    each = setup.islands + 1
    return streams(seed, range(runs.start * each, runs.stop * each)).reshape(-1, each, 4)


def _run(setup: Setup, seed: int, runs: range) -> layout.Words:
    from porstheory.maxproblem import island, master
    from porstheory.maxproblem.plan import plan_of

    plan = plan_of(setup)
    bests = np.zeros((len(runs), layout.HEADER + 2 * plan.half), np.uint64)
    stop = np.frombuffer(parallel.stop_flag(), np.uint8)
    with parallel.room_for(island.bytes_needed(plan)):
        states = starting_states(setup, seed, runs)
        master.run_batch(plan, states, island.empty_islands(plan, plan.islands), bests, stop)
    return bests
