"""The report on what neither paper has."""

from collections.abc import Iterator, Sequence

from porstheory.claims.ledger import PORS_PAPER
from porstheory.papers.report.verdicts import Verdicts, tally
from porstheory.tables.latex_text import paragraph
from porstheory.tables.report import Draft, Row, listed

# The level at which the text calls a difference clear. It suits the tables' 95% intervals.
_LEVEL = 0.05


def text(draft: Draft, verdicts: Verdicts) -> Iterator[str]:
    """Yield the section."""
    yield r"\section{What is new}\label{sec:new}"
    yield r"""Neither paper has the results of this section, though the later literature may have
some. They concern the fewest nodes for a value, the trees that compete with the optimum, the
generators, the exact time of simple searches, and three ways to change the GA."""
    for part in (_minimal, _values, _generators, _climbers, _populations, _strengths):
        yield from part(draft, verdicts)


def climber_headline(draft: Draft) -> str:
    """Return a sentence for page one on the exact running times, if there are any."""
    rows = _climber_rows(draft)
    if not rows:
        return ""
    slowest = max(rows, key=lambda row: row["climber"])
    return rf"""The mean time of a simple search, a hill climber, is computed exactly up to
{max(row["k"] for row in rows)} nodes. It is longest at {slowest["k"]} nodes, where it tries about
{_rounded(slowest["climber"])} trees."""


def _rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):,.10g}"


def _climber_table(draft: Draft) -> str:
    return "climber-times-long" if draft.has("climber-times-long") else "climber-times"


def _climber_rows(draft: Draft) -> list[Row]:
    return draft.rows(f"{_climber_table(draft)}-plot")


def _minimal(draft: Draft, verdicts: Verdicts) -> Iterator[str]:
    yield r"\subsection*{Minimal descriptions, exactly}"
    yield draft.beside(
        "minimal-sizes-plot",
        rf"""The package computes $m(k)$ itself.
{draft.cite("minimal-sizes-plot")} sets it between the paper's bounds.

{verdicts.theorem("A sharp bound", "m-log-bound")}

The function is like \emph{{integer complexity}}, the fewest ones from which sums and products make
$k$, and it invites the same guesses. Here are three of ours. {draft.cite("failed-guesses")} and
{draft.cite("standing-guesses")} have them all.

{verdicts.theorem("Guess", "m-doubling")}

{verdicts.theorem("Guess", "m-tripling-never-saves")}

{verdicts.theorem("Guess", "m-powers-of-2-and-3")}""",
    )


def _values(draft: Draft, verdicts: Verdicts) -> Iterator[str]:
    yield r"\subsection*{The second-best trees, and whether they trap a search}"
    yield r"""A search for the optimum competes with the \emph{runners-up}, the trees of the next
value down."""
    yield verdicts.theorem("The runners-up", "runners-up-3q", "runners-up-3q1", "runners-up-3q2")
    yield rf"""To see whether they are traps, let a \emph{{move}} replace a subtree of at most $r$
nodes by another of its size. Trees of one value that moves connect form a \emph{{plateau}}, and a
plateau with no move to a better tree is a local optimum. {draft.cite("landscape-15")} draws the
highest plateaus at the size where the GA fails most in the paper.
{draft.cite("landscape-leaders")} counts how many good trees stay trapped as the moves grow."""
    yield draft.show("landscape-15", "landscape-leaders")


def _generators(draft: Draft, verdicts: Verdicts) -> Iterator[str]:
    yield r"\subsection*{How uniform the generators are}"
    yield rf"""A uniform choice at each node need not give each tree the same chance. The chance of
every tree can be computed, and {draft.cite("total-variation")} gives each generator's \emph{{total
variation distance}} from a uniform draw of its family. That is the greatest difference between the
chances that the two give to any set of trees, so it is zero only if they agree."""
    yield verdicts.theorem("The generator for all trees", "section-4-uniform-corrected")
    yield draft.show("total-variation")


def _climbers(draft: Draft, verdicts: Verdicts) -> Iterator[str]:
    table = _climber_table(draft)
    yield r"\subsection*{The exact time of a hill climber}"
    yield rf"""A \emph{{hill climber}} keeps one tree. It mutates it as the paper does, and keeps
the child if that is no worse. \emph{{Random search}} just draws new trees. Both are Markov chains
on the trees of one size, so their mean times follow from linear equations, with no simulation.
Time is now counted in \emph{{evaluations}}, one for each tree that is made.
{draft.cite(f"{table}-plot")} sets both beside the GA, and {draft.cite(table)} has the numbers."""
    if rows := _climber_rows(draft):
        slower = [str(row["k"]) for row in rows if row["climber"] > row["random_search"]]
        sizes = f"at {listed(slower)} nodes" if slower else "at none of them"
        last = max(rows, key=lambda row: row["k"])
        yield rf"""Among the sizes to {last["k"]}, the climber is slower than random search
{sizes}. At {last["k"]} nodes it needs about {_rounded(last["climber"])} evaluations, and the GA
about {_rounded(last["ga"])}."""
    yield draft.show(f"{table}-plot")
    classes = verdicts.weighed("section-5-landscapes-differ")
    if draft.has("climber-values"):
        yield draft.beside(
            "climber-values", f"{_costliest_value(draft)}\n\n{classes}", floating=True
        )
    else:
        yield classes
    if table != "climber-times":
        draft.leave_out(*draft.outputs("climber-times"))


def _costliest_value(draft: Draft) -> str:
    rows = [row for row in draft.rows("climber-values") if isinstance(row["value"], int)]
    if not rows:
        return f"{draft.cite('climber-values')} shows at which values the climber is held up."
    most = max(rows, key=lambda row: row["percent"])
    return rf"""At the size of {draft.cite("climber-values")}, the climber spends
{most["percent"]:.1f}\% of its time on trees of the value {most["value"]}."""


def _populations(draft: Draft, verdicts: Verdicts) -> Iterator[str]:
    yield r"\subsection*{Who mates with whom}"
    yield rf"""The GA above draws its parents uniformly. Most GP systems favour the trees of
greater value, which is called \emph{{selection}}. {draft.cite("selection-schemes")} tries the
usual schemes. {_differences(draft.rows("selection-schemes"), "selection", "uniform parents")}"""
    yield draft.show("selection-schemes")
    yield rf"""Another choice is to put each tree on a vertex of a graph, and let it mate only with
its neighbours. The complete graph is then the usual GA. On a hypercube, a torus and a cycle, good
trees spread ever more slowly, which may delay the solution but also keep a local optimum from
taking over ({draft.cite("topologies")}).
{_differences(draft.rows("topologies"), "graph", "the complete graph")}
{draft.cite("local-roulette")} tries another rule of mating on the same graphs."""
    if rows := draft.rows("topologies-long"):
        yield rf"""The limit on a run's time matters, and {draft.cite("topologies-long")} allows
longer runs. {_differences(rows, "graph", "the complete graph")}"""
    yield draft.show("topologies")


def _differences(rows: Sequence[Row], key: str, baseline: str) -> str:
    """Return sentences on the rows whose test and interval both tell them from their baseline."""
    tested = [row for row in rows if row["p_holm"] is not None]
    clear = [row for row in tested if row["p_holm"] < _LEVEL]
    groups = {
        "faster": [row for row in clear if row["ratio_high"] < 1],
        "slower": [row for row in clear if row["ratio_low"] > 1],
    }
    parts = []
    for word, own in groups.items():
        sizes = {r[key]: [str(one["k"]) for one in own if one[key] == r[key]] for r in own}
        named = [f"{paragraph(name)} at {listed(at)} nodes" for name, at in sizes.items()]
        parts.append(
            f"These are clearly {word}: {'; '.join(named)}." if own else f"None is clearly {word}."
        )
    return f"Each is compared with {baseline}. {' '.join(parts)}" if tested else ""


def _strengths(draft: Draft, verdicts: Verdicts) -> Iterator[str]:
    conjectures = [one for one in verdicts.of(PORS_PAPER) if one.claim.conjecture]
    yield r"\subsection*{Binding strengths that evolve}"
    yield rf"""The paper ends with a proposal that its authors never ran. Each edge carries a
binding strength of its own, which children inherit, so that evolution can learn where not to cut.
The details are ours. A population's trees grow alike in any case, so we compare with a
\emph{{neutral control}}, in which strengths are inherited but do not steer crossover. The
{len(conjectures)} conjectures come out as {tally(conjectures)}. {draft.cite("strengths-speed")}
tests the one that matters most, that the search gets faster."""
    if draft.rows("strengths-findings"):
        yield r"""These verdicts are from the study \texttt{strengths-findings}. Unless it is
made with \texttt{-{}-deep}, the file \texttt{claims.tex} judges on only a part of those runs, and
may leave more open. To look twice can double the chance of a wrong verdict."""
    else:
        yield r"""The study \texttt{strengths-findings} judges them on many more runs, and may
decide some that are open here."""
    yield verdicts.sentences(
        {
            "section-8-small-set": "the strengths converge to a few values",
            "section-8-convergence": "they converge further than in the control",
            "section-8-fragments": "they bind the macros together",
            "section-8-learned-sampler": "a generator learned from them helps at a larger size",
            "section-8-learned-crossover": "a crossover learned from them helps at a larger size",
            "section-8-faster": "they make the search faster",
        },
        "conjecture",
    )
    yield draft.show("strengths-speed")
    draft.leave_out(*draft.outputs("strengths"), "strengths-transfer", "strengths-findings")
