"""The section on one run."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.colors import CenteredNorm

from gwchorus import BadInputError, weights
from gwchorus.report import posteriors, program
from gwchorus.report.page import Page
from gwchorus.report.sources import Run
from gwchorus.report.style import FIRST, SECOND, TRUTH, add_legend, axis_label, new_figure, plain
from gwchorus.results import read_columns

_MAP_POINTS, _MAP_CELLS = 60000, 24


def _diagnostics(run: Run) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "posterior": name,
            "ln Bayes factor": f"{samples.fields.get('log_bayes_factor', math.nan):.2f} "
            f"± {samples.fields.get('log_evidence_err', math.nan):.2f}",
            "effective samples": round(samples.own("effective_samples") or 0),
            "converged": "yes" if samples.own("converged") else "NO",
            "file": samples.path.name,
        }
        for name, samples in run.posteriors.items()
    )


def _add_summary(page: Page, run: Run) -> None:
    answer = run.answer
    posteriors.warn_unconverged(page, run.posteriors)
    if "WRONG ON PURPOSE" in (answer.own("settings") or ""):
        page.warning("The likelihood was scaled on purpose, to see a P-P test fail.")
    share = answer.own("share_outside_fits") or 0
    outside = f"{share:.1%} of the posterior lies outside the domain of the fits."
    if run.methods and share > 0.5:
        page.warning(f"{outside} The ranking of models is an extrapolation: see equal-weight too.")
    elif run.methods:
        page.text(outside)
    page.table(posteriors.intervals(answer), f"The posterior of {answer.path.name}.")
    if answer.own("models"):
        page.table(_diagnostics(run), "What the run wrote.")
        models = pd.DataFrame(answer.own("models")).T.astype(float)
        first = ["posterior_probability", "mean_prior_weight", "waveforms", "failures"]
        page.table(
            models.filter([*first, "pareto_k", "fast_path_error"]).reset_index(names="model"),
            "Each model's share and cost. Pareto k measures the tail of the importance weights, "
            "and the fast path's error is in ln L.",
        )


def _spin_survey(run: Run) -> pd.DataFrame:
    """The posterior's masses, with spins of every size and direction."""
    random = np.random.default_rng(0)
    columns = run.answer.columns
    rows = random.integers(len(columns["mass_1"]), size=_MAP_POINTS)
    points = pd.DataFrame({name: columns[name][rows] for name in ("mass_1", "mass_2")})
    for body in "12":
        points[f"a_{body}"] = np.sqrt(random.random(_MAP_POINTS))
        points[f"tilt_{body}"] = random.uniform(0, np.pi, _MAP_POINTS)
    points["phi_12"] = random.uniform(0, math.tau, _MAP_POINTS)
    return points


def _fits_of(run: Run) -> Path | str | None:
    """Those that the run used, or else the published ones if they cover its models."""
    prior = run.answer.setting("model-prior") or "published"
    if prior.lower() not in ("published", "uniform", "exact"):
        return (run.working_folder() or Path()) / prior
    try:
        weights(_spin_survey(run).head(1), list(run.models))
    except BadInputError:
        return None
    return "published"


def _add_mismatch_ratios(page: Page, run: Run, fits: Path | str) -> None:
    points = _spin_survey(run)
    fitted = weights(points, list(run.models), model_prior=fits)
    spins, _ = read_columns(points, ("chi_perp", "chi_par"))
    best = max(run.models, key=lambda model: fitted[f"weight_{model}"].mean())
    others = [model for model in run.models if model != best]
    counts, *edges = np.histogram2d(spins["chi_perp"], spins["chi_par"], _MAP_CELLS)
    maps = []
    for model in others:
        ratio = np.log10(fitted[f"mismatch_{model}"] / fitted[f"mismatch_{best}"])
        sums = np.histogram2d(spins["chi_perp"], spins["chi_par"], edges, weights=ratio)[0]
        maps.append(np.ma.masked_where(counts < 3, sums / np.maximum(counts, 1)).T)
    norm = CenteredNorm(halfrange=max(1e-3, *(np.abs(values).max() for values in maps)))
    figure = new_figure(1.4 + 4.3 * len(others), 4.3)
    panels = figure.subplots(1, len(others), squeeze=False, sharey=True)[0]
    samples = run.answer.columns
    for axes, model, values in zip(panels, others, maps, strict=True):
        mesh = axes.pcolormesh(*edges, values, cmap="PuOr", norm=norm)
        axes.plot(samples["chi_perp"], samples["chi_par"], "k.", markersize=1.5, alpha=0.3)
        axes.set(xlabel=axis_label("chi_perp"), title=plain(f"{model} / {best}"))
    panels[0].set_ylabel(axis_label("chi_par"))
    figure.colorbar(mesh, ax=panels, label=r"$\log_{10}$ of the ratio of mismatches")
    page.figure(
        figure,
        "mismatch_ratios",
        f"Ratios of the fitted mismatches, averaged over the posterior's masses and the other "
        f"spin components. Above zero, {best} is the more accurate. The dots are the samples.",
    )


def _add_signal(page: Page, run: Run) -> None:
    table = program.table(
        *("whiten", "-", run.answer.path.resolve()),
        stdin=run.answer.own("settings"),
        folder=run.working_folder(),
    )
    envelope = table[["lower", "upper"]].abs().max(axis=1)
    loud = table["time"][envelope > 0.15 * envelope.max()]
    margin = 0.3 * (loud.max() - loud.min()) + 0.02
    table = table[table["time"].between(loud.min() - margin, loud.max() + margin)]
    detectors = table.groupby("detector")
    figure = new_figure(10, 0.8 + 1.9 * len(detectors))
    panels = figure.subplots(len(detectors), squeeze=False, sharex=True, sharey=True)[:, 0]
    for axes, (name, rows) in zip(panels, detectors, strict=True):
        axes.plot(rows["time"], rows["data"], color="#aaaaaa", linewidth=1)
        axes.fill_between(rows["time"], rows["lower"], rows["upper"], color=SECOND, linewidth=0)
        axes.plot(rows["time"], rows["median"], color=FIRST, linewidth=1)
        if "injected" in rows:
            axes.plot(rows["time"], rows["injected"], "--", color=TRUTH, linewidth=0.8)
        axes.set_ylabel(rf"{name} [$\sigma$]")
        axes.margins(x=0)
    panels[-1].set_xlabel("Seconds after the trigger")
    colours = {"data": "#aaaaaa", "median": FIRST, "90% band": SECOND}
    add_legend(figure, colours, "injected" if "injected" in table else None)
    caption = "Whitened data and the recovered signal, both cut off above the signal's frequencies."
    page.figure(figure, "signal", caption)


def add_section(page: Page, run: Run) -> None:
    answer = run.answer
    page.section(f"Run {answer.label}", answer.label)
    _add_summary(page, run)
    posteriors.add_planes(page, run.methods or run.models)
    if run.methods:
        posteriors.add_marginals(page, run.methods, "methods", "Posteriors by method.")
    if run.models:
        posteriors.add_marginals(page, run.models, "models", "Posteriors by model.")
    if len(run.models) > 1 and (fits := _fits_of(run)):
        with page.optional("the mismatch ratios"):
            _add_mismatch_ratios(page, run, fits)
    posteriors.add_corner(page, {next(iter(run.posteriors)): answer})
    posteriors.add_sky(page, answer)
    if answer.own("settings"):
        with page.optional("the whitened data"):
            _add_signal(page, run)
        versions = ", ".join(f"{name} {number}" for name, number in answer.own("versions").items())
        page.details(f"Settings ({versions})", answer.own("settings"))
