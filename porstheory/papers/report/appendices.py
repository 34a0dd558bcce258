"""The end of the report: references, the errata, the ledger, and all that it has not yet shown."""

from collections.abc import Iterator

from porstheory.claims.intervals import MARGIN
from porstheory.claims.ledger import MAX_PAPER, OURS, PORS_PAPER
from porstheory.experiments.max_study import RUNS
from porstheory.papers.barton2002.judging import NEVER
from porstheory.papers.barton2002.parameter_study import STRONG
from porstheory.papers.report.verdicts import Verdicts, ledger_entry
from porstheory.tables.latex_text import paragraph
from porstheory.tables.registry import SECTIONS, all_entries
from porstheory.tables.report import Draft, code, file_name, in_columns, listed

_REFERENCES = r"""\section*{References}{\small
D.~Ashlock and J.~Lathrop (1996), \emph{An Arithmetic Test
Suite for Genetic Programming}, Iowa State University, TR96-02.

D.~C. Barton and R.~J. Pryor (2002), \emph{An Evaluation of the Convergence Properties of a
Parallel Genetic Programming Method}, Sandia National Laboratories, SAND-2002-3276.

We take ideas, and no numbers, from later work that we know only by its abstracts: Gathercole and
Ross (GP-96) on MAX; Bryden, Ashlock, Corns and Willson (2006) on graphs; and K\"otzing, Sutton,
Neumann and O'Reilly (Theoretical Computer Science 545, 2014) on (1+1) GP.\par}"""


def text(draft: Draft, verdicts: Verdicts) -> Iterator[str]:
    """Yield the references and the appendices."""
    yield _REFERENCES
    yield r"\FloatBarrier\appendix"
    yield from _errata(draft)
    yield from _ledger(draft, verdicts)
    yield from _further(draft)


def _errata(draft: Draft) -> Iterator[str]:
    yield r"\section{Errata}\label{sec:errata}"
    if not (rows := draft.rows("errata")):
        yield draft.show("errata", floating=False)
        return
    draft.leave_out("errata")
    yield r"""These statements are false as our copies print them. An \emph{error} is wrong in
substance, a \emph{misprint} is one wrong symbol or digit, and an \emph{edge case} fails only at a
smallest size. A slip that makes several claims false is listed once."""
    for number, row in enumerate(rows, 1):
        yield rf"""\textbf{{{number}. {row["kind"].capitalize()}}} ({code(row["id"])}).
{paragraph(row["statement"])} \emph{{Counterexample:}} {paragraph(row["counterexample"])}
\emph{{Correction:}} {paragraph(row["correction"])}"""


def _ledger(draft: Draft, verdicts: Verdicts) -> Iterator[str]:
    yield r"\section{The ledger}\label{sec:ledger}"
    yield r"""Each paragraph gives a claim's name in the package, its place, the statement in our
own words, the verdict, and the evidence. A false claim of a paper is followed by our correction.
In plain type, T, T*, Ts and Ts* are the four families. A deep check is one with the option
\texttt{-{}-deep}."""
    yield rf"""On MAX, a set-up is named by its changes to that report's Table~3. Times are alike,
or differ slightly, within a factor of {MARGIN:g}, and differ strongly beyond a factor of
{STRONG:g}. Almost no run means under {100 * NEVER:g}\%. Where a set-up has more than {RUNS}
runs, they are a fresh sample, whose size was set by the first."""
    parts = {PORS_PAPER: "claims", MAX_PAPER: "claims", OURS: "own-results"}
    for paper, table in parts.items():
        yield rf"\subsection*{{{'Our own results' if paper == OURS else paper}}}"
        if draft.rows(table):
            draft.leave_out(table)
            own = [one for one in verdicts.values() if one.claim.paper == paper]
            yield from in_columns(map(ledger_entry, own))
        else:
            yield rf"They are not judged here: {code(f'porstheory tables {table}')} does that."


def _further(draft: Draft) -> Iterator[str]:
    yield r"\section{Further tables and figures}\label{sec:further}"
    yield r"""Runs on PORS follow the method of section~\ref{sec:experiments}, and those on MAX
that of section~\ref{sec:max}, unless a caption says otherwise."""
    if draft.left_out:
        yield (
            "These files are in the folder too. They add detail to what this report has "
            f"already said, or give it as a table: {listed(list(map(file_name, draft.left_out)))}."
        )
    for section, title in SECTIONS.items():
        entries = [entry.name for entry in all_entries() if entry.section == section]
        if names := [name for entry in entries for name in draft.unused(entry)]:
            yield rf"\subsection*{{{paragraph(title)}}}"
            yield draft.show(*names, floating=False)
