"""Several results, consistency tests or campaigns, laid over each other."""

from dataclasses import replace

import pandas as pd

from gwchorus import BadInputError
from gwchorus.report import campaign, consistency, posteriors
from gwchorus.report.page import Page
from gwchorus.report.ridges import add_ridges
from gwchorus.report.sources import Series, Source, Test
from gwchorus.results import SCORED


def _add_runs(page: Page, series: Series) -> None:
    page.section("Posteriors", "overlay")
    posteriors.warn_unconverged(page, series)
    columns = {
        name: posteriors.intervals(samples).set_index("parameter")["90% interval"]
        for name, samples in series.items()
    }
    page.table(pd.DataFrame(columns).reset_index(allow_duplicates=True), "90% intervals.")
    posteriors.add_planes(page, series)
    posteriors.add_marginals(page, series, "marginals", "Posteriors by result.")
    posteriors.add_corner(page, series)


def _of_source(tests: list[Test], source: Source) -> list[Test]:
    several = len({test.model for test in tests}) > 1
    return [
        replace(t, model=f"{source.name}: {t.model}" if several else source.name) for t in tests
    ]


def add_sections(page: Page, sources: list[Source]) -> None:
    series: Series = {}
    cases: dict[str, Series] = {}
    tests: list[Test] = []
    row_tests: list[Test] = []
    for source in sources:
        if not (source.runs or source.tests or source.plan):
            raise BadInputError(f"{source.path} is a fit or a simulation, which has its own report")
        for run in source.runs:
            several = len(source.runs) > 1
            series[f"{source.name}: {run.answer.label}" if several else source.name] = run.answer
        tests += _of_source(source.tests, source)
        if source.plan:
            for row in campaign.read_rows(page, source, campaign.collected_runs(page, source)):
                cases.setdefault(row.name, {})[source.name] = row.run.answer
                row_tests += _of_source(row.tests, source)
    if series:
        _add_runs(page, series)
    if tests:
        consistency.add_section(page, tests)
    if cases:
        page.section("Campaigns", "campaigns")
        add_ridges(page, cases, SCORED, "rows", "Each campaign's answer for each row.")
    if row_tests:
        page.section("The campaigns' consistency tests", "campaigns")
        consistency.add_figures(page, row_tests)
