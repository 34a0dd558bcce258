"""Section 2 of Ashlock and Lathrop (1996): Lemmas 1 to 3, Theorem 1 and Figure 4.

"May be assumed" is read as: some optimal tree of the same size has the property.
"""

import functools
from collections.abc import Callable, Iterator

from porstheory.claims import printed, proofs, rewrites
from porstheory.claims.ledger import Finding, claim
from porstheory.claims.rewrites import major_subtrees
from porstheory.claims.specimens import (
    best_of,
    census,
    census_limit,
    named,
    optima_of,
    optima_to,
    optimum_limit,
    tree_limit,
    trees_of,
    trees_to,
)
from porstheory.claims.survey import survey
from porstheory.theory.maximum import max_value, max_values_by_recurrence
from porstheory.trees.tree import ONE, PLUS, RCL, STO, Tree

_Property = Callable[[Tree], object]
_PROOF_1 = "Section 2, proof of Lemma 1"
_PROOF_3 = "Section 2, proof of Lemma 3"
_PROOF_THEOREM = "Section 2, proof of Theorem 1"


def _has_store(tree: Tree) -> bool:
    return STO in tree.code


def _all_trees(deep: bool, given: _Property, holds: _Property) -> Finding:
    limit = tree_limit(deep)
    reach = f"all such trees of up to {limit} nodes"
    return survey(filter(given, trees_to(limit)), holds, named, reach)


def _all_optima(
    deep: bool,
    given: _Property,
    holds: _Property,
    proof: Callable[[], str] | None = None,
    describe: Callable[[Tree], str] = named,
) -> Finding:
    limit = optimum_limit(deep)
    reach = f"all such optimal trees of up to {limit} nodes"
    return survey(filter(given, optima_to(limit)), holds, describe, reach, proof)


def _may_be_assumed(deep: bool, start: int, holds: _Property) -> Finding:
    limit = optimum_limit(deep)
    return survey(
        range(start, limit + 1),
        lambda n: any(map(holds, optima_of(n))),
        lambda n: f"{n} nodes: no optimal tree has this form.",
        f"{start} to {limit} nodes",
        lambda: proofs.by_doubling(holds, start),
    )


@claim(
    "lemma-1",
    "Section 2, Lemma 1",
    "Every optimal tree of six or more nodes has a store. The proof of Theorem 1 repeats this.",
)
def _lemma_1(deep: bool) -> Finding:
    return _all_optima(
        deep,
        lambda tree: tree.size >= 6,
        _has_store,
        lambda: proofs.stores_needed(6),
        lambda tree: f"{named(tree)}, is optimal and has no store.",
    )


@claim(
    "lemma-1-corrected",
    "Section 2, Lemma 1",
    "Every optimal tree of six nodes, or of eight or more, has a store.",
    corrects="lemma-1",
)
def _lemma_1_corrected(deep: bool) -> Finding:
    return _all_optima(
        deep,
        lambda tree: tree.size == 6 or tree.size >= 8,
        _has_store,
        lambda: proofs.stores_needed(8),  # six nodes are among the cases
    )


@claim("lemma-1-parity", _PROOF_1, "A tree without stores has an odd number of nodes.")
def _parity(deep: bool) -> Finding:
    return _all_trees(deep, lambda tree: not _has_store(tree), lambda tree: tree.size % 2)


@claim("lemma-1-recalls", _PROOF_1, "In a tree without stores, each recall adds nothing.")
def _recalls(deep: bool) -> Finding:
    return _all_trees(
        deep, lambda tree: not _has_store(tree), lambda tree: tree.value == tree.code.count(ONE)
    )


@claim(
    "lemma-1-store-free",
    _PROOF_1,
    "An optimal tree without stores has only 1 and +; with $2k-1$ nodes, its value is $k$.",
)
def _store_free(deep: bool) -> Finding:
    return _all_optima(
        deep,
        lambda tree: not _has_store(tree),
        lambda tree: RCL not in tree.code and tree.size == 2 * tree.value - 1,
    )


@claim(
    "figure-3",
    "Section 2, Figure 3",
    "Trees of 7, 8 and 9 nodes with a store reach 4, 6 and 8, and none without a store does "
    "better. The picture is lost in our copy, so we search for such trees.",
)
def _figure_3(deep: bool) -> Finding:
    def reached(case: tuple[int, int]) -> bool:
        size, value = case
        values = {(_has_store(tree), found) for tree, found in trees_of(size).items()}
        return (True, value) in values and all(v <= value for store, v in values if not store)

    cases = [(7, 4), (8, 6), (9, 8)]
    return survey(cases, reached, lambda case: f"{case[0]} nodes.", "the three sizes")


def _extension(start: int, deep: bool) -> Finding:
    def extended(size: int) -> Tree:
        doublings, extra = divmod(size - 7, 3)
        tree = max(filter(_has_store, trees_of(7 + extra)), key=trees_of(7 + extra).__getitem__)
        for _ in range(doublings):
            tree = tree.doubled()
        return tree

    limit = optimum_limit(deep)
    return survey(
        map(extended, range(start, limit + 1, 2)),
        lambda tree: tree.value > (tree.size + 1) // 2,
        lambda tree: f"{named(tree)}, only equals the best tree without a store.",
        f"odd sizes from {start} to {limit}",
    )


@claim(
    "lemma-1-extension",
    _PROOF_1,
    "For each odd size above six, 2x extends a tree of Figure 3 to one whose value is larger "
    "than any without a store.",
)
def _extension_printed(deep: bool) -> Finding:
    return _extension(7, deep)


@claim(
    "lemma-1-extension-corrected",
    _PROOF_1,
    "The value is larger for each odd size from nine on.",
    corrects="lemma-1-extension",
)
def _extension_corrected(deep: bool) -> Finding:
    return _extension(9, deep)


@claim(
    "lemma-2",
    "Section 2, Lemma 2",
    "In an optimal tree, one may assume that no store is the right operand of a +.",
)
def _lemma_2(deep: bool) -> Finding:
    return _may_be_assumed(deep, 1, lambda tree: not rewrites.right_stores(tree))


@claim(
    "lemma-2-rewrite",
    "Section 2, proof of Lemma 2",
    "Moving a store from the right operand of a + to just above that + keeps the size and does "
    "not lower the value.",
)
def _lemma_2_rewrite(deep: bool) -> Finding:
    def no_worse(tree: Tree) -> bool:
        lifted = [rewrites.lift_store(tree, node) for node in rewrites.right_stores(tree)]
        values = trees_of(tree.size)  # a rewritten tree of another size is not among them
        return all(values.get(other, -1) >= values[tree] for other in lifted)

    return _all_trees(deep, rewrites.right_stores, no_worse)


def _store_heads_left(tree: Tree) -> bool:
    return tree.code.lstrip(STO).startswith(PLUS + STO)


def _left_store_possible(tree: Tree) -> bool:
    return any(map(_store_heads_left, optima_of(tree.size)))


@claim(
    "lemma-3",
    "Section 2, Lemma 3",
    "If an optimal tree has a store, one may assume that the left operand of its topmost + is a "
    "store.",
)
def _lemma_3(deep: bool) -> Finding:
    return _all_optima(
        deep,
        _has_store,
        _left_store_possible,
        describe=lambda tree: (
            f"{named(tree)}, is optimal, and no optimal tree of its size has a + over a store."
        ),
    )


@claim(
    "lemma-3-corrected",
    "Section 2, Lemma 3",
    "Except at two nodes, where no tree has a +: if some optimal tree has a store, then some "
    "optimal tree of that size has a store as the left operand of its topmost +.",
    corrects="lemma-3",
)
def _lemma_3_corrected(deep: bool) -> Finding:
    return _all_optima(
        deep,
        lambda tree: _has_store(tree) and tree.size != 2,
        _left_store_possible,
        lambda: proofs.by_doubling(_store_heads_left, 6),  # smaller sizes are among the cases
    )


def _store_on_left(tree: Tree) -> bool:
    return any(map(_has_store, major_subtrees(tree)[:1]))


def _store_off_left(tree: Tree) -> bool:
    """Return whether the tree is one that the proof of Lemma 3 sets out to rewrite."""
    return PLUS in tree.code and _has_store(tree) and not _store_on_left(tree)


@claim(
    "lemma-3-left-store",
    _PROOF_3,
    "An optimal tree with a store has one in its left major subtree, the left operand of its "
    "topmost +. This is the claim as first worded; the proof ends with a weaker form.",
)
def _left_store(deep: bool) -> Finding:
    return _all_optima(
        deep,
        lambda tree: PLUS in tree.code and _has_store(tree),
        _store_on_left,
        describe=lambda tree: f"{named(tree)}, is optimal and has no store on the left.",
    )


@claim(
    "lemma-3-left-store-corrected",
    _PROOF_3,
    "If an optimal tree has a + and a store, one may assume a store in its left major subtree.",
    corrects="lemma-3-left-store",
)
def _left_store_corrected(deep: bool) -> Finding:
    return _all_optima(
        deep,
        lambda tree: PLUS in tree.code and _has_store(tree),
        lambda tree: any(map(_store_on_left, optima_of(tree.size))),
        lambda: proofs.by_doubling(_store_on_left, 6),  # smaller sizes are among the cases
    )


@claim(
    "lemma-3-left-value",
    _PROOF_3,
    "If an optimal tree has a store, but none in its left major subtree of $k$ nodes, that "
    "subtree returns $(k-1)/2$.",
)
def _left_value(deep: bool) -> Finding:
    def describe(tree: Tree) -> str:
        left = major_subtrees(tree)[0]
        return f"{named(tree)}, has $k = {left.size}$, and that subtree returns {left.value}."

    return _all_optima(deep, _store_off_left, _left_returns(-1), describe=describe)


def _left_returns(offset: int) -> _Property:
    return lambda tree: 2 * (left := major_subtrees(tree)[0]).value == left.size + offset


@claim(
    "lemma-3-left-value-corrected",
    _PROOF_3,
    "The left major subtree returns $(k+1)/2$.",
    corrects="lemma-3-left-value",
)
def _left_value_corrected(deep: bool) -> Finding:
    return _all_optima(deep, _store_off_left, _left_returns(1))


def _small_sum(tree: Tree) -> bool:
    return set(tree.code) <= {PLUS, ONE} and tree.size in (1, 3, 5) and tree in best_of(tree.size)


@claim(
    "lemma-3-left-form",
    _PROOF_3,
    "In such a tree the left major subtree has only 1 and +, leaves 0 in memory, and has 1, 3 or "
    "5 nodes.",
)
def _left_form(deep: bool) -> Finding:
    return _all_optima(
        deep,
        _store_off_left,
        lambda tree: _small_sum(left := major_subtrees(tree)[0]) and left.memory == 0,
    )


def _rest_on_right(tree: Tree) -> bool:
    left, right = major_subtrees(tree)
    return _has_store(right) and right.size == tree.size - left.size - 1


@claim(
    "lemma-3-right-store",
    _PROOF_3,
    "If an optimal tree of $n$ nodes has a store, but none in its left major subtree of $k$ nodes, "
    "then its right major subtree has $n-k-1$ nodes and holds a store.",
)
def _right_store(deep: bool) -> Finding:
    return _all_optima(
        deep,
        _store_off_left,
        _rest_on_right,
        describe=lambda tree: f"{named(tree)}, is optimal, and its store is above the topmost +.",
    )


@claim(
    "lemma-3-right-store-corrected",
    _PROOF_3,
    "The right major subtree has $n-k-1$ nodes and holds a store, provided that the root is a +.",
    corrects="lemma-3-right-store",
)
def _right_store_corrected(deep: bool) -> Finding:
    return _all_optima(
        deep, lambda tree: _store_off_left(tree) and tree.code[0] == PLUS, _rest_on_right
    )


def _first_stored(tree: Tree) -> Tree:
    return Tree(tree.code[rewrites.first_store(tree)][1:])


@claim(
    "lemma-3-first-store",
    _PROOF_3,
    "In such a tree the operand of the first store is an optimal tree without stores, of 1, 3 or "
    "5 nodes.",
)
def _first_store(deep: bool) -> Finding:
    return _all_optima(deep, _store_off_left, lambda tree: _small_sum(_first_stored(tree)))


@claim(
    "lemma-3-exchange",
    _PROOF_3,
    "Let the left major subtree, and the operand of the first store on the right, have only 1 "
    "and +. Storing the larger on the left, putting the smaller in the store's place and turning "
    "each 1 on the right into Rcl does not lower the value.",
)
def _exchange(deep: bool) -> Finding:
    def applies(tree: Tree) -> bool:
        if not _store_off_left(tree):
            return False
        left, right = major_subtrees(tree)
        return _has_store(right) and RCL not in left.code + _first_stored(right).code

    def no_worse(tree: Tree) -> bool:
        moved = rewrites.move_store_left(tree)
        return moved.size == tree.size and moved.value >= tree.value and _store_heads_left(moved)

    return _all_trees(deep, applies, no_worse)


@claim(
    "lemma-3-rotation",
    _PROOF_3,
    "The second transformation does not lower the value. Its picture is lost in our copy; we "
    "read (+ (+ A B) C) to (+ A (+ B C)).",
)
def _rotation(deep: bool) -> Finding:
    def no_worse(tree: Tree) -> bool:
        values = trees_of(tree.size)
        return values.get(rewrites.rotate(tree), -1) >= values[tree]

    return _all_trees(deep, lambda tree: tree.code.lstrip(STO).startswith(PLUS * 2), no_worse)


@claim(
    "lemma-3-percolation",
    _PROOF_3,
    "In an optimal tree with a store in its left major subtree, repeating that transformation "
    "makes a store the left operand of the topmost +.",
)
def _percolation(deep: bool) -> Finding:
    def rotations(tree: Tree) -> Iterator[Tree]:
        for _ in range(tree.size):
            yield tree
            tree = rewrites.rotate(tree)

    return _all_optima(
        deep, _store_on_left, lambda tree: any(map(_store_heads_left, rotations(tree)))
    )


def _maximum(size: int, deep: bool) -> int:
    """Return f(size) from a census of all trees where one is taken, and else in closed form."""
    return max(census(size)) if size <= census_limit(deep) else max_value(size)


def _term(f: Callable[[int], int], n: int, k: int) -> int:
    return f(n - k - 2) * (f(k) + 1)


@claim(
    "theorem-1",
    "Section 2, Theorem 1",
    r"For $n \ge 6$, $f(n)$ is the greatest of $f(n-k-2)(f(k)+1)$ over $1 \le k \le n-3$.",
)
def _theorem_1(deep: bool) -> Finding:
    limit = 1500 if deep else 100
    tabulated = max_values_by_recurrence(limit)
    f = functools.cache(functools.partial(_maximum, deep=deep))
    return survey(
        range(6, limit + 1),
        lambda n: f(n) == max(_term(f, n, k) for k in range(1, n - 2)) == tabulated[n],
        lambda n: f"{n} nodes.",
        f"6 to {limit} nodes",
        lambda: proofs.recurrence(_term, 6),
    )


@claim(
    "theorem-1-form",
    _PROOF_THEOREM,
    "From six nodes on, one may assume that an optimal tree is (+ (Sto T1) T2'), where T1 and T2 "
    "are optimal. The picture is lost in our copy; the sizes and the value in the text give it.",
)
def _form(deep: bool) -> Finding:
    def has_form(tree: Tree) -> bool:
        if not tree.code.startswith(PLUS + STO):
            return False
        store, right = tree.children
        return store.value == max_value(store.size - 1) and any(
            right == other.primed() for other in optima_of(right.size)
        )

    return _may_be_assumed(deep, 6, has_form)


@claim(
    "theorem-1-product",
    _PROOF_THEOREM,
    "For optimal trees T1 and T2, the value of (+ (Sto T1) T2') is that of T1 times one more "
    "than that of T2.",
)
def _product(deep: bool) -> Finding:
    def multiplies(pair: tuple[Tree, Tree]) -> bool:
        first, second = pair
        joined = Tree(PLUS + STO + first.code + second.primed().code)
        return joined.value == first.value * (second.value + 1)

    limit = optimum_limit(deep) // 2
    pairs = [(first, second) for first in optima_to(limit) for second in optima_to(limit)]
    return survey(
        sorted(pairs, key=lambda pair: pair[0].size + pair[1].size),
        multiplies,
        lambda pair: f"T1 is {pair[0]} and T2 is {pair[1]}.",
        f"all pairs of optimal trees of up to {limit} nodes",
    )


@claim("figure-4", "Section 2, Figure 4", "The 27 printed values of $f(n)$ are right.")
def _figure_4(deep: bool) -> Finding:
    f = functools.partial(_maximum, deep=deep)
    return survey(
        printed.FIGURE_4.items(),
        lambda cell: f(cell[0]) == cell[1],
        lambda cell: f"$f({cell[0]})$ is {f(cell[0])}; our copy prints {cell[1]}.",
        "every cell",
    )
