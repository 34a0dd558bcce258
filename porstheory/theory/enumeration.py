"""The prefix codes of a grammar's trees, lazily and in order."""

import functools
import itertools
from collections.abc import Iterator
from typing import TypeAlias

from porstheory.theory.grammar import START, Grammar, Part

#: The parts that are still to be written, as a linked list.
Forest: TypeAlias = "tuple[Part, Forest] | None"

# The codes of a size are kept in memory if the family has no more trees of that size than this.
_KEPT_TREES = 6000


class Enumerator:
    """Lists codes as a prefix, found by backtracking, before each of a kept list of endings."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._counts = grammar.counts(16)
        #: The most nodes for `kept`. It bounds the memory in use, whatever the trees' size.
        self.kept_size = sum(count <= _KEPT_TREES for count in self._counts[START][1:])
        self.kept = functools.cache(self._all_codes)

    def codes(self, size: int) -> Iterator[str]:
        """Yield the code of each tree with `size` nodes."""
        return itertools.chain.from_iterable(self._batches(size))

    def _batches(self, size: int) -> Iterator[Iterator[str]]:
        length = max(size - self.kept_size, 1)
        prefix = [""] * length
        choices = [self._steps(((START, size), None))]
        while choices:
            for node, rest in choices[-1]:
                prefix[len(choices) - 1] = node
                if len(choices) < length:
                    choices.append(self._steps(rest))
                    break
                yield map("".join(prefix).__add__, self.kept(rest))
            else:
                choices.pop()

    def _all_codes(self, forest: Forest) -> list[str]:
        if forest is None:
            return [""]
        return [node + code for node, rest in self._steps(forest) for code in self.kept(rest)]

    def _steps(self, forest: Forest) -> Iterator[tuple[str, Forest]]:
        """Yield each node that can come next, with what is then left to write."""
        assert forest is not None
        for node, parts in self._grammar.splits(*forest[0]):
            rest = forest[1]
            for part in reversed(parts):
                symbol, size = part
                # Beyond the smallest trees, only parity decides whether a symbol has any:
                # N has those of odd size, and every other symbol has some of each size.
                if not self._counts[symbol][min(size, 14 + size % 2)]:
                    break
                rest = part, rest
            else:
                yield node, rest


enumerator_of = functools.cache(Enumerator)
