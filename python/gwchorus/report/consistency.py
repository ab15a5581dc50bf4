"""The section on inspiral-merger-ringdown consistency tests."""

import pandas as pd

from gwchorus.report import program
from gwchorus.report.density import draw_contours
from gwchorus.report.page import Page
from gwchorus.report.ridges import add_ridges
from gwchorus.report.sources import Samples, Series, Test
from gwchorus.report.style import TRUTH, add_legend, axis_label, colours_of, new_figure, plain

DEVIATIONS = ("mass_deviation", "spin_deviation")
CAPTION = (
    "The inspiral's remnant less the ringdown's, over their mean. General relativity has zero."
)
_PAIRS, _MOST_PLANES = 20000, 6


def _ask(test: Test, *options: object) -> pd.DataFrame:
    parts = "--inspiral", test.inspiral.resolve(), "--ringdown", test.ringdown.resolve()
    return program.table("imrct", *parts, *options)


def deviations(test: Test) -> Samples:
    table = _ask(test, "--deviations", _PAIRS)
    columns = {name: table[name].to_numpy(float) for name in DEVIATIONS}
    return Samples(columns, {"injection_parameters": dict.fromkeys(DEVIATIONS, 0.0)})


def _add_planes(page: Page, case: str, by_cutoff: dict[str, Series]) -> None:
    colours = colours_of(model for series in by_cutoff.values() for model in series)
    columns = min(3, len(by_cutoff))
    rows = -(-len(by_cutoff) // columns)
    figure = new_figure(max(7, 3.4 * columns), 0.6 + 4 * rows)
    for place, (cutoff, series) in enumerate(by_cutoff.items()):
        axes = figure.add_subplot(rows, columns, place + 1, title=plain(f"cutoff: {cutoff}"))
        for model, samples in series.items():
            mass, spin = (samples.columns[name] for name in DEVIATIONS)
            draw_contours(axes, mass, spin, colours[model])
        axes.plot(0, 0, "+", color=TRUTH, markersize=14)
        axes.set(xlabel=axis_label(DEVIATIONS[0]), ylabel=axis_label(DEVIATIONS[1]))
    add_legend(figure, colours)
    page.figure(figure, f"{case}_plane", f"{case}: 90% regions. {CAPTION}")


def add_figures(page: Page, tests: list[Test]) -> None:
    """Cutoffs over each other for each model, and models over each other for each cutoff."""
    by_model: dict[str, dict[str, Series]] = {}
    by_cutoff: dict[str, dict[str, Series]] = {}
    by_case: dict[str, dict[str, Series]] = {}
    for test in tests:
        samples = deviations(test)
        by_model.setdefault(test.model, {}).setdefault(test.case, {})[test.cutoff] = samples
        by_cutoff.setdefault(test.cutoff, {}).setdefault(test.case, {})[test.model] = samples
        by_case.setdefault(test.case, {}).setdefault(test.cutoff, {})[test.model] = samples
    if len(by_case) <= _MOST_PLANES:
        for case, planes in by_case.items():
            _add_planes(page, case, planes)
    if len(by_case) == 1:
        rows = {model: cases[tests[0].case] for model, cases in by_model.items()}
        add_ridges(page, rows, DEVIATIONS, "deviations", f"By model and cutoff. {CAPTION}")
        return
    for model, cases in by_model.items():
        add_ridges(page, cases, DEVIATIONS, model, f"{model}, by cutoff. {CAPTION}")
    for cutoff, cases in by_cutoff.items() if len(by_model) > 1 else ():
        add_ridges(page, cases, DEVIATIONS, cutoff, f"The cutoff {cutoff}, by model. {CAPTION}")


def add_section(page: Page, tests: list[Test]) -> None:
    page.section("Consistency of the inspiral and the ringdown", "consistency")
    rows = pd.concat(_ask(t).assign(name=t.case, model=t.model, cutoff=t.cutoff) for t in tests)
    shown = ["name", "model", "cutoff", "cutoff_hz", "inspiral_snr", "ringdown_snr", *DEVIATIONS]
    page.table(
        rows[[*shown, "d2d", "consistent"]],
        "d2d is the probability inside the contour through zero. A test is undecided if a part is "
        "too quiet or is not converged. The deviations are not reweighted to a flat prior.",
    )
    add_figures(page, tests)
