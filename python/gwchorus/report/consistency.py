"""The section on inspiral-merger-ringdown consistency tests."""

import pandas as pd

from gwchorus.report import program
from gwchorus.report.density import draw_contours
from gwchorus.report.page import Page
from gwchorus.report.ridges import add_ridges
from gwchorus.report.sources import Samples, Series, Test
from gwchorus.report.style import TRUTH, add_legend, axis_label, colours_of, new_figure, plain

DEVIATIONS = ("mass_deviation", "spin_deviation")
HEADING = "Consistency of the inspiral and the ringdown"
CAPTION = (
    "The inspiral's remnant less the ringdown's, over their mean. General relativity has zero."
)
_PAIRS, _MOST_PLANES = 20000, 6

type Drawn = list[tuple[Test, Samples]]


def _ask(test: Test, *options: object) -> pd.DataFrame:
    parts = "--inspiral", test.inspiral.resolve(), "--ringdown", test.ringdown.resolve()
    return program.table("imrct", *parts, *options)


def _deviations(test: Test) -> Samples:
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


def _nested(drawn: Drawn, outer: str, middle: str, inner: str) -> dict[str, dict[str, Series]]:
    """The samples by three of their tests' fields."""
    nest: dict[str, dict[str, Series]] = {}
    for test, samples in drawn:
        series = nest.setdefault(getattr(test, outer), {}).setdefault(getattr(test, middle), {})
        series[getattr(test, inner)] = samples
    return nest


def _add_cases(page: Page, drawn: Drawn, group: str) -> None:
    """A row a case: cutoffs over each other for each model, and models or methods over each other
    for each cutoff. The group ends the figures' names."""
    for model, cases in _nested(drawn, "model", "case", "cutoff").items():
        add_ridges(page, cases, DEVIATIONS, f"{model}_{group}", f"{model}, by cutoff. {CAPTION}")
    for is_mixture, kind, ending in ((False, "model", group), (True, "method", f"methods_{group}")):
        alike = [(test, samples) for test, samples in drawn if test.is_mixture == is_mixture]
        if len({test.model for test, _ in alike}) > 1:
            for cutoff, cases in _nested(alike, "cutoff", "case", "model").items():
                caption = f"The cutoff {cutoff}, by {kind}. {CAPTION}"
                add_ridges(page, cases, DEVIATIONS, f"{cutoff}_{ending}", caption)


def add_figures(page: Page, tests: list[Test], group: str = "") -> None:
    """For the rows of a campaign."""
    _add_cases(page, [(test, _deviations(test)) for test in tests], group)


def add_table(page: Page, rows: pd.DataFrame) -> None:
    shown = ["name", "model", "cutoff", "cutoff_hz", "inspiral_snr", "ringdown_snr", *DEVIATIONS]
    page.table(
        rows[[*shown, "d2d", "consistent"]],
        "d2d is the probability inside the contour through zero. A test is undecided if a part is "
        "too quiet or is not converged. The deviations are not reweighted to a flat prior.",
    )


def add_section(page: Page, tests: list[Test]) -> None:
    page.section(HEADING, "consistency")
    rows = (
        _ask(test).assign(name=test.case, model=test.model, cutoff=test.cutoff) for test in tests
    )
    add_table(page, pd.concat(rows))
    drawn = [(test, _deviations(test)) for test in tests]
    by_case = _nested(drawn, "case", "cutoff", "model")
    for case, planes in by_case.items() if len(by_case) <= _MOST_PLANES else ():
        _add_planes(page, case, planes)
    if len(by_case) > 1:
        _add_cases(page, drawn, "")
    else:
        (by_model,) = _nested(drawn, "case", "model", "cutoff").values()
        add_ridges(page, by_model, DEVIATIONS, "deviations", f"By model and cutoff. {CAPTION}")
