"""What the figures share: colours, labels, and legends whose text stays text."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

STYLE = {
    "font.size": 10,
    "savefig.dpi": 130,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
}

# Okabe and Ito's, which stay apart for colour-blind readers.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999")
FIRST, SECOND = _COLOURS[:2]
TRUTH = "black"

_AXIS_LABELS = {
    "mass_1": r"$m_1\ [M_\odot]$",
    "mass_2": r"$m_2\ [M_\odot]$",
    "chirp_mass": r"$\mathcal{M}\ [M_\odot]$",
    "total_mass": r"$M\ [M_\odot]$",
    "mass_ratio": "$q$",
    "a_1": "$a_1$",
    "a_2": "$a_2$",
    "chi_1": r"$\chi_1$",
    "chi_2": r"$\chi_2$",
    "tilt_1": r"$\theta_1$",
    "tilt_2": r"$\theta_2$",
    "chi_eff": r"$\chi_\mathrm{eff}$",
    "chi_p": r"$\chi_\mathrm{p}$",
    "chi_par": r"$\chi_\parallel$",
    "chi_perp": r"$\chi_\perp$",
    "theta_jn": r"$\theta_{JN}$",
    "luminosity_distance": r"$d_L$ [Mpc]",
    "mass_deviation": r"$\Delta M_f / \bar M_f$",
    "spin_deviation": r"$\Delta a_f / \bar a_f$",
}


def plain(text: str) -> str:
    """Text that matplotlib does not take for mathematics."""
    return text.replace("$", r"\$")


def axis_label(parameter: str) -> str:
    return _AXIS_LABELS.get(parameter, plain(parameter))


def colours_of(names: Iterable[str]) -> dict[str, Any]:
    different = list(dict.fromkeys(names))
    if len(different) <= len(_COLOURS):
        return dict(zip(different, _COLOURS, strict=False))
    spread = colormaps["turbo"](np.linspace(0.03, 0.97, len(different)))
    return dict(zip(different, spread, strict=True))


def new_figure(width: float, height: float) -> Figure:
    return Figure((width, height), layout="constrained")


def add_legend(figure: Figure, colours: dict[str, Any], truth: str | None = None) -> None:
    """Above the panels. `truth` names their black marks."""
    entries = [*colours.items(), *([(truth, TRUTH)] if truth else [])]
    widest_inches = 0.7 + 0.085 * max(len(name) for name, _ in entries)
    figure.legend(
        [Line2D([], [], color=colour, linewidth=2) for _, colour in entries],
        [" " + plain(name) for name, _ in entries],  # a leading `_` would hide it
        loc="outside upper center",
        ncols=max(1, int(figure.get_figwidth() / widest_inches)),
    )
