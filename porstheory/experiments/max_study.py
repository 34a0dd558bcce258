"""The parameter study of Barton and Pryor (2002): its sweeps, its runs and its best settings."""

from __future__ import annotations

import dataclasses
import functools
import json
import logging
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from porstheory.common import checks
from porstheory.common.defaults import SEED
from porstheory.maxproblem.setup import Setup

if TYPE_CHECKING:
    from porstheory.experiments.store import Folder, Problem, Result

#: The most runs of each value.
MAX_RUNS = 100_000
#: The report's runs of each value.
RUNS = 500
#: Where the runs are kept by default, from the working folder.
FOLDER = Path("tables", "max-study-runs")
#: Tables 2 and 3, with our cap on a run. The report has none.
STANDARD = Setup(max_generations=3000)


class Sweep(NamedTuple):
    """The values of one parameter in one of the report's figures."""

    figure: int
    #: The parameter of `Setup`.
    field: str
    meaning: str
    values: tuple[float, ...]


#: By the report's names, over the ranges of its Table 1. Its Results also speak of PROBMU = 0.
SWEEPS = {
    "SELECTNUM": Sweep(11, "tournament", "trees in a tournament", (4, 10, 20, 30, 40)),
    "PROBMU": Sweep(12, "mutate_below", "chance of mutation", (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)),
    "PROBCR": Sweep(13, "cross_below", "threshold of crossover", (0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 1)),
    "PROBLB": Sweep(14, "limb_rate", "share of limb mutations", (0.1, 0.3, 0.5, 0.7, 0.9, 1)),
    "PROBND": Sweep(15, "node_rate", "chance of swapping a node", (0.1, 0.2, 0.4, 0.7, 1)),
    "USEGLOBALITER": Sweep(
        16, "accept_after", "generations before the global best is accepted", (0, 50, 150, 300, 450)
    ),
    "PROBSND": Sweep(
        17, "send_rate", "chance that a send reaches an island", (0.1, 0.3, 0.5, 0.7, 1)
    ),
    "SENDTIME": Sweep(18, "send_interval", "generations between sends", (0, 10, 30, 75, 135)),
}


#: How many runs each set-up is to have.
Counts = Mapping[Setup, int]


class Study(NamedTuple):
    """The runs of the study. In each sample, each set-up has random streams of its own."""

    #: The runs of each set-up in `swept` and in `fresh`.
    runs: int
    seed: int
    swept: Mapping[Setup, Result]
    #: The set-ups of `best_settings`, run again on seeds that played no part in their choice.
    fresh: Mapping[Setup, Result]
    #: The second sample: more runs of the set-ups whose findings the sweeps leave open.
    second: Mapping[Setup, Result]

    def largest(self) -> dict[Setup, Result]:
        """Return the sweeps, with the second sample in place of the runs that set its size."""
        return {**self.swept, **self.second}


def setup_at(parameter: str, value: float) -> Setup:
    """Return Table 3's set-up with one parameter changed. PROBCR is swept at PROBMU = 0.1.

    Parameters
    ----------
    parameter : str
        The report's name for it, such as ``SELECTNUM``.
    value : float

    Returns
    -------
    porstheory.maxproblem.Setup

    Examples
    --------
    >>> setup_at("SELECTNUM", 10)
    Setup(8, tournament=10, max_generations=3000)
    """
    parameter = checks.one_of(parameter, "parameter", SWEEPS)
    changed: dict[str, Any] = {"mutate_below": 0.1} if parameter == "PROBCR" else {}
    changed[SWEEPS[parameter].field] = value
    return dataclasses.replace(STANDARD, **changed)


def swept_setups(parameters: Iterable[str] = SWEEPS) -> list[Setup]:
    """Return the set-ups of the sweeps, once each.

    Parameters
    ----------
    parameters : iterable of str
        The report's names for the swept parameters. By default, all eight.

    Returns
    -------
    list of porstheory.maxproblem.Setup

    Examples
    --------
    >>> [setup.tournament for setup in swept_setups(["SELECTNUM"])]
    [4, 10, 20, 30, 40]
    """
    return list(dict.fromkeys(setup_at(p, value) for p in parameters for value in SWEEPS[p].values))


def changes(setup: Setup) -> list[str]:
    """Return where `setup` differs from Table 3.

    >>> changes(setup_at("PROBCR", 1))
    ['PROBMU = 0.1', 'PROBCR = 1']
    """
    return [
        f"{parameter} = {getattr(setup, sweep.field):g}"
        for parameter, sweep in SWEEPS.items()
        if getattr(setup, sweep.field) != getattr(STANDARD, sweep.field)
    ]


def label(setup: Setup) -> str:
    """Return the name of a set-up: its `changes`."""
    return ", ".join(changes(setup)) or "Table 3"


def best_settings(swept: Mapping[Setup, Result]) -> dict[str, Setup]:
    """Return Table 3's set-up, the best single change to it, and the best values combined.

    The best has the least mean of generations, counting the cap for an unsolved run; among equals
    it is the first. PROBMU and PROBCR are thresholds on one draw, so the combination takes them as
    a pair, from the best set-up of their two sweeps.
    """

    def best(setups: Iterable[Setup]) -> Setup:
        return min(setups, key=lambda setup: swept[setup]["generations"].mean())

    pair = ["PROBMU", "PROBCR"]
    combined = {
        sweep.field: getattr(best(swept_setups(pair if name in pair else [name])), sweep.field)
        for name, sweep in SWEEPS.items()
    }
    return {
        "Table 3": STANDARD,
        "Best single change": best(one for one in swept_setups() if len(changes(one)) == 1),
        "Best values combined": dataclasses.replace(STANDARD, **combined),
    }


def study(
    runs: int = RUNS, seed: int = SEED, folder: Folder = FOLDER, second: Counts | None = None
) -> Study:
    """Return the study, after computing and storing whatever `folder` does not hold of it.

    `second` gives the runs of each set-up in the second sample. If runs are missing, it first logs
    a warning that says how many. If none is, nothing is compiled or written.
    """
    from porstheory.experiments import store

    runs = checks.whole(runs, "runs", 1, MAX_RUNS)
    seed = checks.whole(seed, "seed", 0, store.MAX_SEED)
    results = functools.partial(store.results, problem(), folder=folder, independent=True)

    def run(counts: Counts, seed: int) -> dict[Setup, Result]:
        found: dict[Setup, Result] = {}
        for count in dict.fromkeys(counts.values()):
            setups = {label(setup): setup for setup in counts if counts[setup] == count}
            found.update(zip(setups.values(), results(setups, seed=seed, runs=count), strict=True))
        return found

    held, missing = _held(runs, seed, folder, second or {})
    if not missing:
        return held
    results({}, seed=seed, runs=runs)  # a folder that cannot be used is refused before the news
    notice = f"porstheory: the MAX study has {missing:,} runs to do."
    if later := _lacking(second or {}, held.second):
        notice += f" Of these, {later:,} are its second sample, which no other seed has."
    logging.getLogger("porstheory").warning(
        f"{notice} They are kept in {os.fspath(folder)}, so the same command resumes."
    )
    return _gathered(runs, seed, second or {}, run)


def stored(
    runs: int = RUNS, seed: int = SEED, folder: Folder = FOLDER, second: Counts | None = None
) -> Study | None:
    """Return the study if `folder` holds all of it. Nothing is run or written."""
    if not os.path.lexists(folder):
        return None
    held, missing = _held(runs, seed, folder, second or {})
    return None if missing else held


def problem() -> Problem:
    """Return MAX without its best trees, which would make the files a hundred times larger."""
    from porstheory.experiments.max_runs import MAX

    columns = {name: kind for name, kind in MAX.columns.items() if not name.startswith("best_")}
    return dataclasses.replace(MAX, name="max-study", columns=columns)


def _gathered(
    runs: int, seed: int, second: Counts, sample: Callable[[Counts, int], Mapping[Setup, Result]]
) -> Study:
    """Return as much of the study as ``sample(counts, seed)`` gives."""
    from porstheory.common.seeds import derive

    counts = dict.fromkeys(swept_setups(), runs)
    swept = sample(counts, seed)
    chosen = [] if _lacking(counts, swept) else best_settings(swept).values()
    fresh = sample(dict.fromkeys(chosen, runs), derive(seed, "confirmation"))
    return Study(runs, seed, swept, fresh, sample(second, derive(seed, "second sample")))


def _lacking(counts: Counts, held: Mapping[Setup, Result]) -> int:
    return sum(counts.values()) - sum(map(len, held.values()))


def _held(runs: int, seed: int, folder: Folder, second: Counts) -> tuple[Study, int]:
    """Return what `folder` holds of the study, and how many runs are missing.

    Until the sweeps are done the best settings are unknown, and count as three set-ups.
    """
    from porstheory.experiments import store

    found = store.read(problem(), folder) if os.path.lexists(folder) else []
    stored = {
        (result.seed, json.dumps(result.settings, sort_keys=True)): result for result in found
    }
    missing = []

    def look_up(counts: Counts, seed: int) -> dict[Setup, Result]:
        held = {}
        for setup, count in counts.items():
            result = stored.get((seed, json.dumps(setup.settings(), sort_keys=True)))
            if result is not None:
                first = {name: column[:count] for name, column in result.columns.items()}
                held[setup] = dataclasses.replace(result, columns=first)
        missing.append(_lacking(counts, held))
        return held

    held = _gathered(runs, seed, second, look_up)
    return held, sum(missing) + (3 * runs if missing[0] else 0)
