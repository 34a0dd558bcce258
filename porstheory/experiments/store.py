"""The results of many runs of many set-ups: computed where missing, and kept in a folder."""

import contextlib
import functools
import importlib.metadata
import json
import os
import platform
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from porstheory.common import checks, parallel
from porstheory.common.lines import checked_path
from porstheory.common.seeds import derive
from porstheory.experiments import archive, rows
from porstheory.experiments.archive import Archive, Record

#: The most runs, over all set-ups, in one call.
MAX_TOTAL_RUNS = 10_000_000
#: The largest seed. numpy's own fresh seeds have 128 bits.
MAX_SEED = 2**128 - 1
#: The file that a command locks while it writes to a folder.
LOCK = ".porstheory.lock"

_COMMIT_SECONDS = 0.5
# After Ctrl-C, larger results stay in their journals, since a prompt answer matters more.
_QUICK_BYTES = 2_000_000

Folder = str | os.PathLike[str]
Job = Callable[[range], Sequence[Any]]


class Setup(Protocol):
    """What the store needs of a set-up."""

    def settings(self) -> dict[str, Any]:
        """Return all that decides the results, bar the seed, as JSON holds it."""


@dataclass(frozen=True)
class Problem:
    """A kind of run."""

    #: Starts the names of its files.
    name: str
    #: What a run leaves: each column's name, and "bool", "int", "float" or "str".
    columns: Mapping[str, str]
    #: ``job(setup, seed)`` is a picklable function from a range of runs to those columns, in order;
    #: any further ones are dropped. Run i must depend on the set-up, the seed and i alone.
    job: Callable[[Any, int], Job]
    #: False if runs depend on the clock as well, so that stored ones cannot vouch for the engine.
    repeatable: bool = True


@dataclass(frozen=True, eq=False)
class Result:
    """The runs of one set-up. ``result["solved"]`` is a column, with an entry for each run."""

    label: str
    settings: dict[str, Any]
    seed: int
    #: The ``rng`` with which ``evolve`` repeats these runs: `seed`, unless they are independent.
    rng: int
    #: The number of runs asked for. A result that is read may have fewer so far.
    planned: int
    columns: dict[str, NDArray[Any]]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.columns[column]


def results(
    problem: Problem,
    setups: Mapping[str, Setup],
    *,
    seed: int,
    runs: int,
    folder: Folder | None = None,
    independent: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
) -> list[Result]:
    """Return the first `runs` runs of each set-up, computing those that `folder` does not hold.

    Parameters
    ----------
    problem : Problem
    setups : mapping
        From a label to a set-up. Stored runs are found by settings and seed, not by label, and
        equal set-ups share their runs.
    seed, runs : int
    folder : path, optional
        Runs are stored here as they finish, so a call that is cut short resumes when it is
        repeated. Without it nothing is stored.
    independent : bool
        By default run i of every set-up starts from the same random numbers, as with
        ``evolve(setup, rng=seed)``. With True each set-up has a seed of its own, derived from its
        settings, as a test that compares two set-ups assumes.
    workers, executor
        As for ``evolve``.
    """
    checks.instance(problem, "problem", Problem)
    seed, runs = checks.whole(seed, "seed", 0, MAX_SEED), parallel.run_count(runs)
    independent = checks.flag(independent, "independent")
    if not isinstance(setups, Mapping):
        raise checks.InputError(f"setups must map labels to set-ups, not {checks.shown(setups)}")
    if runs * len(setups) > MAX_TOTAL_RUNS:
        raise checks.InputError(f"all set-ups together may have at most {MAX_TOTAL_RUNS:,} runs")
    records = [_record(problem, *item, seed, runs, independent) for item in setups.items()]
    cases = {r.name: _Case(r, setup, []) for r, setup in zip(records, setups.values(), strict=True)}
    rounds = functools.partial(parallel.rounds, workers=workers, executor=executor)
    if folder is None:
        for case, columns in filter(None, _computed(problem, list(cases.values()), runs, rounds)):
            case.parts.append(columns)
    else:
        with _locked(_path(folder)) as path:
            _extend(problem, path, cases, runs, rounds)
    return [_result(record, cases[record.name].parts, runs) for record in records]


def read(problem: Problem, folder: Folder) -> list[Result]:
    """Return all the results of `problem` in `folder`, in the order in which they were added.

    Nothing is run, compiled or written, and another command may be at work there.
    """
    checks.instance(problem, "problem", Problem)
    path = _path(folder)
    stored = (Archive.read(path, name) for name in archive.names(path, problem.name))
    found = {
        (each.record.number, each.record.name): _result(each.record, each.parts, each.record.runs)
        for each in stored
    }
    return [found[key] for key in sorted(found)]


@dataclass(eq=False)
class _Case:
    record: Record
    setup: Setup
    parts: list[rows.Columns]


_Arrivals = Generator[tuple[_Case, rows.Columns] | None, None, None]


def _record(
    problem: Problem, label: str, setup: Setup, seed: int, runs: int, independent: bool
) -> Record:
    if isinstance(setup, type) or not hasattr(setup, "settings"):
        raise checks.InputError(f"{checks.shown(setup)} is not a set-up")
    settings = json.loads(json.dumps(setup.settings()))
    rng = derive(seed, archive.digest(settings)) if independent else seed
    label = checks.instance(label, "a label", str)
    return Record(problem.name, label, 0, settings, seed, rng, dict(problem.columns), runs)


def _result(record: Record, parts: list[rows.Columns], runs: int) -> Result:
    columns = {name: all_[:runs] for name, all_ in rows.joined(record.columns, parts).items()}
    return Result(record.label, record.settings, record.seed, record.rng, record.planned, columns)


def _path(folder: Folder) -> Path:
    checked_path(folder, "the folder")
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise checks.InputError(f"{os.fspath(folder)} is not a folder")
    return Path(folder)


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[Path]:
    import filelock

    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(folder / LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise checks.InputError(
            f"another command is storing results in {folder}; wait for it, or use another folder"
        ) from None
    with held:
        yield folder


def _computed(
    problem: Problem, cases: list[_Case], runs: int, rounds: Callable[..., Any]
) -> _Arrivals:
    """Yield the missing runs, in order for each case, and None whenever no more are ready."""
    short = [case for case in cases if case.record.runs < runs]
    tasks = ((problem.job(c.setup, c.record.rng), range(c.record.runs, runs)) for c in short)
    with contextlib.closing(rounds(tasks, sum(runs - c.record.runs for c in short))) as work:
        for ready in work:
            for at, batch in ready:
                yield short[at], rows.as_columns(problem.columns, batch.result)
            yield None


def _extend(
    problem: Problem, folder: Path, cases: dict[str, _Case], runs: int, rounds: Callable[..., Any]
) -> None:
    files = _opened(problem, folder, cases)
    if problem.repeatable:
        _check_engine(problem, {c: f for c, f in files.items() if 0 < c.record.runs < runs}, rounds)
    archive.remove_partial_files(folder, problem.name)
    versions = {name: importlib.metadata.version(name) for name in ("porstheory", "numpy", "numba")}
    versions["python"] = platform.python_version()
    for case, stored in files.items():
        stored.settle()
        record, before = case.record, archive.digest(vars(stored.record))
        if record.runs < runs and [*record.versions.values()][-1:] != [versions]:
            record.versions = record.versions | {str(record.runs): versions}
        record.planned, stored.record = max(runs, record.runs), record
        if not stored.json.exists() or archive.digest(vars(record)) != before:
            stored.commit()
    _fill(files, runs, _computed(problem, list(files), runs, rounds))


def _opened(problem: Problem, folder: Path, cases: dict[str, _Case]) -> dict[_Case, Archive]:
    """Check the files, and give each case what is stored of it. Nothing is written."""
    known = {n: archive.read_record(folder, n) for n in archive.names(folder, problem.name)}
    last = max((record.number for record in known.values()), default=0)
    files = {}
    for name, case in cases.items():
        if name in known:
            known[name].label = case.record.label
            case.record, files[case] = known[name], Archive.read(folder, name)
        else:
            case.record.number = last = last + 1
            files[case] = Archive(folder, case.record)
        case.parts = files[case].parts
    return files


def _check_engine(
    problem: Problem, files: dict[_Case, Archive], rounds: Callable[..., Any]
) -> None:
    """Refuse to add to stored runs unless the engine repeats some of them exactly."""
    stored = [rows.joined(problem.columns, case.parts) for case in files]
    picks = [_telling_runs(columns) for columns in stored]
    tasks = (
        (functools.partial(_repeat, problem.job(c.setup, c.record.rng), pick), range(len(pick)))
        for c, pick in zip(files, picks, strict=True)
    )
    with contextlib.closing(rounds(tasks, sum(map(len, picks)))) as work:
        for at, batch in (pair for ready in work for pair in ready):
            for run, values in batch.result:
                then = {name: column[run : run + 1] for name, column in stored[at].items()}
                now = rows.as_columns(problem.columns, values)
                if rows.encoded(run, then) != rows.encoded(run, now):
                    raise checks.InputError(
                        f"this engine does not reproduce run {run} of {[*files.values()][at].csv}, "
                        "so it cannot add runs to it; the stored runs can still be read, and new "
                        "ones need another folder"
                    )


def _telling_runs(columns: rows.Columns) -> list[int]:
    """Return the first run and the last, and one at the middle and the top of each count."""
    count = len(next(iter(columns.values())))
    runs = {0, count - 1}
    for column in columns.values():
        if column.dtype == np.int64:
            runs.update(np.argsort(column, kind="stable")[[count // 2, -1]].tolist())
    return sorted(runs)


def _repeat(job: Job, runs: list[int], part: range) -> list[tuple[int, Sequence[Any]]]:
    return [(runs[at], job(range(runs[at], runs[at] + 1))) for at in part]


def _fill(files: dict[_Case, Archive], runs: int, computed: _Arrivals) -> None:
    """Store runs as they arrive. Every step leaves the files valid, so any may be the last."""
    changed: dict[Archive, None] = {}
    last = time.monotonic()

    def commit() -> None:
        for stored in changed:
            stored.commit()
            if stored.record.runs == runs:
                stored.settle()
        changed.clear()

    try:
        with contextlib.closing(computed):
            for arrival in computed:
                if arrival:
                    files[arrival[0]].add(arrival[1])
                    changed[files[arrival[0]]] = None
                elif time.monotonic() - last >= _COMMIT_SECONDS:
                    commit()
                    last = time.monotonic()
    except KeyboardInterrupt:
        # The interrupt may have cut any step short, so only what the disk holds is trusted.
        with contextlib.suppress(OSError):
            _tidy([stored for stored in files.values() if stored.journal.exists()])
        raise
    commit()


def _tidy(unfinished: list[Archive]) -> None:
    if sum(stored.size for stored in unfinished) <= _QUICK_BYTES:
        for stored in unfinished:
            Archive.read(stored.json.parent, stored.record.name).settle()
