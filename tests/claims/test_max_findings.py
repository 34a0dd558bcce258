"""Each test of a MAX finding gives either verdict, on made-up runs whose true means are known.

The runs are quantiles, not draws, so there are no false alarms.
"""

import dataclasses

import numpy as np
import pytest

from porstheory import claims
from porstheory.experiments import max_study
from porstheory.experiments.max_study import STANDARD, SWEEPS, setup_at
from porstheory.experiments.store import Result
from porstheory.maxproblem import Tree
from porstheory.papers.barton2002.parameter_study import TESTS, second_sample, topmost_plus

UNSOLVED = 1000


def result(factor, runs):
    times = np.linspace(300, 900, runs) * factor
    cap = STANDARD.max_generations
    return Result("", {}, 1, 1, runs, {"solved": times < cap, "generations": times.clip(0, cap)})


def made_up(factors, runs=500, fresh=1):
    """Return a study whose times are Table 3's, times any factor given by (parameter, value)."""
    factors = {setup_at(*point): factor for point, factor in factors.items()}
    swept = {setup: result(factors.get(setup, 1), runs) for setup in max_study.swept_setups()}
    chosen = max_study.best_settings(swept).values()
    again = {setup: result(1 if setup == STANDARD else fresh, runs) for setup in chosen}
    return max_study.Study(runs, 1, swept, again, {})


def at(parameter, factors):
    return {(parameter, value): factor for value, factor in factors.items()}


# For each finding: a world in which it holds, and others in which it narrowly or plainly fails.
WORLDS = {
    "max-selectnum-plateau": ("SELECTNUM", {4: 3, 40: 1.1}, {40: 1.4}, {10: 0.85, 30: 1.15}),
    "max-mutation-slows": ("PROBMU", {0.1: 0.8, 0.7: 1.2, 0.9: UNSOLVED}, {0.7: 1.2, 0.9: 2}),
    "max-mutation-alone": ("PROBMU", {1: UNSOLVED}, {0: UNSOLVED, 1: 9}),
    "max-crossover-alone": ("PROBMU", {0: UNSOLVED}, {0: 9, 1: UNSOLVED}),
    "max-reproduction-slows": ("PROBCR", {0.2: 2, 0.4: 1.2}, {0.2: 2}),
    "max-some-reproduction": ("PROBCR", {1: 1.1}, {}, {1: 2}, {0.8: 0.9}),
    "max-mutation-style": ("PROBLB", {1: 3}, {0.9: 1.4}, {0.1: 0.7}),
    "max-limbs-alone": ("PROBLB", {1: 1.5}, {1: 1.2}),
    "max-few-nodes": ("PROBND", {0.1: 0.9}, {0.1: 0.9, 0.7: 0.8}),
    "max-sharing-parameters": ("SENDTIME", {0: 0.3, 10: 0.5}, {75: 0.85, 135: 1.15}),
    "max-early-sharing": ("USEGLOBALITER", {450: 1.1}, {450: 1.5}, {0: 1.1}),
    "max-rare-sharing": ("PROBSND", {1: 1.1}, {1: 1.5}, {0.1: 1.1}),
    "max-short-delays": ("SENDTIME", {0: 0.5, 10: 0.9}, {0: 0.5}),
    "max-limited-sharing": ("PROBSND", {0.1: 1.1, 1: 0.5}, {0.1: 1.4}),
    "max-operator-choice": ("PROBMU", {1: UNSOLVED}, {1: 1.9}),
    "max-operator-mix": ("PROBCR", {0.2: 2.5}, {0.1: UNSOLVED, 0.2: 1.9}),
}


@pytest.mark.parametrize("id", WORLDS)
def test_a_finding_is_reproduced_only_where_it_holds(id):
    parameter, *worlds = WORLDS[id]
    verdicts = [TESTS[id](made_up(at(parameter, world))).verdict for world in worlds]
    assert verdicts[0] == "reproduced"
    assert set(verdicts[1:]) <= {"contradicted", "inconclusive"}


def test_tuning_is_judged_on_the_fresh_runs_alone():
    lucky = at("PROBND", {0.4: 0.5})
    assert TESTS["max-tuning"](made_up(lucky, fresh=0.9)).verdict == "reproduced"
    assert TESTS["max-tuning"](made_up(lucky, fresh=1)).verdict == "inconclusive"


def test_tuning_is_of_the_settings_that_were_run_again():
    study = made_up(at("PROBND", {0.4: 0.5}), fresh=0.9)
    resampled = study._replace(swept=made_up(at("PROBND", {0.7: 0.5})).swept)
    assert TESTS["max-tuning"](resampled) == TESTS["max-tuning"](study)


def test_every_finding_is_tested_here_and_is_a_study_in_the_ledger():
    assert set(TESTS) == {*WORLDS, "max-tuning"}
    assert {claims.claim_named(id).kind for id in TESTS} == {"study"}


def test_too_few_runs_show_neither_likeness_nor_impossibility():
    study = made_up(at("PROBMU", {1: UNSOLVED}), runs=4)
    for id in "max-selectnum-plateau", "max-mutation-alone":
        found = TESTS[id](study)
        assert found.verdict == "inconclusive"
        assert "neither show nor exclude" in found.evidence


def test_a_plain_failure_is_contradicted_and_an_open_finding_names_its_runs():
    assert TESTS["max-mutation-style"](made_up(at("PROBLB", {0.1: 2}))).verdict == "contradicted"
    found = TESTS["max-mutation-style"](made_up(at("PROBLB", {0.1: 1.25})))
    assert found.verdict == "inconclusive"
    assert found.evidence.endswith("About 6,700 runs of each should decide it.")


#: The runs that were stated for each open finding, and the values that it compares.
SHARING = {"USEGLOBALITER": (0, 50, 150, 300, 450), "PROBSND": (0.1, 0.3, 0.5, 0.7, 1)}
STATED = {
    "max-mutation-slows": (1_100, {"PROBMU": (0.1, 0.3, 0.5, 0.7, 0.9)}),
    "max-short-delays": (3_300, {"SENDTIME": (0, 10, 30, 75, 135)}),
    "max-mutation-style": (6_700, {"PROBLB": (0.1, 0.3, 0.5, 0.7, 0.9)}),
    "max-sharing-parameters": (11_000, SHARING | {"SENDTIME": (30, 75, 135)}),
    "max-limited-sharing": (11_000, {"USEGLOBALITER": (450,), "PROBSND": (0.1, 0.5)}),
    "max-some-reproduction": (36_000, {"PROBCR": (0.8, 0.9, 1)}),
}


def test_the_second_sample_gives_every_open_finding_its_stated_runs():
    wanted = {}
    for runs, compared in STATED.values():  # in rising order, so the most is kept
        wanted |= {setup_at(name, x): runs for name, values in compared.items() for x in values}
    assert second_sample() == wanted


def test_a_second_sample_is_planned_only_for_the_default_seed_and_where_it_is_larger():
    assert second_sample(499) == second_sample(36_000) == second_sample(seed=2) == {}
    assert list(second_sample(11_000).values()) == [36_000] * 3


def test_the_second_sample_takes_the_place_of_the_first():
    study = made_up(at("PROBLB", {0.1: 2}))
    larger = {setup: result(1, runs) for setup, runs in second_sample().items()}
    found = TESTS["max-mutation-style"](study._replace(second=larger))
    assert found.verdict == "reproduced"
    assert "(6,700 to 11,000 runs of each;" in found.evidence
    assert ", on 6,700 and 6,700 runs." in found.evidence


def test_a_finding_that_its_stated_runs_leave_open_says_so():
    found = TESTS["max-mutation-style"](made_up(at("PROBLB", {0.1: 1.25}), runs=6_700))
    assert found.verdict == "inconclusive"
    assert found.evidence.endswith("We had expected 6,700 runs to decide it.")


def test_a_contradiction_shows_a_ratio_that_contradicts_and_not_the_widest():
    second = {setup_at("PROBLB", 0.1): result(1, 3), setup_at("PROBLB", 0.9): result(1.5, 500)}
    found = TESTS["max-mutation-style"](made_up({})._replace(second=second))
    assert found.verdict == "contradicted"
    assert "over PROBLB = 0.9: 0.667 (" in found.evidence
    assert ", on 500 and 500 runs." in found.evidence


def test_the_topmost_plus():
    trees = "(+ 0.5 0.5)", "(* (* 0.5 (+ 0.5 0.5)) (+ 0.5 0.5))", "(* 0.5 0.5)"
    assert [topmost_plus(Tree.parse(text)) for text in trees] == [0, 1, np.inf]


def test_capped_runs_do_not_pass_for_alike():
    study = made_up(at("SELECTNUM", dict.fromkeys([10, 20, 30, 40], UNSOLVED)))
    found = TESTS["max-selectnum-plateau"](study)
    assert found.verdict == "inconclusive"
    assert "100% of one set-up's runs hit the cap" in found.evidence


def test_the_evidence_names_the_pair_that_decides():
    found = TESTS["max-mutation-style"](made_up(at("PROBLB", {0.3: 0.8, 0.9: 1.6})))
    assert "of 10 is PROBLB = 0.3 over PROBLB = 0.9: 0.500 (" in found.evidence
    found = TESTS["max-operator-mix"](made_up(at("PROBCR", {0.4: 1.5, 1: 0.5})))
    assert "PROBCR = 0.4 over PROBMU = 0.1, PROBCR = 1: 3.000 (" in found.evidence


def test_the_best_settings_follow_the_rule():
    factors = at("PROBCR", {0.6: 0.3}) | at("PROBMU", {0.3: 0.6}) | at("SENDTIME", {0: 0.5})
    for parameter, value in {"PROBLB": 0.5, "USEGLOBALITER": 50}.items():
        factors[parameter, value] = 0.9  # Table 3 itself
    factors |= at("SELECTNUM", {20: 0.7})
    standard, single, combined = max_study.best_settings(made_up(factors).swept).values()
    assert (standard, single) == (STANDARD, dataclasses.replace(STANDARD, send_interval=0))
    assert combined == dataclasses.replace(
        STANDARD, tournament=20, mutate_below=0.1, cross_below=0.6, send_interval=0
    )


def test_the_sweeps_span_table_1_and_each_holds_table_3s_value():
    ends = {"SELECTNUM": (4, 40), "USEGLOBALITER": (0, 450), "SENDTIME": (0, 135)}
    assert [sweep.figure for sweep in SWEEPS.values()] == list(range(11, 19))
    for name, sweep in SWEEPS.items():
        assert len(sweep.values) >= 5
        assert {*ends.get(name, (0.1, 1)), getattr(STANDARD, sweep.field)} <= set(sweep.values)
