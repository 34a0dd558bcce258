"""Faults that the tests must catch: ``python -m tests.faults [WORD ...]``.

Each is planted alone in a scratch copy of the project, and the tests of its layer are run there.
It takes some minutes. A fault counts as caught only if a test fails; an error in collection, or a
hang, does not count.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]

# For each module, its faults: what goes wrong, the text that is right, and what replaces it.
FAULTS = {
    "trees/tree.py": [
        ("the memory starts at 1", "run(self.code, 0)[0]", "run(self.code, 1)[0]"),
        (
            "right before left",
            "return run(self.code, 0)[0]",
            "return run('+' + ''.join(c.code for c in self.children[::-1]) "
            "if self.code[0] == '+' else self.code, 0)[0]",
        ),
    ],
    "theory/formulas.py": [
        ("Lemma 4 stops a term early", "(k + 1) // 2)))", "(k + 1) // 2 - (labels == 2))))"),
        ("Corollary 1's binomial is off", "comb(k - 1, 2 * n - 2)", "comb(k - 1, 2 * n - labels)"),
        ("Lemma 5 starts a term late", "-(-(k + 2) // 4)", "-(-(k + 1 + labels) // 4)"),
        ("Corollary 2 has a place too many", "comb(2 * n - 1, k", "comb(2 * n + 1 - labels, k"),
    ],
    "theory/maximum.py": [
        ("f(3q + 1) is off", "(8, 9, 12)", "(8, 10, 12)"),
        ("Theorem 1's index is off", "f[n - k - 2]", "f[n - k - 1]"),
    ],
    "theory/family.py": [("the first store ends early", "return index + 1", "return index")],
    "theory/rule.py": [("Ts stores at three nodes", "below_store or size == 3", "below_store")],
    "theory/optima.py": [
        (
            "the paper's count of optima",
            "comb(twos + threes, threes)",
            "comb(twos + threes + 1, threes)",
        )
    ],
    "theory/ranking.py": [
        ("a rank's block is too long", "start <= rank < stop", "start <= rank <= stop")
    ],
    "theory/census.py": [
        (
            "a Sto leaves the memory",
            "(size - nodes - 1, value)",
            "(size - nodes - 1, memory or value)",
        )
    ],
    "theory/chances.py": [("one form of 3x is lost", "(plus(3) + plus(n - 2))", "plus(3)")],
    "theory/minimal_layers.py": [
        (
            "m(k) prunes numbers too eagerly",
            "least_value(cost, 2 * waste)",
            "least_value(cost, waste / 2)",
        ),
        ("m(k) prunes maps too eagerly", "/ waste) - 2 - slack", "/ waste) - 1 - slack"),
    ],
    "theory/minimal_search.py": [
        ("m(k) skips tails too eagerly", "(memory * reach)) - 2", "(memory * reach))")
    ],
    "evolution/recipe.py": [
        (
            "a biased split",
            "max(size - 2, 1))] * (size - 2)",
            "max(size - 2, 1))] * (size - 2) if size < 9 else [float(store)] "
            "+ [float(1 - store) * (k + size) / (1.5 * size - 0.5) / (size - 2) "
            "for k in range(1, size - 1)]",
        )
    ],
    "evolution/plan.py": [
        ("children win ties", 'setup.ties == "children"', 'setup.ties != "children"'),
        ("edges are chosen by strength", "weighted, 1 / strengths", "weighted, 1 * strengths"),
        ("hopeful children are dropped", "ceilings[nodes] = most", "ceilings[nodes] = most - 1"),
    ],
    "evolution/engine.py": [
        ("a member mates with itself", "other + (other >= first)", "other + (other > first)"),
        ("a round reuses a parent", "max(rounds[i], rounds[j]) < done", "rounds[i] < done"),
        ("the time to solution is off", "start + solving + 1", "start + solving"),
        ("the better parent is replaced", "scores[j], i, j)", "scores[j], j, i)"),
    ],
    "evolution/operators.py": [
        (
            "crossover spares the root",
            "pick(word(rng), first.size)",
            "pick(word(rng), first.size - 1)",
        ),
        (
            "mutation spares the root",
            "root = brood.starts[child] + below(rng, brood.sizes[child])",
            "root = brood.starts[child] + below(rng, brood.sizes[child] - 1)",
        ),
        (
            "chopping goes too far",
            "tail + (size > plan.size)",
            "tail + (size >= max(plan.size, 2))",
        ),
    ],
    "evolution/binding.py": [
        (
            "a stacked store at the root binds",
            "size - 1 - at, WIDTH",
            "max(size - 2 - at, 0), WIDTH",
        )
    ],
    "maxproblem/operators.py": [
        (
            "crossover passes the depth limit",
            "plan.depth - depth_of(cut)):",
            "plan.depth - depth_of(cut) + 1):",
        ),
        (
            "limbs are too shallow",
            "plan.depth - depth_of(cut) + 1)\n",
            "plan.depth - depth_of(cut))\n",
        ),
        ("a tournament repeats entrants", "= order[drawn], rival", "= rival, order[drawn]"),
    ],
    "maxproblem/evaluation.py": [
        ("a low product loses a digit", "(left >> 4) * (right >> 4)", "(left >> 5) * (right >> 3)")
    ],
    "maxproblem/island.py": [
        ("islands accept early", "index] > plan.accept_after", "index] >= plan.accept_after"),
        (
            "the global best replaces the best",
            "values[member] < values[worst]",
            "values[member] > values[worst]",
        ),
    ],
    "maxproblem/plan.py": [
        (
            "the goal ignores max_nodes",
            "optimum(setup.depth, max_nodes=setup.max_nodes)",
            "optimum(setup.depth)",
        )
    ],
    "gp/loops.py": [
        (
            "a solution past the budget counts",
            "if run.evaluations <= run.budget and score",
            "if score",
        ),
        ("the elite is the least fit", "rank - 1]) < fitness", "rank - 1]) > fitness"),
    ],
    "gp/native/tree.py": [
        ("a bad index passes", ">= np.uint64(tree.size)", "> np.uint64(tree.size)")
    ],
    "gp/source.py": [
        (
            "a variable is not hashed",
            "return function.__name__, defaults, used",
            "return function.__name__, defaults",
        )
    ],
    "experiments/statistics.py": [
        (
            "unsolved runs count as solved",
            "np.bincount(places[:-1], sample.solved)",
            "ended.astype(float)",
        )
    ],
}


def catcher(module, right, wrong):
    """Return the first test that fails with the fault in place, or None."""
    with tempfile.TemporaryDirectory() as scratch:
        unwanted = shutil.ignore_patterns(".*", "__pycache__", "build")
        copy = shutil.copytree(ROOT, Path(scratch, "copy"), ignore=unwanted)
        path = copy / "porstheory" / module
        path.write_text(path.read_text("utf-8").replace(right, wrong), "utf-8")
        layer = f"tests/{module.partition('/')[0]}"
        command = [sys.executable, "-m", "pytest", "-qx", "--tb=no", "-rf", layer]
        try:
            printed = subprocess.run(command, cwd=copy, capture_output=True, timeout=600).stdout
        except subprocess.TimeoutExpired:
            return None
    failed = re.search(r"^FAILED (\S+)", printed.decode(), re.MULTILINE)
    return failed and failed[1]


def main(words):
    missed = 0
    for module, faults in FAULTS.items():
        for name, right, wrong in faults:
            if not words or any(word in f"{module} {name}" for word in words):
                test = catcher(module, right, wrong)
                missed += not test
                print(f"{module}, {name}: {test or 'MISSED'}", flush=True)
    sys.exit(missed > 0)


if __name__ == "__main__":
    main(sys.argv[1:])
