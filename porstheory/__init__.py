"""Exact theory of the PORS and MAX benchmarks of genetic programming."""

from porstheory.common.lazy import exports

__getattr__, __dir__, __all__ = exports(
    __name__,
    {
        "common.checks": "InputError",
        "trees.notation": "ParseError",
        "trees.tree": "Tree",
        "theory.families": "Trees",
        "theory.maximum": "max_value",
        "theory.optima": "count_optimal_trees optimal_trees",
        "theory.minimal": "min_size min_sizes minimal_tree",
        "theory.bounds": "min_size_bounds",
        "evolution.sampler": "MarkovSampler UniformSampler",
        "evolution.crossover": "InheritedCrossover MarkovCrossover",
        "evolution.setup": "Setup",
        "evolution.runs": "Runs evolve",
    },
)
