"""Fitting a table's columns to the line. Widths are estimates, in ems."""

import itertools
from dataclasses import dataclass, replace

from porstheory.tables import cells
from porstheory.tables.latex_text import Piece, pieces, width
from porstheory.tables.model import Code, Column, Markup, Table

# Widths in ems: of the article class's line in its usual type, and in the smallest that is used;
# of a float that may be scaled down; and of a column of a two-column page.
_USUAL_LINE, LINE, SCALED_LINE, NARROW_LINE = 34.0, 42.0, 54.0, 22.0
# A wider column wraps, if the table would not fit otherwise.
_WIDE = 14.0
# A table is folded only into parts of at least this many rows.
_FOLD_ROWS = 9


@dataclass
class SetColumn:
    """A column as it is set."""

    spec: Column
    heading: list[Piece]
    body: list[list[Piece]]
    code: list[bool]
    right: bool
    #: The width of its widest cell, and of the widest piece in it or in its heading.
    natural: float
    least: float
    wraps: bool = False

    @property
    def need(self) -> float:
        """The least width at which it reads well."""
        if self.wraps:
            # A wide piece, such as a formula, may shrink; a word of the heading may not.
            least = min(self.least, max(5.0, 0.6 * self.least), _WIDE)
            share = min(self.natural, 7.0, 28 * (self.spec.width or 1))
            return max(least, share, *(piece.width for piece in self.heading))
        return max(self.least, self.natural, min(width(self.heading), 3.5), width(self.heading) / 4)


def measured(table: Table, index: int) -> SetColumn:
    """Return a column of `table` as it is set."""
    column = table.columns[index]
    own = [row[index] for row in table.rows]
    body = [pieces(cell, column.spec) for cell in own]
    heading = pieces(Markup(column.heading))
    return SetColumn(
        column,
        heading,
        body,
        code=[isinstance(cells.computed(cell), Code) for cell in own],
        right=cells.is_numeric(table, index),
        natural=max(map(width, body), default=0.0),
        least=max((piece.width for text in [heading, *body] for piece in text), default=0.0),
        wraps=column.width is not None,
    )


def gap(columns: list[SetColumn]) -> float:
    """Return the gap between columns, which is narrower among many that fill the line."""
    roomy = len(columns) <= 11 or sum(column.need + 1 for column in columns) <= LINE
    return 1.0 if roomy else 0.7


def groups(columns: list[SetColumn]) -> list[tuple[list[Piece], range]]:
    """Return the heading of each group of neighbouring columns, with their positions."""
    found = []
    for group, run in itertools.groupby(range(len(columns)), lambda at: columns[at].spec.group):
        places = list(run)
        found.append((pieces(Markup(group)), range(places[0], places[-1] + 1)))
    return found


def _needs(columns: list[SetColumn]) -> list[float]:
    """Return the least width of each column, with room for the heading of its group."""
    needs = [column.need for column in columns]
    for heading, places in groups(columns):
        least = max([width(heading) / 3, *(piece.width for piece in heading)])
        lack = least - sum(needs[at] + gap(columns) for at in places) + gap(columns)
        for at in places:
            needs[at] += max(lack, 0) / len(places)
    return needs


def need(columns: list[SetColumn]) -> float:
    """Return the least width of the columns side by side."""
    return sum(_needs(columns)) + gap(columns) * len(columns)


def folded(columns: list[SetColumn]) -> list[SetColumn]:
    """Return a long, narrow table as up to four parts side by side, each read downwards."""
    rows = len(columns[0].body)
    parts = min(int((LINE + 2) // (need(columns) + 2)), rows // _FOLD_ROWS, 4)
    if parts < 2 or rows <= 2 * _FOLD_ROWS + 2:
        return columns
    height = -(-rows // parts)
    space = SetColumn(
        Column("", ""), [Piece(r"\quad", 1.0)], [[]] * height, [False] * height, False, 1, 1
    )
    found = []
    for start in range(0, rows, height):
        found += [space] * bool(start)
        for column in columns:
            body = (column.body[start:] + space.body)[:height]
            code = (column.code[start:] + space.code)[:height]
            found.append(replace(column, body=body, code=code))
    return found


def split(columns: list[SetColumn], keys: int) -> list[list[SetColumn]]:
    """Fit the columns to the line: wrap the widest, then split them, repeating the first `keys`."""
    for column in sorted(columns, key=lambda column: -column.natural):
        if column.natural > _WIDE and need(columns) > LINE:
            column.wraps = True
    while keys > 1 and need(columns[:keys]) > LINE / 2:
        keys -= 1
    repeated, others = columns[:keys], columns[keys:]
    blocks = [repeated]
    for _, places in groups(others):
        group = [others[at] for at in places]
        whole = group[0].spec.group and need(repeated + group) <= LINE
        for part in [group] if whole else [[column] for column in group]:
            if len(blocks[-1]) > keys and need(blocks[-1] + part) > LINE:
                blocks.append(repeated)
            blocks[-1] = blocks[-1] + part
    return blocks


def shared_widths(columns: list[SetColumn]) -> list[float]:
    """Return each column's width: what it needs, and a part of what is left of the line."""
    widths = _needs(columns)
    wrapping = [at for at, column in enumerate(columns) if column.wraps]
    # Headings stay on one line while there is room, the nearest to fitting first.
    spare = (LINE - need(columns)) / (4 if wrapping else 1)
    lacks = sorted((width(c.heading) - widths[at], at) for at, c in enumerate(columns))
    for lack, run in itertools.groupby(lacks, lambda pair: pair[0]):  # like headings are set alike
        places = [at for _, at in run]
        if 0 < lack * len(places) <= spare:
            for at in places:
                widths[at] += lack
                spare -= lack
    used = sum(widths) + gap(columns) * len(columns)
    line = min(max(used + 6 * len(wrapping), _USUAL_LINE), LINE)
    if wrapping and used < line:
        wants = {
            at: min(columns[at].spec.width or 1, columns[at].natural / line) for at in wrapping
        }
        room = (line - used + sum(widths[at] for at in wrapping)) / (sum(wants.values()) or 1)
        gains = {at: max(want * room - widths[at], 1e-3) for at, want in wants.items()}
        for at, gain in gains.items():
            widths[at] += (line - used) * gain / sum(gains.values())
    return widths
