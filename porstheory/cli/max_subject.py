"""How ``porstheory max`` names its set-ups and shows their best trees, from stored results."""

import functools
from collections.abc import Mapping
from typing import Any, cast

from porstheory.cli.study import Subject
from porstheory.experiments import max_runs
from porstheory.experiments.store import Result
from porstheory.maxproblem.exact import optimum
from porstheory.maxproblem.mpi import Master
from porstheory.maxproblem.setup import Setup
from porstheory.maxproblem.tree import Tree
from porstheory.tables.model import Cell, Code, Column

_TITLE = "The parallel GP of Barton and Pryor (2002) on MAX"
_COLUMNS = [
    Column("optimum", "Optimum", spec=".6g"),
    Column("best_value", "Value", "Best", ".6g"),
    Column("best_size", "Nodes", "Best"),
    Column("best_tree", "Tree", "Best", width=0.45),
]


def subject(master: Master | None) -> Subject:
    """Return the GP in step as the subject of a study: on the ranks of `master`, if given."""
    problem = max_runs.problem(master.job) if master else max_runs.MAX
    return Subject(
        problem, _TITLE, "generations", "generations", _describe, _usual(), _COLUMNS, _best
    )


def timed_subject(master: Master | None) -> Subject:
    """Return the asynchronous GP as the subject of a study. Only stored runs need no `master`."""
    problem = max_runs.timed_problem(functools.partial(Master.timed_job, cast(Master, master)))
    title = f"{_TITLE}, run asynchronously on MPI ranks, which no seed repeats"
    columns = [Column("mean_sends", "Sends a run", spec=".1f"), *_COLUMNS]

    def best(result: Result) -> list[Cell]:
        return [float(result["sends"].mean()), *_best(result)]

    return Subject(problem, title, "seconds", "seconds", _describe, _usual(), columns, best)


def _best(result: Result) -> list[Cell]:
    tree = Tree.parse(result["best_tree"][result["best_value"].argmax()])
    values = optimum(result.settings["depth"]), tree.value
    # A table rounds a fraction, and shows an integer in full.
    return [*(int(v) if v.denominator == 1 else v for v in values), tree.size, Code(tree)]


def _describe(settings: Mapping[str, Any]) -> dict[str, str]:
    texts = {name.replace("_", "-"): str(value) for name, value in settings.items()}
    if settings["max_nodes"] == Setup(settings["depth"]).max_nodes:
        texts["max-nodes"] = "no limit"
    return texts


def _usual() -> set[tuple[str, str]]:
    """Return the defaults' texts, bar two without which a caption would not stand alone."""
    defaults = _describe(Setup().settings())
    return {item for item in defaults.items() if item[0] not in ("depth", "max-generations")}
