"""What the tables of the PORS paper's trials share: their samples, curves and captions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from porstheory.common.digits import to_text
from porstheory.experiments.pors_paper import (
    NODES,
    Trial,
    outcomes,
)
from porstheory.tables.model import Markup, Plot

if TYPE_CHECKING:
    from porstheory.experiments.statistics import Sample

PAPER = "Ashlock and Lathrop (1996)"
UNIT = "mating events"
EVENTS = {"initial_success": "Initial success", "final_failure": "Final failure"}
ALPHA = 0.05
LABELS = "A set-up is named by its first population's family; crossover is plain unless named."


def samples_of(trials: Iterable[Trial], runs: int, seed: int) -> dict[str, Sample]:
    """Return the runs of each trial under its label."""
    return {Markup(trial.label): found for trial, found in outcomes(trials, runs, seed).items()}


def curves(
    number: int,
    subject: str,
    trials: Iterable[Trial],
    runs: int,
    seed: int,
    *,
    remark: str = "",
    bands: bool = True,
) -> Plot:
    """Return the success curves of the paper's figure with this number."""
    from porstheory.tables.runs import success_plot

    samples = samples_of(trials, runs, seed)
    sentences = [
        f"The share of populations that have found an optimal PORS tree of {NODES} nodes,",
        f"{subject}.",
        f"It is Figure {number} of {PAPER}, run afresh.",
        remark,
        method_sentence(runs, seed),
    ]
    return success_plot(samples, UNIT, " ".join(filter(None, sentences)), bands=bands)


def runs_sentence(runs: int, seed: int) -> str:
    """Return what a caption says of the runs and their seed."""
    setup = Trial("T").setup()
    return (
        f"Each set-up has {runs:,} run{'s' * (int(runs) != 1)} of {setup.population} trees and at "
        f"most {setup.max_matings:,} mating events; seed {to_text(seed)}."
    )


def method_sentence(runs: int, seed: int) -> str:
    """Return what a caption says of how the paper's GA was run."""
    return (
        rf"{runs_sentence(runs, seed)} The root of a first tree from $\mathcal{{T}}_s$ or "
        r"$\mathcal{T}_s^*$ is never a store: the paper does not say so, but that fits its "
        "Figure 7."
    )
