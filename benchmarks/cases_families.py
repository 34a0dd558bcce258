"""Counting, listing, ranking and sampling the families."""

_TREES = "from porstheory.theory.families import Trees"
_LISTING = f"{_TREES}; from collections import deque; from itertools import islice"
_WARM = _TREES + "; trees = Trees({}, {!r}); tree = trees.random_element(rng=1); trees.rank(tree)"
_SERIES = "from porstheory.theory.series import Series"
_SWEEP = "from porstheory.theory.sweep import sweep; sweep(3)"

CASES = [
    *(
        (
            f"count {family}, {size:,} nodes",
            _TREES,
            f"Trees({size}, {family!r}).cardinality()",
            most,
        )
        for family in ("T", "Ts*")
        for size, most in ((16, None), (10_000, 0.1), (100_000, 5), (1_000_000, None))
    ),
    *(
        (
            f"all counts to {size:,} nodes",
            "from porstheory.theory.sequences import tree_counts",
            f"tree_counts({size}, 'Ts')",
            None,
        )
        for size in (100, 5_000, 50_000)
    ),
    ("series of T", _SERIES, "Series('T').latex()", None),
    ("series of all families", _SERIES, "[Series(f).latex() for f in 'T T* Ts Ts*'.split()]", 2),
    *(
        (
            f"list 2,000,000 trees of {family}, {size} nodes",
            _LISTING,
            f"deque(islice(Trees({size}, {family!r}), 2_000_000), maxlen=0)",
            2,
        )
        for family, size in (("T", 16), ("T*", 20), ("Ts", 16), ("Ts*", 20), ("T", 160))
    ),
    ("first uniform tree of Ts*, 1,000 nodes", _TREES, "Trees(1000, 'Ts*').random_element()", None),
    *(
        (f"{name} in {family}, {size:,} nodes", _WARM.format(size, family), call, most)
        for family in ("T", "Ts*")
        for size, most in ((16, None), (1000, 0.05), (10_000, None))
        for name, call in (
            ("rank", "trees.rank(tree)"),
            ("unrank", "trees.unrank(3 ** (trees.size // 2))"),
            ("uniform tree", "trees.random_element(rng=2)"),
        )
    ),
    *(
        (f"{count:,} uniform trees", _WARM.format(16, "T"), f"trees.sample({count}, rng=1)", None)
        for count in (500, 100_000, 1_000_000)
    ),
    *(
        (f"sweep of T, {size} nodes", _SWEEP, f"sweep({size})", most)
        for size, most in ((10, None), (16, 2), (18, None))
    ),
]
