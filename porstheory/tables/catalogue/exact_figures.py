"""Figures 4 and 5 of Ashlock and Lathrop (1996), computed afresh."""

from collections.abc import Sequence
from fractions import Fraction

from porstheory.claims.printed import FIGURE_4, FIGURE_5, FIGURE_5_RATIO
from porstheory.tables.model import Cell, Column, Differs, Table
from porstheory.tables.registry import entry
from porstheory.tables.sizes import checked_sizes
from porstheory.theory.family import FAMILIES

#: The most that the sizes of one of these tables may add up to, which bounds its digits.
MAX_TOTAL_SIZE = 2_100_000


@entry("figure4", "paper", exact=True)
def figure4(sizes: Sequence[int] = tuple(FIGURE_4)) -> Table:
    """The largest value f(n) of a tree of n nodes."""
    from porstheory.theory.maximum import max_value

    sizes = checked_sizes(sizes, MAX_TOTAL_SIZE, total=MAX_TOTAL_SIZE)
    return Table(
        "The largest value $f(n)$ of a PORS tree of $n$ nodes, computed exactly. "
        "It is Figure 4 of Ashlock and Lathrop (1996).",
        [Column("n", "$n$"), Column("f", "$f(n)$")],
        [[n, _compared(max_value(n), FIGURE_4.get(n))] for n in sizes],
    )


@entry("figure5", "paper", exact=True)
def figure5(sizes: Sequence[int] = tuple(FIGURE_5)) -> Table:
    """The number of trees of k nodes in each of the four families."""
    from porstheory.tables.cells import for_reader
    from porstheory.theory.sequences import counts_at

    sizes = checked_sizes(sizes, MAX_TOTAL_SIZE, total=MAX_TOTAL_SIZE)
    columns = {name: counts_at(sizes, name) for name in FAMILIES}
    rows, least = [], Fraction(1)
    for at, k in enumerate(sizes):
        counts = {name: column[at] for name, column in columns.items()}
        ratio = Fraction(counts["Ts*"], counts["T"])
        least = min(least, ratio)
        agrees = k not in FIGURE_5_RATIO or for_reader(ratio, ".3f") == FIGURE_5_RATIO[k]
        printed = FIGURE_5.get(k, {})
        cells = [_compared(count, printed.get(name)) for name, count in counts.items()]
        rows.append([k, *cells, ratio if agrees else Differs(ratio, FIGURE_5_RATIO[k])])
    every, starred, single, both = (family.latex for family in FAMILIES.values())
    return Table(
        f"The exact number of PORS trees of $k$ nodes: all of them (${every}$); those whose "
        f"leaves are 1 before the first store and Rcl after it (${starred}$); those with no store "
        f"of a store (${single}$); and those with both restrictions (${both}$). "
        "It is Figure 5 of Ashlock and Lathrop (1996).",
        [
            Column("k", "$k$"),
            *(Column(name, f"${family.latex}$") for name, family in FAMILIES.items()),
            Column("ratio", f"${both}/{every}$", spec=".3f" if 1000 * least >= 1 else ".2e"),
        ],
        rows,
    )


def _compared(value: int, printed: int | None) -> Cell:
    return value if printed in (None, value) else Differs(value, printed)
