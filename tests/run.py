"""Runs the C tests and the program's tests on one build, and counts them together."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest


def run_c_tests(build: Path) -> Counter[str]:
    subprocess.run(
        ["meson", "test", "-C", build, "--no-rebuild", "--print-errorlogs"],
        env=os.environ | {"CMOCKA_MESSAGE_OUTPUT": "TAP"},
        check=False,
    )
    counts: Counter[str] = Counter()
    for line in (build / "meson-logs" / "testlog.json").read_text().splitlines():
        program = json.loads(line)
        cases = re.findall(r"^(not )?ok \d+(.*# SKIP)?", program["stdout"], re.MULTILINE)
        outcomes = ["skipped" if skip else "failed" if fail else "passed" for fail, skip in cases]
        # A crash, a leak or a timeout fails the program, though no case says so.
        if program["is_fail"] and "failed" not in outcomes:
            outcomes.append("failed")
        counts.update(outcomes)
    return counts


class Tally:
    """A pytest plug-in that keeps the counts."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for outcome in ("passed", "failed", "skipped"):
            self.counts[outcome] = len(terminalreporter.stats.get(outcome, []))
        self.counts["failed"] += len(terminalreporter.stats.get("error", []))


def run_program_tests(build: Path) -> Counter[str]:
    os.environ["CHORUS"] = str(build / "chorus")
    tally = Tally()
    # The package loads build/libchorus.so, so it has nothing to say about another build.
    folders = ["cli", "python"] if build.name == "build" else ["cli"]
    selection = [] if build.name == "build" else ["-m", "not slow"]
    paths = [str(Path(__file__).parent / folder) for folder in folders]
    if pytest.main(["-q", *selection, *paths], plugins=[tally]):
        tally.counts["failed"] = max(tally.counts["failed"], 1)
    return tally.counts


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    (build / "meson-logs" / "testlog.json").unlink(missing_ok=True)
    if subprocess.run(["ninja", "-C", build, "all", "meson-test-prereq"], check=False).returncode:
        return 1
    counts = run_c_tests(build) + run_program_tests(build)
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
