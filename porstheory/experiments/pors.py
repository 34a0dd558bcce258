"""The PORS GA as a problem of the result store."""

import functools
from collections.abc import Sequence
from typing import Any

from porstheory.experiments.store import Job, Problem


def _job(setup: Any, seed: int) -> Job:
    from porstheory.evolution.runs import job

    return functools.partial(_with_trees, job(setup, seed))


def _with_trees(job: Job, runs: range) -> Sequence[Any]:
    from porstheory.evolution.layout import decode

    solved, matings, values, best, _ = job(runs)
    trees = decode(best)
    texts = {tree: str(tree) for tree in set(trees)}
    return solved, matings, values, [tree.size for tree in trees], [texts[tree] for tree in trees]


#: The columns are those of `porstheory.Runs`, with each run's fittest tree in LISP notation.
PORS = Problem(
    "pors",
    {
        "solved": "bool",
        "matings": "int",
        "best_value": "int",
        "best_size": "int",
        "best_tree": "str",
    },
    _job,
)
