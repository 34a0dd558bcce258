"""Reading another system's times to solution from CSV."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from porstheory.common import checks
from porstheory.common.checks import InputError, shown
from porstheory.common.lines import Source, checked_label, lines_of
from porstheory.experiments.audit import text
from porstheory.experiments.audit.reference import EVALUATIONS, MATINGS, UNITS
from porstheory.experiments.statistics import Floats

#: The most runs in a file.
MAX_RUNS = 10_000_000
#: The longest time, below which a float holds every whole number.
MAX_TIME = 10**15

# The names of columns of times, each with its unit if it gives one.
_TIMES = {
    **dict.fromkeys(["matings", "mating events", "events"], MATINGS),
    **dict.fromkeys(["evaluations", "evals", "nevals", "fitness evaluations"], EVALUATIONS),
    **dict.fromkeys(["time", "times"], None),
}
# The names of columns of outcomes, each with the entry that means solved.
_OUTCOMES = {
    **dict.fromkeys(["solved", "success", "successful", "found"], True),
    **dict.fromkeys(["censored", "unsolved", "failed"], False),
}
_TRUTH = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], True),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0"], False),
}
_MISSING = {"", "na", "n/a", "nan", "inf", "none", "null", "-"}


class Times(NamedTuple):
    """The runs of one or more systems."""

    #: Each system's label, with ``(solved, times)``.
    samples: dict[str, tuple[NDArray[np.bool_], Floats]]
    #: ``"matings"`` or ``"evaluations"``.
    unit: str
    #: What was skipped.
    notes: list[str]


def read_times(
    source: Source,
    *,
    unit: str | None = None,
    column: str | None = None,
    budget: int | None = None,
    by: str | None = None,
    label: str = "Audited system",
) -> Times:
    """Read a header, and then a row for each run with its time and whether it was solved.

    Parameters
    ----------
    source : path or binary file
    unit : {"matings", "evaluations"}, optional
        Needed unless the name of the column of times gives it.
    column : str, optional
        The column of times. By default, the one called ``matings``, ``evaluations`` or ``time``.
    budget : int, optional
        The time of an unsolved run that has none. Without a column ``solved`` (or ``censored``)
        it is needed, and a run is then unsolved if its time is missing or reaches the budget.
    by : str, optional
        A column that labels several systems. Without one, all runs have `label`.
    """
    unit = None if unit is None else checks.one_of(unit, "unit", UNITS)
    budget = None if budget is None else checks.whole(budget, "budget", 1, MAX_TIME)
    checked_label(label)
    every = lines_of(source, text.MAX_CHARACTERS)
    lines = [(number, line) for number, line in enumerate(every, 1) if line]
    if len(lines) < 2:
        raise InputError("the input needs a header, such as solved,evaluations, and a row a run")
    checks.whole(len(lines) - 1, "the number of runs", 1, MAX_RUNS)
    runs: dict[str, list[tuple[bool, float]]] = {}
    number, header = lines[0]
    separator = text.separator_of(header)
    try:
        names = text.fields_of(header, separator)
        if separator == " " and _plain(header) in _TIMES:
            names = [header.strip().strip('"')]
        time, unit = _time_column(names, column, unit)
        outcome = _find(names, _OUTCOMES)
        if outcome is None and budget is None:
            raise InputError("to tell unsolved runs, add a column 'solved' or give the budget")
        group = None if by is None else _named(names, by)
        sense = outcome is not None and _OUTCOMES[_plain(names[outcome])]
        for number, line in lines[1:]:  # noqa: B007 (an error names the line)
            fields = text.fields_of(line, separator)
            if len(fields) < len(names) - names.count("") or any(fields[len(names) :]):
                raise InputError(f"expected {len(names)} fields but found {len(fields)}")
            fields += [""] * (len(names) - len(fields))
            solved = None if outcome is None else _truth(fields[outcome], names[outcome]) == sense
            run = _run(fields[time], solved, budget)
            runs.setdefault(label if group is None else fields[group], []).append(run)
    except InputError as error:
        raise text.at_line(number, error) from None
    unread = [shown(n) for at, n in enumerate(names) if n and at not in (time, outcome, group)]
    arrays = {name: np.array(own, float).T for name, own in runs.items()}
    samples = {name: (solved == 1, times) for name, (solved, times) in arrays.items()}
    return Times(samples, unit, [f"Columns not read: {', '.join(unread)}."] * bool(unread))


def _plain(name: str) -> str:
    return " ".join(text.words_of(name))


def _find(names: list[str], known: Collection[str]) -> int | None:
    found = [at for at, name in enumerate(names) if _plain(name) in known]
    if len(found) > 1:
        both = " and ".join(shown(names[at]) for at in found[:2])
        raise InputError(f"the columns {both} have the same job; choose one, or rename the other")
    return found[0] if found else None


def _named(names: list[str], name: str) -> int:
    name = checks.one_of(name, "column", names)
    if names.count(name) > 1:
        raise InputError(f"two columns are called {shown(name)}")
    return names.index(name)


def _time_column(names: list[str], column: str | None, unit: str | None) -> tuple[int, str]:
    """Return the column of times, and its unit."""
    at: int | None
    if column is not None:
        at = _named(names, column)
    else:
        units = [unit] if unit else [], list(UNITS), [None]  # in order of preference
        found = (_find(names, [n for n in _TIMES if _TIMES[n] in some]) for some in units)
        at = next((at for at in found if at is not None), None)
    if at is None:
        raise InputError(
            f"expected a header with a column 'matings', 'evaluations' or 'time', not "
            f"{shown(','.join(names))}; name the column of times, or start a title with #"
        )
    own = _TIMES.get(_plain(names[at]))
    if unit and own and unit != own:
        raise InputError(f"the column {shown(names[at])} does not count {UNITS[unit]}")
    if not (unit := unit or own):
        raise InputError(f"give the unit of {shown(names[at])}: {' or '.join(UNITS)}")
    return at, unit


def _truth(field: str, name: str) -> bool:
    if field.lower() not in _TRUTH:
        raise InputError(f"{shown(name)} must be true or false, or 1 or 0, not {shown(field)}")
    return _TRUTH[field.lower()]


def _run(field: str, solved: bool | None, budget: int | None) -> tuple[bool, float]:
    if field.lower() in _MISSING:
        if solved:
            raise InputError("a solved run needs a time")
        if budget is None:
            raise InputError("an unsolved run needs the time at which it stopped, or the budget")
        return False, budget
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", field):
        raise InputError(f"{shown(field)} may have a separator of thousands; write digits alone")
    time = text.number(field, "a time")
    if not (0 <= time <= MAX_TIME and time % 1 == 0):
        raise InputError(f"a time must be a count from 0 to {MAX_TIME:,}, not {shown(field)}")
    if budget is not None and time > budget and solved:
        raise InputError(f"a run was solved at {field}, past the budget of {budget:,}")
    return time < (budget or 0) if solved is None else solved, time
