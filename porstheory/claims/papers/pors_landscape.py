"""The local optima of section 5 of Ashlock and Lathrop (1996).

The paper defines no neighbourhood; ours is that of `porstheory.theory.landscape`. The tests of
the runs, with their radii and thresholds, were fixed before they were run.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from porstheory.claims.intervals import ALPHA, deeper, in_words, judged
from porstheory.claims.ledger import Finding, claim
from porstheory.common.defaults import SEED
from porstheory.experiments.pors_paper import CELL_RUNS, CURVE_RUNS, NODES, Trial
from porstheory.theory.family import FAMILIES

_PLACE = "Section 5"


def _tally(counts: Mapping[int, int], form: str) -> str:
    return ", ".join(form.format(key=key, count=counts[key]) for key in sorted(counts))


def _most(samples: Mapping[str, Sequence[bool]], evidence: str) -> Finding:
    """Judge that something is true of over half the runs of each sample."""
    from porstheory.experiments.statistics import success_rate

    if not all(samples.values()):
        return Finding("not reproduced", "A set-up has no such run.")
    shares = [success_rate(sample, confidence=1 - ALPHA) for sample in samples.values()]
    listed = "; ".join(
        f"from {name}, {sum(sample)} of {len(sample)}, or {in_words(share)}"
        for (name, sample), share in zip(samples.items(), shares, strict=True)
    )
    return judged(shares, (0.5, 1), f"{evidence} With 99% intervals, it is so: {listed}.")


@claim(
    "section-5-local-optima-27",
    _PLACE,
    "At 15 nodes the trees of value 27 are local optima. We read: if a move replaces a subtree of "
    "up to half the nodes by another of its size, none can improve without first getting worse.",
)
def _local_optima(deep: bool) -> Finding:
    from porstheory.theory.landscape import Landscape, escape_radius
    from porstheory.theory.leaders import trees_with_value

    radii = Counter(escape_radius(tree) or 0 for tree in trees_with_value(15, 27))
    landscape = Landscape(15, 15 // 2, least=27)
    sizes = Counter(plateau.trees for plateau in landscape.plateaus() if plateau.value == 27)
    return Finding(
        "checked" if min(radii) > landscape.radius else "false",
        "With moves of up to $r$ nodes, the trees are in local optima for exactly these $r$: "
        + _tally(radii, "{count} trees for $r < {key}$")
        + f". At $r = {landscape.radius}$ they form {_tally(sizes, '{count} plateaus of {key}')}.",
    )


@claim(
    "section-5-failures-at-27",
    _PLACE,
    "The trees of value 27 are what makes 15 nodes hard. We read: from each family, in most "
    "failed runs over half of the last population has the value 27.",
    kind="experiment",
)
def _failures_at_27(deep: bool) -> Finding:
    from porstheory.experiments.endings import failed_endings

    runs = deeper(CELL_RUNS, deep)
    trials = [Trial(name, size=15) for name in FAMILIES]
    found = {trial.label: failed_endings(trial, runs, SEED) for trial in trials}
    best = Counter(end.best for ends in found.values() for end in ends)
    return _most(
        {
            label: [end.commonest == 27 and end.commonest_share > 0.5 for end in ends]
            for label, ends in found.items()
        },
        f"In {runs:,} runs from each family (seed {SEED}), the failed ones end with the best value "
        f"{_tally(best, '{key} in {count}')}.",
    )


@claim(
    "section-5-stragglers-trapped",
    "Section 5, Figure 6",
    r"The slow populations from $\mathcal{T}_s$ at 16 nodes have likely fallen into a local "
    "optimum. We read: when 95% of the runs are solved, in most of the rest over half of the "
    "population is in local optima, for moves of up to half the nodes.",
    kind="experiment",
)
def _stragglers_trapped(deep: bool) -> Finding:
    from porstheory.experiments.endings import slow_endings, trap_landscape

    runs, trial = deeper(CURVE_RUNS, deep), Trial("Ts")
    time, ends = slow_endings(trial, runs, SEED)
    best = Counter(end.best for end in ends)
    unsure = sum(end.trapped_share <= 0.5 < end.trapped_share + end.unknown_share for end in ends)
    return _most(
        {trial.label: [end.trapped_share > 0.5 for end in ends]},
        f"Of {runs:,} runs (seed {SEED}), those unsolved after {time:,} mating events have the "
        f"best value {_tally(best, '{key} in {count}')}. Trees with fewer than {NODES} nodes or a "
        f"value below {trap_landscape(NODES).least} count as free, which decides {unsure} runs.",
    )
