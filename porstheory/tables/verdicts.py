"""Claims and their verdicts as a table."""

from collections.abc import Iterable, Sequence

from porstheory.claims.ledger import Claim, Finding
from porstheory.tables.model import Column, Markup, Table

#: What stands in place of a verdict that was not computed.
NOT_JUDGED = "not judged"
#: The columns of `claim_cells`. A page has no room for the place's own, so it leads the statement.
CLAIM_COLUMNS = (
    Column("id", "Claim", width=0.1),
    Column("place", "Place", hidden=True),
    Column("statement", "Statement", width=0.33),
)


def claim_cells(claim: Claim) -> tuple[str, Markup, Markup]:
    """Return the cells that say which claim a row is about."""
    return claim.id, Markup(claim.place), Markup(f"{claim.place}. {claim.statement}")


def verdict_table(
    caption: str, judged: Iterable[tuple[Claim, Finding | None]], notes: Sequence[str]
) -> Table:
    """Return a row for each claim, with its verdict and evidence. None is for one not judged."""
    columns = [Column("verdict", "Verdict", width=0.1), Column("evidence", "Evidence", width=0.37)]
    rows = [(*claim_cells(claim), *_finding_cells(found)) for claim, found in judged]
    return Table(caption, [*CLAIM_COLUMNS, *columns], rows, notes)


def _finding_cells(found: Finding | None) -> tuple[str, str]:
    if found is None:
        return NOT_JUDGED, "It needs a long study, whose runs are not stored here."
    return found.verdict, Markup(found.evidence)
