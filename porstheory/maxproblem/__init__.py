"""The MAX problem: its exact answers, and the parallel GP of Barton and Pryor (2002)."""

from porstheory.common.lazy import exports

__getattr__, __dir__, __all__ = exports(
    __name__,
    {
        "tree": "Tree",
        "exact": "count_optimal_trees count_trees optimal_trees optimum",
        "census": "value_counts",
        "setup": "Setup",
        "runs": "Runs evolve",
    },
)
