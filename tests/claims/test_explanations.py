import itertools

import numpy as np
import pytest
from scipy import stats

import porstheory as pt
from porstheory.claims.difficulty import explained_share
from porstheory.claims.true_crossover import binding_chance, binding_chances
from porstheory.common.seeds import derive
from tests import oracles


def holes(tree):
    """Yield each subtree below an edge, whether a store finishes before it, and its context."""
    for place, operand in enumerate(oracles.operands(tree), 1):
        earlier = "Sto" in oracles.text(tree[1]) and place == 2
        for part, stored, fill in [(operand, False, lambda new: new), *holes(operand)]:

            def filled(new, fill=fill, place=place):
                return (*tree[:place], fill(new), *tree[place + 1 :])

            yield part, stored or earlier, filled


def cuts(tree):
    return list(holes(tree)) or [(tree, False, lambda new: new)]


@pytest.mark.parametrize("one_sided", [False, True])
def test_binding_chance_against_every_crossover(one_sided):
    trees = oracles.all_trees(1) + oracles.all_trees(5)[::3] + oracles.family_trees(8, "Ts*")[::4]
    for host, donor in itertools.product(trees, repeat=2):
        chances = []
        for (_, _, fill), (piece, stored, _) in itertools.product(cuts(host), cuts(donor)):
            spans = one_sided and not stored and "Sto" in oracles.text(piece)
            single = oracles.in_family(fill(piece), "Ts")
            forced = oracles.in_family(fill(piece), "T*") and not spans
            chances.append(0.95 if single and forced else 0.05 if single or forced else 0.01)
        pair = (pt.Tree.parse(oracles.text(tree)) for tree in (host, donor))
        assert binding_chance(*pair, one_sided=one_sided) == pytest.approx(np.mean(chances))


def test_parents_come_from_the_runs_that_are_still_going():
    runs = pt.evolve(
        16,
        init=pt.MarkovSampler("Ts*", root_store=False),
        crossover=pt.MarkovCrossover("Ts*", one_sided=True),
        max_matings=700,
        runs=20,
        rng=derive(4, "binding/True"),
        keep_populations=True,
    )
    going = np.flatnonzero(~runs.solved)
    assert 0 < len(going) < 20
    expected = [binding_chance(*runs.population(run)[:2], one_sided=True) for run in going]
    assert binding_chances(True, 700, 20, 4).tolist() == expected


def test_the_share_is_a_signed_squared_partial_correlation():
    rng, sizes = np.random.default_rng(1), np.arange(9, 17)
    ease, unrelated = rng.normal(size=(2, 8))
    times = rng.poisson(np.exp(sizes / 2 - ease)[:, None] * rng.exponential(size=(8, 200)))

    def residuals(values):
        line = stats.linregress(sizes, values)
        return values - line.intercept - line.slope * sizes

    for cause in (ease, -ease, unrelated):
        r = stats.pearsonr(residuals(np.log(times.mean(1))), residuals(cause)).statistic
        value, low, high = explained_share(sizes, times, cause, 0.99, 1)
        assert value == pytest.approx(-r * abs(r))
        assert low < value < high
        assert (low > 0.5) == (cause is ease)
