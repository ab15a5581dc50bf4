"""Smooth curves and contours from samples, with Gaussian kernels of Scott's width."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from gwchorus._arguments import Floats

_CELLS = 128


def varies(values: Floats) -> bool:
    """Rounding makes a fixed value, such as an aligned binary's chi_p, differ a little."""
    return bool(np.ptp(values) > 1e-9 * max(1, np.abs(values).max()))


def curve(values: Floats) -> tuple[Floats, Floats]:
    """Reflected at the outermost samples, so that it does not sag at an edge of the prior."""
    heights, edges = np.histogram(values, 2 * _CELLS, density=True)
    lower, upper = np.percentile(values, [25, 75])
    spread = min(values.std(), (upper - lower) / 1.349)
    width = max(1.0, spread * len(values) ** -0.2 / (edges[1] - edges[0]))
    reach = int(4 * width)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
    smooth = np.convolve(np.pad(heights, reach, "symmetric"), kernel / kernel.sum(), "valid")
    return (edges[1:] + edges[:-1]) / 2, smooth


def draw_curve(axes: Axes, values: Floats, colour: Any) -> None:
    if varies(values):
        positions, heights = curve(values)
        axes.plot(positions, heights, color=colour)
        axes.fill_between(positions, heights, color=colour, alpha=0.1, linewidth=0)
    else:
        axes.axvline(values[0], color=colour)
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)


def surface(x: Floats, y: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The grid's axes, the density on it by y and x, and the density at each sample. The kernel is
    correlated as the samples are. The grid's rim, just beyond the outermost samples, is zero."""
    samples = np.array([x, y])
    lowest, step = samples.min(axis=1), np.ptp(samples, axis=1) / (_CELLS - 1)
    cells = np.rint((samples - lowest[:, None]) / step[:, None]).astype(int)
    counts = np.zeros((2 * _CELLS, 2 * _CELLS))
    np.add.at(counts, tuple(cells), 1)
    spread = np.cov(cells) * len(x) ** (-1 / 3) + np.eye(2)
    u, v = np.fft.fftfreq(2 * _CELLS)[:, None], np.fft.rfftfreq(2 * _CELLS)
    exponent = spread[0, 0] * u**2 + 2 * spread[0, 1] * u * v + spread[1, 1] * v**2
    density = np.fft.irfft2(np.fft.rfft2(counts) * np.exp(-2 * np.pi**2 * exponent))
    places = np.r_[-0.01, np.arange(_CELLS), _CELLS - 0.99]
    grid = np.pad(density[:_CELLS, :_CELLS].T, 1)
    return lowest[0] + step[0] * places, lowest[1] + step[1] * places, grid, density[tuple(cells)]


def draw_contours(
    axes: Axes,
    x: Floats,
    y: Floats,
    colour: Any,
    shares: tuple[float, ...] = (0.9,),
    ordered: bool = False,
) -> None:
    """Each holds that share of the samples. The shares fall. `ordered` keeps y at or below x."""
    if not (varies(x) and varies(y)):
        ends = np.percentile([x, y], [5, 95], axis=1).round(9)
        axes.plot(*ends.T, ".-", color=colour)
        return
    across, up, density, at_samples = surface(x, y)
    levels = np.unique(np.quantile(at_samples, 1 - np.array(shares)))
    if ordered:
        density[up[:, None] > across] = 0
    # The axes' limits follow the grid, so it is cut down to what the contours reach.
    rows, columns = (
        slice(max(0, i.min() - 1), i.max() + 2)
        for i in np.nonzero(density >= min(levels[0], density.max()))
    )
    shown = across[columns], up[rows], density[rows, columns]
    axes.contour(*shown, levels, colors=[colour], linewidths=1.4)
    axes.use_sticky_edges = False
