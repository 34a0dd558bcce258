"""Trees from the arguments of a command, or from its standard input."""

import io
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from porstheory.common.checks import InputError
from porstheory.trees.notation import ParseError

T = TypeVar("T")

#: The most bytes that are read from standard input.
MAX_INPUT = 20_000_000
#: The most lines, empty ones aside, that are read from standard input.
MAX_LINES = 1_000_000


def read_trees(arguments: Sequence[str], parse: Callable[[str], T]) -> list[T]:
    """Return the trees that `arguments` spell. ``-``, or no argument, means standard input."""
    if not arguments and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError('give a tree, such as "(+ 1 1)", or - for standard input')
    trees: list[T] = []
    for argument in arguments or ["-"]:
        trees += _piped(parse) if argument == "-" else [parse(argument)]
    if not trees:
        raise InputError("standard input holds no tree")
    return trees


def _piped(parse: Callable[[str], T]) -> Iterator[T]:
    """Yield a tree for each line. One whose brackets are still open goes on to the next line."""
    data = sys.stdin.buffer.read(MAX_INPUT + 1) if sys.stdin else b""
    if len(data) > MAX_INPUT:
        raise InputError(f"standard input may hold at most {MAX_INPUT:,} bytes")
    lines = io.StringIO(data.decode("utf-8-sig"), newline=None).read().split("\n")
    if len(lines) - lines.count("") > MAX_LINES:
        raise InputError(f"standard input may hold at most {MAX_LINES:,} lines")
    first = unclosed = 0
    for end, line in enumerate(lines, 1):
        unclosed += line.count("(") - line.count(")")
        if unclosed > 0 and end < len(lines):
            continue
        text = "\n".join(lines[first:end]).rstrip()
        try:
            if text:
                yield parse(text)
        except ParseError as error:
            before = text[: error.position].split("\n")
            place = f"line {first + len(before)}, character {len(before[-1]) + 1}"
            raise InputError(f"{error.cause} at {place}") from None
        first = end
