"""Every command, its C and Python calls, and its peer, as the table of docs/benchmarks.md."""

import argparse
import contextlib
import dataclasses
import io
import logging
import tempfile
import warnings
from pathlib import Path

from cases import chorus, markdown_header, markdown_row, rounded
from inputs import Store
from peers import Work
from stopwatch import ENOUGH_SECONDS, Cost, Stopwatch
from tasks import TASKS, Case, Task
from threadpoolctl import threadpool_limits

COLUMNS = ["Task", "Input", "Command", "C call", "Python adds", "Peer", "Its cost", "Speed-up"]
MOST_REPEATS = 5


def duration(seconds: float) -> str:
    for unit, scale in (("s", 1), ("ms", 1e3)):
        if seconds * scale >= 0.995:
            return f"{rounded(seconds * scale)} {unit}"
    return f"{rounded(seconds * 1e6)} µs"


def cell(seconds: float, megabytes: float) -> str:
    return duration(seconds) + (f", {rounded(round(megabytes))} MB" if megabytes >= 1 else "")


def time_command(command: str, case: Case) -> tuple[float, float]:
    """The median CPU seconds, and the peak MB."""
    costs: list[tuple[float, float]] = []
    while sum(seconds for seconds, _ in costs) < ENOUGH_SECONDS and len(costs) < MOST_REPEATS:
        words = [word.format_map(case) for word in command.split()]
        done = chorus(words, case.store.folder / "printed.txt")
        costs.append((done.cpu_seconds, done.megabytes))
    return sorted(costs)[len(costs) // 2]


def time_work(stopwatch: Stopwatch, work: Work, warm_up: bool) -> Cost:
    """Imports and compilation at the first call are left out."""
    if warm_up:
        work()
    return stopwatch.measure(work)


def time_case(task: Task, case: Case, stopwatch: Stopwatch) -> list[str]:
    """The speed-up is of the Python call, or of the whole command where there is no call."""
    cells = dict.fromkeys(COLUMNS, "")
    cells["Task"] = task.name
    cells["Input"] = f"{case.size:,} {task.unit}{'s' * (case.size > 1)}"
    if task.command:
        ours, megabytes = time_command(task.command, case)
        cells["Command"] = cell(ours, megabytes)
    if task.call:
        cost = time_work(stopwatch, task.call(case), not case.large)
        ours = cost.seconds
        cells["C call"] = cell(cost.seconds - cost.python_seconds, cost.megabytes)
        cells["Python adds"] = duration(cost.python_seconds)
    if task.peer:
        part = dataclasses.replace(case, size=min(case.size, task.peer.most or case.size))
        cost = time_work(stopwatch, task.peer.work(part), not case.large)
        theirs = cost.seconds * case.size / part.size
        cells["Peer"] = task.peer.name
        cells["Its cost"] = (
            cell(theirs, cost.megabytes) if part == case else f"≈ {duration(theirs)}"
        )
        cells["Speed-up"] = rounded(theirs / ours)
    return list(cells.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="times only the tasks with one in their name")
    parser.add_argument("--seed", type=int, default=1, help="of the inputs and the runs")
    arguments = parser.parse_args()
    logging.disable(logging.ERROR)
    warnings.simplefilter("ignore")
    threadpool_limits(1)
    stopwatch = Stopwatch()
    markdown_header(*COLUMNS)
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder), arguments.seed)
        for task in TASKS:
            if not any(word in task.name for word in arguments.words or [""]):
                continue
            for size in task.sizes:
                case = Case(store, size, size == task.sizes[-1] > 1, task.ending)
                chatter = io.StringIO()
                with contextlib.redirect_stdout(chatter), contextlib.redirect_stderr(chatter):
                    cells = time_case(task, case, stopwatch)
                markdown_row(*cells)


if __name__ == "__main__":
    main()
