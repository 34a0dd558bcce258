"""Reading another program's trees, and the values that it claims for them."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from porstheory.common import checks
from porstheory.common.checks import InputError, shown
from porstheory.common.digits import to_text
from porstheory.common.lines import COMMENT, Source, lines_of
from porstheory.experiments.audit import text
from porstheory.trees.bulk import quick_codes
from porstheory.trees.notation import ParseError
from porstheory.trees.tree import PORS, Tree, as_tree

#: The most trees in an audit.
MAX_TREES = 10_000_000
#: The most nodes in one tree.
MAX_SIZE = 300_000

_TREE_WORDS = {"tree", "expr", "expression", "program", "individual", "genome", "genotype", "lisp"}
_TREE_WORDS |= {f"{word}s" for word in _TREE_WORDS}
_VALUE_WORDS = {"value", "values", "val", "fitness", "result", "output", "claimed"}
_BATCH = 4096

#: A whole number is exact. A float stands for any number that rounds to it.
Claim = int | float | None


class Listing(NamedTuple):
    """Trees as prefix codes, each with its line's number and the value claimed for it, if any."""

    codes: list[str]
    lines: Sequence[int]
    claims: list[Claim]
    #: What was skipped.
    notes: list[str]


def read_trees(source: Source) -> Listing:
    """Read a tree from each line, in LISP or call notation, and perhaps its value after it.

    `source` is a path or a binary file. The first line is a header only if it names a column of
    trees, so a mistyped tree is never taken for one. A bad line raises `InputError`.
    """
    lines = lines_of(source, text.MAX_CHARACTERS)
    numbers = [n for n, line in enumerate(lines, 1) if line and line[:2] not in ("; ", ";;")]
    split, notes = _header(lines[numbers[0] - 1], numbers[0]) if numbers else (_split, [])
    del numbers[: bool(notes)]
    _check_count(len(numbers))
    claim_of = functools.lru_cache(2**16)(_claim)
    codes: list[str] = []
    claims: list[Claim] = []
    for start in range(0, len(numbers), _BATCH):
        batch = numbers[start : start + _BATCH]
        pairs = [split(lines[line - 1]) for line in batch]
        quick = quick_codes([tree for tree, _ in pairs])
        for line, code, (tree, rest) in zip(batch, quick, pairs, strict=True):
            try:
                codes.append(code or _parse(tree, lines[line - 1]))
                claims.append(claim_of(rest))
            except InputError as error:
                hint = "; if it is a header, call its first column 'tree'"
                first = line == numbers[0] and not notes and isinstance(error, ParseError)
                raise InputError(f"{text.at_line(line, error)}{hint * first}") from None
    return _checked(Listing(codes, numbers, claims, notes))


def as_listing(trees: Listing | Iterable[Tree | str], values: Iterable[object] | None) -> Listing:
    """Return the given trees and their claimed values, numbered from 1."""
    if isinstance(trees, Listing):
        if values is not None:
            raise InputError("trees from a file have their own values; leave out `values`")
        return trees
    given = checks.listed(trees, "trees", 1, MAX_TREES)
    count = len(given)
    claimed = [None] * count if values is None else checks.listed(values, "values", count, count)
    listing = Listing([], range(1, count + 1), [], [])
    for start in range(0, count, _BATCH):
        batch = given[start : start + _BATCH]
        quick = quick_codes([tree if isinstance(tree, str) else "" for tree in batch])
        for at, code in enumerate(quick, start):
            value = claimed[at]
            try:
                listing.codes.append(code or as_tree(given[at]).code)
                spelt = to_text(value) if type(value) is int else str(value)
                listing.claims.append(None if value is None else text.number(spelt, "a value"))
            except InputError as error:
                raise InputError(f"tree {at + 1}: {error}") from None
    return _checked(listing)


def _check_count(count: int) -> None:
    if not count:
        raise InputError("the input holds no tree")
    checks.whole(count, "the number of trees", 1, MAX_TREES)


def _checked(listing: Listing) -> Listing:
    largest = max(listing.codes, key=len)
    if len(largest) > MAX_SIZE:
        line = listing.lines[listing.codes.index(largest)]
        raise text.at_line(line, InputError(f"a tree may have at most {MAX_SIZE:,} nodes"))
    return listing


def _header(line: str, number: int) -> tuple[Callable[[str], tuple[str, str]], list[str]]:
    """Return how to split the lines of a file that starts so, and a note if this is a header."""
    line = COMMENT.split(line, 1)[0]
    separator = text.separator_of(line)
    words = set(text.words_of(line))
    if not _TREE_WORDS & words or any(map(PORS.lookup, re.findall(r"\w+|\+", line.lower()))):
        return _split, []
    names = text.fields_of(line, separator)

    def column(known: set[str]) -> int | None:
        """Return the column whose name ends in a known word, or else has one."""
        parts = [text.words_of(name) for name in names]
        found = [at for at, part in enumerate(parts) if known & set(part[-1:])]
        found = found or [at for at, part in enumerate(parts) if known & set(part)]
        return min(found, key=lambda at: len(parts[at]), default=None)

    tree, value = column(_TREE_WORDS) or 0, column(_VALUE_WORDS)
    unread = [shown(name) for at, name in enumerate(names) if name and at not in (tree, value)]
    note = f"Line {number} is a header."
    if separator == " " or (tree == 0 and value in (None, 1) and not unread):
        return _split, [note]

    def split(line: str) -> tuple[str, str]:
        try:
            fields = text.fields_of(line, separator)
        except InputError:
            return line, ""  # which the parser refuses, with its line's number
        fields += [""] * (len(names) - len(fields))
        # A call's own commas may have been left without quotes.
        while separator == "," and len(fields) > len(names) and _is_open(fields[tree]):
            fields[tree : tree + 2] = [",".join(fields[tree : tree + 2])]
        if any(fields[len(names) :]):
            return line, ""
        return fields[tree], "" if value is None else f" {fields[value]}"

    return split, [note + f" Columns not read: {', '.join(unread)}." * bool(unread)]


def _is_open(tree: str) -> bool:
    return tree.count("(") > tree.count(")")


def _split(line: str) -> tuple[str, str]:
    """Return a line's tree, and what follows it."""
    line = (COMMENT.split(line, 1)[0] if "#" in line else line).strip()
    if line.startswith('"'):
        tree, _, rest = line[1:].partition('"')
        return tree, rest
    end = line.rfind(")") + 1
    if not end:
        end = len(line if "(" in line else re.split(r"[\s,;]", line, maxsplit=1)[0])
    return line[:end], line[end:]


def _parse(tree: str, line: str) -> str:
    """Return the code of `tree`. An error has its position in `line`."""
    if len(tree) > 30 * MAX_SIZE:
        raise InputError(f"the line is too long; a tree may have at most {MAX_SIZE:,} nodes")
    try:
        return Tree.parse(tree).code
    except ParseError as error:
        raise ParseError(error.cause, error.position + max(line.find(tree), 0)) from None


def _claim(rest: str) -> Claim:
    """Return the value in what follows a tree."""
    field = rest.rstrip(",; \t").strip()
    if not field:
        return None
    if not (rest[0].isspace() or rest[0] in ",;"):
        raise InputError(f"expected a tab, comma, semicolon or space before {shown(field)}")
    field = field[field[0] in ",;" :].strip().strip('"').strip()
    return text.number(field, "a tree's value") if field else None
