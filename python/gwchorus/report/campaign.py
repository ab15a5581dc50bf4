"""The section on a campaign."""

import contextlib
from collections.abc import Iterator

import pandas as pd

from gwchorus import ChorusError
from gwchorus.report import consistency, program
from gwchorus.report.page import Page
from gwchorus.report.ridges import add_ridges
from gwchorus.report.sources import Run, Source, Test, read_folder

SCORED = ("total_mass", "mass_ratio", "chi_eff", "chi_p")
MAX_DRAWN_ROWS = 120

_MEASURES = {
    "score": "Mean recovery scores, by Q = m1/m2. Above 0.7, the truth is within one deviation.",
    "width": "Mean recovery widths: the 90% interval over the prior's range.",
    "d2d": "Mean d2d of the consistency test, by cutoff. Smaller is more consistent.",
}


def collected_runs(page: Page, source: Source) -> pd.DataFrame:
    """The rows as they stand now. The page is told of those that fell short."""
    with contextlib.suppress(ChorusError):  # runs.tsv says which rows failed
        program.ask("collect", source.path.resolve())
    runs = program.read_table(source.path / "runs.tsv")
    short = runs[runs["status"] != "converged"]
    if len(short):
        page.warning(
            f"{len(short)} of the {len(runs)} rows of {source.name} fell short. Failed and "
            "unfinished rows are left out of what follows; unconverged ones are in."
        )
        page.table(short[["name", "status", "message"]], "Those rows.")
    return runs


def finished(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[runs["status"].isin(["converged", "unconverged"])]


def read_rows(
    page: Page, source: Source, runs: pd.DataFrame
) -> Iterator[tuple[str, Run, list[Test]]]:
    names = finished(runs)["name"]
    if len(names) > MAX_DRAWN_ROWS:
        page.text(f"The figures show the first {MAX_DRAWN_ROWS} of {len(names)} rows.")
    for name in names.head(MAX_DRAWN_ROWS):
        # A table marks with an apostrophe a name that a spreadsheet would take for a formula.
        row = read_folder(source.path / name.removeprefix("'"), name)
        if row.runs:
            yield row.path.name, row.runs[0], row.tests


def _add_averages(page: Page, source: Source) -> None:
    averages = program.read_table(source.path / "averages.tsv")
    for measure, caption in _MEASURES.items():
        rows = averages[averages["measure"] == measure].drop(columns="measure")
        if len(rows):
            page.table(rows.dropna(axis="columns", how="all"), caption)


def _add_consistency(page: Page, source: Source, tests: list[Test]) -> None:
    page.section("Consistency of the inspiral and the ringdown", "consistency")
    if (source.path / "consistency.tsv").exists():
        rows = program.read_table(source.path / "consistency.tsv")
        shown = ["name", "model", "cutoff", "cutoff_hz", "d2d", "consistent"]
        page.table(rows[shown], "d2d is the probability inside the contour through zero.")
    consistency.add_figures(page, tests)


def add_section(page: Page, source: Source) -> None:
    page.section("Campaign", "campaign")
    runs = collected_runs(page, source)
    done = finished(runs)
    if done.empty:
        return
    if extrapolated := (done["share_outside_fits"] > 0.5).sum():
        page.warning(
            f"In {extrapolated} rows most of the posterior lies outside the domain of the fits, "
            "so the ranking of models is an extrapolation."
        )
    _add_averages(page, source)
    ratios = done["mass_ratio"].combine(1 / done["mass_ratio"], max).round()
    group_of = dict(zip(done["name"].str.removeprefix("'"), ratios, strict=True))
    rows = list(read_rows(page, source, runs))
    for kind in ("models", "methods"):
        for group in sorted(set(ratios)):
            cases = {n: getattr(run, kind) for n, run, _ in rows if group_of[n] == group}
            if any(cases.values()):
                caption = f"Posteriors at Q = {group:.0f}, by {kind[:-1]}."
                add_ridges(page, cases, SCORED, f"{kind}_Q{group:.0f}", caption)
    page.table(runs.drop(columns="message"), "Every row.")
    if tests := [test for *_, own in rows for test in own]:
        _add_consistency(page, source, tests)
