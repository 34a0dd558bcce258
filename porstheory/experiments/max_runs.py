"""The parallel GP for MAX as a problem of the result store."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from porstheory.experiments.store import Job, Problem
from porstheory.maxproblem import runs
from porstheory.maxproblem.layout import Words
from porstheory.maxproblem.setup import Setup
from porstheory.maxproblem.timed import TimedRuns, TimedSetup

_Records = Callable[[range], Words]
_COLUMNS = {
    "solved": "bool",
    "generations": "int",
    "offspring": "int",
    "evaluations": "int",
    "best_value": "float",
    "best_tree": "str",
}
_TIMED_COLUMNS = {
    "solved": "bool",
    "seconds": "float",
    "offspring": "int",
    "sends": "int",
    "best_value": "float",
    "best_tree": "str",
}


def problem(job: Callable[[Setup, int], _Records]) -> Problem:
    """Return `MAX` with its runs done by `job`, such as that of an MPI master."""

    def columns(setup: Setup, seed: int) -> Job:
        return functools.partial(_columns, setup, seed, job(setup, seed))

    return Problem("max", _COLUMNS, columns)


def timed_problem(job: Callable[[TimedSetup, int], Callable[[range], TimedRuns]]) -> Problem:
    """Return the problem of asynchronous runs. No seed repeats them."""

    def columns(setup: TimedSetup, seed: int) -> Job:
        timed = job(setup, seed)
        return lambda numbers: _timed_columns(timed(numbers))

    return Problem("max-async", _TIMED_COLUMNS, columns, repeatable=False)


def _timed_columns(done: TimedRuns) -> Sequence[Any]:
    trees = [str(tree) for tree in done.best_trees]
    return done.solved, done.seconds, done.offspring, done.sends, done.best_values, trees


def _columns(setup: Setup, seed: int, records: _Records, numbers: range) -> Sequence[Any]:
    done = runs.Runs(setup, seed, records(numbers))
    trees = [str(tree) for tree in done.best_trees]
    return done.solved, done.generations, done.offspring, done.evaluations, done.best_values, trees


#: The columns are those of `porstheory.maxproblem.Runs`, with the global best in LISP notation.
MAX = problem(runs.job)
