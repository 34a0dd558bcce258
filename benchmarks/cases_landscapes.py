"""Landscapes, their graphs, and the populations of failed runs."""

_IMPORT = "from porstheory.theory.landscape import Landscape, escape_radius"
_ENDINGS = (
    "from porstheory.experiments.endings import failed_endings, slow_endings; "
    "from porstheory.experiments.pors_paper import Trial"
)
_QUERIES = "plateau_of", "members", "neighbours", "reachable_optima", "basin"

CASES = [
    *(
        (f"local optima, {args}", _IMPORT, f"Landscape({args}).local_optima()", None)
        for args in ("9, 5", "12, 1", "12, 5", "14, 5", "16, 7, least=18", "30, 9, least=600")
    ),
    *(
        (
            f"five queries, {size} nodes",
            f"{_IMPORT}; found = Landscape({size}, 5); tree = found.local_optima()[0].example",
            "; ".join(f"found.{name}(tree)" for name in _QUERIES),
            None,
        )
        for size in (9, 12, 14)
    ),
    *(
        (f"{name}, {size} nodes", _IMPORT, f"Landscape({size}, 3).{name}()", None)
        for name in ("plateaus", "plateau_graph", "tree_graph")
        for size in (8, 10, 12)
    ),
    *(
        (
            f"escape_radius, {size} nodes",
            f"{_IMPORT}; from porstheory import optimal_trees",
            f"escape_radius(next(iter(optimal_trees({size}))))",
            None,
        )
        for size in (9, 16, 32)
    ),
    *(
        (f"{name}, {runs:,} runs", _ENDINGS, f"{name}(Trial('Ts', size=15), {runs}, 1)", None)
        for name in ("failed_endings", "slow_endings")
        for runs in (25, 250, 2500)
    ),
]
