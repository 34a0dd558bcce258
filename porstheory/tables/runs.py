"""Tables and plots of times to solution, for runs of any system.

Each function takes `samples`, a mapping from a label to ``(solved, times)``, and `unit`, the
plural name of the unit of time. Labels and units are literal text, unless a label is `Markup`.
`caption` is markup that says what was run and from which seed; the methods are added to it.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from porstheory.common import checks
from porstheory.experiments import statistics
from porstheory.experiments.statistics import Estimate, Sample
from porstheory.tables.model import Cell, Column, Markup, Plot, Table, literal

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: The most curves in one plot: there are so many styles of line.
MAX_CURVES = 8
#: A plot has about this many times at most; past that it takes quantiles and even steps.
PLOT_POINTS = 400
# Dashes blur on a curve of many steps, so each curve has a marker too.
_MARKERS = "os^Dv<>p"


def estimate_columns(key: str, group: str, spec: str, heading: str = "est.") -> list[Column]:
    """Return the three columns of a value and its interval."""
    parts = {key: heading, f"{key}_low": "low", f"{key}_high": "high"}
    return [Column(name, text, group, spec) for name, text in parts.items()]


def estimate_cells(estimate: Estimate) -> list[Cell]:
    """Return the cells under `estimate_columns`. What the runs do not give is left empty."""
    return [part if math.isfinite(part) else None for part in estimate]


def p_value_cell(p_value: float) -> float:
    """Return a p-value for a table, in which none may read as 0."""
    return max(float(p_value), 1e-99)


def summary_table(
    samples: Mapping[str, Sample], unit: str, caption: str, *, heading: str = "Set-up"
) -> Table:
    """Return a row for each sample: its success rate and its times to solution, with intervals."""
    rows: list[list[Cell]] = []
    whole = True
    for label, (solved, times) in _checked(samples).items():
        estimates = (
            statistics.success_rate(solved),
            statistics.restricted_mean(solved, times),
            statistics.median_time(solved, times),
            statistics.expected_running_time(solved, times),
        )
        cells = [cell for estimate in estimates for cell in estimate_cells(estimate)]
        rows.append([label, len(solved), *cells])
        whole &= bool(np.all(times % 1 == 0))
    means = [row[5] for row in rows if isinstance(row[5], float) and row[5]]
    spec = ".4g" if not whole else ".1f" if max(means, default=0) < 100 else ".0f"
    columns = [
        Column("setup", heading),
        Column("runs", "Runs"),
        *estimate_columns("success_rate", "Share solved", ".3f"),
        *estimate_columns("mean", "Restricted mean", spec),
        *estimate_columns("median", "Median", ".0f" if whole else spec),
        *estimate_columns("ert", "ERT", spec),
    ]
    note = (
        f"Times are in {literal(unit)}; low and high bound 95% intervals. Unsolved runs are "
        "censored, and the mean is restricted to the row's longest run. ERT, the expected running "
        "time with restarts, is the time of all runs over the number solved. An empty cell or a "
        "dash means that the runs give no estimate, or no upper bound."
    )
    return Table(caption, columns, rows, [note])


def comparison_table(
    samples: Mapping[str, Sample],
    unit: str,
    caption: str,
    *,
    pairs: Sequence[tuple[str, str]] | None = None,
    heading: str = "Set-up",
) -> Table:
    """Return a test and an effect size for each pair of labels: by default, each and the first."""
    checked = _checked(samples)
    labels = list(checked)
    pairs = [(label, labels[0]) for label in labels[1:]] if pairs is None else pairs
    if not pairs or any(len(pair) != 2 or not set(pair) <= set(labels) for pair in pairs):
        raise checks.InputError("a comparison needs one or more pairs of the samples' labels")
    # The samples' own labels are shown, since an equal string need not be `Markup`.
    pairs = [(labels[labels.index(first)], labels[labels.index(second)]) for first, second in pairs]
    results = [statistics.compare(checked[first], checked[second]) for first, second in pairs]
    adjusted = statistics.holm([result.p_value for result in results])
    rows: list[list[Cell]] = [
        [*pair, horizon, *estimate_cells(ratio), p_value_cell(p_value), p_value_cell(corrected)]
        for pair, (ratio, horizon, p_value), corrected in zip(pairs, results, adjusted, strict=True)
    ]
    columns = [
        Column("setup", heading),
        Column("against", "Against"),
        Column("horizon", "Horizon", spec=".8g"),
        *estimate_columns("ratio", "Ratio of mean times", ".2f"),
        Column("p", "$p$", "Log-rank test", ".2g"),
        Column("p_holm", "Holm's $p$", "Log-rank test", ".2g"),
    ]
    note = (
        f"The ratio is of mean times to solution, restricted to the horizon (in {literal(unit)}), "
        "with a 95% interval for each row alone; below 1, the first of the pair is faster. Holm's "
        "correction is over all rows. A $p$ below $10^{-99}$ is shown as that."
    )
    return Table(caption, columns, rows, [note])


def success_plot(
    samples: Mapping[str, Sample], unit: str, caption: str, *, bands: bool = True
) -> Plot:
    """Return the success curves with their simultaneous 95% bands.

    With ``bands=False`` the bands are in the data but not in the picture. The time axis ends
    once every curve is within 0.01 of its last value; the data go on to the longest run.
    """
    checked = _checked(samples)
    if len(checked) > MAX_CURVES:
        raise checks.InputError(f"a plot holds at most {MAX_CURVES} curves, not {len(checked):,}")
    curves = {label: _thinned(statistics.success_curve(*one)) for label, one in checked.items()}
    longest = max(curve.times[-1] for curve in curves.values())
    settled = max(c.times[np.argmax(c.rate >= c.rate[-1] - 0.01)] for c in curves.values())
    end = 1.05 * settled or longest or 1

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        lines = []
        for number, curve in enumerate(curves.values()):
            # A curve that has reached 1 stays there; any other is unknown past its last run.
            times = np.append(curve.times, max(end, longest) if curve.rate[-1] == 1 else [])
            rate, low, high = (np.pad(y, (0, len(times) - len(y)), "edge") for y in curve[1:])
            lines += axes.step(
                times,
                rate,
                where="post",
                marker=_MARKERS[number],
                markevery=(0.12 * number / len(curves), 0.12),
                markerfacecolor="white",
                markersize=4.5,
            )
            if bands:
                colour = lines[-1].get_color()
                axes.fill_between(times, low, high, step="post", color=colour, alpha=0.13, lw=0)
        axes.set(xlim=(-0.01 * end, end), ylim=(-0.01, 1.01), ylabel="Share of runs solved")
        axes.set_xlabel(_plain(unit[:1].upper() + unit[1:]))
        names = [label if isinstance(label, Markup) else _plain(label) for label in curves]
        axes.legend(lines, names, loc="best")

    columns = [
        Column("setup", "Set-up"),
        Column("time", literal(unit)),
        *estimate_columns("success_rate", "Share solved", ".3f"),
    ]
    rows = [
        [label, *point]
        for label, curve in curves.items()
        for point in np.column_stack(curve).tolist()
    ]
    shading = " Shading shows a 95% band for each whole curve (simultaneous, not pointwise)."
    return Plot(Table(caption + shading * bands, columns, rows), draw, (6.0, 3.3))


def _checked(samples: Mapping[str, Sample]) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    if not isinstance(samples, Mapping) or not samples:
        raise checks.InputError("samples must map one or more labels to (solved, times)")
    return {
        checks.instance(label, "a label", str): statistics.checked_sample(
            *checks.listed(sample, "a sample", 2, 2)
        )
        for label, sample in samples.items()
    }


def _thinned(curve: statistics.Curve) -> statistics.Curve:
    """Return some of a long curve's points, spread evenly along both axes."""
    if len(curve.times) <= PLOT_POINTS:
        return curve
    steps = np.linspace(0, 1, PLOT_POINTS // 2)
    kept = np.union1d(*(np.searchsorted(axis, steps * axis[-1]) for axis in curve[:2]))
    return statistics.Curve(*(part[kept] for part in curve))


def _plain(text: str) -> str:
    return text.replace("$", r"\$")
