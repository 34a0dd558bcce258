"""The ledger: each claim of the papers, and each result of ours, with the check that judges it."""

import functools
import importlib
import pkgutil
import re
from collections.abc import Callable
from dataclasses import InitVar, dataclass
from typing import Literal, get_args

from porstheory.claims.proofs.kernel import Proof
from porstheory.common.checks import InputError, flag, one_of

PORS_PAPER = "Ashlock and Lathrop (1996)"
MAX_PAPER = "Barton and Pryor (2002)"
#: In place of a paper, for a result that neither states.
OURS = "porstheory"

Verdict = Literal["proved", "checked", "false", "reproduced", "contradicted", "inconclusive"]
Kind = Literal["mathematics", "experiment", "study"]
#: The kinds of errata, the gravest first.
Slip = Literal["error", "misprint or extraction", "edge case"]


@dataclass(frozen=True)
class Finding:
    """What a check found.

    Parameters
    ----------
    verdict : str
        ``proved``, ``checked`` or ``false`` for mathematics. ``reproduced``, ``contradicted`` or
        ``inconclusive`` for an experiment.
    evidence : str
        The proof's outline, how far the search went, the smallest counterexample, or the test with
        its result. Text between dollar signs is LaTeX mathematics.
    proof : Proof, optional
        What the checker returned. The verdict ``proved`` is refused without it.

    Examples
    --------
    >>> Finding("checked", "To 30 nodes.").verdict
    'checked'
    """

    verdict: Verdict
    evidence: str
    proof: InitVar[Proof | None] = None

    def __post_init__(self, proof: Proof | None) -> None:
        if self.verdict == "proved" and not isinstance(proof, Proof):
            raise InputError("the verdict 'proved' needs a proof from porstheory.claims.proofs")


#: A check takes one argument, `deep`, which asks it to search further than by default.
Check = Callable[[bool], Finding]


@dataclass(frozen=True)
class Claim:
    """A statement of a paper in our own words, our correction of one, or a result of our own.

    The attributes are the parameters of `claim`, and the decorated `check`.

    Examples
    --------
    >>> lemma = claim_named("lemma-1")
    >>> lemma.place, lemma.slip
    ('Section 2, Lemma 1', 'edge case')
    """

    id: str
    paper: str
    place: str
    statement: str
    check: Check
    corrects: str | None = None
    kind: str = "mathematics"
    slip: Slip | None = None
    same_slip_as: str | None = None
    conjecture: bool = False

    def judge(self, deep: bool = False) -> Finding:
        """Run the check, once in a process.

        Parameters
        ----------
        deep : bool
            Search further, or make more runs.

        Returns
        -------
        Finding

        Examples
        --------
        >>> claim_named("figure-1").judge().verdict
        'checked'
        """
        return _judge(self.check, flag(deep, "deep"))


_claims: dict[str, Claim] = {}


def claim(
    id: str,
    place: str,
    statement: str,
    *,
    paper: str = PORS_PAPER,
    corrects: str | None = None,
    kind: Kind = "mathematics",
    slip: Slip | None = None,
    same_slip_as: str | None = None,
    conjecture: bool = False,
) -> Callable[[Check], Check]:
    """Enter the decorated check in the ledger.

    Parameters
    ----------
    id : str
        A name that no other claim has.
    place : str
        Where the paper says it, starting with the section: "Section 2, Lemma 1". For a result of
        ours, its topic.
    statement : str
        The claim, with LaTeX between dollar signs.
    paper : str
        Who states it: `PORS_PAPER`, `MAX_PAPER` or `OURS`.
    corrects : str, optional
        The id of the false claim that this one corrects.
    kind : {"mathematics", "experiment", "study"}
        A study is an experiment that takes minutes or hours, unless its runs are stored.
    slip : {"error", "misprint or extraction", "edge case"}, optional
        For a false claim, the kind of erratum. If none is given, it is listed as an error.
    same_slip_as : str, optional
        For a false claim, the id of the erratum that already shows its mistake.
    conjecture : bool
        The authors only propose it, and never ran it. The statement then starts by saying so.

    Returns
    -------
    callable
        A decorator for the check, which takes `deep` and returns a `Finding`.

    Examples
    --------
    >>> enter = claim("f-grows", "Optima", "$f$ never falls.", paper=OURS)
    >>> callable(enter)
    True
    """
    one_of(kind, "kind", get_args(Kind))
    if slip is not None:
        one_of(slip, "slip", get_args(Slip))

    if conjecture:
        statement = f"Conjecture, which the authors never ran: {statement}"

    def register(check: Check) -> Check:
        if id in _claims:
            raise KeyError(f"two claims have the id {id}")
        _claims[id] = Claim(
            id, paper, place, statement, check, corrects, kind, slip, same_slip_as, conjecture
        )
        return check

    return register


@functools.cache
def load_papers() -> None:
    """Import every module of ``porstheory.papers``, so that each enters its claims and tables."""
    papers = importlib.import_module("porstheory.papers")
    for module in pkgutil.walk_packages(papers.__path__, f"{papers.__name__}."):
        importlib.import_module(module.name)


def all_claims() -> list[Claim]:
    """List the ledger, and judge nothing.

    Returns
    -------
    list of Claim
        By paper and section, each false claim followed by its corrections. Our own results come
        last.

    Examples
    --------
    >>> all_claims()[0].id
    'figure-1'
    """
    load_papers()
    entered = {id: number for number, id in enumerate(_claims)}

    def order(entry: Claim) -> tuple[bool, str, int, str, int, int]:
        first = _claims[entry.corrects or entry.id]
        section = re.match(r"Section (\d+)", first.place)
        number = int(section[1]) if section else 0
        ours, module = first.paper == OURS, first.check.__module__
        return ours, first.paper, number, module, entered[first.id], entered[entry.id]

    return sorted(_claims.values(), key=order)


def claim_named(id: str) -> Claim:
    """Look a claim up.

    Parameters
    ----------
    id : str
        Its name in the ledger.

    Returns
    -------
    Claim

    Examples
    --------
    >>> claim_named("theorem-1").place
    'Section 2, Theorem 1'
    """
    return _claims[one_of(id, "claim", [entry.id for entry in all_claims()])]


def errata() -> list[tuple[Claim, Claim]]:
    """Pair each slip of the papers with its correction.

    Only claims that have a correction are judged. The tests show that no other is false.

    Returns
    -------
    list of (Claim, Claim)
        The errors first, then the misprints, then the edge cases. A slip that makes several
        claims false is there once; see `Claim.same_slip_as`.

    Examples
    --------
    >>> wrong, correction = errata()[0]
    >>> wrong.id, wrong.slip
    ('section-5-optima-3n1', 'error')
    """
    pairs = [(_claims[fix.corrects], fix) for fix in all_claims() if fix.corrects]
    slips = [
        (wrong, fix)
        for wrong, fix in pairs
        if wrong.kind == "mathematics"
        and wrong.paper != OURS
        and not wrong.same_slip_as
        and wrong.judge().verdict == "false"
    ]
    return sorted(slips, key=lambda pair: get_args(Slip).index(pair[0].slip or "error"))


@functools.cache
def _judge(check: Check, deep: bool) -> Finding:
    return check(deep)
