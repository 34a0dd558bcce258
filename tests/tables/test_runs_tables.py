import numpy as np
import pytest

from porstheory.common.checks import InputError
from porstheory.experiments import statistics
from porstheory.tables import runs
from porstheory.tables.plots import plot_bytes

SAMPLES = {
    "some": ([1, 1, 0, 1], [0, 10, 100, 30]),
    "_none $x^$ 100%": ([0] * 4, [100] * 4),
    "at once": ([1] * 4, [0] * 4),
}


def records(table):
    return [dict(zip([c.key for c in table.columns], row, strict=True)) for row in table.rows]


def test_summary_leaves_out_what_the_runs_do_not_give():
    some, none, _ = records(runs.summary_table(SAMPLES, "steps", "Caption."))
    assert [some[key] for key in ("runs", "success_rate", "mean", "median")] == [4, 0.75, 35, 10]
    assert some["ert"] == pytest.approx(140 / 3)
    assert [none[key] for key in ("median", "median_high", "ert", "ert_high")] == [None] * 4
    assert none["median_low"] == 0 < none["ert_low"]


def test_comparison_is_with_the_first_unless_pairs_are_given():
    rows = records(runs.comparison_table(SAMPLES, "steps", "Caption."))
    assert [(row["against"], row["ratio"]) for row in rows] == [("some", 100 / 35), ("some", 0)]
    assert [row["p_holm"] for row in rows] == statistics.holm([row["p"] for row in rows]).tolist()
    (row,) = records(runs.comparison_table(SAMPLES, "steps", "", pairs=[("some", "at once")]))
    assert (row["ratio"], row["ratio_high"]) == (None, None)


def test_plot_takes_any_label_and_degenerate_runs():
    assert b"100%" in plot_bytes(runs.success_plot(SAMPLES, "$ steps^", "Caption."), "svg")
    alone = runs.success_plot({"at once": SAMPLES["at once"]}, "steps", "Caption.")
    assert plot_bytes(alone, "pdf").startswith(b"%PDF")


def test_long_curves_are_thinned_to_true_points():
    times = np.random.default_rng(1).pareto(1.0, 20_000)
    rows = records(runs.success_plot({"a": (times > 0, times)}, "seconds", "").data)
    assert len(rows) <= runs.PLOT_POINTS
    rates = [row["success_rate"] for row in rows]
    assert rates == pytest.approx([np.mean(times <= row["time"]) for row in rows])
    assert np.diff(rates).max() < 0.01
    assert rates[-1] == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda: runs.summary_table({}, "steps", ""),
        lambda: runs.summary_table({"a": [1, 0, 1]}, "steps", ""),
        lambda: runs.comparison_table({"a": ([1], [1])}, "steps", ""),
        lambda: runs.comparison_table(SAMPLES, "steps", "", pairs=[("some", "other")]),
        lambda: runs.success_plot({str(i): ([1], [1]) for i in range(9)}, "steps", ""),
    ],
)
def test_bad_input(call):
    with pytest.raises(InputError):
        call()
