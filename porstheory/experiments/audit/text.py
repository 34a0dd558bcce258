"""What the two readers share: headings, fields and numbers."""

import csv
import re

from porstheory.common.checks import InputError, shown
from porstheory.common.digits import from_text

#: The most characters in a file.
MAX_CHARACTERS = 500_000_000

_NUMBER = re.compile(r"[-+]?((\d++\.?\d*+|\.\d+)(e[-+]?\d+)?|inf(inity)?|nan)", re.I | re.A)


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
