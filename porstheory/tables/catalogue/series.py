"""The families' generating functions, recurrences and asymptotics."""

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING

from porstheory.tables.model import Cell, Column, Markup, Table
from porstheory.tables.registry import entry
from porstheory.theory.family import FAMILIES

if TYPE_CHECKING:
    from porstheory.theory.series import Series

_FAMILY = Column("family", "Family")
_COUNT = "the number $a_n$ of PORS trees with $n$ nodes"
# The sizes at which the leading term is compared with the exact count.
_COMPARED = (10, 100, 1000, 10_000)


@entry("generating-functions", "theory", exact=True)
def generating_functions() -> Table:
    """Each family's algebraic generating function, with its equation."""
    return _formulas(
        rf"The generating function $y = \sum a_n x^n$ of {_COUNT} in each family, "
        "below its equation. Both are derived from the family's grammar.",
        FAMILIES,
        "equation generating_function",
    )


@entry("recurrences", "theory", exact=True)
def recurrences() -> Table:
    """A linear recurrence with polynomial coefficients for each family's counts."""
    return Table(
        f"Recurrences for {_COUNT} in each family, derived from the differential equation of "
        "the generating function.",
        [_FAMILY, Column("recurrence", "Recurrence", width=0.6), Column("initial", "First terms")],
        [_row(family, "recurrence", "initial_terms") for family in FAMILIES],
    )


@entry("asymptotics", "theory", exact=True)
def asymptotics() -> Table:
    """The leading asymptotic term of each family's counts, in radicals."""
    caption = f"The leading term of {_COUNT} in each family. Its relative error is $O(1/n)$."
    return _formulas(caption, FAMILIES, "asymptotic")


@entry("growth-rates", "theory", exact=True)
def growth_rates() -> Table:
    """Each family's growth rate in decimals, and its leading term against the exact counts."""
    return Table(
        rf"The leading term $C \, g^n \, n^{{-3/2}}$ of {_COUNT} in each family, "
        "and the exact count divided by that term.",
        [
            _FAMILY,
            Column("constant", "$C$", spec=".5f"),
            Column("growth_rate", "$g$", spec=".5f"),
            *(Column(f"ratio_{n}", f"$n = {n}$", "Count / term", ".5f") for n in _COMPARED),
        ],
        [
            [_name(s.family), float(s.constant), float(s.growth_rate), *map(s.ratio, _COMPARED)]
            for s in map(_series, FAMILIES)
        ],
    )


def series_table(families: Iterable[str]) -> Table:
    """Return every result on the series of these families, one to a row."""
    return _formulas(
        rf"The series $y = \sum a_n x^n$ of {_COUNT}, derived from the family's grammar.",
        families,
        "equation generating_function recurrence initial_terms asymptotic",
    )


def _formulas(caption: str, families: Iterable[str], keys: str) -> Table:
    rows = [_row(family, *keys.split()) for family in families]
    return Table(
        caption,
        [_FAMILY, Column("formula", "Formula", width=0.85)],
        [[name, formula] for name, *formulas in rows for formula in formulas],
    )


@functools.cache
def _series(family: str) -> "Series":
    from porstheory.theory.series import Series

    return Series(family)


def _name(family: str) -> Markup:
    return Markup(f"${FAMILIES[family].latex}$")


def _row(family: str, *keys: str) -> list[Cell]:
    latex = _series(family).latex()
    return [_name(family), *(Markup(rf"$\displaystyle {latex[key]}$") for key in keys)]
