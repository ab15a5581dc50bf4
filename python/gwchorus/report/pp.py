"""The section on a P-P test."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes

from gwchorus.report import program
from gwchorus.report.campaign import collected_runs, finished
from gwchorus.report.page import Page
from gwchorus.report.sources import Source
from gwchorus.report.style import FIRST, TRUTH, new_figure, plain

_PASS_MARK = 0.01  # as in src/io/campaign/pp_test.c
_TAILS = (0.00135, 0.02275, 0.15866)  # beyond 3, 2 and 1 standard deviations
_PROBABILITY_EDGES = (0.05, 0.3, 0.7, 0.95)
_MODEL = "waveform_approximant"


def _draw_bands(axes: Axes, count: int) -> None:
    """Where a calibrated curve falls, point by point: quantiles of the binomial law."""
    levels = np.linspace(0, 1, 201)[1:-1, None]
    held = np.arange(count + 1)
    log_choices = np.r_[0, np.cumsum(np.log((count - held[:-1]) / held[1:]))]
    chances = np.exp(log_choices + held * np.log(levels) + (count - held) * np.log1p(-levels))
    below = np.cumsum(chances, axis=1)
    for tail in _TAILS:
        lower, upper = ((below < edge).sum(axis=1) / count for edge in (tail, 1 - tail))
        axes.fill_between(levels[:, 0], lower, upper, color="black", alpha=0.07, linewidth=0)


def _add_curves(page: Page, runs: pd.DataFrame, p_values: pd.DataFrame) -> None:
    figure = new_figure(9, 6)
    axes = figure.add_subplot(aspect="equal", xlim=(0, 1), ylim=(0, 1))
    _draw_bands(axes, len(runs))
    *curves, (_, combined) = zip(p_values["parameter"], p_values["p_value"], strict=True)
    for place, (name, p_value) in enumerate(curves):
        ranks = np.sort(runs[f"rank_{name}"])
        heights = np.r_[np.arange(len(ranks) + 1) / len(ranks), 1]
        colour = TRUTH if name == _MODEL else colormaps["tab20"](place)
        label = f"{plain(name)} ({p_value:.2g})"
        axes.step(np.r_[0, ranks, 1], heights, where="post", color=colour, label=label, lw=1.2)
    axes.set(xlabel="Share of the posterior below the truth", ylabel="Share of the signals")
    axes.set_title(f"{len(runs)} signals, combined p-value {combined:.3g}")
    axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5))
    caption = "The P-P plot, with Kolmogorov-Smirnov p-values and bands of 1, 2 and 3 deviations."
    page.figure(figure, "curves", caption)


def _add_verdict(page: Page, subject: str, p_value: float, more: str = "") -> None:
    passes = p_value > _PASS_MARK
    (page.text if passes else page.warning)(
        f"The test of {subject} {'passes' if passes else 'FAILS'}: its p-value is {p_value:.3g}, "
        f"and the mark is {_PASS_MARK}. {more}"
    )


def _add_models(page: Page, runs: pd.DataFrame, counts: pd.DataFrame) -> None:
    page.table(counts, "How often each model was injected, and the sum of its probabilities.")
    pairs = pd.concat(
        pd.DataFrame({"p": runs[f"probability_{model}"], "hit": runs["injected_model"] == model})
        for model in counts["model"]
    )
    pairs["variance"] = pairs["p"] * (1 - pairs["p"]).clip(lower=0)
    bins = pairs.groupby(np.digitize(pairs["p"].to_numpy(), _PROBABILITY_EDGES))
    means, spreads = bins.mean(), np.sqrt(bins["variance"].sum()) / bins.size()
    figure = new_figure(5, 4.8)
    axes = figure.add_subplot(aspect="equal", xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    axes.plot([0, 1], [0, 1], color="#aaaaaa", linewidth=1)
    axes.errorbar(means["p"], means["p"], 2 * spreads, fmt="none", color="#aaaaaa", capsize=3)
    axes.plot(means["p"], means["hit"], "o", color=FIRST)
    axes.set(xlabel="A model's posterior probability", ylabel="Share of signals made by that model")
    caption = (
        "Every model and signal, in bins. Calibrated dots lie within the bars of 2 deviations."
    )
    page.figure(figure, "models", caption)


def _add_snrs(page: Page, runs: pd.DataFrame) -> None:
    figure = new_figure(6, 2.8)
    axes = figure.add_subplot(xlabel="Network SNR", ylabel="Signals")
    axes.hist(runs["network_snr"], 20, color=FIRST)
    page.figure(figure, "snr", "The optimal SNRs of the signals.")


def add_section(page: Page, source: Source) -> None:
    page.section("P-P test", "pp")
    runs = finished(collected_runs(page, source))
    if runs.empty:
        return
    if source.plan and (scale := source.plan["likelihood_scale"]) != 1:
        page.warning(f"ln L was scaled by {scale:g} on purpose.")
    p_values = program.read_table(source.path / "p_values.tsv")
    combined = p_values.iloc[-1]
    coverage = f"The 90% intervals hold {combined['coverage']:.1%} of the truths."
    _add_verdict(page, "the parameters", combined["p_value"], coverage)
    for p_value in p_values["p_value"][p_values["parameter"] == _MODEL]:
        _add_verdict(page, "the model probabilities", p_value)
    _add_curves(page, runs, p_values)
    page.table(p_values, "Coverage is that of the 90% intervals.")
    if (source.path / "models.tsv").exists():
        _add_models(page, runs, program.read_table(source.path / "models.tsv"))
    _add_snrs(page, runs)
