"""The ledger's verdicts, as the report words them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from porstheory.claims.ledger import Claim, all_claims
from porstheory.tables.latex_text import paragraph
from porstheory.tables.report import Draft, code, listed
from porstheory.tables.verdicts import NOT_JUDGED, claim_cells

#: Each verdict, in the order of a tally, with the start of a sentence that lists such claims.
LEADS = {
    "proved": "It is proved that",
    "checked": "It is checked, but not proved, that",
    "false": "It is false that",
    "reproduced": "Our runs reproduce the finding that",
    "contradicted": "Our runs contradict the finding that",
    "inconclusive": "Our runs leave open whether",
    NOT_JUDGED: "This report does not judge whether",
}


class Judged(NamedTuple):
    """A claim with its verdict. The evidence is markup."""

    claim: Claim
    verdict: str
    evidence: str


class Verdicts(dict[str, Judged]):
    """Every claim by its id, with the verdict that the folder's tables give it."""

    def __init__(self, draft: Draft) -> None:
        # The study judges some claims again on more runs, so its rows come last, and stand.
        rows = [
            *draft.rows("claims"),
            *draft.rows("own-results"),
            *draft.rows("strengths-findings"),
        ]
        # A verdict on an older wording of a claim does not count.
        found = {(row["id"], row["statement"]): (row["verdict"], row["evidence"]) for row in rows}
        for claim in all_claims():
            id, _, statement = claim_cells(claim)
            self[id] = Judged(claim, *found.get((id, statement), (NOT_JUDGED, "")))

    def of(self, paper: str) -> list[Judged]:
        """Return the claims that a paper makes, without our corrections of them."""
        return [j for j in self.values() if j.claim.paper == paper and not j.claim.corrects]

    def sentences(self, clauses: Mapping[str, str], noun: str = "finding") -> str:
        """Return a sentence for each verdict, given a clause of LaTeX that says each claim."""
        found = []
        for verdict, lead in LEADS.items():
            if own := [text for id, text in clauses.items() if self[id].verdict == verdict]:
                joint = lead.split()[-1]
                start = lead.replace("finding", f"{noun}s" if own[1:] else noun)
                parts = [own[0], *(f"{joint} {text}" for text in own[1:])]
                found.append(f"{start} {listed(parts, ';') if own[2:] else ', and '.join(parts)}.")
        return " ".join(found)

    def weighed(self, *ids: str, without: str = "") -> str:
        """Return a paragraph on each claim: what is said, the verdict, and the evidence."""
        paragraphs = [
            rf"\emph{{{'Corrected' if claim.corrects else 'Claim'}:}} "
            rf"{paragraph(claim.statement.replace(without, ''))} "
            rf"\textbf{{{verdict.capitalize()}.}} {{\footnotesize\slshape {paragraph(evidence)}}}"
            for claim, verdict, evidence in (self[id] for id in ids)
        ]
        return "{\\small\n" + "\n\n".join(paragraphs) + "\\par}"

    def theorem(self, name: str, *ids: str) -> str:
        """Return claims set as a theorem, with the verdict and, if it is no proof, its reach."""
        parts = []
        for claim, verdict, reason in map(self.__getitem__, ids):
            status = verdict.capitalize()
            if verdict != "proved" and reason:
                status += f". {paragraph(reason).removesuffix('.')}"
            parts.append(rf"\textsl{{{paragraph(claim.statement)}}} {{\small[{status}.]}}")
        return rf"\textbf{{{name}.}} {' '.join(parts)}"


def tally(judged: Iterable[Judged]) -> str:
    """Return how many claims have each verdict, as "3 proved and 1 false"."""
    counts = Counter(one.verdict for one in judged)
    return listed([f"{counts[verdict]} {verdict}" for verdict in LEADS if counts[verdict]])


def gist(claim: Claim) -> str:
    """Return the LaTeX of a claim's first sentence, which comes before any reading of ours."""
    return paragraph(claim.statement.partition(". ")[0].removesuffix(".") + ".")


def ledger_entry(judged: Judged) -> str:
    """Return the paragraph of the ledger on a claim."""
    claim, verdict, evidence = judged
    return (
        rf"{code(claim.id)} ({paragraph(claim.place)}). {paragraph(claim.statement)} "
        rf"\textbf{{{verdict.capitalize()}.}} \textsl{{{paragraph(evidence)}}}"
    )
