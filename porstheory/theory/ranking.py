"""A tree's place in the order of enumeration, and the tree at a place."""

import functools
from collections.abc import Iterable, Iterator

from porstheory.theory.enumeration import enumerator_of
from porstheory.theory.grammar import START, Rule, Split, grammar_of
from porstheory.theory.sequences import symbol_counts
from porstheory.trees import shape
from porstheory.trees.tree import ARITY

#: The trees that start with one split: their first rank, the rank after their last, the split.
Block = tuple[int, int, Split]

# The blocks of subtrees up to this size are kept.
_KEPT_SIZE = 64


class Ranker:
    """Ranks the trees of a family up to `size` nodes, in O(n log n) multiplications a tree."""

    def __init__(self, family: str, size: int) -> None:
        self._grammar = grammar_of(family)
        self._enumerator = enumerator_of(self._grammar)
        self._counts = symbol_counts(size, family, self._grammar.rules)
        self._kept = functools.cache(lambda symbol, size: list(self._scan(symbol, size)))
        self._rules = functools.cache(self._matching_rules)

    def count(self, size: int) -> int:
        """Return the number of ranks of trees with `size` nodes."""
        return self._counts[START][size]

    def unrank(self, size: int, rank: int) -> str:
        """Return the code of the tree of `size` nodes with this rank, which must exist."""
        kept, kept_size = self._enumerator.kept, self._enumerator.kept_size
        pieces = []
        waiting = [((START, size), rank)]
        while waiting:
            part, rank = waiting.pop()
            if part[1] <= kept_size:
                pieces.append(kept((part, None))[rank])
                continue
            for start, stop, (node, parts) in self._blocks(*part):
                if start <= rank < stop:
                    pieces.append(node)
                    rank -= start
                    if len(parts) == 2:
                        symbol, size = parts[1]
                        rank, right_rank = divmod(rank, self._counts[symbol][size])
                        waiting.append((parts[1], right_rank))
                    waiting.append((parts[0], rank))
                    break
        return "".join(pieces)

    def rank(self, code: str) -> int:
        """Return the rank of the tree with this code, which must be in the family."""
        sizes = shape.sizes(code, ARITY)
        rules = self._parse(code)
        rank = 0
        waiting = [(START, 1)]  # a symbol, and what one step in its rank adds to the tree's
        for index, size in enumerate(sizes):
            symbol, weight = waiting.pop()
            node, operands = rules[index][symbol]
            left = sizes[index + 1] if operands else 0
            parts = tuple(zip(operands, (left, size - 1 - left), strict=False))
            for start, _, split in self._blocks(symbol, size):
                if split == (node, parts):
                    rank += start * weight
                    break
            for symbol, size in reversed(parts):
                waiting.append((symbol, weight))
                weight *= self._counts[symbol][size]
        return rank

    def _parse(self, code: str) -> list[dict[str, Rule]]:
        """Return for each node the symbols that derive its subtree, each with its rule."""
        found: list[dict[str, Rule]] = []
        finished: list[tuple[str, ...]] = []
        for node in reversed(code):
            found.append(self._rules(node, *[finished.pop() for _ in range(ARITY[node])]))
            finished.append(tuple(found[-1]))
        return found[::-1]

    def _matching_rules(self, node: str, *below: tuple[str, ...]) -> dict[str, Rule]:
        return {
            symbol: rule
            for symbol, rules in self._grammar.rules.items()
            for rule in rules
            if rule.node == node and all(map(tuple.__contains__, below, rule.operands))
        }

    def _blocks(self, symbol: str, size: int) -> Iterable[Block]:
        return self._kept(symbol, size) if size <= _KEPT_SIZE else self._scan(symbol, size)

    def _scan(self, symbol: str, size: int) -> Iterator[Block]:
        """Yield the blocks from both ends in turn, so a search costs as the smaller operand."""
        low, high = 0, self._counts[symbol][size]
        ends = [self._grammar.splits(symbol, size, reverse=back) for back in (False, True)]
        back = False
        while low < high:
            split = next(ends[back])
            trees = 1
            for operand, nodes in split[1]:
                trees *= self._counts[operand][nodes]
            if trees and back:
                yield high - trees, high, split
                high -= trees
            elif trees:
                yield low, low + trees, split
                low += trees
            back = not back


def ranker_of(family: str, size: int) -> Ranker:
    """Return a ranker that reaches `size`. Neighbouring sizes share one."""
    step = 64 if size <= 448 else 1024
    return _recent_ranker(family, -(-size // step) * step)


_recent_ranker = functools.lru_cache(maxsize=4)(Ranker)
