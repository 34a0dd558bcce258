"""Landscapes, and where the paper's GA is caught in them."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from porstheory.common.defaults import SEED
from porstheory.experiments.pors_paper import CELL_RUNS, CURVE_RUNS, FIGURE_6, NODES, Trial
from porstheory.tables.landscapes import MOVES, plateau_plot, summary_table
from porstheory.tables.model import Cell, Column, Markup, Plot, Table
from porstheory.tables.registry import entry
from porstheory.tables.sizes import checked_sizes
from porstheory.tables.trials import method_sentence
from porstheory.theory.family import FAMILIES

if TYPE_CHECKING:
    from porstheory.experiments.endings import Ending


@entry("landscapes", "beyond", exact=True)
def landscapes(sizes: Sequence[int] = (6, 9, 12)) -> Table:
    """Plateaus, local optima and basins of all trees of a size, by the radius of a move."""
    from porstheory.theory.landscape import Landscape

    return summary_table(
        Landscape(size, radius) for size in _checked(sizes) for radius in range(1, size + 1, 2)
    )


@entry("landscape-leaders", "beyond", exact=True)
def landscape_leaders(sizes: Sequence[int] = (15, 16)) -> Table:
    """How many of the high-valued trees are in local optima, by the radius of a move."""
    from porstheory.theory.landscape import Landscape
    from porstheory.theory.leaders import leading_counts, leading_floor

    sizes = _checked(sizes)
    radii = range(3, max(sizes) + 1, 2)
    rows: list[list[Cell]] = []
    for size in sizes:
        least = leading_floor(size)
        trapped: dict[int, Counter[int]] = {r: Counter() for r in radii if r <= size}
        for radius, counts in trapped.items():
            for plateau in Landscape(size, radius, least=least).local_optima():
                counts[plateau.value] += plateau.trees
        for value, count in reversed(leading_counts(size, least).items()):
            cells = [trapped[r][value] if r in trapped else None for r in radii]
            rows.append([size, value, count, *cells])
    return Table(
        "The PORS trees of $n$ nodes with at least three quarters of the largest value, and how "
        f"many of them lie in local optima at each $r$. {MOVES}",
        [
            Column("n", "$n$"),
            Column("value", "Value"),
            Column("trees", "Trees"),
            *(Column(f"r{r}", f"$r = {r}$", "Trees in local optima") for r in radii),
        ],
        rows,
    )


@entry("landscape-pictures", "beyond", exact=True)
def landscape_pictures() -> dict[str, Table | Plot]:
    """The highest plateaus at 15 and 16 nodes, and the moves between them."""
    from porstheory.theory.landscape import Landscape
    from porstheory.theory.leaders import leading_floor

    return {
        f"landscape-{size}": plateau_plot(Landscape(size, 11, least=leading_floor(size)))
        for size in (15, 16)
    }


@entry("failed-runs", "beyond")
def failed_runs(sizes: Sequence[int] = (15,), runs: int = CELL_RUNS, seed: int = SEED) -> Table:
    """Where the failed runs of Figure 7 end: their best values and their populations."""
    from porstheory.experiments.endings import failed_endings, trap_landscape

    sizes = _checked(sizes)
    for size in sizes:
        trap_landscape(size)  # refuse a size before any run
    trials = [Trial(name, size=size) for size in sizes for name in FAMILIES]
    return _endings(
        {trial: failed_endings(trial, runs, seed) for trial in trials},
        "The last populations of the runs that never found an optimal PORS tree of $n$ nodes",
        method_sentence(runs, seed),
    )


@entry("slow-runs", "beyond")
def slow_runs(runs: int = CURVE_RUNS, seed: int = SEED) -> Table:
    """What the slowest populations from Ts hold at 16 nodes."""
    from porstheory.experiments.endings import SLOW_SHARE, slow_endings

    trial = FIGURE_6[2]
    time, ends = slow_endings(trial, runs, seed)
    return _endings(
        {trial: ends},
        f"The populations with no optimal PORS tree of $n = {NODES}$ nodes after {time:,} mating "
        f"events, by when {1 - SLOW_SHARE:.0%} of the runs have ended",
        method_sentence(runs, seed),
    )


def _checked(sizes: Sequence[int]) -> list[int]:
    from porstheory.theory.contexts import MAX_LANDSCAPE_SIZE

    return checked_sizes(sizes, MAX_LANDSCAPE_SIZE)


def _endings(found: dict[Trial, tuple[Ending, ...]], subject: str, method: str) -> Table:
    shares = {
        "best_share": "at best",
        "trapped_share": "trapped",
        "unknown_share": "unknown",
    }
    rows: list[list[Cell]] = []
    for trial, ends in found.items():
        start: list[Cell] = [trial.size, Markup(trial.label)]
        for best in sorted({end.best for end in ends}, reverse=True):
            group = [end for end in ends if end.best == best]
            commonest = min(statistics.multimode(end.commonest for end in group))
            means = [statistics.fmean(getattr(e, key) for e in group) for key in shares]
            distinct = statistics.fmean(end.distinct for end in group)
            rows.append([*start, best, len(group), commonest, distinct, *means])
        if not ends:
            rows.append([*start, None, 0, *[None] * (2 + len(shares))])
    return Table(
        f"{subject}, in the GA of Ashlock and Lathrop (1996), by the family of the first "
        f"population and the best value reached. {method}",
        [
            Column("n", "$n$"),
            Column("family", "Family"),
            Column("best", "Best value"),
            Column("runs", "Runs"),
            Column("commonest", "Commonest value"),
            Column("distinct", "Distinct trees", spec=".0f"),
            *(Column(key, name, "Share of members", ".2f") for key, name in shares.items()),
        ],
        rows,
        [
            "The commonest value is the one that leads in the most populations. Later columns are "
            "means over the runs. "
            "A member is trapped if it has $n$ nodes and cannot improve, "
            "without first getting worse, by replacing subtrees of at most $n/2$ nodes with others "
            "of their size. It is unknown if it has $n$ nodes and under half the largest value."
        ],
    )
