import matplotlib
import pytest

from porstheory import InputError
from porstheory.tables.model import Column, Plot, Table
from porstheory.tables.plots import plot_bytes, save_plot

DATA = Table("Lines", [Column("x", "$x$")], [[1]])
PLOT = Plot(
    DATA, lambda figure: figure.subplots().set(xlabel="$x^2$", xticks=[], yticks=[]), (2, 1)
)


@pytest.mark.parametrize(("ending", "start"), [("pdf", b"%PDF"), ("png", b"\x89"), ("svg", b"<?x")])
def test_bytes_follow_neither_the_date_nor_the_users_settings(tmp_path, monkeypatch, ending, start):
    first = plot_bytes(PLOT, ending)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "12345")
    with matplotlib.rc_context({"font.size": 30, "axes.facecolor": "red"}):
        save_plot(PLOT, tmp_path / f"plot.{ending.upper()}")
        assert matplotlib.rcParams["font.size"] == 30
    assert (tmp_path / f"plot.{ending.upper()}").read_bytes() == first
    assert first.startswith(start)
    assert b"/Type3" not in first


def test_lines_differ_without_colour():
    lines = []
    plot_bytes(Plot(DATA, lambda f: lines.extend(f.subplots().plot([range(8)] * 2)), (2, 2)), "svg")
    assert len({str(line._unscaled_dash_pattern) for line in lines}) == 8


@pytest.mark.parametrize("path", ["plot.jpg", "plot", "", None])
def test_an_unknown_ending_is_refused(path):
    with pytest.raises(InputError, match="must end in"):
        save_plot(PLOT, path)
