"""The MAX study from end to end, shrunk to depth 5 on two islands."""

import csv
import json
import statistics
from pathlib import Path

import pytest

from porstheory import claims, maxproblem
from porstheory.experiments import max_study, store
from porstheory.maxproblem import Setup
from porstheory.papers import overview
from porstheory.papers.barton2002 import parameter_study as findings
from porstheory.papers.barton2002.parameter_study import parameter_study
from porstheory.papers.barton2002.sweeps import max_depths
from porstheory.papers.overview import quick_claims
from porstheory.tables.plots import plot_bytes
from tests.command_line import refusal, run

SMALL = Setup(5, islands=2, population=40, max_generations=90)


@pytest.fixture(autouse=True)
def small(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(max_study, "STANDARD", SMALL)


def announced(caplog):
    lines = [line for line in caplog.messages if "MAX study" in line]
    caplog.clear()
    return lines


def generations(study):
    return [one["generations"].tolist() for part in study[2:] for one in part.values()]


def test_a_figure_holds_the_moments_of_the_engines_own_runs():
    done = run("tables", "max-study", "--runs", 3, "--seed", 5, "--format", "json")
    parts = json.loads(done.out)
    assert len(parts) == 11
    together = [row["generations_mean"] for row in parts[-1]["rows"]]
    assert together == [row["generations_mean"] for part in parts[:8] for row in part["rows"]]
    study = max_study.stored(3, 5)
    for row in parts[1]["rows"]:
        rng = study.swept[max_study.setup_at("PROBMU", row["probmu"])].rng
        settings = SMALL.settings() | {"mutate_below": row["probmu"]}
        runs = maxproblem.evolve(**settings, runs=3, rng=rng)
        for unit in "generations", "evaluations":
            values = getattr(runs, unit).tolist()
            assert row[f"{unit}_mean"] == pytest.approx(statistics.mean(values))
            assert row[f"{unit}_sd"] == pytest.approx(statistics.stdev(values))
        assert row["capped_share"] == pytest.approx(1 - runs.solved.mean())
        assert row["mean_and_sd_are"] == ("uncensored" if runs.solved.all() else "lower bounds")
    assert any(row["capped_share"] > 0 for row in parts[1]["rows"])
    streams = [one.rng for part in (study.swept, study.fresh) for one in part.values()]
    assert len(set(streams)) == len(streams) > len(max_study.swept_setups())


def test_it_resumes_and_announces_only_what_is_missing(caplog, monkeypatch):
    count = len(max_study.swept_setups())
    max_study.study(1)
    (line,) = announced(caplog)
    assert f"has {count + 3} runs to do" in line
    assert max_study.stored(2) is None
    resumed = max_study.study(2)
    assert f"has {count + 6} runs to do" in announced(caplog)[0]
    assert generations(resumed) == generations(max_study.study(2, folder="unbroken"))
    announced(caplog)
    monkeypatch.setattr(store, "results", lambda *args, **more: pytest.fail("it ran again"))
    assert generations(max_study.study(2)) == generations(resumed)
    assert announced(caplog) == []


def test_the_ledger_gives_the_tables_verdicts_once_the_runs_are_stored(monkeypatch):
    assert not set(findings.TESTS) & {claim.id for claim in quick_claims()}
    for function in max_study.study, max_study.stored:
        monkeypatch.setattr(function, "__defaults__", (2, *function.__defaults__[1:]))
    for module in findings, overview:
        monkeypatch.setattr(module, "second_sample", lambda *study: {SMALL: 3})
    rows = parameter_study(2)["max-study-findings"].rows
    assert set(findings.TESTS) <= {claim.id for claim in quick_claims()}
    # `judge` would keep these verdicts for the rest of the process, so its check is called.
    judged = [claims.claim_named(row[0]).check(False) for row in rows]
    assert [(found.verdict, found.evidence) for found in judged] == [row[3:] for row in rows]


def test_a_second_sample_is_fresh_stored_and_used_by_the_findings_alone(monkeypatch):
    second = {SMALL: 7}
    monkeypatch.setattr(findings, "second_sample", lambda runs, seed: second)
    first = max_study.study(2)
    assert max_study.stored(2, second=second) is None
    built = parameter_study(2)
    evidence = {row[0]: row[-1] for row in built["max-study-findings"].rows}
    assert "(2 to 7 runs of each;" in evidence["max-limbs-alone"]
    assert ", on 2 and 7 runs." in evidence["max-limbs-alone"]
    assert {row[1] for row in built["max-study-figure14"].data.rows} == {2}
    again = max_study.stored(2, second=second).second[SMALL]
    assert again.rng not in (first.swept[SMALL].rng, first.fresh[SMALL].rng)


def test_the_second_sample_is_announced_before_any_run_and_resumes(caplog):
    count, other = len(max_study.swept_setups()), max_study.setup_at("PROBMU", 0.1)
    max_study.study(1, second={SMALL: 3})
    (line,) = announced(caplog)
    assert f"has {count + 6} runs to do. Of these, 3 are its second sample" in line
    resumed = max_study.study(1, second={SMALL: 5, other: 4})
    assert "has 6 runs to do. Of these, 6 are" in announced(caplog)[0]
    unbroken = max_study.study(1, folder="unbroken", second={SMALL: 5, other: 4})
    assert generations(resumed) == generations(unbroken)
    assert [len(one) for one in resumed.second.values()] == [5, 4]


def test_one_run_is_drawn_with_no_deviation():
    plot = parameter_study(1)["max-study-figure12"]
    assert {row[3] for row in plot.data.rows} == {None}
    assert plot_bytes(plot, "svg").startswith(b"<?xml")


def test_the_stored_runs_hold_no_trees():
    max_study.study(1, folder="kept")
    with next(Path("kept").glob("*.csv")).open() as file:
        assert next(csv.reader(file)) == [
            "run",
            "solved",
            "generations",
            "offspring",
            "evaluations",
        ]


def test_dask_gives_the_same_study():
    distributed = pytest.importorskip("distributed", reason="Dask is not installed (extra 'dask')")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        processes=False,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        done = run("tables", "max-study", "--runs", 1, "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > len(max_study.swept_setups())
    assert done.out == run("tables", "max-study", "--runs", 1, "--results", "local").out != ""


def test_bad_input_is_refused_before_any_run(caplog):
    Path("file").write_text("")
    assert "runs" in refusal("tables", "max-study", "--runs", max_study.MAX_RUNS + 1)
    assert "seed" in refusal("tables", "max-study", "--seed", 2**128)
    assert "not a folder" in refusal("tables", "max-study", "--results", "file")
    assert "file" in refusal("tables", "max-study", "--results", "file/inside")
    assert announced(caplog) == []


def test_deeper_trees_take_longer():
    rows = max_depths(runs=2).rows
    assert [row[:2] for row in rows] == [[str(depth), 2] for depth in range(4, 9)]
    assert rows[0][5] < rows[2][5] < rows[4][5]
