"""The CPU time and the memory of work in this process, and how much of that time is libchorus's."""

import ctypes
import gc
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gwchorus._library import library

ENOUGH_SECONDS, ENOUGH_CALLS = 0.3, 300


@dataclass
class Cost:
    seconds: float
    python_seconds: float  # the part outside libchorus
    megabytes: float  # at the peak, above what the process held before


def status_megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def restart_peak_memory() -> None:
    """Freed memory goes back to the system first, or the work could use it unseen."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")


class Stopwatch:
    """Times the C functions within each Python call, so that both see the same load."""

    def __init__(self) -> None:
        self.inside = 0.0
        for name, function in list(vars(library).items()):
            if name.startswith("chorus_"):
                setattr(library, name, self._timed(function))

    def _timed(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*arguments: object) -> Any:
            start = time.process_time()
            value = function(*arguments)
            self.inside += time.process_time() - start
            return value

        return timed

    def measure(self, work: Callable[[], object]) -> Cost:
        """Medians, over as many calls as are enough."""
        restart_peak_memory()
        before = status_megabytes("VmRSS")
        timings: list[tuple[float, float]] = []
        while sum(whole for whole, _ in timings) < ENOUGH_SECONDS and len(timings) < ENOUGH_CALLS:
            self.inside, start = 0.0, time.process_time()
            work()
            whole = time.process_time() - start
            timings.append((whole, whole - self.inside))
        seconds, python_seconds = np.median(timings, axis=0)
        return Cost(seconds, python_seconds, max(0, status_megabytes("VmHWM") - before))
