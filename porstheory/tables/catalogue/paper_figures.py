"""Figures 6, 7, 11 and 12 of Ashlock and Lathrop (1996), run afresh."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from porstheory.claims.printed import FIGURE_7
from porstheory.common.defaults import SEED
from porstheory.experiments.pors_paper import (
    FIGURE_6,
    FIGURE_11,
    FIGURE_12,
    SECTION_5_RUNS,
    SECTION_7_RUNS,
)
from porstheory.tables.model import Cell, Column, Differs, Plot, Table
from porstheory.tables.registry import entry
from porstheory.tables.trials import (
    ALPHA,
    EVENTS,
    LABELS,
    PAPER,
    curves,
    method_sentence,
)
from porstheory.theory.family import FAMILIES

if TYPE_CHECKING:
    from porstheory.claims.figure7 import Count


@entry("figure6", "paper")
def figure6(runs: int = SECTION_5_RUNS, seed: int = SEED) -> Plot:
    """The share of populations solved at 16 nodes, from each family."""
    subject = "by the family of the first population"
    return curves(6, subject, FIGURE_6, runs, seed, bands=False)


@entry("figure7", "paper")
def figure7(
    sizes: Sequence[int] = tuple(FIGURE_7), runs: int = SECTION_5_RUNS, seed: int = SEED
) -> Table:
    """Initial successes and final failures, by size and family."""
    from porstheory.claims.figure7 import counts

    def cell(count: Count) -> Cell:
        if not count.p_value() < ALPHA:
            return count.ours
        printed = f"{count.printed} of {SECTION_5_RUNS}"
        return Differs(count.ours, count.printed if runs == SECTION_5_RUNS else printed)

    found = counts(sizes, runs, seed)
    note = (
        "Counts are random, so a cell is marked only if it differs from that in our copy of the "
        f"paper by more than chance (Fisher's exact test, $p < {ALPHA}$ for that cell alone)."
    )
    return Table(
        f"Populations, out of {runs:,}, that held an optimal PORS tree of $k$ nodes at the start "
        "(initial success), and that never found one (final failure), by the family of the first "
        f"population. It is Figure 7 of {PAPER}, run afresh. {method_sentence(runs, seed)}",
        [
            Column("k", "$k$"),
            *(
                Column(f"{name}_{key}", heading, f"${family.latex}$")
                for name, family in FAMILIES.items()
                for key, heading in EVENTS.items()
            ),
        ],
        [
            [k, *(cell(count) for pair in row.values() for count in pair)]
            for k, row in found.items()
        ],
        [note] * any(k in FIGURE_7 for k in found),
    )


@entry("figure11", "paper")
def figure11(runs: int = SECTION_7_RUNS, seed: int = SEED) -> Plot:
    """Success curves with and without Ts generation and Ts Markov crossover."""
    subject = r"with and without $\mathcal{T}_s$ generation and Markov crossover"
    return curves(11, subject, FIGURE_11, runs, seed, remark=LABELS)


@entry("figure12", "paper")
def figure12(runs: int = SECTION_7_RUNS, seed: int = SEED) -> Plot:
    """Success curves with and without Ts* generation and Ts* Markov crossover."""
    subject = r"with and without $\mathcal{T}_s^*$ generation and Markov crossover"
    remark = (
        f"{LABELS} The last curve is our addition: the operator as the paper's Figure 13 explains "
        "it, with weak binding for any subtree that spans the first store."
    )
    return curves(12, subject, FIGURE_12, runs, seed, remark=remark)
