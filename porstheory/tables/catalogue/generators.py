"""The generators of Ashlock and Lathrop (1996, section 4.1), exactly."""

from collections.abc import Sequence

from porstheory.claims.printed import FIGURE_7
from porstheory.tables.model import Cell, Column, Markup, Table
from porstheory.tables.registry import entry
from porstheory.tables.sizes import checked_sizes
from porstheory.theory.family import FAMILIES

# The two values of root_store, each with the ending of its columns' keys and their heading.
_ROOTS = {True: ("", "As printed"), False: ("_no_root_store", "No root store")}


@entry("total-variation", "samplers", exact=True)
def total_variation(sizes: Sequence[int] = range(1, 17)) -> Table:
    """How far each generator is from the uniform distribution on its family."""
    from porstheory.theory.chances import MAX_DISTANCE_SIZE, distance_from_uniform
    from porstheory.theory.rule import GrowthRule

    sizes = checked_sizes(sizes, MAX_DISTANCE_SIZE)
    rules = [
        GrowthRule(family, root_store) for root_store in _ROOTS for family in FAMILIES.values()
    ]
    columns = [
        Column(name + ending, f"${family.latex}$", group, ".4f")
        for ending, group in _ROOTS.values()
        for name, family in FAMILIES.items()
    ]
    return Table(
        "The total variation distance between each generator of Ashlock and Lathrop (1996, section "
        "4.1) and the uniform distribution on its family's PORS trees of $k$ nodes, computed "
        "exactly: for the generators as printed, and when the root of a tree of three or more "
        "nodes is never a store.",
        [Column("k", "$k$"), *columns],
        [[k, *(distance_from_uniform(rule, k) for rule in rules)] for k in sizes],
    )


@entry("initial-success", "samplers", exact=True)
def initial_success() -> Table:
    """Figure 7's initial successes beside their exact expectations, with p-values."""
    from porstheory.claims.initial_success import fit

    rows: list[list[Cell]] = []
    for name, family in FAMILIES.items():
        for k in FIGURE_7:
            fits = [fit(k, name, root_store) for root_store in _ROOTS]
            cells = [number for found in fits for number in (found.expected, found.p_value)]
            rows.append([Markup(f"${family.latex}$"), k, fits[0].printed, *cells])
    columns = [
        Column(key + ending, heading, group, spec)
        for ending, group in _ROOTS.values()
        for key, heading, spec in (("expected", "Expected", ".2f"), ("p", "$p$", "#.2g"))
    ]
    return Table(
        "Of 100 populations of 500 PORS trees of $k$ nodes, the number that hold an optimal tree "
        "at the start: in our copy of Figure 7 of Ashlock and Lathrop (1996), and its exact "
        "expectation, for the generators as printed and when the root is never a store. Each $p$ "
        "is that of the exact two-sided binomial test, with no correction for the number of cells.",
        [
            Column("family", "Family"),
            Column("k", "$k$"),
            Column("printed", "Printed count"),
            *columns,
        ],
        rows,
    )


@entry("generator-readings", "samplers", exact=True)
def generator_readings() -> Table:
    """The likelihood of Figure 7's initial successes under each reading of the generators."""
    from porstheory.claims.initial_success import READINGS, corrected_p_value, fits, log_likelihood

    rows: list[list[Cell]] = []
    for reading in READINGS:
        cells = fits(reading)
        parts = [log_likelihood([c for c in cells if c.family == name]) for name in FAMILIES]
        rows.append([reading, *parts, log_likelihood(cells), corrected_p_value(cells)])
    group = r"$\log_{10}$ likelihood"
    return Table(
        "The exact likelihood of the initial successes in our copy of Figure 7 of Ashlock and "
        "Lathrop (1996), under three readings of its generators. The last column is the least $p$ "
        "of the cells' exact binomial tests, times the number of cells (Bonferroni's correction).",
        [
            Column("reading", "Reading"),
            *(Column(name, f"${family.latex}$", group, ".1f") for name, family in FAMILIES.items()),
            Column("all", "All", group, ".1f"),
            Column("p", "Corrected $p$", spec="#.2g"),
        ],
        rows,
        ["The paper states only the first reading. We chose the others after seeing the figure."],
    )
