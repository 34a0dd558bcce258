"""The report on MAX, and on Barton and Pryor (2002)."""

import math
from collections.abc import Iterator

from porstheory.claims.ledger import MAX_PAPER
from porstheory.experiments.max_study import STANDARD, SWEEPS
from porstheory.papers.barton2002.sweeps import UNITS
from porstheory.papers.report.verdicts import Verdicts, gist
from porstheory.tables.latex_text import paragraph
from porstheory.tables.report import Draft, listed
from porstheory.tables.verdicts import NOT_JUDGED


def text(draft: Draft, verdicts: Verdicts) -> Iterator[str]:
    """Yield the section."""
    yield r"\section{The MAX problem}\label{sec:max}"
    yield draft.beside(
        "max-tree",
        rf"""A MAX tree has $+$ and $*$ (times) at its inner nodes, and one constant at every leaf.
The task is to reach the largest value within the \emph{{depth}} $D$, which is the number of edges
from the root to the deepest leaf. In the technical report of {MAX_PAPER}, the constant is one
half. A product of such leaves only shrinks, so a good tree must add near its leaves, and multiply
only where the values are large ({draft.cite("max-tree")}).

{verdicts.theorem("The optimum", "max-optimum")}""",
    )
    yield verdicts.theorem("Its form", "max-base", "max-products")
    yield rf"""{draft.cite("max-optimum")} counts the trees and the optimal trees at each depth,
and {draft.cite("max-constants")} tries other constants."""
    yield r"\subsection*{The parameter study}"
    names = [f"{name} ({sweep.meaning})" for name, sweep in SWEEPS.items()]
    yield rf"""That report's GP keeps {STANDARD.islands} populations, or \emph{{islands}}, of
{STANDARD.population} trees at depth {STANDARD.depth}. In each \emph{{generation}} it replaces
every tree by a mutant, a crossed child or a copy. One uniform draw decides: below PROBMU it makes
a mutant, and between PROBMU and PROBCR a crossed child. Each parent is the best of a few random
trees, which is called a \emph{{tournament}}. A mutation either grows a new subtree, or
\emph{{limb}}, or swaps $+$ and $*$ at some nodes. From time to time the best tree of all, the
\emph{{global best}}, is sent to the islands. A run is stopped, or \emph{{capped}}, after
{STANDARD.max_generations:,} generations."""
    yield rf"""Its authors start from standard settings, in their Table~3, and vary one parameter
at a time: {listed(names)}. {draft.cite("max-study-sweeps")} repeats all these sweeps. {UNITS}, so
a finding that is contradicted here may still hold on its machine. The ledger has our reading of
each finding, and the evidence."""
    yield draft.show("max-study-sweeps")
    if draft.has("max-study-sweeps"):
        draft.leave_out(*(f"max-study-figure{sweep.figure}" for sweep in SWEEPS.values()))
    findings = [one for one in verdicts.of(MAX_PAPER) if one.claim.kind != "mathematics"]
    yield "These are its findings, each with its place there and our verdict."
    lines = [
        f"{paragraph(claim.place.removeprefix('Results, '))}: {gist(claim)} "
        rf"\textbf{{{verdict.capitalize()}.}}"
        for claim, verdict, _ in findings
    ]
    yield r"{\small\parskip=2pt " + "\n\n".join(lines) + r"\par}"
    if contradicted := [one.claim.id for one in findings if one.verdict == "contradicted"]:
        yield "Here is the evidence against those that are contradicted."
        yield verdicts.weighed(*contradicted)
    if all(one.verdict != NOT_JUDGED for one in findings):
        draft.leave_out("max-study-findings")
    else:
        yield r"""These are judged only where the study's runs are stored. Once the study
\texttt{max-study} is made, appendix~\ref{sec:further} has its verdicts."""
    yield rf"""The report offers MAX as a way to tune a GP. {draft.cite("max-study-best")}
tries the best settings of the sweeps on fresh runs."""
    yield draft.show("max-study-best")
    yield from _climber(draft)


def _climber(draft: Draft) -> Iterator[str]:
    exact = "hvl-prime-times-long" if draft.has("hvl-prime-times-long") else "hvl-prime-times"
    yield r"\subsection*{MAX with no population}"
    yield rf"""Later theory studies \emph{{(1+1) GP}}, a hill climber that starts from one leaf.
Its mutation, \emph{{HVL-Prime}}, makes one of three small moves: it redraws the function at a
node, inserts a function with a new leaf, or deletes a leaf with its parent. At small depths its
mean time can be computed exactly ({draft.cite(exact)}), and {draft.cite("hvl-prime-peer")}
compares such a time with that of another program. {draft.cite("max-climber")} sets its runs beside
those of the islands."""
    if rows := draft.rows("max-climber"):
        deepest = max(rows, key=lambda row: row["depth"])
        if deepest["ratio"] is not None and math.isfinite(deepest["ratio"]):
            yield rf"""At depth {deepest["depth"]}, the islands' median number of evaluations is
{deepest["ratio"]:.3g} times that of the single climber."""
    yield draft.show(exact, "hvl-prime-peer", "max-climber")
    if exact != "hvl-prime-times":
        draft.leave_out("hvl-prime-times")
