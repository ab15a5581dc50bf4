"""What `chorus report` starts. The program has already checked the command line."""

import argparse
import sys
from pathlib import Path

import matplotlib.style

from gwchorus import BadInputError, ChorusError
from gwchorus.report import campaign, consistency, fits, overlay, pp, program, run, simulation
from gwchorus.report.page import Page
from gwchorus.report.sources import Source, read_source
from gwchorus.report.style import STYLE


def describe(page: Page, source: Source, verification: list[Path]) -> None:
    if source.plan:
        (pp if source.plan["kind"] == "pp" else campaign).add_section(page, source)
    for found in source.runs:
        run.add_section(page, found)
    if source.tests:
        consistency.add_section(page, source.tests)
    for fit in source.fits:
        fits.add_section(page, fit, verification)
    if source.simulation:
        simulation.add_section(page, source.simulation)


def _words(text: str | None) -> list[str]:
    return [word.strip() for word in text.split(",")] if text else []


def labelled_sources(paths: list[Path], labels: str | None) -> list[Source]:
    names = _words(labels)
    if names and (len(names) != len(paths) or len(set(names)) < len(names)):
        raise BadInputError(f"--labels takes {len(paths)} different names, between commas")
    names = names or [path.resolve().name for path in paths]
    if len(set(names)) < len(names):
        names = [str(path) for path in paths]
    return [read_source(path, name) for path, name in zip(paths, names, strict=True)]


def choose_rows(sources: list[Source], names: list[str]) -> None:
    known = {name for source in sources if source.plan for name in source.plan["names"]}
    if unknown := [name for name in names if name not in known]:
        raise BadInputError(f"--rows: no campaign here has a row named {unknown[0]}")
    for source in sources:
        source.chosen_rows = list(dict.fromkeys(names))


def write_report(options: argparse.Namespace) -> Path:
    paths: list[Path] = options.paths
    if not options.output and not (len(paths) == 1 and paths[0].is_dir()):
        raise BadInputError("name a folder for the report with --output")
    sources = labelled_sources(paths, options.labels)
    choose_rows(sources, _words(options.rows))
    title = ", ".join(source.name for source in sources)
    page = Page(options.output or paths[0], title, options.format)
    if len(sources) == 1:
        describe(page, sources[0], options.verification)
    else:
        overlay.add_sections(page, sources)
    return page.write()


def main() -> int:
    parser = argparse.ArgumentParser(prog="chorus report")
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--program", default=program.PATH.get())
    parser.add_argument("--output", type=Path)
    parser.add_argument("--labels")
    parser.add_argument("--rows")
    parser.add_argument("--format", default="png")
    parser.add_argument("--verification", action="append", type=Path, default=[])
    options = parser.parse_args()
    program.PATH.set(options.program)
    try:
        with matplotlib.style.context(["default", STYLE]):
            print(f"Wrote {write_report(options)}", file=sys.stderr)
    except (ChorusError, OSError) as error:
        print(f"chorus: {error}", file=sys.stderr)
        return 2 if isinstance(error, BadInputError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
