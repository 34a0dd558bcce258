"""The tables of an audit of another GP system."""

from collections import Counter

from porstheory.common.checks import InputError, instance
from porstheory.evolution.runs import Runs
from porstheory.evolution.sampler import MarkovSampler, Sampler
from porstheory.experiments.audit.reference import EVALUATIONS, UNITS, reference_times
from porstheory.experiments.audit.times_file import Times
from porstheory.experiments.audit.verdict import (
    FINDING,
    MAX_FIT_SIZE,
    PASS,
    TOO_FEW,
    TOO_LARGE,
    Audit,
    Row,
)
from porstheory.tables import runs as run_tables
from porstheory.tables.model import Cell, Code, Column, Plot, Table, literal
from porstheory.trees.tree import Tree

#: The label of the paper's GA.
REFERENCE = "Paper's GA"
#: A tree is cut short after so many characters.
SHOWN_CHARACTERS = 200


def summary(audit: Audit) -> str:
    """Return the verdict and its reasons, in one line."""
    sized = [row for row in instance(audit, "the audit", Audit).rows if row.size]
    fits = Counter(row.fit for row in sized)
    if audit.verdict == PASS:
        said = [f"every tree is in {audit.family}"]
        said += [f"the claimed values ({audit.claims:,}) are right"] * bool(audit.claims)
        said += ["no misfit was found" if audit.against else "the fit was not tested"]
        return f"Pass: {'; '.join(said)}."
    reasons = {
        f"trees outside {audit.family}": sum(row.outside for row in sized),
        "wrong values": sum(row.wrong for row in sized),
        "sizes that do not fit": fits[FINDING],
        f"sizes with too few trees to tell (under {audit.min_trees:,})": fits[TOO_FEW],
        f"sizes too large to test (over {MAX_FIT_SIZE:,})": fits[TOO_LARGE],
    }
    said = [f"{reason}: {count:,}" for reason, count in reasons.items() if count]
    if any(row.fit == FINDING and not row.size for row in audit.rows):
        said.insert(0, "the nodes of all sizes together do not fit")
    return f"{audit.verdict.capitalize()}: {'; '.join(said)}."


def tree_tables(audit: Audit, most: int = 20) -> dict[str, Table]:
    """Return the tables ``sizes``, ``faults``, ``evidence`` and ``extremes``.

    The last three are empty unless there is a finding. They show the first `most` faults, and
    the `most` sizes that fit worst.
    """
    misfits = [row for row in instance(audit, "the audit", Audit).rows if row.fit == FINDING]
    misfits = sorted(misfits, key=lambda row: row.p_value or 0)[:most]
    drawn = [Column("drawn", "Drawn"), Column("expected", "Expected", spec=".9g")]
    faults = Table(
        f"Trees at fault: {min(most, len(audit.faults)):,} of {len(audit.faults):,} faults.",
        [Column(key, key.capitalize()) for key in ("line", "fault", "claimed", "value", "tree")],
        [
            [
                fault.line,
                f"not in {audit.family}" if fault.claimed is None else "wrong value",
                str(fault.claimed) if isinstance(fault.claimed, float) else fault.claimed,
                fault.tree.value,
                Code(_cut(fault.tree)),
            ]
            for fault in audit.faults[:most]
        ],
    )
    evidence = Table(
        "For each size that does not fit, the test with the least $p$ and its most telling event.",
        [
            Column("size", "Size"),
            Column("test", "Test"),
            *drawn,
            Column("event", "Event", width=0.5),
        ],
        [
            [row.size or "all", test.name, test.drawn, _expected(test.expected), _cut(test.event)]
            for row in misfits
            if (test := row.worst)
        ],
    )
    extremes = Table(
        "The trees and values most over-drawn and under-drawn, at the sizes that do not fit. "
        "They are the extremes of many, so any one may be due to chance.",
        [
            *(Column(key, key.capitalize()) for key in ("size", "kind", "direction")),
            *drawn,
            Column("item", "Tree or value"),
        ],
        [
            [
                row.size,
                "tree" if isinstance(item, Tree) else "value",
                "over" if count > expected else "under",
                count,
                _expected(expected),
                Code(_cut(item)) if isinstance(item, Tree) else item,
            ]
            for row in misfits
            for item, count, expected in row.extremes
        ],
    )
    return {"sizes": _sizes(audit), "faults": faults, "evidence": evidence, "extremes": extremes}


def time_tables(times: Times, runs: Runs) -> tuple[dict[str, Table], Plot]:
    """Return the tables ``times`` and ``comparison``, and the plot, of `times` beside `runs`."""
    if REFERENCE in instance(times, "times", Times).samples:
        raise InputError(f"the label {REFERENCE} is taken; choose another")
    samples = {REFERENCE: reference_times(runs, times.unit), **times.samples}
    setup, unit = runs.setup, UNITS[times.unit]
    start = f", first trees from {_named(setup.init)}" if isinstance(setup.init, Sampler) else ""
    caption = (
        f"PORS at {setup.size} nodes, beside the steady-state GA of Ashlock and Lathrop (1996): "
        f"{len(runs):,} runs from seed {runs.seed}, population {setup.population:,}, at most "
        f"{setup.max_matings:,} mating events{start}."
    )
    if times.unit == EVALUATIONS:
        caption += " Its evaluations are its first population, and two for each mating event."
    first = run_tables.summary_table(samples, unit, f"Times to solution of {caption}")
    tables = {
        "times": Table(
            first.caption, first.columns, first.rows, [*first.notes, *map(literal, times.notes)]
        ),
        "comparison": run_tables.comparison_table(samples, unit, f"Ratios of times on {caption}"),
    }
    return tables, run_tables.success_plot(samples, unit, f"Success curves on {caption}")


def _sizes(audit: Audit) -> Table:
    columns = [
        Column("size", "Size"),
        Column("trees", "Trees"),
        Column("outside", "Outside"),
        Column("wrong_values", "Wrong values"),
        Column("p", "$p$", spec=".2g"),
        Column("gap", "Gap", spec=".3f"),
        Column("noise", "Noise", spec=".3f"),
        Column("fit", "Fit"),
    ]
    caption = f"Audit of trees for membership of {audit.family}, and for their claimed values"
    notes = [*map(literal, audit.notes), *["No tree came with a value."] * (not audit.claims)]
    if audit.against:
        caption += f", and of their fit to {_named(audit.against)}"
        notes.append(
            f"Each $p$ is corrected for all tests and sizes, so a correct sample gives a finding "
            f"with a chance of at most {audit.alpha:g}; one below $10^{{-99}}$ is shown as that. "
            "Gap is the largest difference between a drawn and an exact cumulative share of the "
            "trees. A correct sample's gap is below Noise with a chance of at least 95%."
        )
    else:
        del columns[4:]
    return Table(caption + ".", columns, [_row(row)[: len(columns)] for row in audit.rows], notes)


def _row(row: Row) -> list[Cell]:
    p_value = None if row.p_value is None else run_tables.p_value_cell(row.p_value)
    faults: list[Cell] = [row.outside, row.wrong] if row.size else [None, None]
    return [row.size or "all", row.trees, *faults, p_value, row.gap, row.noise, row.fit]


def _named(sampler: Sampler) -> str:
    family = sampler.rule.family
    if not isinstance(sampler, MarkovSampler):
        return f"the uniform distribution on {family.name}"
    rule = sampler.rule
    chances = [f"Sto with chance {rule.store}"]
    chances += [f"1 with chance {rule.one}"] * (not family.forced_leaves)
    chances += ["no Sto at the root"] * (not rule.root_store)
    return f"the paper's generator for {family.name} ({', '.join(chances)})"


def _expected(count: float) -> float:
    return float(f"{count:.2g}" if count < 1 else f"{count:.1f}")


def _cut(item: Tree | str) -> str:
    text = str(item)
    return text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + "..."
