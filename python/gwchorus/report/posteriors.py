"""Figures of one posterior, or of several laid over each other."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gwchorus.report.density import draw_contours, draw_curve, varies
from gwchorus.report.page import Page
from gwchorus.report.sources import PARAMETERS, Samples, Series
from gwchorus.report.style import FIRST, TRUTH, add_legend, axis_label, colours_of, new_figure

_PLANES = (("mass_1", "mass_2"), ("chi_perp", "chi_par"))
_MARGINALS = (
    *("total_mass", "chirp_mass", "mass_ratio", "luminosity_distance", "chi_eff", "chi_p"),
    *("a_1", "a_2", "tilt_1", "tilt_2", "chi_perp", "theta_jn"),
)
_CORNER = ("chirp_mass", "mass_ratio", "chi_eff", "chi_p", "theta_jn", "luminosity_distance")


def truths(series: Series, parameter: str) -> set[float]:
    return {t for samples in series.values() if (t := samples.truth(parameter)) is not None}


def _shown(series: Series, parameters: Iterable[str]) -> list[str]:
    """Those that all offer, and that one at least lets vary."""
    shared = [p for p in parameters if all(p in samples.columns for samples in series.values())]
    return [p for p in shared if any(varies(samples.columns[p]) for samples in series.values())]


def _legend(figure: Figure, series: Series) -> None:
    add_legend(figure, colours_of(series), "truth" if truths(series, "mass_1") else None)


def _draw_marginal(axes: Axes, series: Series, parameter: str) -> None:
    for name, colour in colours_of(series).items():
        draw_curve(axes, series[name].columns[parameter], colour)
    for truth in truths(series, parameter):
        axes.axvline(truth, color=TRUTH, linewidth=1)
    axes.set_ylim(bottom=0)


def _draw_plane(axes: Axes, series: Series, x: str, y: str, shares: tuple[float, ...]) -> None:
    for name, colour in colours_of(series).items():
        columns = series[name].columns
        ordered = (x, y) == ("mass_1", "mass_2") and bool(np.all(columns[y] <= columns[x]))
        draw_contours(axes, columns[x], columns[y], colour, shares, ordered)
    for truth in truths(series, x):
        axes.axvline(truth, color=TRUTH, linewidth=0.8)
    for truth in truths(series, y):
        axes.axhline(truth, color=TRUTH, linewidth=0.8)
    axes.autoscale()


def add_planes(page: Page, series: Series) -> None:
    planes = [p for p in _PLANES if all(set(p) <= s.columns.keys() for s in series.values())]
    if not planes:
        return
    figure = new_figure(10, 4.4)
    for axes, (x, y) in zip(figure.subplots(1, len(planes), squeeze=False)[0], planes, strict=True):
        _draw_plane(axes, series, x, y, (0.9,))
        axes.set(xlabel=axis_label(x), ylabel=axis_label(y))
    _legend(figure, series)
    caption = "90% regions of the masses in the detector's frame, and of the effective spins."
    page.figure(figure, "planes", caption)


def add_marginals(page: Page, series: Series, name: str, caption: str) -> None:
    parameters = _shown(series, _MARGINALS)
    if not parameters:
        return
    rows = math.ceil(len(parameters) / 4)
    figure = new_figure(10, 0.5 + 1.9 * rows)
    for place, parameter in enumerate(parameters):
        axes = figure.add_subplot(rows, 4, place + 1, xlabel=axis_label(parameter))
        _draw_marginal(axes, series, parameter)
    _legend(figure, series)
    page.figure(figure, name, caption)


def _draw_corner(figure: Figure, series: Series, parameters: Sequence[str]) -> None:
    size = len(parameters)
    grid = figure.add_gridspec(size, size, left=0.09, right=0.98, bottom=0.09, top=0.94)
    grid.update(wspace=0.08, hspace=0.08)
    for column, x in enumerate(parameters):
        diagonal = figure.add_subplot(grid[column, column])
        _draw_marginal(diagonal, series, x)
        for row, y in list(enumerate(parameters))[column:]:
            axes = diagonal
            if row > column:
                axes = figure.add_subplot(grid[row, column], xlim=diagonal.get_xlim())
                _draw_plane(axes, series, x, y, (0.9, 0.5) if len(series) == 1 else (0.9,))
                axes.set(xlim=diagonal.get_xlim(), ylabel=axis_label(y) if column == 0 else "")
                axes.locator_params("y", nbins=4)
            axes.set_xlabel(axis_label(x) if row == size - 1 else "")
            axes.locator_params("x", nbins=3)
            axes.tick_params(labelbottom=row == size - 1, labelleft=column == 0, labelsize=8)


def add_corner(page: Page, series: Series) -> None:
    parameters = _shown(series, _CORNER)
    if len(parameters) < 2:
        return
    figure = Figure((9, 9))
    _draw_corner(figure, series, parameters)
    _legend(figure, series)
    regions = "50% and 90%" if len(series) == 1 else "90%"
    page.figure(figure, "corner", f"Pairs of parameters, with their {regions} regions.")


def add_sky(page: Page, samples: Samples) -> None:
    if not {"ra", "dec"} <= samples.columns.keys():
        return
    figure = new_figure(8, 4.3)
    axes = figure.add_subplot(projection="mollweide")
    ra, dec = samples.columns["ra"], samples.columns["dec"]
    axes.plot(np.pi - ra % math.tau, dec, ".", markersize=2, color=FIRST, alpha=0.4)
    true_ra, true_dec = samples.truth("ra"), samples.truth("dec")
    if true_ra is not None and true_dec is not None:
        axes.plot(np.pi - true_ra % math.tau, true_dec, "+", ms=14, color=TRUTH, clip_on=False)
    hours = np.arange(3, 24, 3)
    axes.set_xticks(np.pi - hours * np.pi / 12, [f"{hour}h" for hour in hours])
    axes.grid(alpha=0.4)
    page.figure(
        figure, "sky", "The samples in right ascension and declination. A cross is the truth."
    )


def _interval_row(samples: Samples, parameter: str) -> dict[str, str]:
    lower, median, upper = np.percentile(samples.columns[parameter], [5, 50, 95])
    width = upper - lower
    decimals = int(np.clip(2 - np.round(np.log10(width)), 0, 8)) if width > 1e-9 else 3
    row = {
        "median": f"{median:.{decimals}f}",
        "90% interval": f"{lower:.{decimals}f} to {upper:.{decimals}f}",
    }
    if (truth := samples.truth(parameter)) is not None:
        outside = "" if lower - 1e-9 <= truth <= upper + 1e-9 else " (outside)"
        row["truth"] = f"{truth:.{decimals}f}{outside}"
    return row


def intervals(samples: Samples) -> pd.DataFrame:
    """Right ascension wraps round, so it has no plain interval."""
    names = [name for name in PARAMETERS if name in samples.columns and name not in ("ra", "dec")]
    return pd.DataFrame([{"parameter": name} | _interval_row(samples, name) for name in names])


def warn_unconverged(page: Page, series: Series) -> None:
    for name, samples in series.items():
        if samples.own("converged") is False:
            page.warning(f"{name} is NOT CONVERGED. {samples.own('doubt') or ''}")
