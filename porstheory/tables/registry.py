"""The names of the tables and plots. Adding one takes a function under `entry`."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from porstheory.claims.ledger import load_papers
from porstheory.common.checks import one_of
from porstheory.tables.model import Plot, Table

#: The headings of ``--list``, and of the report's appendix of further tables, in order.
SECTIONS = {
    "paper": "The figures of Ashlock and Lathrop (1996)",
    "counting": "Counting the trees",
    "theory": "Values and optima",
    "minimal": "Minimal descriptions",
    "samplers": "The generators, exactly",
    "experiments": "The PORS experiments, with their uncertainty",
    "beyond": "Beyond the PORS paper",
    "max": "The MAX problem of Barton and Pryor (2002)",
    "claims": "The papers' claims, and our own results",
}

#: One table or plot, which takes its entry's name, or several under names of their own.
Output = Table | Plot | dict[str, Table | Plot]
Builder = TypeVar("Builder", bound=Callable[..., Output])


@dataclass(frozen=True)
class Entry:
    """Something that ``python -m porstheory.tables`` can make."""

    name: str
    section: str
    build: Callable[..., Output]
    #: It draws no random numbers, so every machine gives the same rows.
    exact: bool
    #: It takes minutes or more, so it runs only when it is named.
    study: bool

    @property
    def summary(self) -> str:
        """The first line of the builder's docstring."""
        return (inspect.getdoc(self.build) or "").partition("\n")[0]

    @property
    def options(self) -> frozenset[str]:
        """The command's options that the builder takes."""
        return frozenset(inspect.signature(self.build).parameters)


_entries: dict[str, Entry] = {}


def entry(
    name: str, section: str, *, exact: bool = False, study: bool = False
) -> Callable[[Builder], Builder]:
    """Register the decorated builder.

    A builder takes, by keyword and with a default, whichever of the command's options apply to
    it: ``sizes`` (a sequence of ints), ``runs``, ``seed``, ``deep``, and ``results`` (the folder
    in which a study keeps its runs).

    Parameters
    ----------
    name : str
        Its name on the command line.
    section : str
        Its place in ``--list``, and in the report's appendix: a key of `SECTIONS`.
    exact : bool
        It draws no random numbers, so ``--check`` can compare it with its file.
    study : bool
        It takes minutes or more, so it runs only when it is named.

    Returns
    -------
    callable
        A decorator, which returns the builder unchanged.

    Examples
    --------
    >>> callable(entry("few-optima", "theory", exact=True))
    True
    """

    def register(build: Builder) -> Builder:
        if name in _entries or section not in SECTIONS:
            raise KeyError(f"{name} is registered twice, or in an unknown section")
        _entries[name] = Entry(name, section, build, exact, study)
        return build

    return register


def all_entries() -> list[Entry]:
    """List the registry, and build nothing.

    Returns
    -------
    list of Entry
        By section.

    Examples
    --------
    >>> [one.name for one in all_entries()[:2]]
    ['figure1', 'figure2']
    """
    load_papers()

    def order(one: Entry) -> tuple[int, int, str]:
        figure = re.fullmatch(r"figure(\d+)", one.name)
        number = int(figure[1]) if figure else 0
        return list(SECTIONS).index(one.section), number, one.build.__module__

    return sorted(_entries.values(), key=order)


def entry_named(name: str) -> Entry:
    """Look an entry up.

    Parameters
    ----------
    name : str
        As ``porstheory tables --list`` shows it.

    Returns
    -------
    Entry

    Examples
    --------
    >>> entry_named("figure4").build(sizes=[15]).rows
    [[15, 32]]
    """
    return _entries[one_of(name, "table", [found.name for found in all_entries()])]
