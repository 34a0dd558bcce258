"""A table as text, in each of the formats."""

import csv
import io
import json
import re
import textwrap
from collections.abc import Callable

from porstheory.common.checks import InputError, instance, one_of
from porstheory.tables import cells
from porstheory.tables.markup import readable
from porstheory.tables.model import FORMATS, Cell, Code, Column, Differs, Table

#: The width to which plain text wraps.
PLAIN_WIDTH = 100
#: What stands before a cell that differs from the paper.
MARK = "(!)"


def render(table: Table, format: str = "plain", name: str = "table") -> str:
    """Return `table` as latex, csv, json, markdown, rst or plain text, with a final line end.

    In LaTeX, the label is ``tab:`` and `name`.

    >>> table = Table("Powers", [Column("n", "$n$"), Column("power", "$2^n$")], [[64, 2**64]])
    >>> print(render(table, "csv"), end="")
    n,power
    64,18446744073709551616
    """
    format = one_of(format, "format", FORMATS)
    count = len(instance(table, "a table", Table).columns)
    if not count or any(len(row) != count for row in table.rows):
        raise InputError("a table needs at least one column, and in each row a cell for each")
    if format == "latex":
        from porstheory.tables.latex import table_source

        return table_source(table, name)
    if format == "json":
        return _json(table, name)
    return {"csv": _csv, "markdown": _markdown, "rst": _rst, "plain": _plain}[format](table)


def _data_columns(table: Table) -> list[tuple[Column, list[Cell]]]:
    """Return the columns with their cells. Printed values that differ get a column of their own."""
    found = []
    for index, column in enumerate(table.columns):
        own = [row[index] for row in table.rows]
        found.append((column, own))
        if any(isinstance(cell, Differs) for cell in own):
            heading = f"{column.heading} as printed"
            printed = Column(f"{column.key}_printed", heading, column.group, column.spec)
            found.append((printed, [c.printed if isinstance(c, Differs) else None for c in own]))
    return found


def _csv(table: Table) -> str:
    def field(cell: Cell, spec: str) -> str:
        text = re.sub("\r\n?", "\n", cells.as_data(cell, spec))
        formula = isinstance(cells.computed(cell), str) and re.match(r"\s*[-+=@].|\t", text, re.S)
        return f"'{text}" if formula and not cells.NUMBER.fullmatch(text) else text

    columns = [
        [field(cell, column.spec) for cell in [column.key, *own]]
        for column, own in _data_columns(table)
    ]
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(zip(*columns, strict=True))
    return file.getvalue()


def _json(table: Table, name: str) -> str:
    # Numbers are written here, since the json module refuses long integers.
    def value(cell: Cell, spec: str) -> str:
        text, own = cells.as_data(cell, spec), cells.computed(cell)
        if isinstance(own, str) or not (isinstance(own, bool) or cells.NUMBER.fullmatch(text)):
            return json.dumps(text) if text or isinstance(own, str) else "null"
        return text

    def listed(lines: list[str]) -> str:
        return "[" + ",".join(f"\n    {line}" for line in lines) + "\n  " * bool(lines) + "]"

    columns = _data_columns(table)
    headings = [{"key": c.key, "heading": readable(cells.full_heading(c))} for c, _ in columns]
    fields = [[f"{json.dumps(c.key)}: {value(cell, c.spec)}" for cell in own] for c, own in columns]
    members = {
        "name": json.dumps(name),
        "caption": json.dumps(readable(table.caption)),
        "columns": listed([json.dumps(heading) for heading in headings]),
        "rows": listed(["{" + ", ".join(row) + "}" for row in zip(*fields, strict=True)]),
        "notes": listed([json.dumps(readable(note)) for note in table.notes]),
    }
    return "{\n" + ",\n".join(f'  "{key}": {text}' for key, text in members.items()) + "\n}\n"


def _one_line(text: str) -> str:
    """Return `text` with no line ends, and no characters that would steer a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", " ".join(text.split()))


def _grid(table: Table, style: str, headings: list[str], show: Callable[[str, Column], str]) -> str:
    """Return the rows in a style of tabulate's, with each cell's text passed through `show`."""
    from tabulate import tabulate

    columns, sides = [], []
    for index, column in enumerate(table.columns):
        texts = []
        for row in table.rows:
            cell = row[index]
            text = _one_line(cells.for_reader(cell, column.spec))
            text = show(Code(text) if isinstance(cells.computed(cell), Code) else text, column)
            texts.append(f"{MARK} {text}" if isinstance(cell, Differs) else text)
        columns.append(texts)
        sides.append("right" if cells.is_numeric(table, index) else "left")
    rows = list(zip(*columns, strict=True))
    grid = tabulate(rows, headings, style, disable_numparse=True, colalign=sides if rows else None)
    return "\n".join(line.rstrip() for line in grid.split("\n"))


def _paragraphs(table: Table) -> list[str]:
    """Return the caption, and then the notes."""
    note = cells.difference_note(table)
    texts = [table.caption, *([f"{MARK} {note}"] if note else []), *table.notes]
    return [_one_line(readable(text)) for text in texts]


def _headings(table: Table) -> list[str]:
    return [_one_line(readable(cells.full_heading(column))) for column in table.columns]


def _plain(table: Table) -> str:
    def wrapped(text: str, width: float = 1.0) -> str:
        width = max(round(width * PLAIN_WIDTH), 1)
        return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)

    def show(text: str, column: Column) -> str:
        return wrapped(text, column.width) if column.width and not isinstance(text, Code) else text

    headings = _headings(table)
    if any(column.group for column in table.columns):
        pairs = ((column.group, column.heading) for column in table.columns)
        headings = ["\n".join(_one_line(readable(text)) or " " for text in pair) for pair in pairs]
    caption, *notes = map(wrapped, _paragraphs(table))
    blocks = [caption, _grid(table, "simple", headings, show), "\n".join(notes)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _markdown(table: Table) -> str:
    def show(text: str, column: Column | None = None) -> str:
        if isinstance(text, Code) and re.fullmatch(r"[^`|]+", text):
            return f"`{text}`"
        return re.sub(r"[\\`*_|<$&~#]|\](?=[(:])", r"\\\g<0>", text)

    caption, *notes = map(show, _paragraphs(table))
    grid = _grid(table, "pipe", [show(heading) for heading in _headings(table)], show)
    return "\n\n".join(filter(None, [caption, grid, *notes])) + "\n"


def _rst(table: Table) -> str:
    def show(text: str, column: Column | None = None) -> str:
        if isinstance(text, Code) and re.fullmatch(r"[^`]+", text):
            return f"``{text}``"
        text = re.sub(r"[\\`*_|]|:(?=:$)", r"\\\g<0>", text)
        # Each of these would start a list, a directive, a field or a rule.
        starts = r"[-+/:>\u2022\u2023\u2043](?![\d.])|\.\.|\(?(\w+|#)[.)]( |$)|([^\w\s\\])\3*$"
        return f"\\ {text}" if re.match(starts, text) else text

    caption, *notes = map(show, _paragraphs(table))
    grid = _grid(table, "rst", [show(heading) for heading in _headings(table)], show)
    directive = f".. table:: {caption}".rstrip() + "\n\n" + textwrap.indent(grid, "   ")
    return "\n\n".join([directive, *notes]) + "\n"
