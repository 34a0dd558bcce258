"""One unambiguous grammar for each family.

Enumeration, ranking and the generating functions all derive from these rules. The symbols are

``A``
    any tree of the family: the start symbol;
``N``
    in a starred family, a tree that runs before the first ``Sto`` finishes, and has none;
``F``
    in a starred family, a tree in which the first ``Sto`` finishes;
``L``
    in a starred family, a tree that runs later.

Where stores may not be stacked, ``A'`` and ``L'`` are ``A`` and ``L`` without ``Sto`` at the root.
"""

import functools
import operator
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from porstheory.theory.family import family_named
from porstheory.trees.tree import ONE, PLUS, RCL, STO

START = "A"

#: The most nodes for a list of the counts of all sizes, whose digits grow as the square of it.
MAX_COUNTS_SIZE = 50_000


class Rule(NamedTuple):
    """A node, and the symbol of each of its operands."""

    node: str
    operands: tuple[str, ...] = ()


#: The trees of one symbol and one size.
Part = tuple[str, int]
#: A node, and the part from which each of its operands comes.
Split = tuple[str, tuple[Part, ...]]


class Grammar:
    """The rules of each symbol. Every tree of the family derives from `START` in one way.

    >>> grammar_of("T").rules["A"][-1]
    Rule(node='+', operands=('A', 'A'))
    >>> grammar_of("Ts").counts(5)
    {'A': [0, 2, 2, 4, 12, 28], "A'": [0, 2, 0, 4, 8, 20]}
    """

    def __init__(self, rules: Mapping[str, tuple[Rule, ...]]) -> None:
        self.rules = rules

    def counts(self, size: int) -> dict[str, list[int]]:
        """Return for each symbol a list whose entry n is its number of trees, n = 0..`size`.

        The work is quadratic. `porstheory.theory.sequences` reaches larger sizes.
        """
        table = {symbol: [0] for symbol in self.rules}

        def count(operands: tuple[str, ...], nodes: int) -> int:
            if len(operands) == 2:
                left, right = (table[symbol] for symbol in operands)
                return sum(map(operator.mul, left[: nodes + 1], right[nodes::-1]))
            return table[operands[0]][nodes] if operands else int(nodes == 0)

        for below in range(size):
            for symbol, rules in self.rules.items():
                table[symbol].append(sum(count(rule.operands, below) for rule in rules))
        return table

    def splits(self, symbol: str, size: int, *, reverse: bool = False) -> Iterator[Split]:
        """Yield each way to start a tree of `symbol` with `size` nodes; some may have no trees.

        This fixes the order of enumeration: ``1``, ``Rcl``, ``Sto``, and then ``+`` by the size
        of its left operand.
        """
        step = -1 if reverse else 1
        for left in range(max(size - 1, 1))[::step]:
            sizes = (left, size - 1 - left) if left else (size - 1,) if size > 1 else ()
            for node, operands in self.rules[symbol][::step]:
                if len(operands) == len(sizes):
                    yield node, tuple(zip(operands, sizes, strict=True))


def grammar_of(family: str) -> Grammar:
    """Return the grammar of the family with this name."""
    kind = family_named(family)
    return _grammar(kind.single_stores, kind.forced_leaves)


@functools.cache
def _grammar(single_stores: bool, forced_leaves: bool) -> Grammar:
    def store(symbol: str) -> Rule:
        return Rule(STO, (symbol + "'" * single_stores,))

    def plus(left: str, right: str) -> Rule:
        return Rule(PLUS, (left, right))

    rules: dict[str, tuple[Rule, ...]]
    if forced_leaves:
        rules = {
            "A": (Rule(ONE), store("A"), plus("N", "A"), plus("F", "L")),
            "N": (Rule(ONE), plus("N", "N")),
            "F": (store("A"), plus("N", "F"), plus("F", "L")),
            "L": (Rule(RCL), store("L"), plus("L", "L")),
        }
    else:
        rules = {"A": (Rule(ONE), Rule(RCL), store("A"), plus("A", "A"))}
    if single_stores:
        for symbol in sorted(rules.keys() & {"A", "L"}):
            rules[symbol + "'"] = tuple(rule for rule in rules[symbol] if rule.node != STO)
    return Grammar(rules)
