"""The section on a file of fits: Figures 3 to 5 of arXiv:2409.19404."""

import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LogNorm

from gwchorus import weights
from gwchorus.report import program
from gwchorus.report.page import Page
from gwchorus.report.style import FIRST, SECOND, add_legend, axis_label, colours_of, new_figure
from gwchorus.results import read_columns

_BINARY = ["total_mass", "mass_ratio", "a_1", "a_2", "tilt_1", "tilt_2", "phi_12"]
_SPINS = ["chi_perp", "chi_par", "chi_eff", "chi_1", "chi_2"]

# The least mass ratio and the largest spin: the edge of the paper's training, and two beyond it.
_EDGES = ((1 / 4, 0.8), (1 / 5, 0.85), (1 / 6, 0.9))
_RAYS = np.linspace(np.pi / 2, -np.pi / 2, 7)


def _measurements(fit: Path, verification: list[Path]) -> pd.DataFrame:
    """The rows of the tables from `chorus mismatch` beside the fit, and of those named."""
    named = {path.resolve() for path in verification}
    tables = []
    for path in sorted(named | {path.resolve() for path in fit.parent.glob("*.tsv")}):
        with path.open(errors="replace") as file:
            if not {"model", "mismatch"} <= set(file.readline().rstrip().split("\t")):
                continue
        verifies = path in named if named else "verif" in path.name.lower()
        binaries = pd.DataFrame(read_columns(path, _BINARY + _SPINS)[0])
        tables.append(
            binaries.join(program.read_table(path)[["model", "mismatch"]]).assign(verifies=verifies)
        )
    return pd.concat(tables, ignore_index=True).query("mismatch > 0") if tables else pd.DataFrame()


def _fitted(points: pd.DataFrame, model: str, fit: Path) -> Any:
    return np.log10(
        np.asarray(weights(points[_BINARY], model, model_prior=fit)[f"mismatch_{model}"])
    )


def _on_ellipses(points: pd.DataFrame, parallel: str) -> pd.DataFrame:
    """With the coordinates X and Y of equation 19, for ellipses that just reach the points."""
    x, y = points["chi_perp"], points[parallel]
    x, y = x / x.max(), y / y.abs().max()
    return points.assign(X=np.hypot(x, y), Y=np.arctan2(y, x))


def _add_grid(page: Page, training: pd.DataFrame, parallel: str) -> None:
    region = program.table("grid", "--verification", "--density", 4, "--parallel", parallel)
    grid = _on_ellipses(training, parallel)
    figure = new_figure(9, 4.6)
    plane, rectangle = figure.subplots(1, 2)
    plane.plot(region["chi_perp"], region[parallel], ".", color=FIRST, markersize=1.5, alpha=0.4)
    plane.plot(grid["chi_perp"], grid[parallel], ".", color=SECOND, markersize=4)
    plane.set(xlabel=axis_label("chi_perp"), ylabel=axis_label(parallel))
    rectangle.plot(grid["X"], grid["Y"], ".", color=SECOND, markersize=4)
    rectangle.set(xlabel="$X$", ylabel="$Y$")
    add_legend(figure, {"binaries with q from 1/4 and spins to 0.8": FIRST, "training": SECOND})
    page.figure(figure, "grid", "The training points, on ellipses and as a rectangle.")


def _add_errors(page: Page, rows: pd.DataFrame, model: str, fit: Path, plane: list[str]) -> None:
    training = rows[~rows["verifies"]]
    judged = rows[rows["verifies"]] if rows["verifies"].any() else rows
    measured = np.log10(judged["mismatch"])
    errors = np.abs(_fitted(judged, model, fit) / measured - 1)
    masses = judged["total_mass"].round(6)
    centres = np.unique(np.linspace(masses.min(), masses.max(), 3))
    nearest = np.abs(masses.to_numpy()[:, None] - centres).argmin(axis=1)
    figure = new_figure(2.2 + 2.7 * len(centres), 4.2)
    panels = figure.subplots(1, len(centres), sharex=True, sharey=True, squeeze=False)[0]
    x, y = plane
    for place, axes in enumerate(panels):
        near = nearest == place
        axes.plot(training[x], training[y], "k.", markersize=1.5, zorder=0)
        colours = np.maximum(errors[near], 1e-3)
        dots = axes.scatter(judged[x][near], judged[y][near], 26, colours, norm=LogNorm(1e-3, 0.3))
        axes.set(xlabel=axis_label(x), title=rf"$M$ near {centres[place]:.4g} $M_\odot$")
    panels[0].set_ylabel(axis_label(y))
    figure.colorbar(
        dots, ax=panels, label=r"Relative error in $\log_{10}$ of the mismatch", extend="both"
    )
    kind = "verification" if rows["verifies"].any() else "training (there is no verification table)"
    page.figure(
        figure,
        f"{model}_errors",
        f"{model}: the fit's error at {len(judged)} points of {kind}. Its median is "
        f"{np.median(errors):.3f}. Black dots are the training points.",
    )


def _rim(mass_ratio: float, spin: float, parallel: str) -> pd.DataFrame:
    """The binary on each ray, on the outermost ellipse of that grid."""
    options = "--min-mass-ratio", mass_ratio, "--max-spin", spin, "--parallel", parallel
    grid = _on_ellipses(program.table("grid", *options), parallel)
    return grid.loc[[(np.abs(grid["Y"] - ray) - grid["X"]).idxmin() for ray in _RAYS]]


def _add_extrapolation(
    page: Page, fit: Path, model: str, parallel: str, rims: dict[str, pd.DataFrame]
) -> None:
    masses = np.linspace(50, 200, 61)
    figure = new_figure(10, 5.4)
    plane, *panels = figure.subplots(2, 4).flat
    colours = colours_of(rims)
    with tempfile.TemporaryDirectory() as folder:
        raw = Path(folder) / "raw.json"
        raw.write_text(json.dumps(json.loads(fit.read_bytes()) | {"domain": {}}))
        for name, rim in rims.items():
            plane.plot(rim["chi_perp"], rim[parallel], "o-", color=colours[name], ms=3, lw=0.6)
            for place, axes in enumerate(panels):
                points = rim.iloc[[place] * len(masses)].assign(total_mass=masses)
                axes.plot(masses, _fitted(points, model, raw), color=colours[name])
                axes.plot(masses, _fitted(points, model, fit), ":", color=colours[name])
    plane.set(xlabel=axis_label("chi_perp"), ylabel=axis_label(parallel))
    for axes, ray in zip(panels, _RAYS, strict=True):
        axes.axvspan(75, 150, color="black", alpha=0.06, linewidth=0)
        axes.set(xlabel=axis_label("total_mass"), title=f"$Y$ = {round(np.degrees(ray))}°")
    add_legend(figure, colours)
    page.figure(
        figure,
        f"{model}_extrapolation",
        f"{model}: log10 of the mismatch at the points of the first panel, from top to bottom. "
        "Solid lines are the raw fit. Dotted ones are what a run uses, clipped to the fit's "
        "domain. The paper's training masses are shaded.",
    )


def add_section(page: Page, fit: Path, verification: list[Path]) -> None:
    page.section(f"Fits of {fit.name}", fit.stem)
    weights(pd.DataFrame(dict.fromkeys(_BINARY, (0.5,))), model_prior=fit)  # refuses a bad file
    content = json.loads(fit.read_bytes())
    page.text(f"Against {content['reference']}, with {content['noise_curve']}.")
    shapes = [
        {"model": m, "form": f["form"], "orders": f["orders"]} for m, f in content["models"].items()
    ]
    page.table(pd.DataFrame(shapes), content.get("origin", ""))
    domain = [(name, *ends) for name, ends in content["domain"].items()]
    page.table(pd.DataFrame(domain, columns=["variable", "from", "to"]), "The domain.")
    measured = _measurements(fit, verification)
    rims: dict[str, dict[str, pd.DataFrame]] = {}
    for model, shape in content["models"].items():
        rows = measured[measured["model"] == model] if len(measured) else measured
        parallel = shape.get("parallel", "chi_par")
        precesses = shape["form"] == "pade"
        if precesses and parallel not in rims:
            has_training = len(rows) and not rows["verifies"].all()
            grid = (
                rows[~rows["verifies"]]
                if has_training
                else program.table("grid", "--parallel", parallel)
            )
            _add_grid(page, grid, parallel)
            rims[parallel] = {
                f"q = 1/{1 / q:.0f}, spins {a}": _rim(q, a, parallel) for q, a in _EDGES
            }
        if len(rows):
            _add_errors(
                page, rows, model, fit, ["chi_perp", parallel] if precesses else ["chi_1", "chi_2"]
            )
        else:
            page.text(
                f"No table of {model}'s mismatches is beside the fit, so no errors are drawn."
            )
        if precesses:
            _add_extrapolation(page, fit, model, parallel, rims[parallel])
