"""The section on a numerical-relativity simulation: Figure 1 of arXiv:2506.19990."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes

from gwchorus.report import program
from gwchorus.report.page import Page
from gwchorus.report.style import FIRST, SECOND, TRUTH, new_figure

_BEFORE_PEAK, _AFTER_PEAK = 150, 80  # in units of the total mass


def _draw_spins(axes: Axes, history: pd.DataFrame) -> None:
    for body, colour in (("1", FIRST), ("2", SECOND)):
        x, y = history[f"s_{body}x"], history[f"s_{body}y"]
        axes.plot(x, y, "-o", markevery=[0], color=colour, lw=1, label=rf"$\mathbf{{S}}_{body}$")
    axes.plot(0, 0, "+", color=TRUTH, label=r"$\mathbf{J}$")
    reach = max(0.01, 1.15 * history[["s_1x", "s_1y", "s_2x", "s_2y"]].abs().max(axis=None))
    axes.set(xlabel="$S_x / M^2$", ylabel="$S_y / M^2$", aspect="equal")
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach))
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)


def add_section(page: Page, path: Path) -> None:
    page.section(f"Simulation {path.name}", "simulation")
    history = program.table("history", path.resolve())
    if history["s_1x"].count() == 1:
        page.text("The file gives the spins only at its start, so their tracks are not drawn.")
    peak = history["time"][(history["plus_j"] ** 2 + history["cross_j"] ** 2).idxmax()]
    merger = history[history["time"].between(peak - _BEFORE_PEAK, peak + _AFTER_PEAK)]
    figure = new_figure(10.4, 4.2)
    panels = figure.subplot_mosaic("SLl;SJj", width_ratios=(3, 4, 1.8))
    _draw_spins(panels["S"], history)
    panels["j"].plot(merger["time"], merger["plus_l"], color=SECOND, linewidth=1)
    for frame, colour in (("l", SECOND), ("j", FIRST)):
        whole, close = panels[frame.upper()], panels[frame]
        whole.plot(history["time"], history[f"plus_{frame}"], color=colour, linewidth=0.8)
        whole.set_ylabel(rf"$r h_+ / M$, $\mathbf{{{frame.upper()}}}$ frame")
        close.plot(merger["time"], merger[f"plus_{frame}"], color=colour, linewidth=1)
        close.sharey(whole)
        close.tick_params(labelleft=False)
    for name in "Jj":
        panels[name].set_xlabel("$t / M$")
    page.figure(
        figure,
        "history",
        "The spins in the plane across the total angular momentum J, from the dots onward. The "
        "strain for an observer along the orbit's normal L, and for one along J, both as they are "
        "at the start. The last panel lays the two mergers over each other.",
    )
