"""What the two readers share: lines, comments, headings and numbers."""

import csv
import io
import os
import re
from pathlib import Path
from typing import BinaryIO

from porstheory.common.checks import InputError, shown
from porstheory.common.digits import from_text

#: The most characters in a file.
MAX_CHARACTERS = 500_000_000

#: A path, or a file that is open for reading bytes.
Source = str | os.PathLike[str] | BinaryIO

#: The start of a comment. A spreadsheet's error, such as ``#N/A`` or ``#DIV/0!``, is not one.
COMMENT = re.compile(r"#(?!N/A|[A-Z]+(?:/0)?[!?])")

_NUMBER = re.compile(r"[-+]?((\d++\.?\d*+|\.\d+)(e[-+]?\d+)?|inf(inity)?|nan)", re.I | re.A)


def lines_of(source: Source) -> list[str]:
    """Return the lines of a UTF-8 file. Those that are comments, or hold no field, are empty."""
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return lines_of(file)
    if not isinstance(source, io.BufferedIOBase):
        raise InputError(f"the source must be a path or a binary file, not {shown(source)}")
    reader = io.TextIOWrapper(source, "utf-8-sig")
    try:
        text = reader.read(MAX_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise InputError("the input is not UTF-8 text; save it as UTF-8") from None
    finally:
        reader.detach()
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the input may hold at most {MAX_CHARACTERS:,} characters")
    empty = re.compile(rf'\s*+(?:"?{COMMENT.pattern}|//)|[\s,;"]*+$').match
    return ["" if empty(line) else line for line in text.split("\n")]


def separator_of(header: str) -> str:
    """Return the character that parts the names in a header line."""
    return next((mark for mark in "\t;,|" if mark in header), " ")


def fields_of(line: str, separator: str) -> list[str]:
    """Return the fields of one line of CSV."""
    line = line.strip(" ")
    if '"' not in line:
        return [field.strip() for field in line.split(None if separator == " " else separator)]
    try:
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(str(error)) from None
    return [field.strip() for field in fields]


def words_of(name: str) -> list[str]:
    """Return the words of a column's name: ``bestTree`` and ``Best tree`` have the same two."""
    return [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def number(text: str, name: str) -> int | float:
    """Return the number that `text` spells: an int, of any length, if it is just digits."""
    if not _NUMBER.fullmatch(text):
        raise InputError(f"{name} must be a number such as 1024 or 1024.0, not {shown(text)}")
    return from_text(text.lstrip("+")) if text.lstrip("+-").isdigit() else float(text)


def at_line(line: int, error: InputError) -> InputError:
    """Return `error` with the number of its line."""
    return InputError(f"line {line}: {error}")
