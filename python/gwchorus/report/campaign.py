"""The section on a campaign."""

import contextlib
from dataclasses import dataclass

import pandas as pd

from gwchorus import ChorusError
from gwchorus.report import consistency, program
from gwchorus.report.page import Page
from gwchorus.report.ridges import add_ridges
from gwchorus.report.sources import Run, Source, Test, read_folder
from gwchorus.results import SCORED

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


@dataclass
class Row:
    name: str
    large_ratio: int  # Q = m1/m2, rounded
    run: Run
    tests: list[Test]


def read_rows(page: Page, source: Source, runs: pd.DataFrame) -> list[Row]:
    """Those that were chosen, or else the first."""
    done = finished(runs).set_index("name")
    names = [name for name in source.chosen_rows or done.index if name in done.index]
    if source.chosen_rows:
        page.text(f"The figures show these rows of {source.name}: {', '.join(names) or 'none'}.")
    elif len(names) > MAX_DRAWN_ROWS:
        page.text(f"The figures show the first {MAX_DRAWN_ROWS} of {len(names)} rows.")
        names = names[:MAX_DRAWN_ROWS]
    rows = []
    for name in names:
        found, q = read_folder(source.path / name, name), done.at[name, "mass_ratio"]
        if found.runs:
            rows.append(Row(name, round(max(q, 1 / q)), found.runs[0], found.tests))
    return rows


def _groups(source: Source, rows: list[Row]) -> dict[str, list[Row]]:
    """By Q, unless they were chosen. A key ends the names of its figures."""
    if source.chosen_rows:
        return {"": rows}
    ratios = sorted({row.large_ratio for row in rows})
    return {f"Q{ratio}": [row for row in rows if row.large_ratio == ratio] for ratio in ratios}


def _add_averages(page: Page, source: Source) -> None:
    averages = program.read_table(source.path / "averages.tsv")
    for measure, caption in _MEASURES.items():
        rows = averages[averages["measure"] == measure].drop(columns="measure")
        if len(rows):
            page.table(rows.dropna(axis="columns", how="all"), caption)


def _add_consistency(page: Page, source: Source, groups: dict[str, list[Row]]) -> None:
    page.section(consistency.HEADING, "consistency")
    if (source.path / "consistency.tsv").exists():
        table = program.read_table(source.path / "consistency.tsv")
        table = table[table["name"].isin(source.chosen_rows or table["name"])]
        consistency.add_table(page, table)
    for group, rows in groups.items():
        consistency.add_figures(page, [test for row in rows for test in row.tests], group)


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
    rows = read_rows(page, source, runs)
    groups = _groups(source, rows)
    for kind in ("models", "methods"):
        for group, members in groups.items():
            cases = {row.name: getattr(row.run, kind) for row in members}
            if any(cases.values()):
                add_ridges(page, cases, SCORED, f"{kind}_{group}", f"Posteriors by {kind[:-1]}.")
    page.table(runs.drop(columns="message"), "Every row.")
    if (source.path / "injected.tsv").exists():
        injected = program.read_table(source.path / "injected.tsv")
        page.table(injected.drop(columns=["mass_1", "mass_2", "geocent_time"]), "The true values.")
    if any(row.tests for row in rows):
        _add_consistency(page, source, groups)
