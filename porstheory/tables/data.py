"""A table as data for a program: CSV and JSON."""

import csv
import io
import json
import re

from porstheory.tables import cells
from porstheory.tables.markup import readable
from porstheory.tables.model import Cell, Column, Differs, Table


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


def csv_text(table: Table) -> str:
    """Return the rows under their keys, with no text that a spreadsheet would run."""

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


def json_text(table: Table, name: str) -> str:
    """Return one object, with the caption, the columns, the rows and the notes."""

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
