"""What the commands that run a GA share: they run a grid, store it, and report on it."""

from __future__ import annotations

import dataclasses
import functools
import sys
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from porstheory.cli import options, saving
from porstheory.common.checks import InputError
from porstheory.common.figures import picture_format
from porstheory.common.lines import checked_label
from porstheory.tables.model import Cell, Column, Table, literal

if TYPE_CHECKING:
    from porstheory.experiments.store import Problem, Result

#: The most runs times nodes, over all set-ups. It bounds the text of the best trees.
MAX_STUDY_NODES = 200_000_000

_FOR_REDRAWING = ("redraw", "timed", "labels", "plot", "force", "compare", "format")


@dataclasses.dataclass(frozen=True)
class Subject:
    """What a command knows of its GA."""

    problem: Problem
    #: Starts each caption.
    title: str
    #: The column of times to solution, and the plural name of their unit.
    time: str
    unit: str
    #: From stored settings to a short text for each, under the name of its option.
    describe: Callable[[Mapping[str, Any]], dict[str, str]]
    #: The texts that go without saying, being the defaults'.
    usual: Collection[tuple[str, str]]
    #: The columns that show the best tree of a set-up's runs, and their cells.
    best_columns: Sequence[Column]
    best: Callable[[Result], Sequence[Cell]]


@dataclasses.dataclass(frozen=True)
class Study:
    """The values of `study_options`."""

    runs: int
    seed: int
    independent: bool
    labels: Sequence[str]
    out: Path | None
    redraw: Path | None
    plot: Path | None
    force: bool
    compare: bool
    format: str

    def carry_out(self, subject: Subject, grid: Callable[[], Sequence[Any]]) -> None:
        """Report on the set-ups that `grid` returns, or on the stored ones to be redrawn."""
        results = self._stored(subject) if self.redraw else self._computed(subject, grid())
        _report(self, subject, results)

    def _computed(self, subject: Subject, setups: Sequence[Any]) -> list[Result]:
        from porstheory.experiments import store

        self._check(len(setups), self.independent)
        labels = self.labels or [_full_label(subject, setup.settings()) for setup in setups]
        return store.results(
            subject.problem,
            dict(zip(labels, setups, strict=True)),
            seed=self.seed,
            runs=self.runs,
            folder=self.out,
            independent=self.independent,
        )

    def _stored(self, subject: Subject) -> list[Result]:
        from porstheory.experiments import store

        context = click.get_current_context()
        for option in context.command.params:
            source = context.get_parameter_source(option.name or "")
            if source is ParameterSource.COMMANDLINE and option.name not in _FOR_REDRAWING:
                raise InputError(f"--redraw runs nothing, so it takes no {option.opts[0]}")
        results = store.read(subject.problem, self.redraw or "")
        if not any(results):
            raise InputError(f"{self.redraw} holds no runs of {context.command_path}")
        begun = [result for result in results if result]
        self._check(len(begun), len({result.rng for result in begun}) == len(begun))
        labels = iter(self.labels)
        return [dataclasses.replace(r, label=next(labels, r.label)) if r else r for r in results]

    def _check(self, count: int, independent: bool) -> None:
        distinct = {checked_label(label).strip() for label in self.labels}
        if self.labels and not len(self.labels) == len(distinct) == count:
            raise InputError(f"give --label once for each of the {count:,} set-ups, all different")
        if self.compare and (count < 2 or not independent):
            raise InputError("--compare needs two or more set-ups that are run with --independent")
        saving.check_plot(self.plot, self.force, self.out)
        if self.plot:
            from porstheory.tables.runs import MAX_CURVES

            if count > MAX_CURVES:
                raise InputError(f"--plot shows at most {MAX_CURVES} set-ups, not {count:,}")


def study_options(runs: int) -> options.Decorator:
    """Add the options of a `Study`, which is passed as `study`, and `options.parallel_options`."""

    def path(flag: str, metavar: str, help: str) -> options.Decorator:
        return click.option(flag, type=options.PATH, metavar=metavar, help=help)

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @options.runs_option(runs)
        @options.seed_option()
        @click.option("--independent", is_flag=True, help="Derive a seed for each set-up.")
        @click.option("--label", "labels", multiple=True, help="A name; give one for each set-up.")
        @path("--out", "DIR", "Store the runs here as they finish, and resume from those it holds.")
        @path("--redraw", "DIR", "Run nothing, and report on all the runs stored here.")
        @path("--plot", "FILE", "Draw the success curves as .pdf, .png or .svg.")
        @saving.force_option
        @click.option("--compare", is_flag=True, help="Test each set-up against the first.")
        @options.format_option()
        @options.parallel_options
        @functools.wraps(function)
        def wrapped(**given: Any) -> Any:
            study = Study(
                **{field.name: given.pop(field.name) for field in dataclasses.fields(Study)}
            )
            return function(study=study, **given)

        return wrapped

    return decorate


def _listed(texts: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={text}" for name, text in texts.items())


def _full_label(subject: Subject, settings: Mapping[str, Any]) -> str:
    described = subject.describe(settings).items()
    return _listed(dict(item for item in described if item not in subject.usual)) or "defaults"


def _named(subject: Subject, results: list[Result]) -> tuple[list[str], str, list[str]]:
    """Return a label for each result, the settings that all share, and a key to users' labels."""
    described = [
        subject.describe(r.settings) | {"seed": f"{r.seed}{' (derived)' * (r.rng != r.seed)}"}
        for r in results
    ]
    uses = Counter(item for texts in described for item in texts.items())
    variety = Counter(name for name, _ in uses)
    said = [item for item in uses if variety[item[0]] > 1 or item not in subject.usual]
    shared = dict(item for item in said if uses[item] == len(results))
    telling = {item for item in said if item[0] not in shared}
    repeats = Counter(result.label for result in results)
    labels, key = [], []
    for result, texts in zip(results, described, strict=True):
        label = own = _listed(dict(item for item in texts.items() if item in telling))
        if result.label != _full_label(subject, result.settings):
            label = result.label if repeats[result.label] == 1 else f"{result.label} ({own})"
            key += [f"{label}: {own}"] * bool(own and label == result.label)
        labels.append(label or _listed(dict([*texts.items()][:1])))
    if len(set(labels)) < len(labels):
        labels = [f"{number}. {label}" for number, label in enumerate(labels, 1)]
    return labels, _listed(shared), key


def _report(study: Study, subject: Subject, results: list[Result]) -> None:
    from porstheory.tables import runs
    from porstheory.tables.formats import render
    from porstheory.tables.plots import plot_bytes

    missing = sum(result.planned - len(result) for result in results)
    results = [result for result in results if result]
    labels, shared, key = _named(subject, results)
    counts = sorted({len(result) for result in results})
    each = f"{counts[0]:,}" + f" to {counts[-1]:,}" * (len(counts) > 1)
    sentences = [
        f"{subject.title}, with {each} run{'s' * (counts != [1])} of each set-up",
        f"Settings: {shared}{'; ' * bool(shared)}any that are not named are the defaults",
        *key,
    ]
    if missing:
        sentences.append(f"The study is unfinished: it lacks {missing:,} of its runs")
        click.echo(f"porstheory: {sentences[-1]}", err=True)
    caption = literal(". ".join(sentences) + ".")
    samples = {
        label: (r["solved"], r[subject.time]) for label, r in zip(labels, results, strict=True)
    }
    if study.compare:
        tables = {"comparison": runs.comparison_table(samples, subject.unit, caption)}
    else:
        summary = runs.summary_table(samples, subject.unit, caption)
        tables = _with_best(summary, subject, results, study.format in ("csv", "json"))
    sys.stdout.write("\n".join(render(table, study.format, name) for name, table in tables.items()))
    if study.plot:
        plot = runs.success_plot(samples, subject.unit, caption)
        saving.save(study.plot, plot_bytes(plot, picture_format(study.plot)), study.force)


def _with_best(
    summary: Table, subject: Subject, results: list[Result], as_one: bool
) -> dict[str, Table]:
    """Add the best trees: as more columns for a program, and as a second table for a reader."""
    kept = len(summary.columns) if as_one else 1
    columns = [*summary.columns[:kept], *subject.best_columns]
    rows = [[*row[:kept], *subject.best(r)] for row, r in zip(summary.rows, results, strict=True)]
    if as_one:
        return {"summary": Table(summary.caption, columns, rows, summary.notes)}
    best = Table(f"The best tree of all runs. {summary.caption}", columns, rows)
    return {"summary": summary, "best": best}
