"""``porstheory minimal``: the fewest nodes that describe a number."""

import sys
from collections.abc import Callable, Sequence

import click

from porstheory.cli import options
from porstheory.common.checks import InputError, whole
from porstheory.common.progress import progress
from porstheory.tables.model import Cell, Code, Column, Table

#: The most work for values that are solved one by one. A value k counts as k^(2/3), or as the
#: overhead if that is more: so about 7,000 small values, 1,000 near a million or 46 at the limit.
MAX_WORK = 10_000_000
#: The most binary digits of all the values under ``--bounds`` together.
MAX_TOTAL_BITS = 20_000_000

_OVERHEAD = 1400
_CAPTION = "$m(k)$, the fewest nodes of a PORS tree with value $k$"
_K = Column("k", "$k$")


@click.command()
@click.argument("values", type=options.SIZES)
@click.option("--bounds", is_flag=True, help="Give bounds, which works for k of any length.")
@click.option("--trees/--no-trees", default=True, show_default=True, help="Show a tree for each k.")
@options.format_option()
def command(values: list[int], bounds: bool, trees: bool, format: str) -> None:
    """Find the smallest tree with a given value.

    VALUES is a number k, a range such as 1-30, or a list such as 23,1000. The size m(k) is exact.

    \b
      porstheory minimal 23
      porstheory minimal 1-10000 --no-trees --format csv
      porstheory minimal 123456789012345678901234567890 --bounds
    """
    from porstheory.tables.formats import render

    table = _bounds(values, trees) if bounds else _exact(values, trees)
    sys.stdout.write(render(table, format, "minimal"))


def _exact(values: list[int], trees: bool) -> Table:
    from porstheory.theory import minimal

    largest = whole(max(values), "k", 0, minimal.MAX_VALUE, "--bounds gives bounds for any k")
    caption, columns = f"{_CAPTION}.", [_K, Column("m", "$m(k)$")]
    work = sum(max(k ** (2 / 3), _OVERHEAD) for k in values)
    if not trees and largest <= min(2 * work, minimal.MAX_TABLE_VALUE):
        sizes = minimal.min_sizes(largest)[values].tolist()
        return Table(caption, columns, list(zip(values, sizes, strict=True)))
    if work > MAX_WORK:
        raise InputError(
            f"{len(values):,} values of this size are too many to solve one by one; ask for "
            f"fewer, or give --no-trees with values up to {minimal.MAX_TABLE_VALUE:,}"
        )

    def row(k: int) -> list[Cell]:
        tree = minimal.minimal_tree(k)
        return [k, tree.size, *[Code(tree)] * trees]

    return Table(caption, columns + [Column("tree", "A minimal tree")] * trees, _rows(row, values))


def _bounds(values: list[int], trees: bool) -> Table:
    from porstheory.theory.bounds import min_size_bounds

    if sum(k.bit_length() for k in values) > MAX_TOTAL_BITS:
        raise InputError(f"the values may have at most {MAX_TOTAL_BITS:,} binary digits in all")

    def row(k: int) -> list[Cell]:
        lower, upper, tree, base = min_size_bounds(k)
        return [k, lower, upper, base, *([Code(tree)] if trees else [])]

    columns = [_K, Column("lower", "At least"), Column("upper", "At most"), Column("base", "Base")]
    return Table(
        f"Bounds on {_CAPTION}: Lemma 7 of Ashlock and Lathrop (1996), and the size of a tree "
        "that follows the digits of $k$ in the best base.",
        columns + [Column("tree", "Tree")] * trees,
        _rows(row, values),
    )


def _rows(row: Callable[[int], list[Cell]], values: Sequence[int]) -> list[list[Cell]]:
    rows = []
    with progress(len(values), "value") as advance:
        for k in values:
            rows.append(row(k))
            advance(1)
    return rows
