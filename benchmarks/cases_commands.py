"""Start-up, compilation, and each command from a cold process."""

from porstheory.tables.registry import all_entries

_TREE = "'(+ (Sto (+ 1 1)) Rcl)'"
_LINES = [
    *(f"count {sizes}" for sizes in ("16", "1-100", "1-1000", "100000")),
    *(f"count 1-{last} --bfile" for last in (100, 1000, 10000)),
    "count --series",
    *(f"sample 16 --count {count}" for count in (1, 10_000, 100_000)),
    *(f"sample 16 --markov --count {count}" for count in (1, 10_000, 100_000)),
    *(f"sample {size} --all" for size in (6, 12, 14)),
    *(f"minimal {values}" for values in ("23", "1-100", "1-1000", "1-100000 --no-trees")),
    *(f"census {size}" for size in (8, 16, 30)),
    *(f"optima {sizes}" for sizes in ("16", "9-100", "9-1000")),
    *(f"landscape {size}" for size in (6, 10, 12)),
    *(f"draw {_TREE} --out tree.{ending}" for ending in ("tex", "svg", "pdf")),
    *(f"evolve 16 --runs {runs} --out runs" for runs in (10, 1000, 10_000)),
    *(f"max --runs {runs}" for runs in (2, 20, 200)),
    *(f"max-exact optimum {depth}" for depth in (3, 8, 20)),
]
_SAMPLE = (
    "import pathlib, porstheory as pt\n"
    "trees = pt.MarkovSampler().sample(16, {}, rng=1)\n"
    "pathlib.Path('trees.txt').write_text('\\n'.join(map(str, trees)))"
)
_COMPILE = (
    "import porstheory as pt; from porstheory import maxproblem\n"
    "pt.evolve(9, runs=1); pt.MarkovSampler().sample(9); pt.sweep(9); maxproblem.evolve(4, runs=1)"
)
_EXACT = [entry.name for entry in all_entries() if entry.exact]

CASES = [
    ("import porstheory", "", "import porstheory", 0.3),
    (
        "all first-time compilation",
        "import os; os.environ['NUMBA_CACHE_DIR'] = 'new'",
        _COMPILE,
        30,
    ),
    ("the whole report", "", "run('tables')", 30),
    *((f"porstheory tables {name}", "", f"run('tables {name}')", 1) for name in _EXACT),
    *((f"porstheory {line}", "", f"run({line!r})", None) for line in _LINES),
    *(
        (
            f"porstheory audit, {count:,} trees",
            _SAMPLE.format(count),
            "run('audit trees.txt --family T --against markov')",
            10,
        )
        for count in (1000, 100_000, 1_000_000)
    ),
]
