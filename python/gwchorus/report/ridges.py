"""Many cases in one figure, a row each: the form of Figures 2 to 12 of arXiv:2506.19990."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from gwchorus.report.density import curve, varies
from gwchorus.report.page import Page
from gwchorus.report.posteriors import truths
from gwchorus.report.sources import Series
from gwchorus.report.style import TRUTH, add_legend, axis_label, colours_of, new_figure, plain

_ROWS_A_FIGURE = 12
_ROW_HEIGHT = 0.85


def _draw_row(axes: Axes, base: int, series: Series, parameter: str, colours: Any) -> None:
    offered = {n: s.columns[parameter] for n, s in series.items() if parameter in s.columns}
    curves = {name: curve(values) for name, values in offered.items() if varies(values)}
    tallest = max((heights.max() for _, heights in curves.values()), default=1)
    for name, (positions, heights) in curves.items():
        top = base + _ROW_HEIGHT * heights / tallest
        seen = np.flatnonzero(heights > 0.01 * heights.max())
        span = slice(seen[0], seen[-1] + 1)
        axes.plot(positions[span], top[span], color=colours[name], linewidth=1.1)
        axes.fill_between(positions[span], base, top[span], color=colours[name], alpha=0.15, lw=0)
    axes.axhline(base, color="#dddddd", linewidth=0.6, zorder=0)
    for truth in truths(series, parameter):
        axes.plot([truth, truth], [base, base + _ROW_HEIGHT], color=TRUTH, linewidth=1.2)


def add_ridges(
    page: Page, cases: dict[str, Series], parameters: Sequence[str], name: str, caption: str
) -> None:
    colours = colours_of(label for series in cases.values() for label in series)
    for batch in itertools.batched(cases.items(), _ROWS_A_FIGURE):
        figure = new_figure(10, 1.5 + 0.5 * len(batch) + len(colours) / 15)
        panels = figure.subplots(1, len(parameters), sharey=True, squeeze=False)[0]
        for axes, parameter in zip(panels, parameters, strict=True):
            for row, (_, series) in enumerate(batch):
                _draw_row(axes, -row, series, parameter, colours)
            axes.set_xlabel(axis_label(parameter))
            axes.spines["left"].set_visible(False)
            axes.tick_params(left=False)
            axes.locator_params("x", nbins=4)
        labels = [plain(case if len(case) < 30 else "…" + case[-28:]) for case, _ in batch]
        panels[0].set_yticks(0.4 - np.arange(len(batch)), labels)
        add_legend(figure, colours, "truth")
        page.figure(figure, name, caption)
