"""Options that each take several values, and the grid of set-ups that they span."""

import itertools
import math
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import click

from porstheory.cli import options
from porstheory.common.checks import InputError, one_of, shown

#: The most combinations of values in a grid.
MAX_GRID = 2_000

#: From an option's text and its flag to the values that it lists.
Parse = Callable[[str, str], Sequence[Any]]


class Axis(NamedTuple):
    """An option of a grid. It may be repeated, and is passed as the list of all its values."""

    flag: str
    metavar: str
    parse: Parse
    help: str


def wholes(text: str, flag: str) -> list[int]:
    """Parse whole numbers and ranges."""
    if re.search(r",0\d", text):
        raise InputError(f"{flag} takes no commas within a number, as in {shown(text)}")
    return options.parse_sizes(text, flag)


def chances(text: str, flag: str) -> list[Fraction | float]:
    """Parse decimals and fractions such as ``1/3``."""
    try:
        return [Fraction(part) if "/" in part else float(part) for part in text.split(",")]
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{flag} takes numbers such as 0.5 or 1/3, not {shown(text)}") from None


def words(*choices: str) -> Parse:
    """Return the parser of a list of `choices`."""
    return lambda text, flag: [one_of(part, flag, choices) for part in text.split(",")]


def switches(text: str, flag: str) -> list[bool]:
    """Parse ``yes`` and ``no``."""
    return [word == "yes" for word in words("yes", "no")(text, flag)]


def axis_options(axes: Sequence[Axis]) -> options.Decorator:
    """Add an option for each axis."""

    def option(axis: Axis) -> options.Decorator:
        def values(_: click.Context, __: click.Parameter, texts: Sequence[str]) -> list[Any]:
            return [value for text in texts for value in axis.parse(text, axis.flag)]

        return click.option(
            axis.flag, metavar=axis.metavar, multiple=True, callback=values, help=axis.help
        )

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for axis in reversed(axes):
            function = option(axis)(function)
        return function

    return decorate


def setups(
    values: Mapping[str, Sequence[Any]], build: Callable[[dict[str, Any]], Any]
) -> list[Any]:
    """Return the distinct set-ups of all combinations of `values`; the last name varies fastest.

    `build` makes a set-up of one combination, from which it removes each name that it uses. A name
    may have no meaning in some set-ups, but must have one in at least one.
    """
    given = {name: listed for name, listed in values.items() if listed}
    count = math.prod(map(len, given.values()))
    if count > MAX_GRID:
        raise InputError(f"a grid may have at most {MAX_GRID:,} set-ups, not {count:,}")
    found: dict[str, Any] = {}
    unused = set(given)
    for combination in itertools.product(*given.values()):
        point = dict(zip(given, combination, strict=True))
        setup = build(point)
        found.setdefault(repr(setup.settings()), setup)
        unused &= set(point)
    if unused:
        flag = "--" + min(unused).replace("_", "-")
        raise InputError(f"{flag} applies to none of these set-ups; see --help for where it does")
    return list(found.values())
