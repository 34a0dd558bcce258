"""The tables of values, optima and generators."""

from fractions import Fraction

import pytest

from porstheory import InputError
from porstheory.tables.plots import plot_bytes
from porstheory.tables.registry import entry_named


def records(name, **options):
    table = entry_named(name).build(**options)
    keys = [column.key for column in table.columns]
    return [dict(zip(keys, row, strict=True)) for row in table.rows]


def test_the_papers_formula_fails_exactly_on_3n_plus_1_nodes():
    rows = records("optima")
    assert [row["k"] for row in rows if row["agrees"] is False] == list(range(10, 31, 3))
    assert [rows[15][key] for key in ("f", "twos", "threes", "optima", "printed")] == [
        36, 2, 2, 24, 40,
    ]  # fmt: skip


def test_runners_up():
    (row,) = records("runners-up", sizes=[16])
    assert list(row.values()) == [16, 36, 32, Fraction(8, 9), 32, 31, 28, 27]


def test_total_variation_at_three_nodes():
    # With no root store, the generator for T is uniform on four of its six trees.
    (row,) = records("total-variation", sizes=[3])
    assert (row["T"], row["Ts"], row["T_no_root_store"]) == (Fraction(1, 6), 0, Fraction(1, 3))


def test_initial_success_at_six_nodes():
    # The one optimum takes a + and its split, a Sto, a + and three leaves: 1/256.
    row = records("initial-success")[0]
    assert (row["k"], row["printed"]) == (6, 74)
    assert row["expected"] == pytest.approx(100 - 100 * (255 / 256) ** 500)
    assert row["expected_no_root_store"] == pytest.approx(100 - 100 * (127 / 128) ** 500)


def test_a_readings_likelihood_is_that_of_its_families():
    for row in records("generator-readings"):
        assert row["all"] == pytest.approx(row["T"] + row["T*"] + row["Ts"] + row["Ts*"])


def test_the_plot_is_drawn():
    plot = entry_named("census-plot").build(sizes=[6])
    assert sum(row[2] for row in plot.data.rows) == 122
    assert plot_bytes(plot, "svg").count(b"<use") > 15


@pytest.mark.parametrize(
    "name", ["census", "census-plot", "optima", "runners-up", "total-variation"]
)
@pytest.mark.parametrize("sizes", [[], [0], [5, 10**6], [2.5], 16])
def test_bad_sizes_are_refused(name, sizes):
    with pytest.raises(InputError, match="size"):
        entry_named(name).build(sizes=sizes)
