"""The ledger as tables: the errata, the papers' claims, and our own results."""

from porstheory.claims import ledger
from porstheory.claims.ledger import OURS, Claim, Finding
from porstheory.experiments import max_study
from porstheory.papers.barton2002.parameter_study import TESTS, second_sample
from porstheory.tables.model import Column, Markup, Table
from porstheory.tables.registry import entry
from porstheory.tables.verdicts import CLAIM_COLUMNS, claim_cells, verdict_table

_COPY = (
    "Statements are in our own words. Our copies of the papers are machine-extracted, so a wrong "
    "digit may be the extraction's and not the authors'."
)
_PAPERS = f"{ledger.PORS_PAPER} on PORS and {ledger.MAX_PAPER} on MAX"
_PLACES = (
    "A place is in the MAX report if the claim's name starts with max, else in the PORS paper."
)
_EXACT = "Proved: for all sizes. Checked: as far as the evidence says."
_EXPERIMENTS = (
    "Reproduced: the runs bear the finding out. Contradicted: they exclude it, as we read it. "
    "Inconclusive: they do neither."
)


def quick_claims() -> list[Claim]:
    """Return the claims that are judged in seconds: a study's only if its runs are stored."""
    ready = TESTS if max_study.stored(second=second_sample()) else {}
    return [one for one in ledger.all_claims() if one.kind != "study" or one.id in ready]


def consequences(wrong: Claim) -> list[str]:
    """Return the ids of the other claims that an erratum's slip makes false."""
    return [other.id for other in ledger.all_claims() if other.same_slip_as == wrong.id]


@entry("errata", "claims", exact=True)
def errata() -> Table:
    """The slips in the papers, errors first, each with its correction."""
    pairs = ledger.errata()
    rows = [
        (
            *claim_cells(wrong),
            wrong.slip or "error",
            Markup(wrong.judge().evidence),
            Markup(f"{fix.statement} ({fix.judge().verdict.capitalize()}.)"),
            fix.judge().verdict,
        )
        for wrong, fix in pairs
    ]
    repeats = [f"{w.id} ({', '.join(consequences(w))})" for w, _ in pairs if consequences(w)]
    notes = [
        "An error is wrong in substance. A misprint is one wrong symbol or digit. An edge case "
        "fails only at a smallest size."
    ]
    if repeats:
        notes.append(f"These slips recur in the claims named after them: {'; '.join(repeats)}.")
    return Table(
        f"Statements of {_PAPERS} that are false as printed, each with its smallest "
        "counterexample, our correction, and the verdict on that correction.",
        [
            *CLAIM_COLUMNS,
            Column("kind", "Kind", width=0.1),
            Column("counterexample", "Counterexample", width=0.27),
            Column("correction", "Correction", width=0.27),
            Column("correction_verdict", "Status", hidden=True),
        ],
        rows,
        [*notes, _PLACES, _COPY],
    )


@entry("claims", "claims")
def claims(deep: bool = False) -> Table:
    """Every claim of the two papers, with the verdict that its check computes."""
    return verdict_table(
        f"The claims of {_PAPERS}, with their verdicts.",
        _judged([claim for claim in ledger.all_claims() if claim.paper != OURS], deep),
        [
            f"{_EXACT} False: the evidence is the smallest counterexample, and the next row is our "
            f"correction. {_EXPERIMENTS}",
            "The findings of the MAX study are judged where its runs are stored, as they are in a "
            "checkout or after the table max-study is made. The MAX report measures seconds, and "
            "we count generations.",
            _PLACES,
            _COPY,
        ],
    )


@entry("own-results", "claims")
def own_results(deep: bool = False) -> Table:
    """Our own results, which neither paper states, each with its verdict."""
    return verdict_table(
        "Results that neither paper states, with their verdicts. That does not make them new.",
        _judged([claim for claim in ledger.all_claims() if claim.paper == OURS], deep),
        [f"{_EXACT} False: the evidence is the smallest counterexample. {_EXPERIMENTS}"],
    )


def _judged(chosen: list[Claim], deep: bool) -> list[tuple[Claim, Finding | None]]:
    # To find out what is stored takes a second, since all the runs are read and checked.
    quick = quick_claims() if any(claim.kind == "study" for claim in chosen) else chosen
    return [(claim, claim.judge(deep) if claim in quick else None) for claim in chosen]
